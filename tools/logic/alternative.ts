import type { JsonNumber } from "../json/number.js";
import type { Json } from "../json/value.js";
import type { Schema, SchemaObject } from "../schema/bundle.js";
import type { Option } from "./complement.js";
import { greatest, least } from "./decimal.js";
import { schemasForKey } from "./judge.js";
import type { Kinds } from "./kinds.js";

/** The enclosing schemas, at the same value, that have an `unevaluated*` keyword. */
export type Enclosing = readonly SchemaObject[];

/** A schema that holds, of which only the keywords that are not logic are left to honour. */
export interface Conjunct {
  schema: SchemaObject;
  scope: Enclosing;
}

export interface Disjunction {
  options: readonly Option[];
  scope: Enclosing;
}

/** A set of values: what is known of them so far, and the choices that are still open. */
export interface Alternative {
  /** The schemas that this is an alternative of. */
  origin: readonly Schema[];
  kinds: Kinds;
  /** When `const` or `enum` applies, the whole set. */
  values: readonly Json[] | undefined;
  parts: readonly Conjunct[];
  /** Schemas that a value must fail, and whose complement no keyword can say. */
  unless: readonly SchemaObject[];
  choices: readonly Disjunction[];
  /** Schemas that a value must fail. They wait until the choices are made, by when most fail anyway. */
  excluded: readonly Schema[];
}

export interface Range {
  min: number;
  max: number;
}

/** Its ends are in the form that compares exactly. */
export interface NumberRange {
  min: JsonNumber;
  max: JsonNumber;
  minExcluded: boolean;
  maxExcluded: boolean;
}

/** The argument of one keyword in each part that has it. */
export function allOf<K extends keyof SchemaObject>({ parts }: Alternative, keyword: K): Required<SchemaObject>[K][] {
  const found: Required<SchemaObject>[K][] = [];
  for (const { schema } of parts) if (schema[keyword] !== undefined) found.push(schema[keyword] as never);
  return found;
}

export function sizeRange(alternative: Alternative, of: "Length" | "Items" | "Properties"): Range {
  return { min: Math.max(0, ...allOf(alternative, `min${of}`)), max: Math.min(...allOf(alternative, `max${of}`)) };
}

export function numberRange(alternative: Alternative): NumberRange {
  const above = greatest(allOf(alternative, "exclusiveMinimum"));
  const below = least(allOf(alternative, "exclusiveMaximum"));
  const min = greatest([above, ...allOf(alternative, "minimum")]);
  const max = least([below, ...allOf(alternative, "maximum")]);
  return { min, max, minExcluded: min === above, maxExcluded: max === below };
}

export function requiredKeys(alternative: Alternative): string[] {
  return [...new Set(allOf(alternative, "required").flat())];
}

export function declaredKeys(alternative: Alternative): string[] {
  return [...new Set(allOf(alternative, "properties").flatMap(Object.keys))];
}

/** The parts whose annotations an `unevaluated*` keyword sees, or nothing while a choice may still add to them. */
function partsSeenBy(owner: SchemaObject, { parts, choices }: Alternative): SchemaObject[] | undefined {
  if (choices.some(({ scope }) => scope.includes(owner))) return undefined;
  return parts.filter(({ scope }) => scope.includes(owner)).map(({ schema }) => schema);
}

/** Every schema that the value at `key` must pass. */
export function schemasAtKey(alternative: Alternative, key: string): Schema[] {
  const found: Schema[] = [];
  for (const { schema } of alternative.parts) {
    found.push(...schemasForKey(schema, key));
    if (schema.unevaluatedProperties === undefined) continue;
    const evaluates = (it: SchemaObject): boolean =>
      schemasForKey(it, key).length > 0 || (it !== schema && it.unevaluatedProperties !== undefined);
    if (partsSeenBy(schema, alternative)?.some(evaluates) === false) found.push(schema.unevaluatedProperties);
  }
  return found;
}

/** Every schema that the item at `index` must pass. */
export function schemasAtIndex(alternative: Alternative, index: number): Schema[] {
  const found: Schema[] = [];
  for (const { schema } of alternative.parts) {
    const own = schema.prefixItems?.[index] ?? schema.items;
    if (own !== undefined) found.push(own);
    if (schema.unevaluatedItems === undefined) continue;
    const seen = partsSeenBy(schema, alternative);
    const evaluates = (it: SchemaObject): boolean =>
      (it.prefixItems?.[index] ?? it.items ?? (it === schema ? undefined : it.unevaluatedItems)) !== undefined;
    if (!seen || seen.some(evaluates)) continue;
    const contained = seen.flatMap((it) => it.contains ?? []);
    found.push(contained.length === 0 ? schema.unevaluatedItems : { anyOf: [schema.unevaluatedItems, ...contained] });
  }
  return found;
}
