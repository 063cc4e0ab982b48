import { expect, test } from "vitest";
import { compileSchema } from "../codegen/validators/compile.js";
import { diffOf } from "../commands/diff/diff.js";
import { CLOSED, INTEGER, object, ref, STRING, tagged, tree } from "./testing/schemas.js";
import { faultsIn } from "./testing/verify.js";

const text = (rest) => ({ ...STRING, ...rest });
const list = (rest) => ({ type: "array", ...rest });
const chain = (name, next) => ({ [name]: object({ next: ref(next) }) });

test.each([
  ["reordered branches", { oneOf: [tagged("a"), tagged("b")] }, { anyOf: [tagged("b"), tagged("a")] }],
  ["a renamed recursive definition", tree("Node", INTEGER), tree("Tree", INTEGER)],
  ["an inlined definition", { ...object({ id: ref("Id") }), $defs: { Id: STRING } }, object({ id: STRING })],
  [
    "a cycle unrolled once",
    { ...ref("A"), $defs: chain("A", "A") },
    { ...ref("A"), $defs: { ...chain("A", "B"), ...chain("B", "A") } },
  ],
  ["an exclusive bound on integers", { ...INTEGER, exclusiveMinimum: 0 }, { ...INTEGER, minimum: 1 }],
  ["a range and its values", { ...INTEGER, minimum: 1, maximum: 3 }, { enum: [3, 2, 1] }],
  ["two steps and their product", { allOf: [{ multipleOf: 2 }, { multipleOf: 3 }] }, { multipleOf: 6 }],
  ["two spellings of null", { type: ["string", "null"] }, { anyOf: [{ const: null }, STRING] }],
  ["a length in a pattern", text({ pattern: "^\\d{2,4}$" }), text({ pattern: "^[0-9]{2,}$", maxLength: 4 })],
  ["a lookbehind", text({ pattern: "(?<=a)b" }), text({ pattern: "ab" })],
  ["a length that the format implies", text({ format: "uuid" }), text({ format: "uuid", maxLength: 36 })],
  [
    "a count that uniqueness implies",
    ...[9, 2].map((maxItems) => list({ items: { enum: [1, 2] }, uniqueItems: true, maxItems })),
  ],
  [
    "a dependency as a condition",
    { dependentRequired: { a: ["b"] } },
    { anyOf: [{ not: { required: ["a"] } }, { required: ["b"] }] },
  ],
  [
    "two ways to close an object",
    object({ a: STRING }, [], CLOSED),
    { allOf: [object({ a: STRING })], unevaluatedProperties: false },
  ],
  [
    "a tuple in two dialects",
    { $schema: "http://json-schema.org/draft-07/schema#", items: [STRING], additionalItems: false },
    { prefixItems: [STRING], maxItems: 1 },
  ],
  ["annotations", { ...STRING, default: "a" }, { ...STRING, description: "A name.", deprecated: true }],
])("no change: %s", (_, before, after) => {
  expect(diffOf(before, after)).toMatchObject({
    backward: "compatible",
    forward: "compatible",
    bump: "patch",
    changes: [],
  });
});

