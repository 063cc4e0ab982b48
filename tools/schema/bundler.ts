import { AssayError } from "../io/error.js";
import { childOf, isObject, preview } from "../json/value.js";
import type { Schema, SchemaObject } from "./bundle.js";
import { lowerDiscriminators, type Discriminator } from "./discriminator.js";
import { dropSelfExtensions, refuseEndlessReferences } from "./loops.js";
import { candidateKeys, distinctKeys, givenName, pascalCase, type Claim } from "./names.js";
import { enter, normalise, type Normaliser, type DynamicScope } from "./normalise.js";
import { refuseTooMany, sourcesOf, type Registry } from "./registry.js";
import { namedSites, resolve } from "./resolve.js";
import { addressOf, childSite, childSites, refuse, sameSite, topOf, type Site } from "./site.js";

/** Gives each schema that is exported or referred to a key, and then normalises them all. */
export interface Bundler {
  readonly registry: Registry;
  /** Exports the schema at `site` under `name`, and gives its key. See `Claim` for `rank`. */
  expose(site: Site, name: string, rank?: number): string;
  keyOf(site: Site): string;
  /** Normalises what has a key so far. Whatever that refers to has its name before any name is made up. */
  normaliseAll(): void;
  /** A key made from `name` for the schema at `site`, or for `schema`, which is put together from what stands there. */
  define(site: Site, name: string, options?: { isExported?: boolean; schema?: Schema }): string;
  /** Whether the author gave the definition its name. */
  isNamed(key: string): boolean;
  /** The schema at `site`, which gets no key. */
  normalise(site: Site): Schema;
  finish(): Bundled;
}

export interface Bundled {
  definitions: Record<string, Schema>;
  exported: string[];
  sites: ReadonlyMap<string, Site>;
  warnings: string[];
  /** A key for each schema whose name another wants too, by its address. A second bundler can be given them. */
  contested: ReadonlyMap<string, string>;
}

export interface BundlerOptions extends Pick<Normaliser, "assertFormats" | "keepsEncodings"> {
  contested?: Bundled["contested"];
}

