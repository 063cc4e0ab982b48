import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileSchema } from "../codegen/validators/compile.js";
import { document, schema as anySchema } from "../codegen/validators/testing/schemas.js";
import { bundleOf } from "../schema/load.js";
import { arbitrary, sample } from "../api.js";
import { nearMissOf } from "./testing/near-miss.js";
import { invalidSamples, validSamples } from "./sample.js";

function run(schema: unknown, count: number, seed = 1) {
  const samples = validSamples(bundleOf(schema), count, seed);
  const values = [];
  for (let next = samples.next(); ; next = samples.next())
    if (next.done) return { values, unreached: next.value };
    else values.push(next.value);
}

const order = {
  type: "object",
  required: ["id", "count"],
  additionalProperties: false,
  properties: {
    id: { type: "string", format: "uuid" },
    count: { type: "integer", minimum: 3, maximum: 900 },
    tags: { type: "array", items: { enum: ["a", "b", "c"] }, uniqueItems: true },
  },
};

describe("samples", () => {
  test.each([
    { pattern: "^(?=.*\\d)(?=.*[A-Z])(?!.*\\s).{8,}$", maxLength: 10 },
    { pattern: "\\bcat\\b", minLength: 40 },
    { allOf: [{ pattern: "^a" }, { pattern: "z$" }], not: { pattern: "b" }, maxLength: 3 },
    { format: "email", pattern: "@corp\\.com$" },
    { format: "uri", pattern: "^data:image/png;base64," },
    { format: "uri", pattern: "^postgres://\\w+:\\w+@db:54320/a%20b" },
    { format: "uri-reference", pattern: "^#/\\$defs/" },
    { format: "duration", pattern: "^P\\d+Y\\d+M\\d+DT\\d{3}S$" },
    { format: "time", pattern: "\\+05:45$" },
    { pattern: "^[а-я]{2}$" },
    { pattern: "^([ab])-\\1$" },
    { pattern: "^(?=.*[A-Z])(?=.*\\d)(?!.*(.)\\1\\1).{12,}$" },
    { pattern: "^(?!.*(.).*\\1)\\d{8}$" },
    { pattern: "^(?<word>[a-z]{8})-\\k<word>$" },
    { pattern: "^(\\w+)=\\1$", minLength: 21, maxLength: 21 },
    { pattern: "^([\"'])\\w+\\1,(\\w)\\2{9}$" },
    { pattern: "^[\\da-f]{2}([:-])(?:[\\da-f]{2}\\1){4}[\\da-f]{2}$" },
    { pattern: "^(?=.*(\\d{4})\\1).{16}$" },
    { pattern: "^[a-z.]+(?<=\\.example\\.org)$" },
  ])("are valid for the string %j", (keywords) => {
    const schema = { type: "string", ...keywords };
    const { is } = compileSchema(schema);
    expect(run(schema, 100).values.filter((value) => !is(value))).toEqual([]);
  });

  test("reach every enum value and bound, and repeat with the seed", () => {
    const { values, unreached } = run(order, 10);
    expect(unreached).toEqual([]);
    expect(values.map((value) => value.count)).toEqual(expect.arrayContaining([3, 900]));
    expect(new Set(values.flatMap((value) => value.tags ?? []))).toEqual(new Set("abc"));
    expect(run(order, 10).values).toEqual(values);
  });

  test("report a branch that no value can take", () => {
    const { unreached } = run({ type: "string", anyOf: [{ minLength: 1 }, { type: "null" }] }, 10);
    expect(unreached).toEqual([expect.stringMatching(/anyOf\/1: found no value/)]);
  });

  test("avoid multiples that binary division gets wrong", () => {
    expect(
      run({ type: "number", multipleOf: 0.01 }, 200).values.filter((value) => !Number.isInteger(value / 0.01)),
    ).toEqual([]);
  });

  test("name the place that has no value", async () => {
    const object = (a: unknown) => ({ type: "object", required: ["a"], properties: { a } });
    await expect(arbitrary(object(object({ type: "integer", minimum: 2, maximum: 1 })))).rejects.toThrow("for /a/a");
    await expect(arbitrary(object({ $ref: "#" }))).rejects.toThrow("must contain itself");
  });

  test("depend on the seed alone, and not on what was drawn before", async () => {
    const pair = { type: "array", minItems: 2, items: { $ref: "#" } };
    const tree = {
      oneOf: [pair, { type: "object", required: ["a"], properties: { a: { $ref: "#" } } }, { type: "integer" }],
    };
    const [fresh, used] = [await arbitrary(tree), await arbitrary(tree)];
    fc.sample(used, { numRuns: 50, seed: 2 });
    expect(fc.sample(used, { numRuns: 50, seed: 1 })).toEqual(fc.sample(fresh, { numRuns: 50, seed: 1 }));
  });

  test("shrink to the smallest valid value", async () => {
    const { counterexample } = fc.check(
      fc.property(await arbitrary(order), () => false),
      { seed: 1 },
    );
    expect(counterexample).toEqual([{ id: expect.stringMatching(/^[a0-]{36}$/), count: 3 }]);
  });
});

