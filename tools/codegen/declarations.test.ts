import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bundleOf } from "../schema/load.js";
import { declarationsOf } from "./declarations.js";
import { typeErrors, wrongTypeVerdicts } from "./testing/typecheck.js";
import { compileSchema } from "./validators/compile.js";
import { document, schema } from "./validators/testing/schemas.js";

const string = { type: "string" };
const number = { type: "number" };
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const open = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const closed = (properties, required?) => ({ ...open(properties, required), additionalProperties: false });
const when = (key, value, then) => ({ if: { properties: { [key]: { const: value } }, required: [key] }, then });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keyed = (count, make) => Object.fromEntries(times(count, make));
const typesOf = (schema) => declarationsOf(bundleOf(schema).bundle);

const switches = (count) => ({
  ...open(
    keyed(count, (i) => [`on${i}`, { type: "boolean" }]),
    [],
  ),
  allOf: times(count, (i) => when(`on${i}`, true, open({ [`value${i}`]: number }))),
});

/** A schema, documents that its type accepts, and documents that it rejects. */
const KINDS = {
  "an open object takes other keys": [open({ a: string }), [{ a: "", b: 1 }], [{}, [], "a"]],
  "an empty closed object": [closed({}), [{}], [{ a: 1 }, [], 1]],
  "keywords with no type leave other values alone": [{ required: ["a"] }, [1, [], null, { a: 1 }], [{}]],
  "a map beside named keys": [
    { ...open({ id: number }), additionalProperties: string },
    [{ id: 1, b: "" }],
    [{ id: 1, b: null }],
  ],
  "keys with a prefix": [
    { ...closed({ id: number }), patternProperties: { "^x-": string } },
    [{ id: 1, "x-a": "" }],
    [
      { id: 1, "x-a": 1 },
      { id: 1, b: "" },
    ],
  ],
  "a finite set of key names": [
    { type: "object", propertyNames: { enum: ["a", "b"] }, additionalProperties: number },
    [{}, { a: 1 }],
    [{ c: 1 }, { a: "" }],
  ],
  "oneOf by required key": [
    { ...closed({ a: string, b: string }, []), oneOf: [{ required: ["a"] }, { required: ["b"] }] },
    [{ a: "" }, { b: "" }],
    [{}, { a: "", b: "" }],
  ],
  "oneOf of closed definitions": [
    { oneOf: [ref("a"), ref("b")], $defs: { a: closed({ a: string }), b: closed({ b: string }) } },
    [{ a: "" }, { b: "" }],
    [{ a: "", b: "" }],
  ],
  "oneOf of open objects": [
    { oneOf: [open({ a: string }), open({ b: string })] },
    [{ a: "", b: 1 }],
    [{ a: "", b: "" }],
  ],
  "if, then and else": [
    {
      ...open({ via: { enum: ["post", "hand"] } }),
      ...when("via", "post", open({ zip: string })),
      else: { not: { required: ["zip"] } },
    },
    [{ via: "post", zip: "" }, { via: "hand" }],
    [{ via: "post" }, { via: "hand", zip: "" }],
  ],
  "a condition on a nested tag": [
    {
      ...open({ head: closed({ v: { enum: [1, 2] } }) }),
      if: open({ head: open({ v: { const: 2 } }) }),
      then: { required: ["sum"] },
    },
    [{ head: { v: 1 } }, { head: { v: 2 }, sum: 0 }],
    [{ head: { v: 2 } }, { head: { v: 1, w: 1 } }],
  ],
  "a condition that no type can show": [
    {
      ...closed({ n: number, why: string }, ["n"]),
      if: { properties: { n: { minimum: 9 } } },
      then: { required: ["why"] },
    },
    [{ n: 1 }, { n: 9, why: "" }],
    [{ n: 1, why: 1 }],
  ],
  "many conditions on one tag": [
    {
      ...open({ kind: { enum: times(60, (i) => i) } }),
      allOf: times(60, (i) => when("kind", i, open({ [`k${i}`]: string }))),
    },
    [{ kind: 59, k59: "" }],
    [{ kind: 59, k58: "" }],
  ],
  "many independent conditions": [
    switches(9),
    [{}, { on8: true, value8: 1, on0: false }],
    [{ on0: true }, { on8: true }],
  ],
  "dependent keys": [
    { type: "object", dependentRequired: { card: ["expiry"] } },
    [{}, { card: 1, expiry: 1 }],
    [{ card: 1 }],
  ],
  "unevaluated keys follow the branch taken": [
    {
      ...open({ on: { type: "boolean" } }),
      ...when("on", true, open({ level: number })),
      unevaluatedProperties: false,
    },
    [{ on: true, level: 1 }, { on: false }],
    [
      { on: false, level: 1 },
      { on: true, level: 1, other: 1 },
    ],
  ],
  "every anyOf branch that holds evaluates its keys": [
    { anyOf: [open({ a: string }), open({ b: string })], unevaluatedProperties: false },
    [{ a: "", b: "" }],
    [{ a: "", c: "" }],
  ],
  "a closed object that extends a definition": [
    { ...ref("base"), properties: { b: number }, unevaluatedProperties: false, $defs: { base: open({ a: string }) } },
    [{ a: "", b: 1 }],
    [{ a: "", c: 1 }, { b: 1 }],
  ],
  "a tuple with optional and further items": [
    { type: "array", prefixItems: [string, number], items: { type: "null" }, minItems: 1 },
    [[""], ["", 1, null, null]],
    [[], ["", ""], ["", 1, 1]],
  ],
  "a short list": [
    { type: "array", items: { enum: ["a", 1] }, minItems: 2, maxItems: 3 },
    [
      ["a", 1],
      [1, 1, 1],
    ],
    [[1], [1, 1, 1, 1]],
  ],
  "a long list": [
    { type: "array", items: number, minItems: 500, maxItems: 1e9 },
    [times(500, (i) => i)],
    [times(500, String)],
  ],
  "values of every kind in an enum": [
    { enum: [-1, 'a"|(', null, [1], { a: [] }] },
    [-1, 'a"|(', [1], { a: [] }],
    [1, [], { a: [1] }],
  ],
  "not takes values from an enum": [{ enum: ["a", "b"], not: { const: "a" } }, ["b"], ["a"]],
  "a definition that narrows itself": [
    { ...ref("node"), $defs: { node: closed({ id: string, next: { ...ref("node"), required: ["id"] } }, []) } },
    [{ next: { id: "", next: { id: "", next: { id: "" } } } }],
    [{ next: {} }],
  ],
  "recursion through tuples and maps": [
    {
      anyOf: [
        string,
        { type: "array", prefixItems: [{ const: "and" }], items: { $ref: "#" }, minItems: 2 },
        { type: "array", minItems: 1, items: { anyOf: [number, closed({ not: { $ref: "#" } })] } },
        { type: "object", additionalProperties: { $ref: "#" } },
      ],
    },
    [["and", { a: [1, { not: "" }] }, ""]],
    [["and"], { a: [{ not: 1 }] }],
  ],
  "two recursive definitions at once": [
    {
      allOf: [ref("a"), ref("b")],
      $defs: { a: open({ a: string, next: ref("a") }, ["a"]), b: open({ b: string, next: ref("b") }, ["b"]) },
    },
    [{ a: "", b: "", next: { a: "", b: "", next: { a: "", b: "" } } }],
    [{ a: "" }, { a: "", b: "", next: { b: "" } }, { a: "", b: "", next: { a: "" } }],
  ],
  "keys that are not identifiers": [
    JSON.parse(`{"type": "object", "additionalProperties": false, "required": ["__proto__", "a-b"], "properties": {
      "__proto__": {"type": "string"}, "a-b": {"type": "string"}, "": {"type": "null"}, "[k: string]": {"type": "null"},
      "$ref": {"type": "null"}, "toString": {"type": "string"}, "new": {"type": "null"}, "\\n}\\"": {"type": "null"}}}`),
    [JSON.parse(`{"__proto__": "", "a-b": "", "": null, "\\n}\\"": null}`)],
    [{ "a-b": "" }, JSON.parse(`{"__proto__": "", "a-b": "", "toString": 1}`)],
  ],
};

