import { expect, test } from "vitest";
import { diffOf } from "../commands/diff/diff.js";
import { CLOSED, INTEGER, object, ref, STRING, tagged } from "./testing/schemas.js";

const messages = (before, after) => diffOf(before, after).changes.map(({ message }) => message);
const listed = (before, after) => diffOf(before, after).changes.map(({ path, message }) => `${path} ${message}`);

test.each([
  [object({}), object({ name: STRING }, ["name"]), "The document has a new required property `name`."],
  [object({ a: STRING }), object({ a: STRING }, ["a"]), "`a` is now required."],
  [object({ a: { enum: [1] } }), object({ a: { enum: [1, 2] } }), "`a` may now also be `2`."],
  [object({ a: STRING }), object({ a: { anyOf: [STRING, { type: "null" }] } }), "`a` may now also be null."],
  [object({ a: INTEGER }), object({ a: STRING }), "`a` must now be a string (was an integer)."],
  [{ maximum: 9 }, { maximum: 5 }, "The document must now be at most 5 (was at most 9)."],
  [{ maximum: 5 }, { maximum: 9 }, "The document now only needs to be at most 9 (was at most 5)."],
  [{ items: INTEGER }, { items: STRING }, "An item of the document must now be a string (was an integer)."],
  [
    object({ from: INTEGER }, ["from"], CLOSED),
    object({ start: INTEGER }, ["start"], CLOSED),
    "The document now has the required property `start` in place of `from`.",
  ],
  [
    { oneOf: [tagged("a", { x: INTEGER }), tagged("b")] },
    { oneOf: [tagged("b"), tagged("a", { x: INTEGER }, ["x"])] },
    'When `type` is `"a"`, `x` is now required.',
  ],
  [
    object({}),
    object({}, [], { if: tagged("a"), else: { required: ["x"] } }),
    'When `type` is not `"a"`, `x` is now required.',
  ],
  [
    { anyOf: [tagged("a"), { ...tagged("b"), title: "Bee" }] },
    tagged("a"),
    'The document may no longer be `Bee` (where `type` is `"b"`).',
  ],
  [
    { oneOf: [INTEGER, STRING] },
    { oneOf: [INTEGER, STRING, INTEGER] },
    'The document may no longer be an integer, as "oneOf" rejects a value that fits two branches.',
  ],
  [
    object({ id: STRING }),
    object({ id: STRING }, [], { patternProperties: { "^i": { maxLength: 3 } } }),
    "The document now requires properties whose keys match `^i` to be a value with `maxLength: 3`.",
  ],
  [
    { prefixItems: [STRING], items: INTEGER },
    { prefixItems: [STRING], items: false },
    "An item of the document from index 1 on is no longer allowed.",
  ],
  [
    object({ type: { enum: ["a", "b"] }, x: INTEGER }, ["type"], CLOSED),
    { oneOf: [tagged("a", { x: INTEGER }), tagged("b")].map((it) => ({ ...it, ...CLOSED })) },
    'When `type` is `"b"`, the document no longer has the optional property `x`.',
  ],
  [
    object({ type: { enum: ["a", "b"] }, x: INTEGER }, ["type"], CLOSED),
    { oneOf: [tagged("a"), tagged("b")].map((it) => ({ ...it, ...CLOSED })) },
    'When `type` is `"a"`, or when `type` is `"b"`, the document no longer has the optional property `x`.',
  ],
  [
    { anyOf: [tagged("a", { x: INTEGER }), tagged("b")] },
    { anyOf: [tagged("a", { x: INTEGER }), tagged("b")], unevaluatedProperties: false },
    "The document no longer allows properties that it does not declare.",
  ],
  [
    ...[{ const: 1 }, { enum: [1, 2] }].map((n) =>
      object({ n: INTEGER }, ["n"], {
        if: { not: object({ n }) },
        else: object({ x: INTEGER }),
        unevaluatedProperties: false,
      }),
    ),
    "The document now allows `x` in more cases.",
  ],
  [
    object({}, [], CLOSED),
    object({ "a\u202e": STRING }, [], CLOSED),
    "The document has a new optional property `a\\u202e`.",
  ],
])("a change is one sentence: $2", (before, after, message) => {
  expect(messages(before, after)).toEqual([message]);
});

