import fc from "fast-check";

// Few keys and few values, so that a drawn document often meets a drawn schema, or only just misses it.
const key = fc.constantFrom("a", "b", "c", "tag");
const scalar = fc.constantFrom(null, true, 0, 1, 2, 1.5, -3, "", "a", "b", "ab", "😀😀");
const count = fc.nat(3);
const keys = fc.uniqueArray(key, { maxLength: 2 });
const plain = { noNullPrototype: true } as const;

export const document = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalar, fc.array(tie("value"), { maxLength: 3 }), tie("object"), tie("object")),
  object: fc.dictionary(key, fc.oneof({ arbitrary: scalar, weight: 4 }, tie("value")), { maxKeys: 3, ...plain }),
})).value;

const type = fc.constantFrom("null", "boolean", "integer", "number", "string", "array", "object");
const one = (keyword: string, value: fc.Arbitrary<unknown>): fc.Arbitrary<object> =>
  value.map((v) => ({ [keyword]: v }));
const each = (keywords: string, value: fc.Arbitrary<unknown>): fc.Arbitrary<object>[] =>
  keywords.split(" ").map((keyword) => one(keyword, value));

const assertion = fc.oneof(
  one("type", fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
  one("const", document),
  one("enum", fc.uniqueArray(scalar, { minLength: 1, maxLength: 3 })),
  one("multipleOf", fc.constantFrom(0.5, 2, 3)),
  one("pattern", fc.constantFrom("^a", "b$", "^.{2}$")),
  one("uniqueItems", fc.boolean()),
  one("required", keys),
  one("dependentRequired", fc.dictionary(key, keys, { maxKeys: 2, ...plain })),
  ...each("minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength", count),
  ...each("minItems maxItems minContains maxContains minProperties maxProperties", count),
);

function schemaOf(depth: number, leaf: fc.Arbitrary<unknown>): fc.Arbitrary<unknown> {
  if (depth === 0) return leaf;
  const inner = fc.oneof(leaf, schemaOf(depth - 1, leaf));
  const list = fc.array(inner, { minLength: 1, maxLength: 3 });
  const tag = fc.oneof(one("const", scalar), one("enum", fc.uniqueArray(scalar, { minLength: 1, maxLength: 6 })));
  const variant = fc.record(
    {
      type: fc.constant("object"),
      properties: fc.dictionary(key, fc.oneof(tag, fc.constant(true), inner), { maxKeys: 3, ...plain }),
      required: keys,
      additionalProperties: fc.constant(false),
    },
    { requiredKeys: ["properties"], ...plain },
  );
  const variants = fc.array(fc.oneof({ arbitrary: variant, weight: 5 }, inner), { minLength: 2, maxLength: 5 });
  const applicator = fc.oneof(
    variant,
    ...each("anyOf oneOf", variants),
    ...each("allOf anyOf oneOf prefixItems", list),
    ...each("not items contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties", inner),
    ...each("properties dependentSchemas", fc.dictionary(key, inner, { maxKeys: 2, ...plain })),
    one("patternProperties", fc.dictionary(fc.constantFrom("^a", "[bc]"), inner, { maxKeys: 2, ...plain })),
    fc.record({ if: inner, then: inner, else: inner }, { requiredKeys: ["if"], ...plain }),
  );
  const parts = fc.array(fc.oneof({ arbitrary: applicator, weight: 3 }, assertion), { minLength: 1, maxLength: 3 });
  return parts.map((drawn) => Object.assign({}, ...drawn));
}

const leaf = fc.oneof(fc.boolean(), assertion, assertion);
const recursion = fc.constant({ properties: { c: { $ref: "#" } } });

export const schema = fc
  .tuple(
    schemaOf(2, fc.oneof(leaf, leaf, fc.constant({ $ref: "#/$defs/shared" }))),
    schemaOf(1, fc.oneof(leaf, recursion)),
  )
  .map(([root, shared]) => ({ ...(root as object), $defs: { shared } }));
