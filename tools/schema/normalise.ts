import { messageOf } from "../io/error.js";
import { nearest, suggest } from "../io/suggest.js";
import { MAX_DEPTH } from "../io/syntax.js";
import { isNumber } from "../json/number.js";
import { childOf, isObject, preview } from "../json/value.js";
import type { Schema, SchemaObject, TypeName } from "./bundle.js";
import { DIALECTS, type Dialect } from "./dialect.js";
import { excuseFor, modernise, orNull, typeMeantBy, type ReadKeywords } from "./habits.js";
import { ANNOTATIONS, FORMATS, SHAPES, TYPE_NAMES, type KeywordShape } from "./keywords.js";
import { isForeign, unicodePattern } from "./pattern.js";
import { MAX_SCHEMA_DEPTH, type Registry } from "./registry.js";
import { dereference, fragmentOf, resolve } from "./resolve.js";
import { childSite, childSites, refuse, resourceOf, type Site } from "./site.js";

/** Each dynamic anchor in force, bound by the outermost resource that was entered and declares it. */
export type DynamicScope = ReadonlyMap<string, Site>;

export interface Normaliser {
  readonly registry: Registry;
  readonly assertFormats: boolean;
  readonly keepsEncodings?: boolean;
  /** The key of the definition for a reference's target. */
  keyOf(target: Site, scope: DynamicScope): string;
  /** Told of each `discriminator`, which can be applied only when every definition is known. */
  onDiscriminator(site: Site, holder: SchemaObject): void;
}

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];
const MAY_BE_ELSEWHERE = /^(properties|enum|required)$/;
const DROPPED =
  /^(\$(schema|id|comment|defs|vocabulary|\w*[aA]nchor)|id|definitions|content\w+|discriminator|(x-)?nullable)$/;

const checksNothing = (keyword: string): boolean =>
  keyword === "example" || ANNOTATIONS.some((name) => name === keyword) || DROPPED.test(keyword);

export function enter(scope: DynamicScope, site: Site): DynamicScope {
  const { dynamicAnchors } = resourceOf(site);
  return dynamicAnchors.size === 0 ? scope : new Map([...dynamicAnchors, ...scope]);
}

/** Checks the schema at `site`, and rewrites it in the keywords of 2020-12. */
export function normalise(context: Normaliser, site: Site, outer: DynamicScope, depth = 0): Schema {
  if (typeof site.value === "boolean") return site.value;
  if (!isObject(site.value)) refuse(site, `expected ${SHAPES.schema[0]}, found ${preview(site.value)}.`);
  if (depth > MAX_SCHEMA_DEPTH) refuse(site, `schemas nest deeper than the limit of ${MAX_SCHEMA_DEPTH} levels.`);
  const { dialect } = resourceOf(site);
  const scope = enter(outer, site);
  const subschema = (child: Site): Schema => normalise(context, child, scope, depth + 1);
  const { warnings, keywords: seen } = context.registry;
  const written = site.value;
  const hidesSiblings = dialect.refHidesSiblings && "$ref" in written;

  // Such as a document given in place of its schema.
  if (site.pointer === "" && site.source.file !== undefined && saysNothing(Object.keys(written), dialect))
    warn(context, site, "no keyword here checks anything, so every value is valid. Is this file a schema?");

  const read: ReadKeywords = {};
  for (const [keyword, given] of childSites(site)) {
    const shape = dialect.keywords.get(keyword);
    // The bundlers of OpenAPI documents put a file in place of any `$ref`.
    const child = dialect.isOpenApi && MAY_BE_ELSEWHERE.test(keyword) ? dereference(context.registry, given) : given;
    if (shape === undefined) warnOfUnknown(context, keyword, child, dialect);
    else if (hidesSiblings && keyword !== "$ref" && !checksNothing(keyword))
      warn(context, child, `${dialect.name} ignores "${keyword}" beside a $ref.`);
    else if (!hasShape(context, keyword, shape, child, dialect)) continue;
    else if (REFERENCES.includes(keyword))
      read[keyword] = context.keyOf(targetOf(context, keyword, child, scope), scope);
    else if (!DROPPED.test(keyword)) read[keyword] = readKeyword(context, keyword, shape, child, subschema);
  }
  const origin = { site, dialect, warnings };
  const modern = modernise(read, origin, dialect.draft !== "2020-12" && seen.has("unevaluatedItems"));
  const schema = settleFormat(context, modern, site, dialect);
  if (!dialect.isOpenApi) return schema;
  if (context.keepsEncodings) keepEncoding(context, schema, site, scope);
  if (written.discriminator) context.onDiscriminator(childSite(site, "discriminator"), schema);
  const isNullable = ["nullable", "x-nullable"].some((key) => written[key] === true && dialect.keywords.has(key));
  return isNullable ? orNull(schema, origin) : schema;
}

function keepEncoding(context: Normaliser, schema: SchemaObject, site: Site, scope: DynamicScope): void {
  for (const [keyword, child] of childSites(site)) {
    if (!/^(content(Encoding|MediaType|Schema)|collectionFormat|xml)$/.test(keyword)) continue;
    if (child.value === null || (keyword === "collectionFormat" && child.value === "csv")) continue;
    const value = keyword === "contentSchema" ? context.keyOf(child, scope) : child.value;
    schema.encoding = { ...schema.encoding, [keyword]: value };
  }
}

function saysNothing(keywords: string[], dialect: Dialect): boolean {
  const known = keywords.filter((keyword) => dialect.keywords.has(keyword));
  return (
    keywords.some((keyword) => !keyword.startsWith("x-") && !known.includes(keyword)) && known.every(checksNothing)
  );
}

