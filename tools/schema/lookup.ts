import { existsSync } from "node:fs";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { isInert } from "./bundler.js";
import { givenName, pascalCase } from "./names.js";
import { isApiDocument, type Registry } from "./registry.js";
import { follow, namedSites } from "./resolve.js";
import { resourceOf, topOf, type Site } from "./site.js";

/** `file`, `file#Definition` or `file#/json/pointer`, as typed on the command line. */
export function splitArgument(argument: string): [file: string, wanted: string] {
  const cut = existsSync(argument) ? -1 : argument.lastIndexOf("#");
  return cut === -1 ? [argument, ""] : [argument.slice(0, cut), argument.slice(cut + 1)];
}

/** An API document is no schema itself, and nor is a file that holds only definitions. */
export function hasRoot(registry: Registry, top: Site): boolean {
  return !isApiDocument(top) && !(isInert(top) && namedSites(registry, top).length > 0);
}

/** The schema that a pointer, a definition's name or an anchor picks in a file. */
export function findDefinition(registry: Registry, top: Site, wanted: string): Site | undefined {
  if (wanted.startsWith("/"))
    return follow(top, wanted, (why) => {
      throw new AssayError(`${top.source.file}: ${why}`);
    });
  const named = [...namedSites(registry, top), ...(hasRoot(registry, top) ? [[givenName(top)!, top] as const] : [])];
  const spelled = named.filter(([name]) => pascalCase(name) === wanted);
  // Of several that are spelled alike, the one that is exported as `wanted` is meant.
  const match = named.find(([name]) => name === wanted) ?? (spelled.length === 1 ? spelled[0] : undefined);
  return match?.[1] ?? resourceOf(top).anchors.get(wanted);
}

export function refuseUnknown(registry: Registry, top: Site, wanted: string, exported: string[] = []): never {
  const names = namedSites(registry, top).map(([name]) => name);
  const keys = new Set(names.map(pascalCase));
  const known = [...names, ...exported.filter((key) => !keys.has(key))];
  throw new AssayError(`${top.source.file}: no definition ${JSON.stringify(wanted)}.${suggest(wanted, known)}`);
}

/** The site that `addressOf` gave this address. */
export function siteAt(registry: Registry, address: string): Site {
  const cut = address.indexOf("#");
  const { source } = registry.resources.get(address.slice(0, cut))!.root;
  return follow(topOf(source), address.slice(cut + 1), (why) => {
    throw new Error(why);
  });
}
