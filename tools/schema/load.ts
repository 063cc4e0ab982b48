import { pathToFileURL } from "node:url";
import { readDocument } from "../io/document.js";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { childOf, type Path } from "../json/value.js";
import type { Bundle } from "./bundle.js";
import { createBundler, dealias, type Bundled, type Bundler } from "./bundler.js";
import type { UrlMap } from "./files.js";
import { findDefinition, hasRoot, refuseUnknown, siteAt, splitArgument } from "./lookup.js";
import { givenName } from "./names.js";
import type { Api } from "./openapi/api.js";
import { readApi } from "./openapi/document.js";
import { applyForms } from "./openapi/forms.js";
import {
  addFile,
  addSource,
  createRegistry,
  isApiDocument,
  isOpenApiDocument,
  sourcesOf,
  refuseTooMany,
} from "./registry.js";
import type { Registry } from "./registry.js";
import { namedSites } from "./resolve.js";
import { childSite, IN_MEMORY, placeOf, type Site } from "./site.js";

export interface LoadedBundle {
  bundle: Bundle;
  warnings: string[];
  /** The key for each `also` entry. */
  also: string[];
  /** `file:line:column` and the original pointer of a definition. */
  placeOf(key: string): string;
}

export interface LoadedSchemas extends LoadedBundle {
  /** For each argument of `loadSchemas`: the key of the definition that it names, or of all that its file does. */
  keysOf: string[][];
  /** One for each OpenAPI document whose operations were read. Their schemas are keys of `bundle`. */
  apis: Api[];
  /** Every file that was read. */
  files: string[];
  /** The place that an `at` of an `Api` names. */
  siteAt(at: string): Site;
}

export interface LoadedApi extends LoadedSchemas {
  api: Api;
}

export interface ReadOptions {
  /** True by default. */
  assertFormats?: boolean;
  /** The folder that stands for each URL prefix in a `$ref`. */
  map?: UrlMap;
}

export interface LoadOptions extends ReadOptions {
  /** Names the first file's root. By default its title does, or else the file's name. */
  name?: string;
  /** Schemas that stand inside other documents, to export under the given names. */
  also?: { name: string; file: string; path: Path }[];
}

export interface SchemaOptions extends ReadOptions {
  /** The schemas that `$ref` and `$schema` can reach, by URI. */
  references?: Record<string, unknown>;
}

/** What a caller picked from the schemas. */
interface Picked {
  root?: string;
  also?: string[];
  keysOf?: string[][];
  apis?: Api[];
}

/**
 * Every definition of the files, and the operations of those that are OpenAPI documents. An argument may also be
 * `file#Definition`, which loads as much, and changes only `keysOf`.
 */
export function loadSchemas(args: string[], options: LoadOptions = {}): LoadedSchemas {
  const registry = createRegistry({}, options.map);
  const picks = args.map(splitArgument);
  const { tops, parts } = addFiles(
    registry,
    picks.map(([file]) => file),
  );
  const loaded = load(registry, options, (bundler) => {
    const named = tops.map((top) => exposeDefinitions(bundler, top));
    const nameAt = (index: number): string | undefined =>
      index === 0 && picks[0]![1] === "" ? options.name : undefined;
    const roots = tops.map((top, index) => (parts.has(top) ? undefined : exposeRoot(bundler, top, nameAt(index))));
    const also = (options.also ?? []).map(({ name, file, path }) => {
      const site = path.reduce(childSite, addFile(registry, file));
      const target = dealias(registry, site);
      return target !== site && givenName(target) !== undefined ? bundler.keyOf(target) : bundler.expose(site, name, 4);
    });
    const keysOf = picks.map(([, wanted], index) => {
      if (wanted === "") return [roots[index] ?? [], ...named[index]!].flat();
      const site = findDefinition(registry, tops[index]!, wanted);
      return [site ? bundler.keyOf(site) : wanted];
    });
    const documents = tops.filter(
      (top, index) => isOpenApiDocument(top) && tops.findIndex((it) => it.source === top.source) === index,
    );
    return { root: roots[0], also, keysOf, apis: documents.map((top) => readApi(bundler, top)) };
  });
  for (const [index, [, wanted]] of picks.entries())
    if (wanted !== "" && !Object.hasOwn(loaded.bundle.definitions, loaded.keysOf[index]![0]!))
      refuseUnknown(registry, tops[index]!, wanted, loaded.bundle.exported);
  return loaded;
}

/**
 * Reads files that are given together. One that does not say what it is, and that an OpenAPI document among them
 * refers to, is one of its `parts`: it has that document's dialect, and may be a path item and no schema at all.
 */
