import type { Schema, SchemaObject } from "./bundle.js";
import { MAX_CHAIN } from "./resolve.js";
import { refuse, type Site } from "./site.js";
import type { Warnings } from "./warnings.js";

/** Documents that are made from code list a class among its own parents. That adds nothing to what else it says. */
export function dropSelfExtensions(
  definitions: Record<string, Schema>,
  sites: ReadonlyMap<string, Site>,
  warnings: Warnings,
): void {
  for (const [key, schema] of Object.entries(definitions)) {
    const isItself = (part: Schema): boolean => typeof part === "object" && part.$ref === key;
    if (typeof schema === "boolean" || !schema.allOf?.some(isItself) || schema.allOf.every(isItself)) continue;
    warnings.add(sites.get(key)!, 'a schema that is in its own "allOf" is read without that entry.');
    for (const part of schema.allOf.filter(isItself)) delete (part as SchemaObject).$ref;
  }
}

/** A definition that applies itself to the same value would never give a verdict. */
export function refuseEndlessReferences(definitions: Record<string, Schema>, sites: ReadonlyMap<string, Site>): void {
  const chainLengths = new Map<string, number>();
  const trail: string[] = [];
  function chainFrom(key: string): number {
    if (chainLengths.has(key)) return chainLengths.get(key)!;
    if (trail.includes(key)) {
      const loop = [...trail.slice(trail.indexOf(key)), key].join(" → ");
      refuse(sites.get(key)!, `this schema refers to itself without entering a property or an item: ${loop}.`);
    }
    const targets = trail.push(key) > MAX_CHAIN + 1 ? [] : referencesInPlace(definitions[key]);
    const length = targets.reduce((longest, target) => Math.max(longest, chainFrom(target) + 1), 0);
    if (Math.max(length, trail.length - 1) > MAX_CHAIN)
      refuse(sites.get(key)!, `more than the limit of ${MAX_CHAIN} references in a row.`);
    chainLengths.set(trail.pop()!, length);
    return length;
  }
  Object.keys(definitions).forEach(chainFrom);
}

function referencesInPlace(schema: Schema | undefined): string[] {
  if (typeof schema !== "object") return [];
  const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
  const conditional = schema.if === undefined ? [] : [schema.if, schema.then, schema.else];
  const parts = [...allOf, ...anyOf, ...oneOf, ...Object.values(dependentSchemas), schema.not, ...conditional];
  return [...($ref === undefined ? [] : [$ref]), ...parts.flatMap(referencesInPlace)];
}