export function createBundler(registry: Registry, { contested, ...options }: BundlerOptions): Bundler {
  const keys = new Map<string, string>();
  const sites = new Map<string, Site>();
  const queue: [key: string, scope: DynamicScope][] = [];
  const definitions: Record<string, Schema> = {};
  const exported = new Set<string>();
  const names = new Map<string, string>();
  const claims = new Map<string, (Claim & { key: string })[]>();
  const discriminators: Discriminator[] = [];
  const context: Normaliser = { registry, ...options, keyOf, onDiscriminator };

  function freeKey(site: Site, candidates: string[]): string {
    // Dynamic references copy a definition for each scope that reaches it, which can grow exponentially.
    refuseTooMany(site, sites.size + 1);
    let key = candidates.find((candidate) => !sites.has(candidate));
    for (let copy = 2; key === undefined || sites.has(key); copy++) key = `${candidates[0]}_${copy}`;
    sites.set(key, site);
    return key;
  }

  function enqueue(site: Site, candidates: string[], scope = enter(new Map(), site)): string {
    const key = freeKey(site, candidates);
    queue.push([key, scope]);
    if (!keys.has(identity(site, scope))) keys.set(identity(site, scope), key);
    return key;
  }

  function expose(site: Site, name: string, rank = site.pointer === "" ? 2 : 1): string {
    const [plain, target] = [pascalCase(name), dealias(registry, site)];
    const rivals = claims.get(plain) ?? [];
    const known = rivals.find((rival) => sameSite(rival.site, site) || sameSite(rival.site, target));
    if (known) return known.key;
    // A schema and a bare `$ref` to it can share a name.
    const isShared = rivals.some((rival) => [site, target].some((it) => sameSite(dealias(registry, rival.site), it)));
    const wanted = isShared ? plain : (contested?.get(addressOf(site) + plain) ?? plain);
    const key = enqueue(site, [wanted, ...candidateKeys(site, [])]);
    names.set(key, name);
    if (isShared) return key;
    claims.set(plain, [...rivals, { site, name, rank, key }]);
    exported.add(key);
    return key;
  }

  function keyOf(site: Site, outer: DynamicScope = new Map()): string {
    const scope = enter(outer, site);
    const known = keys.get(identity(site, scope));
    if (known !== undefined) return known;
    // What the author named in a file that is only referred to is exported too, unless this is a copy for another scope.
    const name = site.source.file === undefined ? undefined : givenName(site);
    const isPlain = identity(site, scope) === identity(site, enter(new Map(), site));
    if (name !== undefined && isPlain) return expose(site, name, 3);
    const key = enqueue(site, candidateKeys(site, [...scope.values()]), scope);
    if (isPlain && givenName(site) !== undefined) names.set(key, givenName(site)!);
    return key;
  }

  const define: Bundler["define"] = (site, name, { isExported, schema } = {}) => {
    const known = schema === undefined ? keys.get(identity(site, enter(new Map(), site))) : undefined;
    const key = known ?? (schema === undefined ? enqueue : freeKey)(site, [pascalCase(name)]);
    if (schema !== undefined) definitions[key] = schema;
    if (isExported) exported.add(key);
    return key;
  };

  /** Swagger's is only the property's name. A mapping's value is a schema's name or else a reference. */
  function onDiscriminator(site: Site, holder: SchemaObject): void {
    const property = typeof site.value === "string" ? site.value : childOf(site.value, "propertyName");
    if (typeof property !== "string")
      return registry.warnings.add(site, 'a discriminator with no "propertyName" is left out.');
    function keyAt(entry: Site): string {
      if (typeof entry.value !== "string")
        refuse(entry, `expected a schema's name or a reference, found ${preview(entry.value)}.`);
      const tops = /[#/]/.test(entry.value) ? [] : [site.source, ...sourcesOf(registry)].map(topOf);
      const named = tops.flatMap((top) => namedSites(registry, top)).find(([name]) => name === entry.value);
      return keyOf(named?.[1] ?? resolve(registry, entry));
    }
    const mapping = childSites(childSite(site, "mapping")).flatMap(([tag, entry]): Discriminator["mapping"] => {
      try {
        return [[tag, keyAt(entry)]];
      } catch (error) {
        if (!(error instanceof AssayError)) throw error;
        registry.warnings.add(entry, "this entry of the mapping names no schema, and is left out.");
        return [];
      }
    });
    // Nothing need refer to the children of a parent, in a file that is itself only referred to.
    if (!holder.oneOf && !holder.anyOf)
      for (const [, named] of namedSites(registry, topOf(site.source))) if (childOf(named.value, "allOf")) keyOf(named);
    const other = childSite(site, "defaultMapping");
    discriminators.push({ holder, property, mapping, fallback: other.value === undefined ? undefined : keyAt(other) });
  }

  function normaliseAll(): void {
    // Normalising adds the targets of references to the queue, and the loop goes on to them.
    for (const [key, scope] of queue) definitions[key] = normalise(context, sites.get(key)!, scope);
    queue.length = 0;
  }

  function finish(): Bundled {
    normaliseAll();
    const derive = (from: string, suffix: string, schema: Schema): string =>
      define(sites.get(from)!, from + suffix, { schema, isExported: exported.has(from) });
    dropSelfExtensions(definitions, sites, registry.warnings);
    lowerDiscriminators(discriminators.splice(0), { definitions, names, derive });
    refuseEndlessReferences(definitions, sites);
    const disputes = [...claims].filter(([, rivals]) => rivals.length > 1);
    const settled = disputes.flatMap(([plain, rivals]) =>
      distinctKeys(rivals).map((key, index) => [addressOf(rivals[index]!.site) + plain, key] as const),
    );
    const warnings = [...sourcesOf(registry).flatMap((source) => source.warnings ?? []), ...registry.warnings.list()];
    return { definitions, exported: [...exported], sites, warnings, contested: new Map(settled) };
  }

  const normaliseOne = (site: Site): Schema => normalise(context, site, new Map());
  return {
    registry,
    expose,
    keyOf,
    normaliseAll,
    define,
    isNamed: (key) => names.has(key),
    normalise: normaliseOne,
    finish,
  };
}

function identity(site: Site, scope: DynamicScope): string {
  const bindings = [...scope].map(([anchor, bound]) => `${anchor}=${addressOf(bound)}`);
  return [addressOf(site), ...bindings.sort()].join("\n");
}

const INERT = /^(title|description|\$(schema|id|comment|defs)|definitions|x-.*)$/;

/** Whether the schema says nothing of its own, apart from `except`. */
export function isInert({ value }: Site, except?: string): boolean {
  return isObject(value) && Object.keys(value).every((keyword) => keyword === except || INERT.test(keyword));
}

/** The target of a schema that is only a `$ref`, else the schema itself. */
export function dealias(registry: Registry, site: Site): Site {
  const isAlias = typeof childOf(site.value, "$ref") === "string" && isInert(site, "$ref");
  return isAlias ? resolve(registry, childSite(site, "$ref")) : site;
}
