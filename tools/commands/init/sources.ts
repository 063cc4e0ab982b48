import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { stringify } from "yaml";
import { readOpenRpc, slotsOf } from "../../codegen/openrpc.js";
import { documentsOfFolder } from "../../schema/manifest.js";
import { outermostOf } from "../../contract/outermost.js";
import { syntaxOf } from "../../io/document.js";
import { AssayError } from "../../io/error.js";
import { readText } from "../../io/text.js";
import { jsonText } from "../../json/text.js";
import { childOf, isObject } from "../../json/value.js";
import { createBundler } from "../../schema/bundler.js";
import { mappedPath, type UrlMap } from "../../schema/files.js";
import { addFiles, exposeDefinitions, exposeRoot, loadSchemaArgument } from "../../schema/load.js";
import { splitArgument } from "../../schema/lookup.js";
import { readApi } from "../../schema/openapi/document.js";
import { createRegistry, isApiDocument, isOpenApiDocument, type Registry } from "../../schema/registry.js";
import { childSite, placeOf, type Resource, resourceOf, type Site, type Source, topOf } from "../../schema/site.js";
import type { Files } from "./template.js";

/** A user's schemas, as they will lie in `schemas/<name>/`. */
export interface Sources {
  /** By their paths in that folder. */
  files: Files;
  /** A `$ref` from that folder to each schema that the contract is about. */
  roots: string[];
  /** The names that their generated code will export. */
  exported: string[];
}

export function isWithin(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return path.split(sep)[0] !== ".." && !isAbsolute(path);
}

function commonFolder(files: readonly string[]): string {
  let folder = dirname(resolve(files[0] as string));
  while (!files.every((file) => isWithin(folder, file)) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

const isOpenRpc = ({ value }: Source): boolean => childOf(value, "openrpc") !== undefined;

/**
 * `gen` reads each copy by itself, with no --map. So a file must now say which dialect it took from the one that
 * refers to it, and by which mapped URL it was found.
 */
function textOf(registry: Registry, source: Source, path: string): string {
  const { value, file = "" } = source;
  const isMapped = ([uri, { root }]: [string, Resource]): boolean =>
    root.source === source && root.pointer === "" && mappedPath(uri, registry.map) !== undefined;
  const { uri: $schema, id = "$id" } = resourceOf(topOf(source)).dialect;
  const implied = Object.entries({ $schema, [id]: [...registry.resources].find(isMapped)?.[0] });
  const missing = implied.filter(([key, said]) => said !== undefined && childOf(value, key) === undefined);
  const inherits = missing.length > 0 && isObject(value) && !isApiDocument(topOf(source));
  if (!inherits && syntaxOf(path) === syntaxOf(file)) return readText(file, syntaxOf(file));
  const written = inherits ? { ...Object.fromEntries(missing), ...value } : value;
  return syntaxOf(path) === "yaml" ? stringify(written) : `${jsonText(written, 2)}\n`;
}

function schemasOfMethods(top: Site): Site[] {
  return slotsOf(readOpenRpc(top.source.file as string, "")).map(({ path }) => path.reduce(childSite, top));
}

/** Reads `file`, `file#Definition` or a folder, and every file that they refer to. `home` is `schemas/<name>/`. */
export function readSources(from: string, home: string, map?: UrlMap): Sources {
  const [given, wanted] = splitArgument(from);
  const isFolder = existsSync(given) && statSync(given).isDirectory();
  const registry = createRegistry({}, map);
  const bundler = createBundler(registry, { assertFormats: true });
  const { tops: entries } = addFiles(registry, isFolder ? documentsOfFolder(given) : [given]);

  // `gen` exports all that a file defines, and a definition that the entry does not use may need further files.
  const sources = new Set<Source>();
  let bundled = bundler.finish();
  for (let known = -1; known < sources.size; bundled = bundler.finish()) {
    known = sources.size;
    for (const { root } of registry.resources.values()) {
      if (root.source.file === undefined || sources.has(root.source)) continue;
      sources.add(root.source);
      const top = topOf(root.source);
      exposeDefinitions(bundler, top);
      if (isOpenApiDocument(top)) readApi(bundler, top);
      if (isOpenRpc(top.source)) for (const site of schemasOfMethods(top)) bundler.keyOf(site);
      // A part of an OpenAPI document is a schema only if it is referred to as one.
      if (!resourceOf(top).dialect.isOpenApi) exposeRoot(bundler, top);
    }
  }
  const { sites, exported } = bundled;
  if (sites.size === 0) throw new AssayError(`${from}: there is no schema in it.`);

  const paths = [...sources].map(({ file }) => file as string);
  const base = paths.every((path) => isWithin(home, path)) ? home : commonFolder(paths);
  function pathOf(source: Source): string {
    const path = relative(base, source.file as string).replaceAll(sep, "/");
    if (!isOpenRpc(source)) return /\.(jsonc?|ya?ml)$/i.test(path) ? path : `${path}.json`;
    if (!path.includes("/")) return "openrpc.json";
    throw new AssayError(`${source.file}: an OpenRPC document must lie beside or above the schemas that it uses.`);
  }

  function rootSites(): Site[] {
    if (wanted !== "") {
      const { bundle, placeOf: placeOfKey } = loadSchemaArgument(from, { map });
      const named = [...sites.values()].find((site) => placeOf(site) === placeOfKey(bundle.root as string));
      if (named) return [named];
      throw new AssayError(`${from}: name a definition, not a part of one.`);
    }
    const whole = isFolder
      ? undefined
      : [...sites.values()].find((site) => site.pointer === "" && site.source === entries[0]?.source);
    if (whole) return [whole];
    const isOwn = (key: string): boolean => entries.some(({ source }) => source === sites.get(key)?.source);
    const outermost = outermostOf(
      { ...bundled, exported: exported.filter(isOwn) },
      (key) => sites.get(key)?.pointer === "",
    );
    return outermost.map((key) => sites.get(key) as Site);
  }

  const encoded = (path: string): string => encodeURI(path).replace(/[#?:]/g, encodeURIComponent);
  return {
    files: new Map([...sources].map((source) => [pathOf(source), textOf(registry, source, pathOf(source))])),
    roots: rootSites().map(({ source, pointer }) => encoded(pathOf(source)) + (pointer && `#${encoded(pointer)}`)),
    exported,
  };
}