test("a type accepts the valid documents of each kind of schema, and rejects the others", async () => {
  const subjects = Object.entries(KINDS).map(([name, [schema, valid, invalid]]) => {
    const { is } = compileSchema(schema);
    expect([valid.every(is), invalid.some(is)], name).toEqual([true, false]);
    return { name, bundle: bundleOf(schema).bundle, valid, invalid };
  });
  expect(await wrongTypeVerdicts(subjects)).toEqual([]);
});

test("the type of a drawn schema accepts every valid document", async () => {
  const numRuns = Number(process.env.TYPE_RUNS ?? 300);
  const documents = fc.sample(document, { seed: 1, numRuns: 300 });
  const subjects = fc.sample(schema, { seed: 2, numRuns }).map((drawn) => {
    const valid = documents.filter(compileSchema(drawn).is);
    const objects = valid.filter((value) => typeof value === "object");
    return {
      name: JSON.stringify(drawn),
      bundle: bundleOf(drawn).bundle,
      valid: [...valid.slice(0, 8), ...objects.slice(-40)],
    };
  });
  expect(subjects.flatMap(({ valid }) => valid).length).toBeGreaterThan(numRuns * 10);
  expect(await wrongTypeVerdicts(subjects)).toEqual([]);
});

test("unions narrow, a definition is a Standard Schema, and names and descriptions stay text", async () => {
  const description = 'ends */ early /** \r\n */\u2028 ) } " ` ${x}';
  const globals = ["Record", "Promise", "Object", "Error", "Array", "string", "Function", "2fa", "größe"];
  const $defs = Object.fromEntries(
    globals.map((name) => [
      name,
      { description, ...closed({ valueOf: { ...string, description, pattern: "a*/" } }, []) },
    ]),
  );
  const parcel = { ...open({ via: { enum: ["post", "hand"] } }), ...when("via", "post", open({ zip: string })) };
  const files = {
    "types.d.ts": await typesOf({ title: "parcel", ...parcel, $defs }),
    "spec.d.ts": readFileSync("node_modules/@standard-schema/spec/dist/index.d.ts", "utf8"),
    "use.ts": `import type { StandardSchemaV1 } from "./spec.js";
      import { Parcel, isParcel, parseParcel, validateParcel, type _2fa, type Größe } from "./types.js";
      export const standard: StandardSchemaV1<Parcel> = Parcel;
      const zip = (parcel: StandardSchemaV1.InferOutput<typeof Parcel>): string => (parcel.via === "post" ? parcel.zip : "");
      export function zips(value: unknown, named: _2fa & Größe): string[] {
        const result = validateParcel(value);
        return [isParcel(value) ? zip(value) : "", zip(parseParcel(named)), result.issues ? result.issues[0]!.message : zip(result.value)];
      }`,
  };
  expect(typeErrors(files, { exactOptionalPropertyTypes: true })).toEqual([]);
  expect(files["types.d.ts"]).not.toMatch(/\bimport\b/);
});

