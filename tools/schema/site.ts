import { AssayError } from "../io/error.js";
import { childOf, type Path } from "../json/value.js";
import type { Dialect } from "./dialect.js";

/** A file, or a value handed over in memory, that holds schemas. */
export interface Source {
  /** Where it was found: a file URL, or its key in `references`. */
  readonly uri: string;
  readonly value: unknown;
  readonly file?: string;
  /** What reading the file had to say. */
  readonly warnings?: readonly string[];
  locate?(path: Path, part?: "key"): string;
  /** The resources in it, by the pointer to each one's root. */
  readonly resources: Map<string, Resource>;
}

/** A schema with a URI of its own, and everything under it down to the next such schema. */
export interface Resource {
  readonly uri: string;
  readonly dialect: Dialect;
  readonly root: Site;
  readonly anchors: Map<string, Site>;
  /** `$recursiveAnchor` is the dynamic anchor with the empty name. */
  readonly dynamicAnchors: Map<string, Site>;
}

/** A value, and where it stands. */
export interface Site {
  readonly source: Source;
  /** A JSON Pointer from the top of the source. */
  readonly pointer: string;
  readonly value: unknown;
}

export function topOf(source: Source): Site {
  return { source, pointer: "", value: source.value };
}

export function childSite({ source, pointer, value }: Site, key: string | number): Site {
  const token = /[~/]/.test(String(key)) ? String(key).replaceAll("~", "~0").replaceAll("/", "~1") : key;
  return { source, pointer: `${pointer}/${token}`, value: childOf(value, key) };
}

export function childSites(site: Site): [key: string, site: Site][] {
  const keys = typeof site.value === "object" && site.value !== null ? Object.keys(site.value) : [];
  return keys
    .map((key): [string, Site] => [key, childSite(site, key)])
    .filter(([, child]) => child.value !== undefined);
}

export function keysOf(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The innermost resource that holds the site. */
export function resourceOf({ source, pointer }: Site): Resource {
  let at = source.resources.size === 1 ? "" : pointer;
  while (at !== "" && !source.resources.has(at)) at = at.slice(0, at.lastIndexOf("/"));
  return source.resources.get(at)!;
}

export function addressOf({ source, pointer }: Site): string {
  return `${source.uri}#${pointer}`;
}

/** The base URI of a schema handed over in memory. */
export const IN_MEMORY = "assay:/schema";

export function placeOf({ source, pointer }: Site, part?: "key"): string {
  if (source.locate) return `${source.locate(keysOf(pointer), part)} (#${pointer})`;
  return `${source.uri === IN_MEMORY ? "" : source.uri}#${pointer}`;
}

export function refuse(site: Site, message: string): never {
  throw new AssayError(`${placeOf(site)}: ${message}`);
}

export function sameSite(a: Site, b: Site): boolean {
  return a.source === b.source && a.pointer === b.pointer;
}
