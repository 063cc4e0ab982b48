import { expect, test } from "vitest";
import { copyJson } from "./copy.js";
import { childOf, jsonEqual, preview, withValueAt } from "./value.js";
import { mapParts, partsOf } from "./walk.js";

test.each([
  [{ a: 1, b: [2] }, { b: [2], a: 1, c: undefined }, true],
  [{ a: null }, {}, false],
  [[], {}, false],
  [{}, { constructor: 1 }, false],
  [1, "1", false],
  [0, -0, true],
  [5, 5n, true],
  [1e23, 10n ** 23n, true],
  [2 ** 53, 2n ** 53n + 1n, false],
  [2n ** 60n, 2n ** 60n + 1n, false],
])("whether %o equals %o is %s, either way round", (a, b, isEqual) => {
  expect([jsonEqual(a, b), jsonEqual(b, a)]).toEqual([isEqual, isEqual]);
});

test("a child is never inherited", () => {
  expect([childOf({}, "constructor"), childOf([7], "length"), childOf("ab", 0), childOf([7], 0)]).toEqual([
    undefined,
    undefined,
    undefined,
    7,
  ]);
});

test("replacing or removing a part leaves the original as it was", () => {
  const value = { list: [1, 2], kept: {} };
  expect(withValueAt(value, ["list", 0], undefined)).toEqual({ list: [2], kept: {} });
  expect(withValueAt(value, ["list", 1], 3).kept).toBe(value.kept);
  expect(value.list).toEqual([1, 2]);
});

test("a preview has every digit, and is cut to its width", () => {
  expect([preview([2n ** 63n]), preview("abcdef", 5), preview(undefined)]).toEqual([
    "[9223372036854775808]",
    '"abc…',
    "nothing",
  ]);
});

test("a copy is what would arrive over the wire", () => {
  class Row {
    id = 2n ** 63n;
  }
  const value = {
    small: 5n,
    large: 2n ** 63n,
    row: new Row(),
    at: new Date(0),
    list: [undefined, NaN, -0],
    none: undefined,
  };
  expect(copyJson(value)).toStrictEqual({
    small: 5,
    large: 2n ** 63n,
    row: { id: 2n ** 63n },
    at: "1970-01-01T00:00:00.000Z",
    list: [null, null, 0],
  });
});

test("a walk goes from the top, and stays out of what it replaced", () => {
  expect(partsOf({ a: [1], b: 2 }).map(({ path }) => path.join("."))).toEqual(["", "a", "a.0", "b"]);
  expect(mapParts({ a: [1, 2] }, (part) => (part === 1 ? [1] : undefined))).toEqual({ a: [[1], 2] });
});
