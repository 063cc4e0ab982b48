/** Small schemas and small values over the same few keys, strings and numbers, so that they often meet. */
import type { Random } from "../../json/random.js";
import type { Json } from "../../json/value.js";

const KEYS = ["a", "b", "ab", "c"];
const TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"];
const NUMBERS = [-1, 0, 0.5, 1, 1.5, 2, 3, 4, 6];
const TEXTS = ["", ...KEYS, "aa", "ba", "abc", "a b", "a\n", "1", "é", "😀", "2024-02-29", "a@b.co", "a:b", "1.2.3.4"];
const SCALARS = [null, true, false, ...NUMBERS, ...TEXTS];
const PATTERNS = ["^a", "b$", "^[ab]*$", "^.$", "\\d", "^(?!a)", "\\bb", "(?<=a)b", "^(.)\\1", "^\\p{L}+$", "^\\S*$"];
const FORMATS = ["date", "email", "uri", "uri-reference", "hostname", "ipv4"];

const several = <T>(random: Random, least: number, most: number, make: () => T): T[] =>
  Array.from({ length: random.integer(least, most) }, make);

export function randomValue(random: Random, depth = 3): Json {
  const member = (): Json => randomValue(random, depth - 1);
  if (depth === 0 || random.chance(0.9 - depth / 5)) return random.pick(SCALARS);
  if (random.chance(0.6)) return Object.fromEntries(several(random, 0, 3, () => [random.pick(KEYS), member()]));
  const twin = member();
  return several(random, 0, 3, () => (random.chance(0.3) ? twin : member()));
}

function keywordsOf(random: Random, depth: number, mayRefer: boolean): object {
  const same = (): unknown => subschema(random, depth - 1, mayRefer);
  const member = (): unknown => subschema(random, depth - 1, true);
  const keys = (): string[] => random.shuffled(KEYS).slice(0, random.integer(1, 2));
  const plain = [
    () => ({ type: random.pick(TYPES) }),
    () => ({ type: random.shuffled(TYPES).slice(0, 2) }),
    () => ({ const: randomValue(random, 1) }),
    () => ({ enum: random.shuffled(SCALARS).slice(0, 3) }),
    () => ({ [random.pick(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"])]: random.pick(NUMBERS) }),
    () => ({ multipleOf: random.pick([0.5, 1, 1.5, 2, 3]) }),
    () => ({ [random.pick(["min", "max"]) + random.pick(["Length", "Items", "Properties"])]: random.below(4) }),
    () => ({ pattern: random.pick(PATTERNS) }),
    () => ({ format: random.pick(FORMATS) }),
    () => ({ uniqueItems: true }),
    () => ({ required: keys() }),
    () => ({ dependentRequired: { [random.pick(KEYS)]: keys() } }),
  ];
  const nested = [
    () => ({ properties: Object.fromEntries(keys().map((key) => [key, member()])) }),
    () => ({ type: "object", properties: { a: member() }, required: keys() }),
    () => ({ patternProperties: { [random.pick(PATTERNS)]: member() } }),
    () => ({ [random.pick(["additionalProperties", "unevaluatedProperties", "propertyNames"])]: member() }),
    () => ({ [random.pick(["items", "unevaluatedItems", "contains"])]: member() }),
    () => ({ prefixItems: several(random, 1, 2, member) }),
    () => ({ contains: member(), minContains: random.below(3), maxContains: random.integer(1, 2) }),
    () => ({ [random.pick(["allOf", "anyOf", "oneOf"])]: several(random, 2, 3, same) }),
    () => ({ not: same() }),
    () => Object.fromEntries(["if", "then", "else"].slice(0, random.integer(2, 3)).map((it) => [it, same()])),
    () => ({ dependentSchemas: { [random.pick(KEYS)]: same() } }),
  ];
  return random.pick(depth > 0 && random.chance(0.65) ? nested : plain)();
}

/** A definition refers to one only from a property or an item, since any other cycle is refused. */
function subschema(random: Random, depth: number, mayRefer: boolean): unknown {
  if (random.chance(0.1)) return random.chance(0.3);
  if (mayRefer && random.chance(0.2)) return { $ref: `#/$defs/${random.pick(["A", "B"])}` };
  return Object.assign({}, ...several(random, 1, 3, () => keywordsOf(random, depth, mayRefer)));
}

export function randomSchema(random: Random): object {
  const $defs = { A: subschema(random, 2, false), B: subschema(random, 1, false) };
  return { allOf: [subschema(random, 2, true)], $defs };
}
