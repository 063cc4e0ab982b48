import { expect, test } from "vitest";
import { canStandFor, demandOf, describe, groupOf, isMadeBy, kindOf, placeholders, substitute } from "./placeholder.js";

const made = (options?, maker?, kind = "token") => placeholders(12, undefined, maker).fresh(kind, options, 0);
const near = { near: { time: 5000, toleranceMs: 100 } };

test("a placeholder knows its call, its kind and what it demands, whatever the kind is called", () => {
  const all = [{}, { increasing: true }, { mayRepeat: true }, near].map((each) => made(each, {}, "a b: c"));
  expect(all.map(demandOf)).toEqual(["new", "increasing", "any", "near"]);
  expect(new Set(all.map(kindOf))).toEqual(new Set(["a b: c"]));
  expect([12, 1].map((id) => isMadeBy(all[0], id))).toEqual([true, false]);
});

test("a new value is new among all keys, and an increasing one has a series for each", () => {
  const groups = (options) => new Set(["1", 1].map((key) => groupOf(made(options, { key })))).size;
  expect([{}, { increasing: true }].map(groups)).toEqual([1, 2]);
  expect(groupOf(made({ within: "a" }))).not.toBe(groupOf(made({ within: "b" })));
});

test("an id is text or a number, and a time is within its tolerance and the doubt about its call's instant", () => {
  expect(["", 1, 1n, null, {}].map((value) => canStandFor(made(), value))).toEqual([true, true, true, false, false]);
  const time = made(near, { earlierMs: 10, laterMs: 20 });
  expect([4889, 4890, 5120, 5121].map((value) => canStandFor(time, value))).toEqual([false, true, true, false]);
  expect(describe(time)).toBe("a time from 4890 to 5120");
  const text = made({ near: { time: "2026-01-01T00:00:01Z", toleranceMs: 1000 } }, { laterMs: Infinity });
  expect(describe(text)).toBe("a time from 2026-01-01T00:00:00.000Z on");
});

test("substitution reaches keys too, and shares the parts that it leaves", () => {
  const state = { [made()]: [made()], other: { n: 1 } };
  const bound = substitute(state, new Map([[made(), "t"]]));
  expect(bound).toEqual({ t: ["t"], other: { n: 1 } });
  expect(bound.other).toBe(state.other);
});
