import { childOf, isObject } from "../json/value.js";
import type { Schema } from "./bundle.js";
import { candidateKeys, givenName, pascalCase } from "./names.js";
import { enter, normalise, type Normaliser, type Scope } from "./normalise.js";
import { resolve, type Registry } from "./registry.js";
import { addressOf, childSite, placeOf, refuse, sameSite, type Site } from "./site.js";

/** Dynamic references copy a definition for each scope that reaches it, which can grow exponentially. */
const MAX_DEFINITIONS = 100_000;
const MAX_CHAIN = 256;

/** Gives each schema that is exported or referred to a key, and then normalises them all. */
export interface Bundler {
  /** Exports the schema at `site` under `name`, and gives its key. */
  expose(site: Site, name: string): string;
  keyOf(site: Site): string;
  finish(): Bundled;
}

export interface Bundled {
  definitions: Record<string, Schema>;
  exported: string[];
  sites: ReadonlyMap<string, Site>;
  warnings: string[];
  /** One message for each name that two exported schemas want. */
  collisions: string[];
}

export function createBundler(registry: Registry, assertFormats: boolean): Bundler {
  const keys = new Map<string, string>();
  const sites = new Map<string, Site>();
  const scopes = new Map<string, Scope>();
  const exported = new Set<string>();
  const collisions: string[] = [];

  function define(site: Site, scope: Scope, candidates: string[]): string {
    if (sites.size >= MAX_DEFINITIONS) refuse(site, `more than the limit of ${MAX_DEFINITIONS} definitions.`);
    let key = candidates.find((candidate) => !sites.has(candidate));
    for (let copy = 2; key === undefined || sites.has(key); copy++) key = `${candidates[0]}_${copy}`;
    sites.set(key, site);
    scopes.set(key, scope);
    if (!keys.has(identity(site, scope))) keys.set(identity(site, scope), key);
    return key;
  }

  function expose(site: Site, name: string): string {
    const wanted = pascalCase(name);
    const holder = sites.get(wanted);
    // A schema and a bare `$ref` to it can share a name.
    const [held, target] = [holder && dealias(registry, holder), dealias(registry, site)];
    if (holder && (sameSite(holder, site) || sameSite(holder, target))) return wanted;
    const key = define(site, enter(new Map(), site), [wanted, ...candidateKeys(site, [])]);
    if (!holder) exported.add(key);
    else if (!sameSite(held!, site) && !sameSite(held!, target))
      collisions.push(`${placeOf(holder)} and ${placeOf(site)} would both be exported as ${wanted}.`);
    return key;
  }

  function keyOf(site: Site, outer: Scope = new Map()): string {
    const scope = enter(outer, site);
    const known = keys.get(identity(site, scope));
    if (known !== undefined) return known;
    // What the author named in a file that is only referred to is exported too, unless this is a copy for another scope.
    const name = site.source.file === undefined ? undefined : givenName(site);
    const isPlain = identity(site, scope) === identity(site, enter(new Map(), site));
    if (name !== undefined && isPlain) return expose(site, name);
    return define(site, scope, candidateKeys(site, [...scope.values()]));
  }

  function finish(): Bundled {
    const context: Normaliser = { registry, assertFormats, warnings: new Set(), keyOf };
    const definitions: Record<string, Schema> = {};
    // Normalising adds the targets of references to `sites`, and the loop goes on to them.
    for (const [key, site] of sites) definitions[key] = normalise(context, site, scopes.get(key)!);
    refuseEndlessReferences(definitions, sites);
    return { definitions, exported: [...exported], sites, warnings: [...context.warnings], collisions };
  }

  return { expose, keyOf, finish };
}

function identity(site: Site, scope: Scope): string {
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

/** A definition that applies itself to the same value would never give a verdict. */
function refuseEndlessReferences(definitions: Record<string, Schema>, sites: ReadonlyMap<string, Site>): void {
  const chainLengths = new Map<string, number>();
  const trail: string[] = [];
  function chainFrom(key: string): number {
    if (chainLengths.has(key)) return chainLengths.get(key)!;
    if (trail.includes(key)) {
      const loop = [...trail.slice(trail.indexOf(key)), key].join(" → ");
      refuse(sites.get(key)!, `this schema refers to itself without entering a property or an item: ${loop}.`);
    }
    const targets = trail.push(key) > MAX_CHAIN ? [] : referencesInPlace(definitions[key]);
    const length = targets.reduce((longest, target) => Math.max(longest, chainFrom(target) + 1), 1);
    if (Math.max(length, trail.length) > MAX_CHAIN)
      refuse(sites.get(key)!, `more than the limit of ${MAX_CHAIN} references in a row.`);
    chainLengths.set(trail.pop()!, length);
    return length;
  }
  Object.keys(definitions).forEach(chainFrom);
}

function referencesInPlace(schema: Schema | undefined): string[] {
  if (typeof schema !== "object") return [];
  const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
  const conditional = schema.if === undefined ? [] : [schema.if, schema.then, schema.else];
  const parts = [...allOf, ...anyOf, ...oneOf, ...Object.values(dependentSchemas), schema.not, ...conditional];
  return [...($ref === undefined ? [] : [$ref]), ...parts.flatMap(referencesInPlace)];
}
