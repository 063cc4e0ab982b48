import { messageOf } from "../io/error.js";
import { nearest, suggest } from "../io/suggest.js";
import { MAX_DEPTH } from "../io/syntax.js";
import { isObject, preview } from "../json/value.js";
import type { Schema, SchemaObject, TypeName } from "./bundle.js";
import { STANDARD_DIALECTS, type Dialect } from "./dialect.js";
import { FORMATS, SHAPES, TYPE_NAMES, type Shape } from "./keywords.js";
import { unicodePattern } from "./pattern.js";
import { fragmentOf, MAX_SCHEMA_DEPTH, resolve, type Registry } from "./registry.js";
import { childSite, childSites, placeOf, refuse, resourceOf, type Site } from "./site.js";

/** Each dynamic anchor in force, bound by the outermost resource that was entered and declares it. */
export type Scope = ReadonlyMap<string, Site>;

export interface Normaliser {
  readonly registry: Registry;
  readonly assertFormats: boolean;
  readonly warnings: Set<string>;
  /** The key of the definition for a reference's target. */
  keyOf(target: Site, scope: Scope): string;
}

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];
const ANNOTATIONS = ["title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly"];
const DROPPED = /^(\$(schema|id|comment|defs|vocabulary|\w*[aA]nchor)|definitions|content\w+)$/;

export function enter(scope: Scope, site: Site): Scope {
  const { dynamicAnchors } = resourceOf(site);
  return dynamicAnchors.size === 0 ? scope : new Map([...dynamicAnchors, ...scope]);
}

/** Checks the schema at `site`, and rewrites it in the keywords of 2020-12. */
export function normalise(context: Normaliser, site: Site, outer: Scope, depth = 0): Schema {
  if (typeof site.value === "boolean") return site.value;
  if (!isObject(site.value)) refuse(site, `expected ${SHAPES.schema[0]}, found ${preview(site.value)}.`);
  if (depth > MAX_SCHEMA_DEPTH) refuse(site, `schemas nest deeper than the limit of ${MAX_SCHEMA_DEPTH} levels.`);
  const { dialect } = resourceOf(site);
  const scope = enter(outer, site);
  const subschema = (child: Site): Schema => normalise(context, child, scope, depth + 1);
  const refHidesSiblings = dialect.draft === "07" && "$ref" in site.value;

  const keywords = Object.keys(site.value).filter((keyword) => !keyword.startsWith("x-"));
  // Such as a document given in place of its schema.
  if (site.pointer === "" && site.source.file !== undefined && saysNothing(keywords, dialect))
    warn(context, site, "no keyword here checks anything, so every value is valid. Is this file a schema?");

  const read: Record<string, unknown> = {};
  for (const [keyword, child] of childSites(site)) {
    const shape = dialect.keywords.get(keyword);
    if (shape === undefined) warnOfUnknown(context, keyword, child, dialect);
    else if (refHidesSiblings && keyword !== "$ref" && !ANNOTATIONS.includes(keyword) && !DROPPED.test(keyword))
      warn(context, child, `draft-07 ignores "${keyword}" beside a $ref.`);
    else {
      checkShape(keyword, shape, child);
      if (REFERENCES.includes(keyword)) read[keyword] = context.keyOf(targetOf(context, keyword, child, scope), scope);
      else if (!DROPPED.test(keyword)) read[keyword] = readKeyword(keyword, shape, child, subschema);
    }
  }
  const schema = modernise(read, dialect.draft !== "2020-12" && context.registry.keywords.has("unevaluatedItems"));
  return settleFormat(context, schema, site, dialect);
}

function saysNothing(keywords: string[], dialect: Dialect): boolean {
  const known = keywords.filter((keyword) => dialect.keywords.has(keyword));
  const isInert = (keyword: string): boolean => ANNOTATIONS.includes(keyword) || DROPPED.test(keyword);
  return known.length < keywords.length && known.every(isInert);
}

function checkShape(keyword: string, shape: Shape, site: Site): void {
  const [words, test] = SHAPES[shape];
  if (!test(site.value))
    refuse(site, `"${keyword}" must be ${words}, found ${preview(site.value)}.${hintFor(keyword, site.value)}`);
  if ((keyword === "const" || keyword === "enum") && !isJson(site.value))
    refuse(site, `"${keyword}" can hold only JSON values, and no undefined, NaN, bigint, class instance or cycle.`);
}

/** The usual causes: a habit from another draft, or YAML that reads otherwise than it looks. */
function hintFor(keyword: string, value: unknown): string {
  if (keyword === "items" && Array.isArray(value)) return ' In 2020-12 a tuple is written "prefixItems".';
  if (keyword === "type" && [value].flat().includes(null)) return ' Write "null" in quotes.';
  if (keyword === "$ref" && value === null) return " In YAML, a reference that starts with # needs quotes.";
  if (typeof value !== "boolean") return "";
  if (keyword === "required") return ' List the key in the "required" of the object that holds it.';
  return keyword.startsWith("exclusiveM") ? " Give the bound itself here." : "";
}

function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== "object") return Number.isFinite(value) || ["string", "boolean"].includes(typeof value);
  if (value === null) return true;
  if (depth > MAX_DEPTH || !/ (Object|Array)]/.test(Object.prototype.toString.call(value))) return false;
  const parts = Array.isArray(value) ? [...value] : Object.values(value).filter((part) => part !== undefined);
  return parts.every((part) => isJson(part, depth + 1));
}