test("a change is listed once, in its definition, however that is used", () => {
  const uses = object({ a: ref("State"), b: { items: ref("State") }, c: { anyOf: [ref("State"), { type: "null" }] } });
  const [before, after] = [["on", "off"], ["on"]].map((values) => ({ ...uses, $defs: { State: { enum: values } } }));
  expect(listed(before, after)).toEqual(['#/$defs/State/enum `State` may no longer be `"off"`.']);
});

test.each([
  [{ enum: ["on", "off"] }, { enum: ["on"] }, '`New` may no longer be `"off"`.'],
  [tagged("a", { x: INTEGER }), tagged("z", { x: INTEGER }), '`New.type` must now be `"z"` (was `"a"`).'],
])("a branch that is both renamed and changed is listed once: $2", (Old, New, message) => {
  const uses = (name) => object({ a: { oneOf: [ref(name), tagged("b")] }, b: ref(name) });
  expect(messages({ ...uses("Old"), $defs: { Old } }, { ...uses("New"), $defs: { New } })).toEqual([message]);
});

test.each([
  [{ maximum: 7 }, { maximum: 9 }, { maximum: 5 }, "`Size` must now be at most 5 (was at most 9)."],
  [{ not: { const: 1 } }, { enum: [1, 2, 3] }, { enum: [3] }, "`Size` may no longer be `1` or `2`."],
])("a change is listed once, though one use narrows its definition: $3", (beside, was, is, message) => {
  const uses = object({ a: { ...ref("Size"), ...beside }, b: ref("Size") });
  expect(messages({ ...uses, $defs: { Size: was } }, { ...uses, $defs: { Size: is } })).toEqual([message]);
});

test("a union's own change is kept apart from that of a definition in it", () => {
  const before = { anyOf: [ref("State"), { type: "null" }], $defs: { State: { enum: ["on", "off"] } } };
  const after = { anyOf: [ref("State"), { const: "idle" }], $defs: { State: { enum: ["on"] } } };
  const lost = diffOf(before, after).changes.flatMap((it) =>
    "rejectedByNew" in it ? [[it.path, it.rejectedByNew]] : [],
  );
  expect(lost).toEqual([
    ["#/anyOf", null],
    ["#/$defs/State/enum", "off"],
  ]);
});

test("a change hidden behind another is listed, with a witness of its own", () => {
  const [before, after] = [object({ a: INTEGER }, [], CLOSED), object({ a: STRING, b: STRING }, ["b"], CLOSED)];
  expect(diffOf(before, after).changes).toMatchObject([
    { path: "#/properties/b", rejectedByNew: {}, rejectedByOld: { b: "" } },
    { path: "#/properties/a/type", rejectedByNew: { a: 0 }, rejectedByOld: { a: "", b: "" } },
  ]);
});

test("when no value is left, the cause is listed and the effect is noted", () => {
  const around = (properties) => object({ inner: object(properties, ["id"], CLOSED) }, ["inner"]);
  expect(diffOf(around({ id: STRING }), around({}))).toMatchObject({
    changes: [{ message: "`inner` no longer declares `id`, but requires it." }],
    notes: ["No value at all is valid now for the document."],
  });
});

test("what changed without effect is noted, and not listed", () => {
  const [before, after] = [
    [INTEGER, "int64"],
    [STRING, "int32"],
  ].map(([Unused, format]) => ({ ...INTEGER, format, $defs: { Unused } }));
  expect(diffOf(before, after)).toMatchObject({
    changes: [],
    notes: [
      expect.stringContaining("no effect on a whole document: `Unused`"),
      expect.stringContaining("`int64` to `int32`"),
    ],
  });
});