/** False for a malformed keyword that can be left out. Any other is refused. */
function hasShape(context: Normaliser, keyword: string, shape: KeywordShape, site: Site, dialect: Dialect): boolean {
  const [words, test] = SHAPES[shape];
  if ((keyword === "const" || keyword === "enum") && !isJson(site.value))
    refuse(site, `"${keyword}" can hold only JSON values, and no undefined, NaN, class instance or cycle.`);
  if (test(site.value)) return true;
  const excuse = excuseFor(keyword, site.value, dialect);
  if (excuse === undefined)
    refuse(site, `"${keyword}" must be ${words}, found ${preview(site.value)}.${hintFor(keyword, site.value)}`);
  warn(context, site, excuse);
  return false;
}

/** The usual causes: a habit from another draft, or YAML that reads otherwise than it looks. */
function hintFor(keyword: string, value: unknown): string {
  if (keyword === "items" && Array.isArray(value)) return ' In 2020-12 a tuple is written "prefixItems".';
  if (keyword === "type" && [value].flat().includes(null)) return ' Write "null" in quotes.';
  if (keyword === "$ref" && value === null) return " In YAML, a reference that starts with # needs quotes.";
  const isFlag = keyword === "required" && typeof value === "boolean";
  return isFlag ? ' List the key in the "required" of the object that holds it.' : "";
}

function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== "object") return isNumber(value) || ["string", "boolean"].includes(typeof value);
  if (value === null) return true;
  if (depth > MAX_DEPTH || !/ (Object|Array)]/.test(Object.prototype.toString.call(value))) return false;
  const parts = Array.isArray(value) ? [...value] : Object.values(value).filter((part) => part !== undefined);
  return parts.every((part) => isJson(part, depth + 1));
}

function targetOf({ registry }: Normaliser, keyword: string, site: Site, scope: DynamicScope): Site {
  const target = resolve(registry, site);
  const anchor = fragmentOf(site.value as string);
  const isDynamic = keyword !== "$ref" && resourceOf(target).dynamicAnchors.has(anchor);
  return (isDynamic && scope.get(anchor)) || target;
}

function readKeyword(
  context: Normaliser,
  keyword: string,
  shape: KeywordShape,
  site: Site,
  subschema: (site: Site) => Schema,
): unknown {
  const byKey = (entry: (key: string, child: Site) => [string, unknown]): object =>
    Object.fromEntries(childSites(site).map(([key, child]) => entry(key, child)));
  switch (keyword) {
    case "type":
      return readTypes(context, site);
    case "pattern":
      return readPattern(context, site.value as string, site);
    case "deprecated":
      return Boolean(site.value);
    case "required":
      return [...new Set(site.value as string[])];
    case "patternProperties": {
      // A group keeps a respelled pattern apart from a neighbour that was already spelled that way.
      const apart = (pattern: string, key: string): string =>
        pattern !== key && Object.hasOwn(site.value as object, pattern) ? `(?:${pattern})` : pattern;
      return byKey((key, child) => [apart(readPattern(context, key, child), key), subschema(child)]);
    }
    case "dependencies":
      return byKey((key, child) => [key, SHAPES.names[1](child.value) ? child.value : subschema(child)]);
  }
  if (shape === "count") return Number(site.value);
  if (!shape.startsWith("schema")) return site.value;
  if (shape === "schemasByKey") return byKey((key, child) => [key, subschema(child)]);
  return Array.isArray(site.value) ? childSites(site).map(([, child]) => subschema(child)) : subschema(site);
}

function readTypes({ registry: { warnings } }: Normaliser, site: Site): TypeName[] {
  const origin = { site, dialect: resourceOf(site).dialect, warnings };
  const names = [...new Set([site.value as string].flat().map((name) => typeMeantBy(name, origin)))] as TypeName[];
  for (const name of names)
    if (!TYPE_NAMES.includes(name)) refuse(site, `unknown type ${JSON.stringify(name)}.${suggest(name, TYPE_NAMES)}`);
  return names;
}

function readPattern(context: Normaliser, pattern: string, site: Site): string {
  if (isForeign(pattern))
    warn(context, site, "this pattern is not JavaScript's, and is read as other languages read it.");
  try {
    return unicodePattern(pattern);
  } catch (error) {
    return refuse(site, `${preview(pattern)} is not a valid pattern: ${messageOf(error).split(": ").at(-1)}.`);
  }
}

function settleFormat(context: Normaliser, schema: SchemaObject, site: Site, dialect: Dialect): SchemaObject {
  if (childOf(site.value, "type") === "file") schema.format = "binary";
  if (schema.format === undefined) return schema;
  const { format, ...rest } = schema;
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
  const drafts = [DIALECTS["2019-09"], DIALECTS["2020-12"]];
  if (drafts.some((other) => other.keywords.has(keyword))) return warn(context, site, ignored);
  const near = likelyMeant(keyword, dialect.keywords.keys());
  if (near) warn(context, site, `${ignored} Did you mean "${near}"?`);
}

/** Stricter than `nearest`: most unknown names are deliberate, and a short one is near to anything. */
function likelyMeant(typed: string, known: Iterable<string>): string | undefined {
  const near = nearest(typed, known);
  const start = (name: string): string => name.replace("$", "").charAt(0).toLowerCase();
  return near !== undefined && start(near) === start(typed) ? near : undefined;
}

function warn({ registry }: Normaliser, site: Site, message: string): void {
  registry.warnings.add(site, message);
}
