import { sum } from "../logic/decimal.js";
import { isObject, type Json, preview } from "../json/value.js";
import type { Bundle, Schema, SchemaObject } from "../schema/bundle.js";
import { appliedTo, schemasForKey } from "../logic/judge.js";
import { remembered } from "../json/memo.js";
import { spaceOf } from "../logic/space.js";
import { INVALID } from "../logic/verdict.js";
import { isLargeBound } from "./large.js";
import { amended, type SchemaRoute, sitesOf } from "./sites.js";

/** A branch, property, enum value or bound that some sample should show. */
export interface Goal {
  what: string;
  /** What the value at one of the sites must also be. */
  condition: Schema;
  sites: SchemaRoute[];
  /** Only a large value reaches it. */
  isLarge?: boolean;
}

const SIZES = [
  ["Length", "string"],
  ["Items", "array"],
  ["Properties", "object"],
] as const;

function* conditionsAt({
  schema,
  pointer,
}: SchemaRoute): Iterable<[what: string, condition: Schema, isLarge?: boolean]> {
  if (schema === false) return;
  const [list, last] = [pointer.at(-2), pointer.at(-1)];
  if (list === "properties") yield ["the property", true];
  else if (list === "anyOf" || list === "oneOf" || last === "then" || last === "else") yield ["the branch", true];
  if (schema === true) return;
  for (const value of schema.enum ?? []) yield [`the value ${preview(value, 40)}`, { const: value }];
  if (schema.enum || schema.const !== undefined) return;
  if (schema.type && schema.type.length > 1)
    for (const type of schema.type) yield [`the type ${type}`, { type: [type] }];
  if (!schema.type || schema.type.includes("number") || schema.type.includes("integer")) {
    const step = schema.multipleOf ?? 1;
    // The nearest value that the bound allows, which is the bound itself unless it falls between two steps.
    const onGrid = schema.multipleOf !== undefined || !schema.type?.includes("number");
    const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
    const number = (near: SchemaObject): Schema => ({ type: ["number"], ...near });
    if (minimum !== undefined)
      yield [`minimum ${minimum}`, number(onGrid ? { exclusiveMaximum: sum(minimum, step) } : { const: minimum })];
    if (maximum !== undefined)
      yield [`maximum ${maximum}`, number(onGrid ? { exclusiveMinimum: sum(maximum, -step) } : { const: maximum })];
    if (exclusiveMinimum !== undefined)
      yield [`just above ${exclusiveMinimum}`, number({ maximum: sum(exclusiveMinimum, step) })];
    if (exclusiveMaximum !== undefined)
      yield [`just below ${exclusiveMaximum}`, number({ minimum: sum(exclusiveMaximum, -step) })];
  }
  for (const [size, type] of SIZES)
    for (const keyword of [`min${size}`, `max${size}`] as const) {
      const bound = schema[keyword];
      if (bound !== undefined)
        yield [
          `${keyword} ${bound}`,
          { type: [type], [`min${size}`]: bound, [`max${size}`]: bound },
          keyword === `max${size}` && isLargeBound(type, bound),
        ];
    }
}

/** The root schemas whose values reach the goal, one for each route to it. */
export function* routesTo({ sites, condition }: Goal): Iterable<{ schema: Schema; depth: number }> {
  for (const { schema, embed, path } of sites)
    yield {
      schema: embed(typeof schema === "object" ? amended(schema, undefined, condition) : condition),
      depth: path.length,
    };
}

/** The goals of a definition, nearest first, and a function that strikes off those that a valid value reaches. */
export function goalsOf(bundle: Bundle, key: string): { unreached: Set<Goal>; strikeOff(value: Json): void } {
  const { judge } = spaceOf(bundle);
  const unreached = new Set<Goal>();
  const sitesByPlace = new Map<string, SchemaRoute[]>();
  const goalsBySchema = new Map<Schema, Goal[]>();
  for (const site of sitesOf(bundle, key, false)) {
    const sites = remembered(sitesByPlace, JSON.stringify([site.definition, site.pointer]), () => []);
    if (sites.push(site) > 1) continue;
    for (const [what, condition, isLarge] of conditionsAt(site)) {
      const goal = { what, condition, sites, isLarge };
      unreached.add(goal);
      remembered(goalsBySchema, site.schema, () => []).push(goal);
    }
  }

  function visit(schema: Schema, value: Json): void {
    if (typeof schema === "boolean") return;
    for (const goal of goalsBySchema.get(schema) ?? [])
      if (unreached.has(goal) && judge(goal.condition, value) > INVALID) unreached.delete(goal);
    for (const applied of appliedTo(value, schema, bundle, judge)) visit(applied, value);
    if (Array.isArray(value)) value.forEach((item, i) => visit(schema.prefixItems?.[i] ?? schema.items ?? true, item));
    else if (isObject(value))
      for (const name in value) for (const member of schemasForKey(schema, name)) visit(member, value[name] as Json);
  }

  return { unreached, strikeOff: (value) => visit(bundle.definitions[key] as Schema, value) };
}
