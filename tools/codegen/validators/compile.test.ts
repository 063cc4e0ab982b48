import { describe, expect, test } from "vitest";
import { compile } from "../../api.js";
import { issueText } from "./runtime/validator.js";

const [text, integer] = [{ type: "string" }, { type: "integer" }];
const object = (properties, rest = {}) => ({ type: "object", properties, required: Object.keys(properties), ...rest });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("verdicts", () => {
  test.each([
    [{ multipleOf: 0.01 }, [0.07, 19.99, 1e308], [0.075, 1e-9, Infinity]],
    [{ maximum: 5 }, [5, "6"], [Infinity, NaN]],
    [{ minLength: 2, maxLength: 2 }, ["😀😀", "ab"], ["😀", "abc"]],
    [
      { required: ["valueOf"], properties: { constructor: text } },
      [{ valueOf: 1 }],
      [{}, { valueOf: 1, constructor: 1 }],
    ],
    [
      object({ a: text }, { additionalProperties: false }),
      [{ a: "", b: undefined }],
      [{ a: undefined }, { a: "", b: 1 }],
    ],
    [
      { uniqueItems: true },
      [[...times(20, (i) => i), "1", [1], "[1]"]],
      [[...times(20, (i) => i), { a: 1, b: 2 }, { b: 2, a: 1 }]],
    ],
    [{ format: "date" }, ["2024-02-29", "2000-02-29"], ["1900-02-29", "2026-02-29", "2026-04-31"]],
    [{ format: "date-time" }, ["2016-12-31T15:59:60-08:00"], ["2016-12-31T15:59:60Z", "2016-12-31 10:00:00Z"]],
    [{ format: "uri" }, ["https://[::1]:80/a?b#c", "urn:a:b"], ["/a", "http://a b", "a:%4"]],
    [{ format: "email" }, ['"a b"@example.com'], ["a..b@example.com", "a@-b.com"]],
  ])("%j", async (schema, valid, invalid) => {
    const { is } = await compile(schema);
    expect(valid.filter((value) => !is(value))).toEqual([]);
    expect(invalid.filter(is)).toEqual([]);
  });

  test("a URI of many megabytes does not exhaust the stack", async () => {
    expect((await compile({ format: "uri" })).is(`data:,${"%41a".repeat(5_000_000)}`)).toBe(true);
  });

  test("a very wide object or union compiles and runs", async () => {
    const wide = await compile(object(Object.fromEntries(times(3000, (i) => [`k${i}`, integer]))));
    expect(wide.is(Object.fromEntries(times(3000, (i) => [`k${i}`, i])))).toBe(true);
    expect(wide.validate({}).issues).toHaveLength(100);
    const union = await compile({ oneOf: times(1000, (i) => object({ tag: { const: i }, value: text })) });
    expect([999, 1000].map((tag) => union.is({ tag, value: "" }))).toEqual([true, false]);
  });

  test("a value at the depth limit of a file is explained, and a circular one is refused", async () => {
    const { is, validate } = await compile({ anyOf: [{ type: "array", items: { $ref: "#" } }, text] });
    expect(validate(times(256, () => 0).reduce((inner) => [inner], 1)).issues[0].path).toHaveLength(256);
    const circular = [];
    circular.push(circular);
    expect(is(circular)).toBe(false);
    expect(validate(circular).issues).toEqual([{ message: "too deeply nested or too long to check", path: [] }]);
  });

  const self = { $ref: "#" };
  const node = (kind) => ({ properties: { kind: { const: kind }, parts: { items: self } }, required: ["kind"] });
  const closed = (key) => ({ properties: { parts: { items: self }, [key]: true }, additionalProperties: false });
  test.each([
    [{ type: "object", oneOf: [node("and"), node("or")], unevaluatedProperties: false }],
    [{ type: "object", anyOf: [closed("name"), closed("kind")] }],
    [{ type: "object", allOf: [node("or"), closed("kind")] }],
  ])("a recursive schema does not check each level of a deep value twice (%#)", async (schema) => {
    const { is } = await compile(schema);
    let reads = 0;
    const parts = [];
    const innermost = {
      kind: "or",
      get parts() {
        if (++reads > 100) throw new Error("read too often");
        return parts;
      },
    };
    const tree = times(60, () => 0).reduce((inner) => ({ kind: "or", parts: [{ kind: "or" }, inner] }), innermost);
    expect(is(tree)).toBe(true);
    parts.push(5);
    expect(is(tree)).toBe(false);
  });

  test("parse gives the value back, or throws with the issues", async () => {
    const { parse } = await compile({ $ref: "urn:ids" }, { references: { "urn:ids": { items: integer } } });
    expect(parse([1])).toEqual([1]);
    expect(() => parse([1, "2"])).toThrow('Invalid value: [1]: expected an integer, found "2"');
  });
});

