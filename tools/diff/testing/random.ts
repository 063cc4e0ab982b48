/** Small schemas and small values over the same few keys, strings and numbers, so that they often meet. */
import type { Dice } from "../../sample/draw/draw.js";
import type { Json } from "../../json/value.js";

const KEYS = ["a", "b", "ab", "c"];
const TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"];
const NUMBERS = [-1, 0, 0.5, 1, 1.5, 2, 3, 4, 6];
const TEXTS = ["", ...KEYS, "aa", "ba", "abc", "a b", "a\n", "1", "é", "😀", "2024-02-29", "a@b.co", "a:b", "1.2.3.4"];
const SCALARS = [null, true, false, ...NUMBERS, ...TEXTS];
const PATTERNS = ["^a", "b$", "^[ab]*$", "^.$", "\\d", "^(?!a)", "\\bb", "(?<=a)b", "^(.)\\1", "^\\p{L}+$", "^\\S*$"];
const FORMATS = ["date", "email", "uri", "uri-reference", "hostname", "ipv4"];

const several = <T>(dice: Dice, least: number, most: number, make: () => T): T[] =>
  Array.from({ length: dice.between(least, most) }, make);

export function randomValue(dice: Dice, depth = 3): Json {
  const member = (): Json => randomValue(dice, depth - 1);
  if (depth === 0 || dice.chance(0.9 - depth / 5)) return dice.pick(SCALARS);
  if (dice.chance(0.6)) return Object.fromEntries(several(dice, 0, 3, () => [dice.pick(KEYS), member()]));
  const twin = member();
  return several(dice, 0, 3, () => (dice.chance(0.3) ? twin : member()));
}

function keywordsOf(dice: Dice, depth: number, mayRefer: boolean): object {
  const same = (): unknown => subschema(dice, depth - 1, mayRefer);
  const member = (): unknown => subschema(dice, depth - 1, true);
  const keys = (): string[] => dice.shuffled(KEYS).slice(0, dice.between(1, 2));
  const plain = [
    () => ({ type: dice.pick(TYPES) }),
    () => ({ type: dice.shuffled(TYPES).slice(0, 2) }),
    () => ({ const: randomValue(dice, 1) }),
    () => ({ enum: dice.shuffled(SCALARS).slice(0, 3) }),
    () => ({ [dice.pick(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"])]: dice.pick(NUMBERS) }),
    () => ({ multipleOf: dice.pick([0.5, 1, 1.5, 2, 3]) }),
    () => ({ [dice.pick(["min", "max"]) + dice.pick(["Length", "Items", "Properties"])]: dice.below(4) }),
    () => ({ pattern: dice.pick(PATTERNS) }),
    () => ({ format: dice.pick(FORMATS) }),
    () => ({ uniqueItems: true }),
    () => ({ required: keys() }),
    () => ({ dependentRequired: { [dice.pick(KEYS)]: keys() } }),
  ];
  const nested = [
    () => ({ properties: Object.fromEntries(keys().map((key) => [key, member()])) }),
    () => ({ type: "object", properties: { a: member() }, required: keys() }),
    () => ({ patternProperties: { [dice.pick(PATTERNS)]: member() } }),
    () => ({ [dice.pick(["additionalProperties", "unevaluatedProperties", "propertyNames"])]: member() }),
    () => ({ [dice.pick(["items", "unevaluatedItems", "contains"])]: member() }),
    () => ({ prefixItems: several(dice, 1, 2, member) }),
    () => ({ contains: member(), minContains: dice.below(3), maxContains: dice.between(1, 2) }),
    () => ({ [dice.pick(["allOf", "anyOf", "oneOf"])]: several(dice, 2, 3, same) }),
    () => ({ not: same() }),
    () => Object.fromEntries(["if", "then", "else"].slice(0, dice.between(2, 3)).map((it) => [it, same()])),
    () => ({ dependentSchemas: { [dice.pick(KEYS)]: same() } }),
  ];
  return dice.pick(depth > 0 && dice.chance(0.65) ? nested : plain)();
}

/** A definition refers to one only from a property or an item, since any other cycle is refused. */
function subschema(dice: Dice, depth: number, mayRefer: boolean): unknown {
  if (dice.chance(0.1)) return dice.chance(0.3);
  if (mayRefer && dice.chance(0.2)) return { $ref: `#/$defs/${dice.pick(["A", "B"])}` };
  return Object.assign({}, ...several(dice, 1, 3, () => keywordsOf(dice, depth, mayRefer)));
}

export function randomSchema(dice: Dice): object {
  const $defs = { A: subschema(dice, 2, false), B: subschema(dice, 1, false) };
  return { allOf: [subschema(dice, 2, true)], $defs };
}
