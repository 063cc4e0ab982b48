import { pathToFileURL } from "node:url";
import { readDocument } from "../io/document.js";
import { childOf, isObject, jsonEqual, preview } from "../json/value.js";
import { API_DIALECTS, DIALECTS, type Dialect } from "./dialect.js";
import { existingFile, mappedPath, type UrlMap } from "./files.js";
import type { Keywords } from "./keywords.js";
import { dialectAt } from "./metaschema.js";
import { childSite, childSites, IN_MEMORY, placeOf, refuse, resourceOf, sameSite, topOf } from "./site.js";
import type { Resource, Site, Source } from "./site.js";
import { createWarnings, type Warnings } from "./warnings.js";

/** The schemas that references can reach. Files and `references` are read when something first refers to them. */
export interface Registry {
  readonly resources: Map<string, Resource>;
  readonly unread: Map<string, unknown>;
  readonly references: ReadonlyMap<string, unknown>;
  readonly map: UrlMap;
  /** Every keyword seen so far. */
  readonly keywords: Set<string>;
  readonly warnings: Warnings;
}

export const MAX_SCHEMA_DEPTH = 128;
const MAX_DEFINITIONS = 100_000;

export function refuseTooMany(site: Site, definitions: number): void {
  if (definitions > MAX_DEFINITIONS) refuse(site, `more than the limit of ${MAX_DEFINITIONS} definitions.`);
}

export function createRegistry(references: Record<string, unknown> = {}, map: UrlMap = {}): Registry {
  const entries = Object.entries(references).map(([uri, value]) => [absolute(uri, IN_MEMORY) ?? uri, value] as const);
  return {
    resources: new Map(),
    unread: new Map(entries),
    references: new Map(entries),
    map,
    keywords: new Set(),
    warnings: createWarnings(),
  };
}

export function sourcesOf({ resources }: Registry): Source[] {
  return [...new Set([...resources.values()].map(({ root }) => root.source))];
}

export function addFile(registry: Registry, file: string, dialect?: Dialect): Site {
  const uri = pathToFileURL(file).href;
  return registry.resources.get(uri)?.root ?? addSource(registry, { uri, ...readDocument(file) }, dialect);
}

/** A source that names no dialect takes `dialect`: that of the schema which refers to it. */
export function addSource(
  registry: Registry,
  found: Omit<Source, "resources">,
  dialect: Dialect = DIALECTS.unnamed,
): Site {
  const top = topOf({ ...found, resources: new Map() });
  index(registry, top, { uri: found.uri, dialect: apiDialectOf(top) ?? dialect }, 0);
  registry.resources.set(found.uri, resourceOf(top));
  if (isApiDocument(top))
    for (const [, site] of childSites(childSite(childSite(top, "components"), "schemas"))) addSchema(registry, site);
  return top;
}

/** Takes note of a schema that stands inside a document which is not one. */
export function addSchema(registry: Registry, site: Site): void {
  if (!site.source.resources.has(site.pointer)) index(registry, site, resourceOf(site), 1);
}

/** A schema may have a property of any name at its top, but not one that holds a version. */
function versionSiteOf(top: Site, field: string): Site | undefined {
  const site = childSite(top, field);
  return top.pointer === "" && ["string", "number"].includes(typeof site.value) ? site : undefined;
}

export function isApiDocument(top: Site): boolean {
  return API_DIALECTS.some(([field]) => versionSiteOf(top, field));
}

/** Swagger's too. */
export function isOpenApiDocument(top: Site): boolean {
  return isApiDocument(top) && !versionSiteOf(top, "openrpc");
}

function apiDialectOf(top: Site): Dialect | undefined {
  const rows = API_DIALECTS.filter(([field]) => versionSiteOf(top, field));
  if (rows.length === 0) return undefined;
  const known = rows.find(([field, versions]) => versions.test(String(childOf(top.value, field))));
  const site = childSite(top, rows[0]![0]);
  return (
    known?.[2] ??
    refuse(site, `unknown version ${preview(site.value)}. Assay reads Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2.`)
  );
}

function dialectOf(registry: Registry, site: Site, outer: Pick<Resource, "uri" | "dialect">): Dialect {
  const field = isApiDocument(site) ? "jsonSchemaDialect" : "$schema";
  if (childOf(site.value, field) === undefined) return outer.dialect;
  const named = dialectAt(childSite(site, field), (uri) => metaschemaAt(registry, uri, outer.uri));
  // OpenAPI 3.1's own dialect is 2020-12, so a document that says so still means its discriminators.
  return named === DIALECTS["2020-12"] && outer.dialect === DIALECTS.openapi31 ? outer.dialect : named;
}

