import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type OpenRpc, readOpenRpc } from "../codegen/openrpc.js";
import { AssayError } from "../io/error.js";
import type { Path } from "../json/value.js";
import type { Bundle } from "../schema/bundle.js";
import { type Bundler, createBundler } from "../schema/bundler.js";
import { findDefinition, hasRoot, refuseUnknown, splitArgument } from "../schema/load.js";
import { givenName } from "../schema/names.js";
import { addFile, addSource, createRegistry, isApiDocument } from "../schema/registry.js";
import { namedSites } from "../schema/resolve.js";
import { childSite, childSites, IN_MEMORY, type Site } from "../schema/site.js";
import { hasRoutes, inlineSites } from "./openapi.js";

/** One side of a comparison, with where each of its definitions is written. */
export interface Version {
  bundle: Bundle;
  sites: ReadonlyMap<string, Site>;
  warnings: string[];
  /** The definitions that the author named in the files given. */
  named: NamedDefinition[];
  /** Whether an OpenAPI document is compared as a whole. */
  hasRoutes?: boolean;
  operations?: Map<string, Signature>;
  /** A reference to the site from the file or folder that was given. */
  pathOf(site: Site): string;
}

export interface NamedDefinition {
  name: string;
  site: Site;
  key: string;
}

export interface Signature {
  site: Site;
  params: { name: string; required: boolean; key: string }[];
  /** Absent when parameters may go either way. */
  paramStructure?: "by-position" | "by-name";
  /** A notification has none. */
  result?: string;
}

function versionOf(bundler: Bundler, named: Version["named"], home: string, main?: Site, root?: string): Version {
  const { definitions, exported, sites, warnings } = bundler.finish();
  const pathOf = ({ source, pointer }: Site): string => {
    const file = source.file === undefined ? source.uri : relative(home, source.file).replaceAll(sep, "/");
    return `${source === main?.source ? "" : file}#${pointer}`;
  };
  return { bundle: { definitions, exported, root }, sites, warnings, named, pathOf };
}

function exposed(bundler: Bundler, sites: [name: string, site: Site][]): Version["named"] {
  return sites.map(([name, site]) => ({ name, site, key: bundler.expose(site, name) }));
}

function hasMethods(top: Site): boolean {
  return isApiDocument(top) && childSites(childSite(top, "methods")).length > 0;
}

/** `file`, `file#Definition` or `file#/json/pointer`. A file of definitions alone has no root. */
export function fileVersion(argument: string, assertFormats: boolean): Version {
  const [file, wanted] = splitArgument(argument);
  const registry = createRegistry();
  const bundler = createBundler(registry, assertFormats);
  const top = addFile(registry, file);
  const named = exposed(bundler, [...namedSites(registry, top), ...(wanted === "" ? inlineSites(top) : [])]);
  const whole = hasRoot(registry, top) ? bundler.expose(top, givenName(top)!) : undefined;
  if (wanted !== "")
    return versionOf(
      bundler,
      named,
      dirname(file),
      top,
      bundler.keyOf(findDefinition(registry, top, wanted) ?? refuseUnknown(registry, top, wanted)),
    );
  const operations = hasMethods(top) ? operationsOf(readOpenRpc(file, file), top, bundler) : undefined;
  if (whole === undefined && named.length === 0 && !operations)
    throw new AssayError(`${file}: there is no schema in it.`);
  return { ...versionOf(bundler, named, dirname(file), top, whole), operations, hasRoutes: hasRoutes(top) };
}

export function memoryVersion(value: unknown, assertFormats: boolean): Version {
  const registry = createRegistry();
  const bundler = createBundler(registry, assertFormats);
  const top = addSource(registry, { uri: IN_MEMORY, value });
  if (hasMethods(top)) throw new AssayError("To compare OpenRPC documents, give their paths.");
  const named = exposed(bundler, [...namedSites(registry, top), ...inlineSites(top)]);
  const root = hasRoot(registry, top) ? bundler.expose(top, givenName(top)!) : undefined;
  return { ...versionOf(bundler, named, "", top, root), hasRoutes: hasRoutes(top) };
}

/** The schemas of some files of a folder, and its operations if it is a contract. Paths are given from `home`. */
export function folderVersion(folder: string, files: string[], assertFormats: boolean, home: string = folder): Version {
  const registry = createRegistry();
  const bundler = createBundler(registry, assertFormats);
  const file = join(folder, "openrpc.json");
  const openRpc = existsSync(file) ? readOpenRpc(file, resolve(folder)) : undefined;
  const tops = files.map((it) => addFile(registry, it));
  const roots = tops.filter((top) => hasRoot(registry, top)).map((top): [string, Site] => [givenName(top)!, top]);
  const named = exposed(bundler, [
    ...tops.flatMap((top) => namedSites(registry, top)),
    ...roots,
    ...tops.flatMap(inlineSites),
  ]);
  const operations = openRpc && operationsOf(openRpc, addFile(registry, file), bundler);
  return { ...versionOf(bundler, named, home), operations, hasRoutes: tops.some(hasRoutes) };
}

function operationsOf({ methods }: OpenRpc, top: Site, bundler: Bundler): Map<string, Signature> {
  const siteAt = (path: Path): Site => path.reduce(childSite, top);
  const keyAt = (path: Path): string => bundler.keyOf(siteAt(path));
  return new Map(
    methods.map(({ name, params, paramStructure, result }, index) => [
      name,
      {
        site: siteAt(["methods", index]),
        params: params.map((it) => ({ name: it.name, required: it.required, key: keyAt(it.schema.path) })),
        paramStructure,
        result: result && keyAt(result.schema.path),
      },
    ]),
  );
}
