import { ARRAY, type Kinds, kindsOf, NUMBER, OBJECT, STRING } from "../../logic/kinds.js";
import { remembered } from "../../json/memo.js";
import type { Bundle, Schema, SchemaObject } from "../../schema/bundle.js";
import { above, all, among, and, any, at, counting, exactlyOne, FALSE, formatted, type Formula } from "./formula.js";
import { implies, item, listing, matching, multipleOf, not, ofKinds, repeats, sized, some, TRUE } from "./formula.js";
import { unevaluatedItems, unevaluatedProperties } from "./unevaluated.js";

/** The meaning of the schemas of one bundle. */
export interface Translator {
  bundle: Bundle;
  formulaOf(schema: Schema): Formula;
  /** The same set, for a schema that applies to a property or an item and so may hold its own parent. */
  memberOf(schema: Schema): Formula;
  /** What one keyword asks, with those that modify it. */
  keywordOf(schema: SchemaObject, keyword: keyof SchemaObject): Formula;
}

type KeywordFormulas = {
  [K in keyof SchemaObject]: (argument: Required<SchemaObject>[K], schema: SchemaObject) => Formula;
};

export const on = (kinds: Kinds, formula: Formula): Formula => implies(ofKinds(kinds), formula);

/** The keys that `additionalProperties` speaks of. */
export function undeclaredIn({ properties = {}, patternProperties = {} }: SchemaObject): Formula {
  return not(any([among(Object.keys(properties)), ...Object.keys(patternProperties).map(matching)]));
}

/** `standIn` gives a reference for each member that must not be entered, since it leads into a cycle. */
export function translatorOf(
  bundle: Bundle,
  standIn: (schema: SchemaObject) => Formula | undefined,
  formulas: Map<SchemaObject, Formula>,
): Translator {
  const each = <T>(entries: Record<string, T>, formula: (key: string, entry: T) => Formula): Formula =>
    all(Object.entries(entries).map(([key, entry]) => formula(key, entry)));
  const failing = (schema: Schema): Formula => not(memberOf(schema));

  const keywords: KeywordFormulas = {
    $ref: (key) => formulaOf(bundle.definitions[key]!),
    type: (types) => ofKinds(kindsOf(types)),
    const: (value) => listing([value]),
    enum: listing,
    minimum: (bound) => on(NUMBER, above(bound, true)),
    exclusiveMinimum: (bound) => on(NUMBER, above(bound, false)),
    maximum: (bound) => not(above(bound, false)),
    exclusiveMaximum: (bound) => not(above(bound, true)),
    multipleOf: (step) => on(NUMBER, multipleOf(step)),
    minLength: (least) => on(STRING, sized(STRING, least)),
    maxLength: (most) => not(sized(STRING, most + 1)),
    pattern: (pattern) => on(STRING, matching(pattern)),
    format: (format) => on(STRING, formatted(format)),
    prefixItems: (prefix) => all(prefix.map((schema, index) => not(item(index, failing(schema))))),
    items: (schema, { prefixItems = [] }) => not(counting(prefixItems.length, failing(schema))),
    contains: (schema, { minContains = 1, maxContains }) =>
      and(
        on(ARRAY, counting(0, memberOf(schema), minContains)),
        maxContains === undefined ? TRUE : not(counting(0, memberOf(schema), maxContains + 1)),
      ),
    minItems: (least) => on(ARRAY, sized(ARRAY, least)),
    maxItems: (most) => not(sized(ARRAY, most + 1)),
    uniqueItems: (unique) => (unique ? not(repeats()) : TRUE),
    unevaluatedItems: (rest, schema) => unevaluatedItems(translator, schema, failing(rest)),
    properties: (properties) => each(properties, (key, schema) => not(at(key, failing(schema)))),
    patternProperties: (patterns) => each(patterns, (pattern, schema) => not(some(matching(pattern), failing(schema)))),
    additionalProperties: (rest, schema) => not(some(undeclaredIn(schema), failing(rest))),
    propertyNames: (names) => not(some(failing(names), TRUE)),
    required: (keys) => all(keys.map((key) => on(OBJECT, at(key)))),
    dependentRequired: (needs) => each(needs, (key, others) => all(others.map((it) => implies(at(key), at(it))))),
    dependentSchemas: (dependents) => each(dependents, (key, schema) => implies(at(key), formulaOf(schema))),
    minProperties: (least) => on(OBJECT, sized(OBJECT, least)),
    maxProperties: (most) => not(sized(OBJECT, most + 1)),
    unevaluatedProperties: (rest, schema) => unevaluatedProperties(translator, schema, failing(rest)),
    allOf: (parts) => all(parts.map(formulaOf)),
    anyOf: (branches) => any(branches.map(formulaOf)),
    oneOf: (branches) => exactlyOne(branches.map(formulaOf)),
    not: (schema) => not(formulaOf(schema)),
    if: (condition, { then = true, else: otherwise = true }) =>
      and(implies(formulaOf(condition), formulaOf(then)), implies(not(formulaOf(condition)), formulaOf(otherwise))),
  };

  function keywordOf(schema: SchemaObject, keyword: keyof SchemaObject): Formula {
    return schema[keyword] === undefined ? TRUE : (keywords[keyword]?.(schema[keyword] as never, schema) ?? TRUE);
  }

  function formulaOf(schema: Schema): Formula {
    if (typeof schema === "boolean") return schema ? TRUE : FALSE;
    return remembered(formulas, schema, () => all(Object.keys(schema).map((it) => keywordOf(schema, it as never))));
  }

  function memberOf(schema: Schema): Formula {
    return (typeof schema === "object" && standIn(schema)) || formulaOf(schema);
  }

  const translator = { bundle, formulaOf, memberOf, keywordOf };
  return translator;
}
