import { existsSync } from "node:fs";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { childOf, type Path } from "../json/value.js";
import type { Bundle } from "./bundle.js";
import { createBundler, dealias, isInert, type Bundled, type Bundler } from "./bundler.js";
import { givenName, pascalCase } from "./names.js";
import { addFile, addSource, createRegistry, follow, isApiDocument, namedSites } from "./registry.js";
import { childSite, IN_MEMORY, placeOf, resourceOf, type Site } from "./site.js";

export interface LoadedBundle {
  bundle: Bundle;
  warnings: string[];
  /** The key for each `also` entry. */
  also: string[];
  /** `file:line:column` and the original pointer of a definition. */
  placeOf(key: string): string;
}

export interface LoadOptions {
  /** Names the first file's root. By default its title does, or else the file's name. */
  name?: string;
  assertFormats?: boolean;
  /** Schemas that stand inside other documents, to export under the given names. */
  also?: { name: string; file: string; path: Path }[];
}

export interface SchemaOptions {
  /** The schemas that `$ref` and `$schema` can reach, by URI. */
  references?: Record<string, unknown>;
  /** True by default. */
  assertFormats?: boolean;
}

/** Every definition of the files, for export: two that want one name are an error. */
export function loadSchemas(files: string[], options: LoadOptions = {}): LoadedBundle {
  const registry = createRegistry();
  const bundler = createBundler(registry, options.assertFormats ?? true);
  const tops = files.map((file) => addFile(registry, file));
  for (const top of tops) exposeDefinitions(bundler, top);
  const [root] = tops.map((top, index) => exposeRoot(bundler, top, index === 0 ? options.name : undefined));
  const also = (options.also ?? []).map(({ name, file, path }) => {
    const site = path.reduce(childSite, addFile(registry, file));
    const target = dealias(registry, site);
    return target !== site && givenName(target) !== undefined ? bundler.keyOf(target) : bundler.expose(site, name);
  });
  const bundled = bundler.finish();
  if (bundled.collisions.length > 0)
    throw new AssayError(`${bundled.collisions.join("\n")} Rename one; a root takes its name from --name or "title".`);
  return loaded(bundled, root, also);
}

/** `file`, `file#Definition` or `file#/json/pointer`, as typed on the command line. The bundle always has a root. */
export function loadSchemaArgument(argument: string, options: Pick<LoadOptions, "assertFormats"> = {}): LoadedBundle {
  const cut = existsSync(argument) ? -1 : argument.lastIndexOf("#");
  const [file, wanted] = cut === -1 ? [argument, ""] : [argument.slice(0, cut), argument.slice(cut + 1)];
  const registry = createRegistry();
  const bundler = createBundler(registry, options.assertFormats ?? true);
  const top = addFile(registry, file);
  exposeDefinitions(bundler, top);
  const fileRoot = exposeRoot(bundler, top);
  const root = wanted === "" ? fileRoot : bundler.keyOf(findDefinition(top, wanted));
  if (root !== undefined) return loaded(bundler.finish(), root);
  const names = namedSites(top).map(([name]) => name);
  throw new AssayError(
    `${file} holds only definitions. Name one, as in ${file}#${names[0] ?? "Name"}.${suggest("", names)}`,
  );
}

/** A schema that is already in memory. No file is read. */
export function bundleOf(schema: unknown, options: SchemaOptions = {}): LoadedBundle {
  const registry = createRegistry(options.references);
  const bundler = createBundler(registry, options.assertFormats ?? true);
  const top = addSource(registry, { uri: IN_MEMORY, value: schema });
  if (isApiDocument(top))
    throw new AssayError("This is an API document. Pass it in `references`, and $ref a schema in it.");
  exposeDefinitions(bundler, top);
  const root = bundler.expose(top, childOf(schema, "title") === undefined ? "Root" : givenName(top)!);
  return loaded(bundler.finish(), root);
}

function exposeDefinitions(bundler: Bundler, top: Site): void {
  for (const [name, site] of namedSites(top)) bundler.expose(site, name);
}

function exposeRoot(bundler: Bundler, top: Site, name?: string): string | undefined {
  const holdsOnlyDefinitions = isInert(top) && namedSites(top).length > 0;
  if (isApiDocument(top) || (holdsOnlyDefinitions && name === undefined)) return undefined;
  return bundler.expose(top, name ?? givenName(top)!);
}

function findDefinition(top: Site, wanted: string): Site {
  const missing = (why: string): never => {
    throw new AssayError(`${top.source.file}: ${why}`);
  };
  if (wanted.startsWith("/")) return follow(top, wanted, missing);
  const named = namedSites(top);
  const match = named.find(([name]) => name === wanted) ?? named.find(([name]) => pascalCase(name) === wanted);
  const names = named.map(([name]) => name);
  return (
    match?.[1] ??
    resourceOf(top).anchors.get(wanted) ??
    (!isApiDocument(top) && !isInert(top) && pascalCase(givenName(top)!) === wanted ? top : undefined) ??
    missing(`no definition ${JSON.stringify(wanted)}.${suggest(wanted, names)}`)
  );
}

function loaded({ definitions, exported, sites, warnings }: Bundled, root?: string, also: string[] = []): LoadedBundle {
  const bundle = { definitions, exported, ...(root === undefined ? {} : { root }) };
  return { bundle, warnings, also, placeOf: (key) => placeOf(sites.get(key)!) };
}