describe("one wrong field gives one issue", () => {
  const command = (rest) => ({
    oneOf: [
      object({ op: { const: "say" }, words: text }, rest),
      object({ op: { const: "wait" }, ms: integer }, rest),
      object({ op: { const: "stop" } }, rest),
    ],
  });
  const [open, closed] = [command({}), command({ additionalProperties: false })];
  const untagged = { oneOf: ["url", "file"].map((key) => object({ [key]: text }, { additionalProperties: false })) };
  const delivery = object(
    { via: { enum: ["post", "pickup"] } },
    {
      allOf: [
        { if: { properties: { via: { const: "post" } } }, then: object({ zip: text }) },
        { if: { properties: { via: { const: "pickup" } } }, then: object({ locker: integer }) },
      ],
      unevaluatedProperties: false,
    },
  );

  test.each([
    [open, { op: "wait", ms: "5" }, 'ms: expected an integer, found "5"'],
    [open, { op: "wiat", ms: 5 }, 'op: expected "say", "wait" or "stop", found "wiat". Did you mean "wait"?'],
    [open, { ms: 5 }, 'op: missing required key "op"'],
    [open, { op: "say", word: "" }, 'words: missing required key "words", found "word". Did you mean "words"?'],
    [open, 5, "expected an object, found 5"],
    [closed, { op: "say", word: "" }, 'word: unexpected key "word". Did you mean "words"?'],
    [closed, { op: "stop", ms: 1 }, 'ms: unexpected key "ms"'],
    [
      { items: { anyOf: [closed, { type: "null" }] } },
      [null, { op: "say", words: 1 }],
      "[1].words: expected a string, found 1",
    ],
    [delivery, { via: "post", zip: 1 }, "zip: expected a string, found 1"],
    [delivery, { via: "psot", zip: "1" }, 'via: expected "post" or "pickup", found "psot". Did you mean "post"?'],
    [delivery, { via: "post" }, 'zip: missing required key "zip" when "via" is "post"'],
    [
      { properties: { port: integer }, if: object({ tls: { const: true } }), else: { properties: { cert: false } } },
      { tls: false, port: 80, cert: "" },
      'cert: unexpected key "cert" when "tls" is false',
    ],
    [
      { patternProperties: { "^x-": true }, additionalProperties: false },
      { y: 1 },
      'y: unexpected key "y", expected a key matching /^x-/',
    ],
    [{ prefixItems: [text], items: false }, ["", 1, 2], "[1]: expected at most 1 item, found 3"],
    [untagged, { filde: "" }, 'filde: unexpected key "filde". Did you mean "file"?'],
    [
      { anyOf: untagged.oneOf.map(({ properties }) => object(properties)) },
      { fiel: "" },
      'file: missing required key "file", found "fiel". Did you mean "file"?',
    ],
    [{ oneOf: open.oneOf.slice(0, 2) }, {}, 'op: missing required key "op"'],
    [
      { dependentRequired: { shell: ["run"] }, oneOf: [{ required: ["uses"] }, { required: ["run"] }] },
      { shell: "sh" },
      'run: missing required key "run", which "shell" needs',
    ],
    [delivery, { zip: "1" }, 'via: missing required key "via"'],
    [delivery, { vai: "post", zip: "1" }, 'via: missing required key "via", found "vai". Did you mean "via"?'],
    [{ anyOf: [{ required: ["isbn"] }, { required: ["doi"] }] }, {}, 'missing required key "isbn" or "doi"'],
    [{ anyOf: [{ ...text, format: "uuid" }, { type: "null" }] }, "x", 'expected a string in uuid format, found "x"'],
    [{ oneOf: [{ const: "auto" }, integer] }, 1.5, 'expected "auto" or an integer, found 1.5'],
    [
      { oneOf: [{ type: "number" }, integer] },
      1,
      "expected a match for exactly one branch of oneOf, found matches for oneOf[0] and oneOf[1]",
    ],
    [{ not: { required: ["a", "b"] } }, { a: 1, b: 1 }, 'b: unexpected key "b" beside "a"'],
    [{ not: { anyOf: [{ required: ["a"] }, { required: ["b"] }] } }, { b: 1 }, 'b: unexpected key "b"'],
    [
      { anyOf: [{ allOf: [object({ a: text }), object({ a: { const: "x" } })] }, { const: 0 }] },
      { a: 1 },
      "a: expected a string, found 1",
    ],
    [{ dependentRequired: { a: ["b"] } }, { a: 1 }, 'b: missing required key "b", which "a" needs'],
    [
      { propertyNames: { pattern: "^a" } },
      { "b-c": 1 },
      '["b-c"]: expected a string matching /^a/, found the key "b-c"',
    ],
    [{ uniqueItems: true }, ["a", "a"], '[1]: expected unique items, found "a" again'],
    [{ minLength: 3 }, "ab", 'expected at least 3 characters, found 2: "ab"'],
  ])("%#: $2", async (schema, value, expected) => {
    expect((await compile(schema)).validate(value).issues.map(issueText)).toEqual([expected]);
  });

  test("and two wrong fields give two", async () => {
    const { issues } = (await compile(object({ a: text, b: { items: text } }))).validate({ a: 1, b: ["", 2] });
    expect(issues.map(({ path }) => path)).toEqual([["a"], ["b", 1]]);
  });
});
