import { existsSync } from "node:fs";
import { posix, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { readDocument } from "../io/document.js";
import { suggest } from "../io/suggest.js";
import { childOf, isObject } from "../json/value.js";
import { DEFAULT_DIALECT, type Dialect } from "./dialect.js";
import type { Keywords } from "./keywords.js";
import { dialectAt, publishedMetaschema } from "./metaschema.js";
import { childSite, childSites, IN_MEMORY, keysOf, placeOf, refuse, resourceOf, topOf } from "./site.js";
import type { Resource, Site, Source } from "./site.js";

/** The schemas that references can reach. Files and `references` are read when something first refers to them. */
export interface Registry {
  readonly resources: Map<string, Resource>;
  readonly unread: Map<string, unknown>;
  readonly references: ReadonlyMap<string, unknown>;
  /** Every keyword seen so far. */
  readonly keywords: Set<string>;
}

export const MAX_SCHEMA_DEPTH = 128;

export function createRegistry(references: Record<string, unknown> = {}): Registry {
  const entries = Object.entries(references).map(([uri, value]) => [absolute(uri, IN_MEMORY) ?? uri, value] as const);
  return { resources: new Map(), unread: new Map(entries), references: new Map(entries), keywords: new Set() };
}

export function addFile(registry: Registry, file: string, dialect?: Dialect): Site {
  const uri = pathToFileURL(file).href;
  return registry.resources.get(uri)?.root ?? addSource(registry, { uri, ...readDocument(file) }, dialect);
}

/** A source that names no dialect takes `dialect`: that of the schema which refers to it. */
export function addSource(registry: Registry, found: Omit<Source, "resources">, dialect = DEFAULT_DIALECT): Site {
  const top = topOf({ ...found, resources: new Map() });
  refuseOldOpenApi(top);
  index(registry, top, { uri: found.uri, dialect }, 0);
  registry.resources.set(found.uri, resourceOf(top));
  for (const [, site] of childSites(componentsOf(top))) index(registry, site, resourceOf(top), 1);
  return top;
}

/** The schemas that the author named at the top of a source. */
export function namedSites(top: Site): [name: string, site: Site][] {
  return [childSite(top, "$defs"), childSite(top, "definitions"), componentsOf(top)].flatMap(childSites);
}

export function isApiDocument({ pointer, value }: Site): boolean {
  return pointer === "" && ["openapi", "openrpc"].some((key) => childOf(value, key) !== undefined);
}

function componentsOf(top: Site): Site {
  const site = childSite(childSite(top, "components"), "schemas");
  return isApiDocument(top) ? site : { ...site, value: undefined };
}

function refuseOldOpenApi(top: Site): void {
  for (const site of [childSite(top, "openapi"), childSite(top, "swagger")])
    if (/^(2|3(\.0|$))/.test(String(site.value)))
      refuse(site, `OpenAPI ${String(site.value)} has a schema dialect of its own. Assay reads OpenAPI 3.1.`);
}

/** Records the resources and anchors at and under `site`. */
function index(registry: Registry, site: Site, outer: Pick<Resource, "uri" | "dialect">, depth: number): void {
  if (depth > MAX_SCHEMA_DEPTH) refuse(site, `schemas nest deeper than the limit of ${MAX_SCHEMA_DEPTH} levels.`);
  const schema = isObject(site.value) ? site.value : {};
  const named = childSite(site, isApiDocument(site) ? "jsonSchemaDialect" : "$schema");
  const dialect =
    named.value === undefined ? outer.dialect : dialectAt(named, (uri) => metaschemaAt(registry, uri, outer.uri));
  // In draft-07 a `$ref` hides what stands beside it, and the fragment of an `$id` is an anchor.
  const hidden = dialect.draft === "07" && "$ref" in schema && depth > 0;
  const [id, idAnchor] = typeof schema.$id === "string" && !hidden ? schema.$id.split("#") : [];

  if (id || depth === 0 || dialect !== outer.dialect) {
    const uri = absolute(id ?? "", outer.uri) ?? refuse(site, `the $id ${JSON.stringify(id)} is not a URI.`);
    const resource: Resource = { uri, dialect, root: site, anchors: new Map(), dynamicAnchors: new Map() };
    site.source.resources.set(site.pointer, resource);
    if (id) register(registry, resource);
  }
  const resource = resourceOf(site);
  const own = (keyword: string): unknown => (dialect.keywords.has(keyword) ? schema[keyword] : undefined);
  for (const name of new Set([idAnchor || undefined, own("$anchor"), own("$dynamicAnchor")])) {
    if (typeof name !== "string") continue;
    const taken = resource.anchors.get(name);
    if (taken) refuse(site, `the anchor ${JSON.stringify(name)} is already used at ${placeOf(taken)}.`);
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
  else if (JSON.stringify(taken.value) !== JSON.stringify(resource.root.value))
    refuse(resource.root, `this $id is already used by another schema, at ${placeOf(taken)}.`);
}

function metaschemaAt(registry: Registry, reference: string, base: string): unknown {
  const uri = absolute(reference, base) ?? reference;
  return registry.references.get(uri) ?? registry.resources.get(uri)?.root.value;
}

/** The URI without its fragment. */
function absolute(reference: string, base: string): string | undefined {
  const address = reference.split("#")[0]!;
  if (address === "") return base;
  return URL.canParse(address, base) ? new URL(address, base).href : undefined;
}

/** The schema that the reference at `site` points to, before any dynamic scope is applied. */
export function resolve(registry: Registry, site: Site): Site {
  const reference = site.value as string;
  const dangling = (why: string): never => refuse(site, `cannot resolve ${JSON.stringify(reference)}: ${why}`);
  const resource = reference.startsWith("#") ? resourceOf(site) : findResource(registry, site, dangling);
  const fragment = fragmentOf(reference);
  if (fragment !== "" && !fragment.startsWith("/"))
    return resource.anchors.get(fragment) ?? dangling(`no such anchor.${suggest(fragment, resource.anchors.keys())}`);
  return follow(resource.root, fragment, dangling);
}

export function follow(from: Site, pointer: string, dangling: (why: string) => never): Site {
  return keysOf(pointer).reduce((parent, key) => {
    const child = childSite(parent, key);
    if (child.value !== undefined) return child;
    const known = childSites(parent).map(([name]) => name);
    return dangling(`#${parent.pointer} has no ${JSON.stringify(key)}.${suggest(key, known)}`);
  }, from);
}

export function fragmentOf(reference: string): string {
  const fragment = reference.includes("#") ? reference.slice(reference.indexOf("#") + 1) : "";
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment; // A bare "%", as in "#/$defs/100%".
  }
}

function findResource(registry: Registry, site: Site, dangling: (why: string) => never): Resource {
  const { uri: base, dialect } = resourceOf(site);
  // A relative reference cannot be resolved against a URN, so it is taken from where the source was found.
  const uri = absolute(site.value as string, base) ?? absolute(site.value as string, site.source.uri);
  if (uri === undefined) return dangling("it is not a URI.");
  const known = registry.resources.get(uri) ?? readReference(registry, uri, dialect);
  if (known) return known;
  if (site.source.file === undefined) return dangling("Assay fetches nothing. Pass that schema in `references`.");
  const file = fileFor(uri, site.source);
  if (file !== undefined && existsSync(file)) return resourceOf(addFile(registry, file, dialect));
  if (!URL.canParse(site.value as string)) return dangling(`there is no file ${file ?? "of that name"}.`);
  return dangling("Assay never fetches a remote schema. Save it as a file, and refer to that.");
}

function readReference(registry: Registry, uri: string, dialect: Dialect): Resource | undefined {
  const read = (key: string, value: unknown): Resource => {
    registry.unread.delete(key);
    return resourceOf(addSource(registry, { uri: key, value }, dialect));
  };
  const value = registry.unread.get(uri) ?? publishedMetaschema(uri);
  if (value !== undefined) return read(uri, value);
  // The URI may be the `$id` of a reference, or of a schema inside one.
  for (const [key, other] of registry.unread) {
    if (declaresId(other, key, uri, 0)) read(key, other);
    if (registry.resources.has(uri)) break;
  }
  return registry.resources.get(uri);
}

function declaresId(value: unknown, outer: string, uri: string, depth: number): boolean {
  if (typeof value !== "object" || value === null || depth > 2 * MAX_SCHEMA_DEPTH) return false;
  const id = childOf(value, "$id");
  const base = (typeof id === "string" && absolute(id, outer)) || outer;
  return base === uri || Object.values(value).some((part) => declaresId(part, base, uri, depth + 1));
}

/** Files that are published under one `$id` prefix lie on disk as their URIs do. */
function fileFor(uri: string, source: Source): string | undefined {
  const [target, published] = [new URL(uri), new URL(resourceOf(topOf(source)).uri)];
  if (target.protocol === "file:") return target.host === "" ? pathOf(target) : undefined;
  if (target.protocol !== published.protocol || target.host !== published.host) return undefined;
  if (!target.pathname.startsWith("/")) return undefined;
  const step = posix.relative(new URL(".", published).pathname, target.pathname);
  return pathOf(new URL(`./${step}`, source.uri));
}

/** A `%` that escapes nothing is part of the name, as in `100%.json`. */
function pathOf({ href }: URL): string | undefined {
  try {
    return relative(".", fileURLToPath(href.replace(/%(?![\da-f]{2})/gi, "%25")));
  } catch {
    return undefined;
  }
}