function targetOf({ registry }: Normaliser, keyword: string, site: Site, scope: Scope): Site {
  const target = resolve(registry, site);
  const anchor = fragmentOf(site.value as string);
  const isDynamic = keyword !== "$ref" && resourceOf(target).dynamicAnchors.has(anchor);
  return (isDynamic && scope.get(anchor)) || target;
}

function readKeyword(keyword: string, shape: Shape, site: Site, subschema: (site: Site) => Schema): unknown {
  const byKey = (entry: (key: string, child: Site) => [string, unknown]): object =>
    Object.fromEntries(childSites(site).map(([key, child]) => entry(key, child)));
  switch (keyword) {
    case "type":
      return readTypes(site);
    case "pattern":
      return readPattern(site.value as string, site);
    case "deprecated":
      return Boolean(site.value);
    case "required":
      return [...new Set(site.value as string[])];
    case "patternProperties": {
      // A group keeps a respelled pattern apart from a neighbour that was already spelled that way.
      const apart = (pattern: string, key: string): string =>
        pattern !== key && Object.hasOwn(site.value as object, pattern) ? `(?:${pattern})` : pattern;
      return byKey((key, child) => [apart(readPattern(key, child), key), subschema(child)]);
    }
    case "dependencies":
      return byKey((key, child) => [key, SHAPES.names[1](child.value) ? child.value : subschema(child)]);
  }
  if (!shape.startsWith("schema")) return site.value;
  if (shape === "schemasByKey") return byKey((key, child) => [key, subschema(child)]);
  return Array.isArray(site.value) ? childSites(site).map(([, child]) => subschema(child)) : subschema(site);
}

function readTypes(site: Site): TypeName[] {
  const names = [...new Set([site.value].flat() as TypeName[])];
  for (const name of names)
    if (!TYPE_NAMES.includes(name)) refuse(site, `unknown type ${JSON.stringify(name)}.${suggest(name, TYPE_NAMES)}`);
  return names;
}

function readPattern(pattern: string, site: Site): string {
  try {
    return unicodePattern(pattern);
  } catch (error) {
    return refuse(site, `${preview(pattern)} is not a valid pattern: ${messageOf(error).split(": ").at(-1)}.`);
  }
}

/** Replaces the keywords of older drafts. Their `contains` marks no item as evaluated, which `not` twice keeps true. */
function modernise(read: Record<string, unknown>, shieldContains: boolean): SchemaObject {
  const { $dynamicRef, $recursiveRef, additionalItems, dependencies, ...rest } = read;
  const schema = rest as SchemaObject;
  const add = (part: SchemaObject): void => {
    if (Object.keys(part).some((keyword) => keyword in schema)) schema.allOf = [...(schema.allOf ?? []), part];
    else Object.assign(schema, part);
  };
  if ($dynamicRef ?? $recursiveRef) add({ $ref: ($dynamicRef ?? $recursiveRef) as string });
  if (Array.isArray(read.items)) {
    delete schema.items;
    if (read.items.length > 0) schema.prefixItems = read.items;
    if (additionalItems !== undefined) schema.items = additionalItems as Schema;
  }
  const entries = Object.entries((dependencies ?? {}) as Record<string, never>);
  const lists = entries.filter(([, value]) => Array.isArray(value));
  const schemas = entries.filter(([, value]) => !Array.isArray(value));
  if (lists.length > 0) add({ dependentRequired: Object.fromEntries(lists) });
  if (schemas.length > 0) add({ dependentSchemas: Object.fromEntries(schemas) });
  if (shieldContains && schema.contains !== undefined) {
    const moved = Object.entries(schema).filter(([keyword]) => /contains$/i.test(keyword));
    for (const [keyword] of moved) delete rest[keyword];
    add({ not: { not: Object.fromEntries(moved) } });
  }
  return schema;
}

function settleFormat(context: Normaliser, schema: SchemaObject, site: Site, dialect: Dialect): SchemaObject {
  const { format, ...rest } = schema;
  if (format === undefined) return schema;
  const known = FORMATS.some((name) => name === format);
  if (known && (context.assertFormats || dialect.assertsFormats)) return schema;
  if (!known) {
    const at = childSite(site, "format");
    if (dialect.assertsFormats) refuse(at, `this dialect asserts formats, and ${JSON.stringify(format)} is unknown.`);
    const near = likelyMeant(format, FORMATS);
    if (near) warn(context, at, `unknown format ${JSON.stringify(format)} checks nothing. Did you mean "${near}"?`);
  }
  return { ...rest, unassertedFormat: format };
}

function warnOfUnknown(context: Normaliser, keyword: string, site: Site, dialect: Dialect): void {
  const ignored = `${JSON.stringify(keyword)} is not a keyword of this dialect, and checks nothing.`;
  if (keyword.startsWith("x-") || keyword === "example") return;
  if (keyword === "nullable") return warn(context, site, `${ignored} Add "null" to "type".`);
  if (STANDARD_DIALECTS.some(([, other]) => other.keywords.has(keyword))) return warn(context, site, ignored);
  const near = likelyMeant(keyword, dialect.keywords.keys());
  if (near) warn(context, site, `${ignored} Did you mean "${near}"?`);
}

/** Stricter than `nearest`: most unknown names are deliberate, and a short one is near to anything. */
function likelyMeant(typed: string, known: Iterable<string>): string | undefined {
  const near = nearest(typed, known);
  const start = (name: string): string => name.replace("$", "").charAt(0).toLowerCase();
  return near !== undefined && start(near) === start(typed) ? near : undefined;
}

function warn({ warnings }: Normaliser, site: Site, message: string): void {
  warnings.add(`${placeOf(site, "key")}: ${message}`);
}
