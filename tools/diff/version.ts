import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type OpenRpc, readOpenRpc } from "../codegen/openrpc.js";
import { AssayError } from "../io/error.js";
import type { Path } from "../json/value.js";
import type { Bundle } from "../schema/bundle.js";
import { type Bundler, createBundler } from "../schema/bundler.js";
import { addFiles, type ReadOptions } from "../schema/load.js";
import { findDefinition, hasRoot, refuseUnknown, splitArgument } from "../schema/lookup.js";
import { givenName } from "../schema/names.js";
import { readApi } from "../schema/openapi/document.js";
import { applyForms } from "../schema/openapi/forms.js";
import { addFile, addSource, createRegistry, isApiDocument, isOpenApiDocument } from "../schema/registry.js";
import { namedSites } from "../schema/resolve.js";
import { childSite, childSites, IN_MEMORY, type Site } from "../schema/site.js";
import { type ApiVersion, readApis } from "./api/load.js";

/** One side of a comparison, with where each of its definitions is written. */
export interface Version extends ApiVersion {
  bundle: Bundle;
  sites: ReadonlyMap<string, Site>;
  warnings: string[];
  /** The definitions that the author named in the files given. */
  named: NamedDefinition[];
  operations?: Map<string, Signature>;
  /** The key of a contract's `x-root`. */
  shapes?: string;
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

/** `documents` are the sources whose HTTP operations are compared, if they have any. */
function versionOf(
  bundler: Bundler,
  named: Version["named"],
  documents: Site[],
  home: string,
  main?: Site,
  root?: string,
): Version {
  const apis = readApis(bundler, documents);
  const { definitions, exported, sites, warnings } = bundler.finish();
  const pathOf = ({ source, pointer }: Site): string => {
    const file = source.file === undefined ? source.uri : relative(home, source.file).replaceAll(sep, "/");
    return `${source === main?.source ? "" : file}#${pointer}`;
  };
  return { ...apis, bundle: { definitions, exported, root }, sites, warnings, named, pathOf };
}

function exposed(bundler: Bundler, sites: [name: string, site: Site][]): Version["named"] {
  return sites.map(([name, site]) => ({ name, site, key: bundler.expose(site, name) }));
}

function hasMethods(top: Site): boolean {
  return isApiDocument(top) && childSites(childSite(top, "methods")).length > 0;
}

function bundlerFor({ assertFormats = true, map }: ReadOptions): Bundler {
  return createBundler(createRegistry({}, map), { assertFormats, keepsEncodings: true });
}

/** `file`, `file#Definition` or `file#/json/pointer`. A file of definitions alone has no root. */
export function fileVersion(argument: string, options: ReadOptions): Version {
  const [file, wanted] = splitArgument(argument);
  const bundler = bundlerFor(options);
  const { registry } = bundler;
  const top = addFile(registry, file);
  const named = exposed(bundler, namedSites(registry, top));
  const whole = hasRoot(registry, top) ? bundler.expose(top, givenName(top)!) : undefined;
  if (wanted !== "") {
    const site = findDefinition(registry, top, wanted);
    const key = site ? bundler.keyOf(site) : derivedKey(bundler, top, wanted);
    return versionOf(bundler, named, [], dirname(file), top, key);
  }
  const contract = hasMethods(top) ? contractOf(readOpenRpc(file, file), top, bundler) : undefined;
  const version = { ...versionOf(bundler, named, [top], dirname(file), top, whole), ...contract };
  if (whole === undefined && named.length === 0 && !contract && version.apis.length === 0)
    throw new AssayError(`${file}: there is no schema in it.`);
  return version;
}

/** A name that the operations of an OpenAPI document give, such as `PetRequest` or `CreatePetBody`. */
function derivedKey(bundler: Bundler, top: Site, wanted: string): string {
  if (isOpenApiDocument(top)) applyForms([readApi(bundler, top)], bundler);
  const { exported } = bundler.finish();
  return exported.includes(wanted) ? wanted : refuseUnknown(bundler.registry, top, wanted, exported);
}

export function memoryVersion(value: unknown, options: ReadOptions): Version {
  const bundler = bundlerFor(options);
  const top = addSource(bundler.registry, { uri: IN_MEMORY, value });
  if (hasMethods(top)) throw new AssayError("To compare OpenRPC documents, give their paths.");
  const named = exposed(bundler, namedSites(bundler.registry, top));
  const root = hasRoot(bundler.registry, top) ? bundler.expose(top, givenName(top)!) : undefined;
  return versionOf(bundler, named, [top], "", top, root);
}

/** The schemas of some files of a folder, and its operations if it is a contract. Paths are given from `home`. */
export function folderVersion(folder: string, files: string[], options: ReadOptions, home: string = folder): Version {
  const bundler = bundlerFor(options);
  const { registry } = bundler;
  const file = join(folder, "openrpc.json");
  const openRpc = existsSync(file) ? readOpenRpc(file, resolve(folder)) : undefined;
  const { tops, parts } = addFiles(registry, files);
  const roots = tops
    .filter((top) => !parts.has(top) && hasRoot(registry, top))
    .map((top): [string, Site] => [givenName(top)!, top]);
  const named = exposed(bundler, [...tops.flatMap((top) => namedSites(registry, top)), ...roots]);
  const contract = openRpc && contractOf(openRpc, addFile(registry, file), bundler);
  return { ...versionOf(bundler, named, tops, home), ...contract };
}

function contractOf({ methods, root }: OpenRpc, top: Site, bundler: Bundler): Pick<Version, "operations" | "shapes"> {
  const siteAt = (path: Path): Site => path.reduce(childSite, top);
  const keyAt = (path: Path): string => bundler.keyOf(siteAt(path));
  const operations = new Map(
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
  return { operations, shapes: root && keyAt(root.path) };
}