export function addFiles(registry: Registry, files: string[]): { tops: Site[]; parts: Set<Site> } {
  const documents = files.map((file) => ({ uri: pathToFileURL(file).href, ...readDocument(file) }));
  const known = ({ uri }: { uri: string }): Site | undefined => registry.resources.get(uri)?.root;
  const add = (document: (typeof documents)[number]): Site => known(document) ?? addSource(registry, document);
  const isBare = ({ value }: { value: unknown }): boolean =>
    ["$schema", "$id", "openapi", "swagger", "openrpc"].every((key) => childOf(value, key) === undefined);
  const bare = documents.filter(isBare);
  const apis = documents
    .filter((it) => !isBare(it))
    .map(add)
    .filter(isOpenApiDocument);
  const scout = createBundler(registry, { assertFormats: true });
  for (const top of bare.length > 0 ? apis : []) {
    exposeDefinitions(scout, top);
    readApi(scout, top);
    scout.normaliseAll();
  }
  return { parts: new Set(bare.flatMap((it) => known(it) ?? [])), tops: documents.map(add) };
}

/** A Swagger 2.0 or OpenAPI 3 document. */
export function loadApi(file: string, options: ReadOptions = {}): LoadedApi {
  const loaded = loadSchemas([file], options);
  if (loaded.apis.length === 0)
    throw new AssayError(`${file}: not an OpenAPI document. It has no "openapi" or "swagger".`);
  return { ...loaded, api: loaded.apis[0]! };
}

/** See `splitArgument`. A name that `gen` exports will do for a definition. The bundle always has a root. */
export function loadSchemaArgument(argument: string, options: ReadOptions = {}): LoadedSchemas {
  const [file, wanted] = splitArgument(argument);
  const registry = createRegistry({}, options.map);
  const top = addFile(registry, file);
  const names = namedSites(registry, top).map(([name]) => name);
  if (wanted === "" && !hasRoot(registry, top))
    throw new AssayError(
      `${file} holds only definitions. Name one, as in ${file}#${names[0] ?? "Name"}.${suggest("", names)}`,
    );
  const site = wanted === "" ? top : findDefinition(registry, top, wanted);
  const loaded = load(registry, options, (bundler) => {
    exposeDefinitions(bundler, top);
    exposeRoot(bundler, top);
    if (site) return { root: bundler.keyOf(site) };
    return { root: wanted, apis: isOpenApiDocument(top) ? [readApi(bundler, top)] : [] };
  });
  return site || loaded.bundle.exported.includes(wanted)
    ? loaded
    : refuseUnknown(registry, top, wanted, loaded.bundle.exported);
}

/** A schema that is already in memory. No file is read, unless `map` names its folder. */
export function bundleOf(schema: unknown, options: SchemaOptions = {}): LoadedSchemas {
  const registry = createRegistry(options.references, options.map);
  const top = addSource(registry, { uri: IN_MEMORY, value: schema });
  if (isApiDocument(top))
    throw new AssayError("This is an API document. Pass it in `references`, and $ref a schema in it.");
  return load(registry, options, (bundler) => {
    exposeDefinitions(bundler, top);
    return { root: bundler.expose(top, childOf(schema, "title") === undefined ? "Root" : givenName(top)!) };
  });
}

/** Which names are wanted twice is known only at the end, so `pick` then runs again, with keys chosen for them. */
function load(
  registry: Registry,
  { assertFormats = true }: ReadOptions,
  pick: (bundler: Bundler) => Picked,
): LoadedSchemas {
  function attempt(contested?: Bundled["contested"]): Bundled & Picked {
    const bundler = createBundler(registry, { assertFormats, contested });
    const picked = pick(bundler);
    if (picked.apis?.length) applyForms(picked.apis, bundler);
    return { ...picked, ...bundler.finish() };
  }
  const first = attempt();
  const {
    definitions,
    exported,
    sites,
    warnings,
    root,
    also = [],
    keysOf = [],
    apis = [],
  } = first.contested.size === 0 ? first : attempt(first.contested);
  return {
    bundle: { definitions, exported, ...(root === undefined ? {} : { root }) },
    warnings,
    also,
    keysOf,
    apis,
    files: sourcesOf(registry).flatMap(({ file }) => file ?? []),
    placeOf: (key) => placeOf(sites.get(key)!),
    siteAt: (at) => siteAt(registry, at),
  };
}

export function exposeDefinitions(bundler: Bundler, top: Site): string[] {
  const named = namedSites(bundler.registry, top);
  // The bundler counts too, but only after seconds of work.
  refuseTooMany(top, named.length + Number(hasRoot(bundler.registry, top)));
  return named.map(([name, site]) => bundler.expose(site, name));
}

export function exposeRoot(bundler: Bundler, top: Site, name?: string): string | undefined {
  if (name !== undefined && !isApiDocument(top)) return bundler.expose(top, name, 0);
  return hasRoot(bundler.registry, top) ? bundler.expose(top, givenName(top)!) : undefined;
}