function idOf({ value, pointer }: Site, dialect: Dialect): unknown {
  // At the top of a file, `$id` can mean only one thing in any dialect. `$self` is OpenAPI 3.2's word for it.
  if (pointer === "") return childOf(value, dialect.id ?? "$id") ?? childOf(value, "$id") ?? childOf(value, "$self");
  const isHidden = dialect.refHidesSiblings && childOf(value, "$ref") !== undefined;
  return dialect.id === undefined || isHidden ? undefined : childOf(value, dialect.id);
}

/** Records the resources and anchors at and under `site`. */
function index(registry: Registry, site: Site, outer: Pick<Resource, "uri" | "dialect">, depth: number): void {
  if (depth > MAX_SCHEMA_DEPTH) refuse(site, `schemas nest deeper than the limit of ${MAX_SCHEMA_DEPTH} levels.`);
  const schema = isObject(site.value) ? site.value : {};
  const dialect = dialectOf(registry, site, outer);
  const written = idOf(site, dialect);
  // Up to draft-07 the fragment of an `$id` is an anchor. Some generators put the schema's own pointer there.
  const [id, fragment] = typeof written === "string" ? written.split("#") : [];
  const idAnchor = fragment && !fragment.startsWith("/") ? fragment : undefined;

  if (id || depth === 0 || dialect !== outer.dialect) {
    const uri = absolute(id ?? "", outer.uri) ?? refuse(site, `the $id ${JSON.stringify(id)} is not a URI.`);
    const resource: Resource = { uri, dialect, root: site, anchors: new Map(), dynamicAnchors: new Map() };
    site.source.resources.set(site.pointer, resource);
    if (id && !fragment?.startsWith("/")) register(registry, resource);
  }
  const resource = resourceOf(site);
  const own = (keyword: string): unknown => (dialect.keywords.has(keyword) ? schema[keyword] : undefined);
  for (const name of [idAnchor, own("$anchor"), own("$dynamicAnchor")]) {
    if (typeof name !== "string") continue;
    const taken = resource.anchors.get(name);
    if (taken && !sameSite(taken, site))
      refuse(site, `the anchor ${JSON.stringify(name)} is already used at ${placeOf(taken)}.`);
    resource.anchors.set(name, site);
  }
  if (typeof own("$dynamicAnchor") === "string") resource.dynamicAnchors.set(schema.$dynamicAnchor as string, site);
  if (own("$recursiveAnchor") === true && resource.root === site) resource.dynamicAnchors.set("", site);

  for (const keyword in schema) registry.keywords.add(keyword);
  if (isObject(site.value))
    for (const child of subschemaSites(site, dialect.keywords)) index(registry, child, resource, depth + 1);
}

/** The schemas that stand directly inside this one. */
function subschemaSites(site: Site, keywords: Keywords): Site[] {
  return Object.keys(site.value as object).flatMap((keyword) => {
    const shape = keywords.get(keyword);
    if (!shape?.startsWith("schema")) return [];
    const child = childSite(site, keyword);
    return shape === "schemasByKey" || Array.isArray(child.value) ? childSites(child).map(([, item]) => item) : [child];
  });
}

function register(registry: Registry, resource: Resource): void {
  const taken = registry.resources.get(resource.uri)?.root;
  if (!taken) registry.resources.set(resource.uri, resource);
  else if (!jsonEqual(taken.value, resource.root.value))
    refuse(resource.root, `this $id is already used by another schema, at ${placeOf(taken)}.`);
}

function metaschemaAt(registry: Registry, reference: string, base: string): unknown {
  const uri = absolute(reference, base) ?? reference;
  const known = registry.references.get(uri) ?? registry.resources.get(uri)?.root.value;
  const file = known === undefined ? existingFile(mappedPath(uri, registry.map)) : undefined;
  return file === undefined ? known : readDocument(file).value;
}

/** The URI without its fragment. */
export function absolute(reference: string, base: string): string | undefined {
  const address = reference.split("#")[0]!;
  if (address === "") return base;
  return URL.canParse(address, base) ? new URL(address, base).href : undefined;
}
