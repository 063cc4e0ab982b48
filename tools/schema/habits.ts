import { childOf, isObject } from "../json/value.js";
import type { SchemaObject } from "./bundle.js";
import { keywordsOf, type Dialect, type Habit } from "./dialect.js";
import { ANNOTATIONS, TYPE_NAMES, type Draft, type Keywords } from "./keywords.js";
import { childSite, refuse, type Site } from "./site.js";
import type { Warnings } from "./warnings.js";

/** The keywords of one schema, checked, with their subschemas normalised. */
export type ReadKeywords = Record<string, unknown>;

export interface Origin {
  site: Site;
  dialect: Dialect;
  warnings: Warnings;
}

const HABITS: Record<Habit, string> = {
  "tuple items": 'an array of "items" is read as the tuple of draft-07. In 2020-12 it is written "prefixItems".',
  "boolean bounds": "an exclusive bound of true or false is read as in draft-04. Later drafts give the bound itself.",
  nullable: '"nullable" is read as in OpenAPI 3.0. In 3.1, add "null" to "type".',
  "later keywords": "this keyword is from a later draft than $schema names, and is read as it is there.",
};

const OWN_KEYWORDS: Partial<Record<Draft, Keywords>> = { "04": keywordsOf("04"), "06": keywordsOf("06") };

function note({ site, dialect, warnings }: Origin, habit: Habit, keyword: string): void {
  if (dialect.tolerates.includes(habit)) warnings.add(childSite(site, keyword), HABITS[habit]);
}

/** Replaces the keywords of older drafts. Their `contains` marks no item as evaluated, which `not` twice keeps true. */
export function modernise(read: ReadKeywords, origin: Origin, shieldContains: boolean): SchemaObject {
  const { $dynamicRef, $recursiveRef, additionalItems, dependencies, example, ...rest } = read;
  const schema = rest as SchemaObject;
  const add = (part: SchemaObject): void => {
    if (Object.keys(part).some((keyword) => keyword in schema)) schema.allOf = [...(schema.allOf ?? []), part];
    else Object.assign(schema, part);
  };
  const own = OWN_KEYWORDS[origin.dialect.draft];
  if (own) for (const keyword in read) if (!own.has(keyword)) note(origin, "later keywords", keyword);
  if ($dynamicRef ?? $recursiveRef) add({ $ref: ($dynamicRef ?? $recursiveRef) as string });
  if (Array.isArray(read.items)) {
    if (read.prefixItems) refuse(childSite(origin.site, "items"), 'beside "prefixItems", "items" must be one schema.');
    note(origin, "tuple items", "items");
    delete schema.items;
    if (read.items.length > 0) schema.prefixItems = read.items;
    if (additionalItems !== undefined) rest.items = additionalItems;
  } else if (additionalItems !== undefined && read.prefixItems)
    origin.warnings.add(
      childSite(origin.site, "additionalItems"),
      'beside "prefixItems" this is written "items", and checks nothing.',
    );
  settleBound(rest, "exclusiveMinimum", "minimum", origin);
  settleBound(rest, "exclusiveMaximum", "maximum", origin);
  if (example !== undefined) rest.examples = [example, ...(schema.examples ?? [])];
  if (origin.dialect.isOpenApi && schema.properties) requireMarked(schema, origin);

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

/** In draft-04, `exclusiveMinimum: true` says that `minimum` itself is excluded. */
function settleBound(schema: ReadKeywords, exclusive: string, inclusive: string, origin: Origin): void {
  const flag = schema[exclusive];
  if (typeof flag !== "boolean") return;
  delete schema[exclusive];
  if (flag && schema[inclusive] === undefined) {
    const message = `"${exclusive}": true checks nothing without "${inclusive}".`;
    return origin.warnings.add(childSite(origin.site, exclusive), message);
  }
  note(origin, "boolean bounds", exclusive);
  if (!flag) return;
  schema[exclusive] = schema[inclusive];
  delete schema[inclusive];
}

/** Authors of OpenAPI documents mark a property as they would a parameter. */
function requireMarked(schema: SchemaObject, { site }: Origin): void {
  const written = childOf(site.value, "properties");
  const marked = Object.keys(schema.properties!).filter((key) => childOf(childOf(written, key), "required") === true);
  if (marked.length > 0) schema.required = [...new Set([...(schema.required ?? []), ...marked])];
}

const MAY_REFUSE_NULL = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"];

/**
 * Admits null. OpenAPI 3.0.3 lets `nullable` widen only the `type` beside it, but those who write it beside an `enum`
 * or an `allOf` mean that null is allowed, and their servers send it.
 */
export function orNull(schema: SchemaObject, origin: Origin): SchemaObject {
  note(origin, "nullable", "nullable");
  if (MAY_REFUSE_NULL.some((keyword) => keyword in schema) || (schema.properties && !schema.type)) {
    const annotations: ReadKeywords = {};
    // In place, since a discriminator knows its schema by identity.
    for (const keyword of ANNOTATIONS.filter((name) => name in schema)) {
      annotations[keyword] = schema[keyword];
      delete schema[keyword];
    }
    return { ...annotations, anyOf: [schema, { type: ["null"] }] };
  }
  if (schema.type && !schema.type.includes("null")) schema.type = [...schema.type, "null"];
  if (schema.enum && !schema.enum.includes(null)) schema.enum = [...schema.enum, null];
  return schema;
}

/** Why a malformed keyword can be left out, if it can: it says nothing of which values are valid. */
export function excuseFor(keyword: string, value: unknown, dialect: Dialect): string | undefined {
  if (keyword === "required" && typeof value === "boolean" && dialect.isOpenApi)
    return 'a property with "required": true is read as required. It belongs in the "required" list of the object.';
  const isEmpty = value === null || (keyword === "allOf" && Array.isArray(value) && value.length === 0);
  if (isEmpty && keyword !== "$ref" && keyword !== "type") return `"${keyword}" is empty, and is left out.`;
  const isAnnotation = keyword === "$comment" || ANNOTATIONS.some((name) => name === keyword);
  if (!isAnnotation || keyword.endsWith("Only")) return undefined;
  return `"${keyword}" cannot be ${isObject(value) ? "an object" : Array.isArray(value) ? "an array" : `a ${typeof value}`}, and is left out.`;
}

const TYPE_ALIASES: Record<string, string> = {
  int: "integer",
  long: "integer",
  float: "number",
  double: "number",
  bool: "boolean",
};

/** OpenAPI documents that are made from code let its names for types through. Swagger has `file`. */
export function typeMeantBy(name: string, { site, dialect, warnings }: Origin): string {
  const lower = name.toLowerCase();
  const meant = Object.hasOwn(TYPE_ALIASES, lower) ? TYPE_ALIASES[lower]! : lower;
  if (dialect.isOpenApi && name === "file") return "string";
  if (!dialect.isOpenApi || meant === name || !TYPE_NAMES.includes(meant)) return name;
  warnings.add(site, `the type "${name}" is read as "${meant}".`);
  return meant;
}
