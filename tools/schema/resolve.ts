import { suggest } from "../io/suggest.js";
import { childOf, valueAt } from "../json/value.js";
import type { Dialect } from "./dialect.js";
import { existingFile, mappedPath, relativePath, siblingClaiming, siblingNamedAs } from "./files.js";
import { publishedMetaschema } from "./metaschema.js";
import { absolute, addFile, addSource, isApiDocument, MAX_SCHEMA_DEPTH, type Registry } from "./registry.js";
import { childSite, childSites, keysOf, refuse, resourceOf, topOf, type Resource, type Site } from "./site.js";

export const MAX_CHAIN = 256;

type Dangling = (why: string) => never;

/** What the reference at `site` points to, before any dynamic scope is applied. */
export function resolve(registry: Registry, site: Site, hops = 0): Site {
  const reference = site.value as string;
  const dangling: Dangling = (why) => refuse(site, `cannot resolve ${JSON.stringify(reference)}: ${why}`);
  if (hops > MAX_CHAIN) dangling("it leads back to itself.");
  const isLocal = reference.startsWith("#");
  const resource = isLocal ? resourceOf(site) : findResource(registry, site, dangling);
  const fragment = fragmentOf(reference);
  if (fragment !== "" && !fragment.startsWith("/"))
    return resource.anchors.get(fragment) ?? dangling(`no such anchor.${suggest(fragment, resource.anchors.keys())}`);

  const isIn = ({ value }: Site): boolean => valueAt(value, keysOf(fragment)) !== undefined;
  const top = topOf(site.source);
  const meansFile = isLocal && resource.root.pointer !== "" && !isIn(resource.root) && isIn(top);
  if (meansFile)
    registry.warnings.add(
      site,
      "this pointer names nothing under the $id above it, so it is read from the file's top.",
    );
  return follow(meansFile ? top : resource.root, fragment, dangling, (at) => resolve(registry, at, hops + 1));
}

/** With `targetOf`, the pointer may lead through a `$ref`, as when `components.schemas` is in a file of its own. */
export function follow(from: Site, pointer: string, dangling: Dangling, targetOf?: (reference: Site) => Site): Site {
  return keysOf(pointer).reduce((start, key) => {
    let parent = start;
    for (let hops = 0; targetOf && childOf(parent.value, key) === undefined && isReference(parent); hops++) {
      if (hops > MAX_CHAIN || (parent.pointer === "" && parent === from)) break;
      parent = targetOf(childSite(parent, "$ref"));
    }
    const child = childSite(parent, key);
    if (child.value !== undefined) return child;
    const known = childSites(parent).map(([name]) => name);
    return dangling(`#${parent.pointer} has no ${JSON.stringify(key)}.${suggest(key, known)}`);
  }, from);
}

export function isReference({ value }: Site): boolean {
  return typeof childOf(value, "$ref") === "string";
}

/** Where an object is written that a `$ref` may stand in for. */
export function dereference(registry: Registry, site: Site): Site {
  let target = site;
  for (let hops = 0; isReference(target); hops++) target = resolve(registry, childSite(target, "$ref"), hops);
  return target;
}

/** The schemas that the author named at the top of a source. */
export function namedSites(registry: Registry, top: Site): [name: string, site: Site][] {
  const holders = [childSite(top, "$defs"), childSite(top, "definitions")];
  if (isApiDocument(top)) holders.push(childSite(dereference(registry, childSite(top, "components")), "schemas"));
  return holders.flatMap((holder) => {
    const beside = isReference(holder) ? childSites(holder).filter(([name]) => name !== "$ref") : [];
    // A note among the definitions, such as their "description", is no schema.
    return [...childSites(dereference(registry, holder)), ...beside].filter(
      ([, { value }]) => typeof value !== "string",
    );
  });
}

export function fragmentOf(reference: string): string {
  const fragment = reference.includes("#") ? reference.slice(reference.indexOf("#") + 1) : "";
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment; // A bare "%", as in "#/$defs/100%".
  }
}

function findResource(registry: Registry, site: Site, dangling: Dangling): Resource {
  const { uri: base, dialect } = resourceOf(site);
  const [reference, { source }] = [site.value as string, site];
  // A relative reference cannot be resolved against a URN, so it is taken from where the source was found.
  const uri = absolute(reference, base) ?? absolute(reference, source.uri) ?? dangling("it is not a URI.");
  const known = registry.resources.get(uri) ?? readReference(registry, uri, dialect);
  if (known) return known;
  const read = (file: string): Resource => {
    const resource = resourceOf(addFile(registry, file, dialect));
    registry.resources.set(uri, resource);
    return resource;
  };

  const mapped = mappedPath(uri, registry.map);
  const isRelative = !URL.canParse(reference);
  const near = source.file === undefined ? undefined : relativePath(uri, source);
  const file = existingFile(mapped) ?? (mapped === undefined || isRelative ? existingFile(near) : undefined);
  if (file !== undefined) return read(file);
  if (mapped !== undefined) return dangling(`it is mapped to ${mapped}, and there is no such file.`);
  if (source.file === undefined) return dangling("Assay fetches nothing. Pass that schema in `references`.");

  const claiming = uri.startsWith("file:") ? undefined : siblingClaiming(uri, source.file);
  if (claiming !== undefined) return read(claiming);
  // An `$id` further in may have moved the base away from where the file lies.
  const beside = isRelative && existingFile(relativePath(absolute(reference, source.uri) ?? uri, source));
  const guess = isRelative ? beside : siblingNamedAs(uri, source.file);
  if (guess) {
    registry.warnings.add(site, `${uri} is taken to be ${guess}. Use --map if it is not.`);
    return read(guess);
  }
  if (isRelative) return dangling(`there is no file ${near ?? "of that name"}.`);
  const prefix = uri.slice(0, uri.lastIndexOf("/") + 1) || uri;
  return dangling(`Assay never fetches a remote schema. Save it in a folder, and add --map ${prefix}=FOLDER.`);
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
  const id = childOf(value, "$id") ?? childOf(value, "id");
  const base = (typeof id === "string" && absolute(id, outer)) || outer;
  return base === uri || Object.values(value).some((part) => declaresId(part, base, uri, depth + 1));
}