describe("a bound that only a large value reaches", () => {
  const schema = {
    type: "object",
    required: ["text", "list"],
    properties: { text: { type: "string", maxLength: 50_000 }, list: { type: "array", maxItems: 5000 } },
  };
  const longest = (values) => ["text", "list"].map((key) => Math.max(...values.map((it) => it?.[key]?.length ?? 0)));

  test.each([false, true])("is left out by default, with invalid: %s", async (invalid) => {
    expect(Math.max(...longest(await sample(schema, { count: 40, seed: 1, invalid })))).toBeLessThan(100);
  });

  test("is named as not reached, and reached on request", async () => {
    expect(run(schema, 10).unreached).toContain("maxItems 5000 at Root/properties/list: try --large");
    expect(longest(await sample(schema, { seed: 1, large: true }))).toEqual([50_000, 5000]);
    expect(longest(await sample(schema, { count: 20, seed: 1, large: true, invalid: true }))).toEqual([50_001, 5001]);
  });

  test("is passed when there is no other way to be invalid", async () => {
    expect(await sample({ maxLength: 5000 }, { count: 1, invalid: true })).toEqual([
      expect.stringMatching(/^[^]{5001}$/u),
    ]);
  });
});

test("a near miss has one issue, and together they break every keyword", () => {
  const { bundle } = bundleOf(order);
  const { validate } = compileSchema(order);
  const misses = fc.sample(nearMissOf(bundle, bundle.root), { numRuns: 300, seed: 1 });
  for (const { value } of misses) expect(validate(value).issues).toHaveLength(1);
  expect(misses.map(({ value }) => value?.count)).toEqual(expect.arrayContaining([2, 901]));
  expect(misses.map(({ fault }) => fault)).toEqual(
    expect.arrayContaining(['missing "id"', "an unexpected key", "not a valid uuid", "a repeated item"]),
  );
});

test("a near miss of a string or a list is never a list with many faults", () => {
  const schema = { anyOf: [{ type: "string" }, { type: "array", items: { type: "string" }, minItems: 3 }] };
  const { validate } = compileSchema(schema);
  const counts = [...invalidSamples(bundleOf(schema), 200, 1)].map((value) => validate(value).issues.length);
  expect(new Set(counts)).toEqual(new Set([1]));
});

test("near misses of a recursive schema show the faults at the top before their deeper copies", () => {
  const schema = { type: "object", required: ["n"], properties: { n: { const: 1 }, next: { $ref: "#" } } };
  const { validate } = compileSchema(schema);
  const paths = [...invalidSamples(bundleOf(schema), 4, 1)].map((value) => validate(value).issues[0].path.join());
  expect(paths.toSorted()).toEqual(["", "", "n", "n"]);
});

test("for generated schemas, samples are valid, near misses invalid, and a value is found where one is known", () => {
  fc.assert(
    fc.property(anySchema, fc.array(document, { minLength: 5 }), (schema, documents) => {
      const { is } = compileSchema(schema);
      if (documents.some((value) => is(value)))
        expect(run(schema, 20).values.filter((value) => !is(value))).toEqual([]);
      if (documents.some((value) => !is(value)))
        expect([...invalidSamples(bundleOf(schema), 20, 1)].filter((value) => is(value))).toEqual([]);
    }),
    { seed: 1, numRuns: 25, endOnFailure: true },
  );
});