test.each([
  ["a required key", object({}), object({}, ["id"]), {}],
  ["a key that an open object declares", object({}), object({ id: STRING }), { id: 0 }],
  ["closing an object", object({}), object({}, [], CLOSED), { a: 0 }],
  ["a bound", { ...INTEGER, maximum: 10 }, { ...INTEGER, exclusiveMaximum: 10 }, 10],
  ["a step in decimal", { type: "number", multipleOf: 0.1 }, { type: "number", multipleOf: 0.2 }, 0.1],
  ["a length", STRING, text({ maxLength: 2 }), "aaa"],
  ["a pattern", text({ pattern: "^[a-z0-9]+$" }), text({ pattern: "^[a-z]+$" }), "0"],
  ["a pattern beyond ASCII", text({ pattern: "^[a-zé]$" }), text({ pattern: "^[a-z]$" }), "é"],
  ["a format", text({ format: "uri-reference" }), text({ format: "uri" }), ""],
  ["uniqueness", list({ items: INTEGER }), list({ items: INTEGER, uniqueItems: true }), [0, 0]],
  ["a quota", list({ contains: { const: 1 } }), list({ contains: { const: 1 }, maxContains: 1 }), [1, 1]],
  ["branches that overlap", { anyOf: [INTEGER, { type: "number" }] }, { oneOf: [INTEGER, { type: "number" }] }, 0],
  ["the leaves of a tree", tree("Node", { type: "number" }), tree("Tree", INTEGER), { value: 0.5 }],
])("%s narrows a schema, as its smallest witness shows both ways round", (_, wide, narrow, witness) => {
  const [narrowed, widened] = [diffOf(wide, narrow), diffOf(narrow, wide)];
  expect(narrowed).toMatchObject({ backward: "breaking", forward: "compatible", bump: "major" });
  expect(widened).toMatchObject({ backward: "compatible", forward: "breaking", bump: "minor" });
  expect(narrowed.changes.map((it) => [it.rejectedByNew, "rejectedByOld" in it])).toEqual([[witness, false]]);
  expect(widened.changes.map((it) => [it.rejectedByOld, "rejectedByNew" in it])).toEqual([[witness, false]]);
  expect(faultsIn(narrowed, compileSchema(wide).is, compileSchema(narrow).is, [])).toEqual([]);
});

test("null is a witness like any other", () => {
  expect(diffOf({ type: ["string", "null"] }, STRING).changes).toMatchObject([{ rejectedByNew: null }]);
});

test("a break that chance would never find is found", () => {
  const { changes } = diffOf(text({ pattern: "^\\w{12}$" }), text({ pattern: "^(?!x7_Qp0zzK41m)\\w{12}$" }));
  expect(changes).toMatchObject([{ rejectedByNew: "x7_Qp0zzK41m" }]);
});

test("what is neither proved nor shown is unknown, with the place and the reason", () => {
  const diff = diffOf(object({ id: { pattern: "^(a+)\\1$" } }), object({ id: { pattern: "^(aa)+$" } }));
  expect(diff).toMatchObject({ backward: "unknown", forward: "unknown", bump: "unknown" });
  expect(diff.changes).toMatchObject([
    { path: "#/properties/id/pattern", breaks: [], unknown: { backward: expect.stringContaining("backreference") } },
  ]);
});

test("a witness too large to build makes the answer unknown, not compatible", () => {
  expect(diffOf(STRING, text({ maxLength: 2 ** 31 }))).toMatchObject({ backward: "unknown", forward: "compatible" });
});

test("formats can be read as annotations", () => {
  expect(diffOf(STRING, text({ format: "email" }), { assertFormats: false }).backward).toBe("compatible");
});

test("the bump follows the directions that are required", () => {
  expect(diffOf({ enum: [1] }, { enum: [1, 2] }, { require: ["forward"] }).bump).toBe("major");
});

test("files of definitions are compared definition by definition, through renames", () => {
  const before = { $defs: { Order: object({ id: STRING }), Count: INTEGER, Gone: { type: "boolean" } } };
  const after = { $defs: { Order: object({ id: STRING }, ["id"]), Amount: INTEGER } };
  expect(diffOf(before, after).changes).toMatchObject([
    { definition: "Order", rejectedByNew: {} },
    { definition: "Gone", message: "The definition `Gone` is removed." },
  ]);
});

test.each([
  [{ format: "uri" }, { format: "uri", pattern: "^https:" }, "a:a"],
  [{ format: "uri" }, { format: "uri", pattern: "^[a-z]" }, "A:a"],
  [{ format: "email" }, { format: "hostname" }, "a@a.a"],
  [{ minLength: 1 }, { minLength: 1, format: "uri-reference" }, " "],
])("a witness keeps away from the strings that Ajv judges otherwise: $2", (before, after, rejectedByNew) => {
  expect(diffOf(text(before), text(after)).changes).toMatchObject([{ rejectedByNew }]);
});

test("definitions with nearly one name are not taken for each other", () => {
  const [user_id, userId] = [STRING, INTEGER];
  expect(diffOf({ $defs: { user_id, userId } }, { $defs: { userId, user_id } }).changes).toEqual([]);
});
