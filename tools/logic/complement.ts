import type { Bundle, Schema, SchemaObject } from "../schema/bundle.js";
import { ANY, ARRAY, type Kinds, kindsOf, NUMBER, OBJECT, STRING } from "./kinds.js";
import { memoised } from "../json/memo.js";

/** One way to go on from a choice: the values of these kinds that pass `all`, fail `none` and fail `unless`. */
export interface Option {
  kinds?: Kinds;
  all?: readonly Schema[];
  /** Schemas whose complement is still to be worked out. */
  none?: readonly Schema[];
  /** The `if` of the conditional whose `else` this is, which a value must fail too. */
  unmet?: Schema;
  /** A schema whose complement no keyword can say, such as a pattern's. */
  unless?: SchemaObject;
  /** How often a random walk should take this option, against 1 for the others. */
  weight?: number;
}

type SchemasByKey = Bundle["definitions"];

const negations = memoised((schema: SchemaObject): Schema => ({ not: schema }));

/** The same object each time, so that recursive schemas lead to a finite number of conjunctions. */
export function not(schema: Schema): Schema {
  return typeof schema === "boolean" ? !schema : negations(schema);
}

/** Whether `not` made this schema, so that no author wrote it. */
export function isNegation(schema: SchemaObject): boolean {
  return typeof schema.not === "object" && negations(schema.not) === schema;
}

function withKey(key: string, member: Schema = true): SchemaObject {
  return { type: ["object"], required: [key], properties: { [key]: member } };
}

function withItem(index: number, item: Schema): SchemaObject {
  return { type: ["array"], minItems: index + 1, prefixItems: [...Array<Schema>(index).fill(true), item] };
}

export function without(key: string): SchemaObject {
  return { properties: { [key]: false } };
}

const MIRRORS = [
  ["minimum", "exclusiveMaximum", 0, NUMBER],
  ["maximum", "exclusiveMinimum", 0, NUMBER],
  ["exclusiveMinimum", "maximum", 0, NUMBER],
  ["exclusiveMaximum", "minimum", 0, NUMBER],
  ["minLength", "maxLength", -1, STRING],
  ["maxLength", "minLength", 1, STRING],
  ["minItems", "maxItems", -1, ARRAY],
  ["maxItems", "minItems", 1, ARRAY],
  ["minProperties", "maxProperties", -1, OBJECT],
  ["maxProperties", "minProperties", 1, OBJECT],
] as const;

/** The ways to fail a schema. A value fails it exactly when it fits one of them. */
export function complementOf(schema: SchemaObject, definitions: SchemasByKey): Option[] {
  if (schema.unevaluatedProperties !== undefined || schema.unevaluatedItems !== undefined) {
    const { unevaluatedProperties, unevaluatedItems, ...rest } = schema;
    const kinds =
      ((unevaluatedProperties ?? true) === true ? 0 : OBJECT) | ((unevaluatedItems ?? true) === true ? 0 : ARRAY);
    return [...complementOf(rest, definitions), { kinds, all: [rest], unless: schema }];
  }
  return [...ofValue(schema), ...ofObject(schema), ...ofArray(schema), ...ofLogic(schema, definitions)];
}

/** Whether a schema plainly has no way to fail, as the catch-all branch of a union has none. */
export function acceptsAll(schema: Schema, definitions: SchemasByKey): boolean {
  if (typeof schema === "boolean") return schema;
  if (schema.type || schema.const !== undefined || schema.enum) return false;
  return complementOf(schema, definitions).every(({ none }) => none?.some((it) => acceptsAll(it, definitions)));
}

function* ofValue(schema: SchemaObject): Iterable<Option> {
  if (schema.type) yield { kinds: ANY & ~kindsOf(schema.type) };
  if (schema.const !== undefined) yield { unless: { enum: [schema.const] } };
  if (schema.enum) yield { unless: { enum: schema.enum } };
  if (schema.multipleOf !== undefined) yield { kinds: NUMBER, unless: { multipleOf: schema.multipleOf } };
  if (schema.pattern !== undefined) yield { kinds: STRING, unless: { pattern: schema.pattern } };
  if (schema.format !== undefined) yield { kinds: STRING, unless: { format: schema.format } };
  for (const [keyword, mirror, shift, kinds] of MIRRORS) {
    const bound = schema[keyword];
    if (bound !== undefined) yield { kinds, all: [{ [mirror]: shift === 0 ? bound : Number(bound) + shift }] };
  }
}

function* ofObject(schema: SchemaObject): Iterable<Option> {
  const { properties = {}, patternProperties, additionalProperties = true, propertyNames } = schema;
  const required = new Set(schema.required);
  for (const key of new Set([...required, ...Object.keys(properties)])) {
    const wrong = Object.hasOwn(properties, key) && not(properties[key]!);
    yield { all: [required.has(key) ? { type: ["object"], properties: { [key]: wrong } } : withKey(key, wrong)] };
  }
  for (const [key, others] of Object.entries(schema.dependentRequired ?? {}))
    for (const other of others) yield { kinds: OBJECT, all: [withKey(key), without(other)] };
  for (const [key, dependent] of Object.entries(schema.dependentSchemas ?? {}))
    yield { kinds: OBJECT, all: [withKey(key)], none: [dependent] };
  if (propertyNames !== undefined) yield { kinds: OBJECT, unless: { propertyNames } };
  if (patternProperties || additionalProperties !== true) {
    const declared = Object.fromEntries(Object.keys(properties).map((key) => [key, true]));
    yield { kinds: OBJECT, unless: { properties: declared, patternProperties, additionalProperties } };
  }
}

function* ofArray(schema: SchemaObject): Iterable<Option> {
  const { prefixItems = [], items = true, contains, minContains = 1, maxContains } = schema;
  for (const [index, item] of prefixItems.entries()) yield { kinds: ARRAY, all: [withItem(index, not(item))] };
  if (items !== true && prefixItems.length === 0) yield { kinds: ARRAY, all: [{ contains: not(items) }] };
  if (items !== true && prefixItems.length > 0) {
    const unless = { prefixItems: prefixItems.map(() => true), items };
    yield { kinds: ARRAY, all: [{ minItems: prefixItems.length + 1, contains: not(items) }], unless };
  }
  if (schema.uniqueItems) yield { kinds: ARRAY, all: [{ minItems: 2 }], unless: { uniqueItems: true } };
  if (contains === undefined) return;
  if (minContains > 0) yield { kinds: ARRAY, all: [{ contains, minContains: 0, maxContains: minContains - 1 }] };
  if (maxContains !== undefined) yield { kinds: ARRAY, all: [{ contains, minContains: maxContains + 1 }] };
}

function* ofLogic(schema: SchemaObject, definitions: SchemasByKey): Iterable<Option> {
  if (schema.$ref !== undefined) yield { none: [definitions[schema.$ref] as Schema] };
  for (const part of schema.allOf ?? []) yield { none: [part] };
  if (schema.anyOf) yield { none: schema.anyOf };
  if (schema.oneOf) {
    const branches = schema.oneOf;
    yield { none: branches };
    for (const [i, branch] of branches.slice(0, -1).entries())
      yield { all: [branch, { anyOf: branches.slice(i + 1) }] };
  }
  if (schema.not !== undefined) yield { all: [schema.not] };
  if (schema.if === undefined) return;
  if (schema.then !== undefined) yield { all: [schema.if], none: [schema.then] };
  if (schema.else !== undefined) yield { none: [schema.if, schema.else] };
}
