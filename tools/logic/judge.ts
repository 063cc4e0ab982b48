import { comparable, type JsonNumber } from "../json/number.js";
import { isObject, type Json, jsonEqual, type JsonObject } from "../json/value.js";
import type { Bundle, Schema, SchemaObject } from "../schema/bundle.js";
import { multipleVerdict } from "./decimal.js";
import { canonicalText, scalarKey } from "./equality.js";
import { formatVerdict } from "./formats/verdict.js";
import { ANY, ARRAY, kindOf, type Kinds, kindsOf, NUMBER, OBJECT, STRING } from "./kinds.js";
import { memoised } from "../json/memo.js";
import { regExpOf } from "./regex/compiled.js";
import {
  counted,
  disputably,
  DISPUTED_VALID,
  every,
  INVALID,
  opposite,
  surely,
  VALID,
  type Verdict,
} from "./verdict.js";

/**
 * Judges a value by any part of a bundle, or by a schema derived from one. A generated validator cannot stand in: it
 * has to be compiled first, and it does not know where other validators would answer differently.
 */
export type SchemaJudge = (schema: Schema, value: Json) => Verdict;

interface KeywordCheck {
  kinds: Kinds;
  verdictOn: (value: never) => Verdict;
}
type KeywordChecks = {
  [K in keyof SchemaObject]: (argument: Required<SchemaObject>[K], schema: SchemaObject) => KeywordCheck;
};

const onAny = (verdictOn: (value: Json) => Verdict): KeywordCheck => ({ kinds: ANY, verdictOn });
const onNumber = (verdictOn: (value: JsonNumber) => Verdict): KeywordCheck => ({ kinds: NUMBER, verdictOn });
const onString = (verdictOn: (value: string) => Verdict): KeywordCheck => ({ kinds: STRING, verdictOn });
const onArray = (verdictOn: (value: Json[]) => Verdict): KeywordCheck => ({ kinds: ARRAY, verdictOn });
const onObject = (verdictOn: (value: JsonObject) => Verdict): KeywordCheck => ({ kinds: OBJECT, verdictOn });

/** The schemas that `properties`, `patternProperties` and `additionalProperties` give one key. */
export function schemasForKey(schema: SchemaObject, key: string): Schema[] {
  const { properties, patternProperties, additionalProperties } = schema;
  const found = properties && Object.hasOwn(properties, key) ? [properties[key] as Schema] : [];
  for (const pattern in patternProperties)
    if (regExpOf(pattern).test(key)) found.push(patternProperties[pattern] as Schema);
  return found.length === 0 && additionalProperties !== undefined ? [additionalProperties] : found;
}

/** Validators in JavaScript often find `constructor` and its like on every object. */
export function isInherited(key: string): boolean {
  return key in Object.prototype;
}

function has(object: JsonObject, key: string): Verdict {
  return Object.hasOwn(object, key) ? VALID : isInherited(key) ? disputably(false) : INVALID;
}

/** Some validators count UTF-16 units, where the specification counts code points. */
function lengthVerdict(text: string, fits: (length: number) => boolean): Verdict {
  if (!/[\ud800-\udfff]/.test(text)) return surely(fits(text.length));
  const holds = fits(Array.from(text).length);
  return holds === fits(text.length) ? surely(holds) : disputably(holds);
}

function among(values: readonly Json[]): KeywordCheck {
  const simple = new Set(values.map(scalarKey));
  return onAny((value) =>
    surely(typeof value === "object" ? values.some((other) => jsonEqual(other, value)) : simple.has(scalarKey(value))),
  );
}

/** The subschemas that apply to the same value as `schema` and count towards its passing. */
export function appliedTo(value: Json, schema: SchemaObject, bundle: Bundle, judge: SchemaJudge): Schema[] {
  const passes = (branch: Schema): boolean => judge(branch, value) >= DISPUTED_VALID;
  const applied = [...(schema.allOf ?? []), ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].filter(passes)];
  if (schema.$ref !== undefined) applied.push(bundle.definitions[schema.$ref] as Schema);
  if (schema.if !== undefined)
    applied.push(...(passes(schema.if) ? [schema.if, schema.then ?? true] : [schema.else ?? true]));
  for (const [key, dependent] of Object.entries(schema.dependentSchemas ?? {}))
    if (isObject(value) && Object.hasOwn(value, key)) applied.push(dependent);
  return applied;
}