test("definitions keep their names, and a comment says what the type cannot", async () => {
  const id = { type: "string", format: "uuid" };
  const line = closed({ id: { ...ref("id"), description: "Of the product." }, count: { type: "integer", minimum: 1 } });
  const types = await typesOf({ oneOf: [ref("line"), { type: "null" }], $defs: { id, line } });
  expect(types).toContain("/** @format uuid */\nexport type Id = string;");
  expect(types).toContain("export type Root = Line | null;");
  expect(types).toContain(`export type Line = {
  /** Of the product. */
  id: Id;
  /**
   * @integer
   * @minimum 1
   */
  count: number;
};`);
});

test("an integer past 2^53 is exact in a literal type and in a comment", async () => {
  const id = 1234567890123456789n;
  const schema = { type: ["array"], items: { type: ["integer"], enum: [1, id, 10n ** 21n], maximum: 2n ** 80n } };
  const bundle = { definitions: { Ids: schema }, exported: ["Ids"], root: "Ids" };
  const [valid, invalid] = [[[1, id, 10n ** 21n, 1e21]], [[id + 1n], [Number(id)]]];
  expect(await wrongTypeVerdicts([{ name: "ids", bundle, valid, invalid }])).toEqual([]);
  expect(await declarationsOf(bundle)).toContain("@items maximum 1208925819614629174706176");
});

test("choices that double with each definition stay in bounds", async () => {
  const step = (i) => ({ anyOf: ["a", "b"].map((key) => ({ ...ref(`d${i + 1}`), required: [key + i] })) });
  const $defs = { ...keyed(24, (i) => [`d${i}`, step(i)]), d24: { type: "object" } };
  const valid = [keyed(24, (i) => [`a${i}`, 1])];
  expect(await wrongTypeVerdicts([{ name: "", bundle: bundleOf({ ...ref("d0"), $defs }).bundle, valid }])).toEqual([]);
});

const nested = (depth, wrap) => times(depth, () => wrap).reduce((inner) => wrap(inner), string);

test.each([
  ["independent conditions", switches],
  ["nested lists that must not be empty", (size) => nested(size, (items) => ({ type: "array", items, minItems: 2 }))],
  ["nested maps", (size) => nested(size, (inner) => ({ ...open({ inner }), additionalProperties: number }))],
  [
    "nested choices",
    (size) =>
      nested(size, (inner) => ({ ...open({ inner }, []), anyOf: [{ required: ["inner"] }, { required: ["b"] }] })),
  ],
  [
    "conditions on one tag",
    (size) => ({ type: "object", allOf: times(size, (i) => when("kind", i, open({ [`k${i}`]: string }))) }),
  ],
])("the types grow in step with %s", async (_, schemaOf) => {
  const [small, large] = [await typesOf(schemaOf(10)), await typesOf(schemaOf(40))];
  expect(large.length).toBeLessThan(small.length * 5);
});
