import { AssayError } from "../../io/error.js";
import { childOf, isObject, preview, type Json } from "../../json/value.js";
import { dealias, type Bundler } from "../bundler.js";
import { givenName } from "../names.js";
import { addSchema } from "../registry.js";
import { dereference } from "../resolve.js";
import { addressOf, childSite, childSites, keysOf, refuse, type Site } from "../site.js";
import type { Written } from "./api.js";

/** One document that is being read. */
export interface Reading {
  readonly bundler: Bundler;
  readonly top: Site;
  readonly isSwagger: boolean;
}

/** YAML makes a number of `version: 1.0` or `name: 404`. */
export function textAt({ value }: Site, key: string): string | undefined {
  const text = childOf(value, key);
  return ["string", "number", "bigint"].includes(typeof text) ? String(text) : undefined;
}

export function neededTextAt(site: Site, key: string): string {
  return textAt(site, key) ?? refuse(site, `"${key}" is missing. It must be a string.`);
}

export function flagAt(site: Site, key: string): boolean | undefined {
  const flag = childOf(site.value, key) ?? undefined;
  if (flag === undefined || typeof flag === "boolean") return flag;
  if (flag === "true" || flag === "false") return flag === "true";
  return refuse(childSite(site, key), `"${key}" must be true or false, found ${preview(flag)}.`);
}

/** A field that is missing or null holds nothing. With `reading`, a `$ref` may stand for the whole list. */
export function itemsAt(site: Site, key: string, reading?: Reading): Site[] {
  const list = reading ? dereference(reading.bundler.registry, childSite(site, key)) : childSite(site, key);
  if (!Array.isArray(list.value ?? [])) refuse(list, `"${key}" must be an array, found ${preview(list.value)}.`);
  return childSites(list).map(([, item]) => item);
}

export function textsAt(site: Site, key: string): string[] {
  return textAt(site, key) === undefined ? itemsAt(site, key).map(({ value }) => String(value)) : [textAt(site, key)!];
}

/** The object at `site`, or the one that its `$ref` leads to. */
export function objectAt({ bundler }: Reading, site: Site): Site {
  if (childOf(site.value, "$ref") === null)
    refuse(childSite(site, "$ref"), '"$ref" is empty. In YAML, a reference that starts with # needs quotes.');
  const target = dereference(bundler.registry, site);
  return isObject(target.value ?? {}) ? target : refuse(target, `expected an object, found ${preview(target.value)}.`);
}

export function entriesAt(reading: Reading, site: Site, key: string): [name: string, site: Site][] {
  return childSites(objectAt(reading, childSite(site, key)));
}

export const isExtension = (key: string): boolean => key.startsWith("x-");

export function writtenAt(site: Site): Written {
  return { at: addressOf(site), description: textAt(site, "description") };
}

/** What several operations share is named after its key among the components, or its file, and not after the first. */
export function sharedNameOf(written: Site, target: Site): string | undefined {
  if (written === target) return undefined;
  if (target.pointer === "") return givenName(target);
  const keys = keysOf(target.pointer);
  return keys[0] === "paths" ? undefined : keys.at(-1);
}

/** The key for the schema at `site`. One that is written in place gets a definition called `name`. */
export function schemaKeyAt({ bundler }: Reading, site: Site, name: string, isExported = false): string | undefined {
  if (site.value === undefined || site.value === null) return undefined;
  addSchema(bundler.registry, site);
  const target = dealias(bundler.registry, site);
  if (target !== site && givenName(target) !== undefined) return bundler.keyOf(target);
  return bundler.define(site, name, { isExported });
}

export function examplesAt(reading: Reading, site: Site): Json[] {
  const named = isObject(childOf(site.value, "examples")) ? childSites(childSite(site, "examples")) : [];
  const values = named.map(([, entry]) => {
    // An example that cannot be found is no reason to refuse the document.
    try {
      const { value } = objectAt(reading, entry);
      return childOf(value, "dataValue") ?? childOf(value, "value");
    } catch (error) {
      if (!(error instanceof AssayError)) throw error;
      return reading.bundler.registry.warnings.add(entry, "this example cannot be read, and is left out.");
    }
  });
  const all = [childOf(site.value, "example"), childOf(site.value, "x-example"), ...values];
  return all.filter((value) => value !== undefined) as Json[];
}