export function judgeOf(bundle: Bundle): SchemaJudge {
  const inPlace = (schema: SchemaObject, value: Json): SchemaObject[] =>
    appliedTo(value, schema, bundle, judge).flatMap((it) =>
      typeof it === "boolean" ? [] : [it, ...inPlace(it, value)],
    );

  const members = (schema: SchemaObject): KeywordCheck =>
    onObject((object) =>
      every(Object.keys(object), (key) => every(schemasForKey(schema, key), (it) => judge(it, object[key] as Json))),
    );

  const keywords: KeywordChecks = {
    $ref: (key) => onAny((value) => judge(bundle.definitions[key] as Schema, value)),
    type: (types) => ({ kinds: ANY & ~kindsOf(types), verdictOn: () => INVALID }),
    const: (value) => among([value]),
    enum: among,
    minimum: (bound) => onNumber((number) => surely(comparable(number) >= comparable(bound))),
    maximum: (bound) => onNumber((number) => surely(comparable(number) <= comparable(bound))),
    exclusiveMinimum: (bound) => onNumber((number) => surely(comparable(number) > comparable(bound))),
    exclusiveMaximum: (bound) => onNumber((number) => surely(comparable(number) < comparable(bound))),
    multipleOf: (step) => onNumber((number) => multipleVerdict(number, step)),
    minLength: (bound) => onString((text) => lengthVerdict(text, (length) => length >= bound)),
    maxLength: (bound) => onString((text) => lengthVerdict(text, (length) => length <= bound)),
    pattern: (pattern) => onString((text) => surely(regExpOf(pattern).test(text))),
    format: (format) => onAny((value) => formatVerdict(format, value)),
    unassertedFormat: (format) => onAny((value) => Math.max(DISPUTED_VALID, formatVerdict(format, value))),
    prefixItems: (prefix) =>
      onArray((array) => every(prefix, (it, i) => (i < array.length ? judge(it, array[i] as Json) : VALID))),
    items: (items, { prefixItems = [] }) =>
      onArray((array) => every(array, (item, i) => (i < prefixItems.length ? VALID : judge(items, item)))),
    contains: (wanted, { minContains = 1, maxContains = Infinity }) =>
      onArray((array) =>
        counted(
          array.map((item) => judge(wanted, item)),
          minContains,
          maxContains,
        ),
      ),
    minItems: (bound) => onArray((array) => surely(array.length >= bound)),
    maxItems: (bound) => onArray((array) => surely(array.length <= bound)),
    uniqueItems: (unique) =>
      onArray((array) => surely(!unique || new Set(array.map(canonicalText)).size === array.length)),
    unevaluatedItems: (rest, schema) =>
      onArray((array) => {
        const inner = inPlace(schema, array);
        if (inner.some((it) => it.unevaluatedItems !== undefined)) return VALID;
        const evaluates = (it: SchemaObject, item: Json, index: number): boolean =>
          it.items !== undefined ||
          index < (it.prefixItems?.length ?? 0) ||
          judge(it.contains ?? false, item) >= DISPUTED_VALID;
        return every(array, (item, i) =>
          [schema, ...inner].some((it) => evaluates(it, item, i)) ? VALID : judge(rest, item),
        );
      }),
    properties: (properties, schema) => {
      const check = members(schema);
      const inherited = Object.keys(properties).filter(isInherited);
      if (inherited.length === 0) return check;
      return onObject((object) =>
        Math.min(
          check.verdictOn(object as never),
          inherited.every((key) => Object.hasOwn(object, key)) ? VALID : DISPUTED_VALID,
        ),
      );
    },
    patternProperties: (_, schema) => members(schema),
    additionalProperties: (_, schema) => members(schema),
    propertyNames: (names) => onObject((object) => every(Object.keys(object), (key) => judge(names, key))),
    required: (keys) => onObject((object) => every(keys, (key) => has(object, key))),
    dependentRequired: (needs) =>
      onObject((object) =>
        every(Object.entries(needs), ([key, others]) =>
          Math.max(
            opposite(has(object, key)),
            every(others, (other) => has(object, other)),
          ),
        ),
      ),
    dependentSchemas: (dependents) =>
      onObject((object) =>
        every(Object.entries(dependents), ([key, it]) => Math.max(opposite(has(object, key)), judge(it, object))),
      ),
    minProperties: (bound) => onObject((object) => surely(Object.keys(object).length >= bound)),
    maxProperties: (bound) => onObject((object) => surely(Object.keys(object).length <= bound)),
    unevaluatedProperties: (rest, schema) =>
      onObject((object) => {
        const inner = inPlace(schema, object);
        if (inner.some((it) => it.unevaluatedProperties !== undefined)) return VALID;
        return every(Object.entries(object), ([key, member]) =>
          [schema, ...inner].some((it) => schemasForKey(it, key).length > 0) ? VALID : judge(rest, member),
        );
      }),
    allOf: (all) => onAny((value) => every(all, (it) => judge(it, value))),
    anyOf: (branches) => onAny((value) => opposite(every(branches, (it) => opposite(judge(it, value))))),
    oneOf: (branches) =>
      onAny((value) =>
        counted(
          branches.map((it) => judge(it, value)),
          1,
          1,
        ),
      ),
    not: (excluded) => onAny((value) => opposite(judge(excluded, value))),
    if: (condition, { then = true, else: otherwise = true }) =>
      onAny((value) => {
        const met = judge(condition, value);
        const verdict = judge(met >= DISPUTED_VALID ? then : otherwise, value);
        if (met === VALID || met === INVALID) return verdict;
        return judge(then, value) === judge(otherwise, value) ? verdict : disputably(verdict >= DISPUTED_VALID);
      }),
  };

  const checksOf = memoised((schema: SchemaObject): KeywordCheck[] => {
    // The three keywords for members are one check, which must run once or recursion would double it at each level.
    const memberKeywords = ["properties", "patternProperties", "additionalProperties"] as const;
    const repeats: string[] = memberKeywords.filter((keyword) => schema[keyword] !== undefined).slice(1);
    return Object.entries(schema).flatMap(([keyword, argument]) => {
      const check = keywords[keyword as keyof KeywordChecks];
      return check && argument !== undefined && !repeats.includes(keyword) ? [check(argument as never, schema)] : [];
    });
  });

  const judge: SchemaJudge = (schema, value) => {
    if (typeof schema === "boolean") return surely(schema);
    const kind = kindOf(value);
    let verdict = VALID;
    for (const check of checksOf(schema))
      if (check.kinds & kind && (verdict = Math.min(verdict, check.verdictOn(value as never))) === INVALID) break;
    return verdict;
  };
  return judge;
}
