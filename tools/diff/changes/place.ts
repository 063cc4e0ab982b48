import { memoised } from "../../json/memo.js";
import type { Schema } from "../../schema/bundle.js";
import { givenName } from "../../schema/names.js";
import { childSite, type Site } from "../../schema/site.js";
import type { Translator } from "../formula/translate.js";
import type { Version } from "../version.js";

export interface Side extends Version, Translator {
  /** The key that a definition has in the new version, if it was renamed, and else its own. */
  latestKey(key: string): string;
}

/** Where a schema is written, and what a sentence calls it. */
export interface SchemaPlace {
  side: Side;
  site: Site;
  /** Such as `Order.lines[].sku`. Empty for the root of the schema. */
  name: string;
  /** What stands in front of the name, such as "A key of". */
  lead?: string;
  /** The conditions under which it applies. */
  when: readonly string[];
  /** Set below a reference that now leads to another definition: the change is there, and not in either of them. */
  isPinned?: boolean;
}

export interface Located<S extends Schema = Schema> {
  schema: S;
  place: SchemaPlace;
}

const routes = memoised(({ named }: Side) => new Map(named.map(({ key, name }) => [key, name])));

export function definitionOf(side: Side, key: string, name?: string): Located {
  const site = side.sites.get(key)!;
  const isTop = key === side.bundle.root && site.pointer === "";
  const place = {
    side,
    site,
    name: name ?? (isTop ? "" : (givenName(site) ?? routes(side).get(key) ?? key)),
    when: [],
  };
  return { schema: side.bundle.definitions[key]!, place };
}

/** What older drafts call a keyword. */
const FORMERLY: Record<string, string> = {
  prefixItems: "items",
  dependentRequired: "dependencies",
  dependentSchemas: "dependencies",
};

/** The place of a keyword or subschema, or the nearest one that is written. */
export function inside(place: SchemaPlace, ...tokens: (string | number)[]): SchemaPlace {
  let { site } = place;
  for (const [index, token] of place.isPinned ? [] : tokens.entries()) {
    const isAfterTuple = index === 0 && token === "items" && Array.isArray(childSite(site, token).value);
    let child = childSite(site, isAfterTuple ? "additionalItems" : token);
    if (child.value === undefined && index === 0 && token in FORMERLY) child = childSite(site, FORMERLY[token]!);
    if (child.value === undefined) break;
    site = child;
  }
  return { ...place, site };
}

export function withSuffix(place: SchemaPlace, suffix: string): SchemaPlace {
  return { ...place, name: place.name === "" ? suffix.replace(/^\./, "") : place.name + suffix };
}

export function withKey(place: SchemaPlace, key: string): SchemaPlace {
  return withSuffix(place, /^[\p{ID_Continue}$@-]+$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
}

export function under(place: SchemaPlace, condition: string | undefined): SchemaPlace {
  return condition === undefined ? place : { ...place, when: [...place.when, condition] };
}

/** The text with JSON's escapes for what cannot be seen, or would break a line or turn its direction. */
export function printable(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll(/(?! )[\p{C}\p{Z}]/gu, (char) => char.split("").map(escaped).join(""));
}

/** A code span that holds any text, on one line. */
export function code(text: string): string {
  const line = printable(text);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 || line === "" ? `${fence} ${line} ${fence}` : fence + line + fence;
}

const AT_THE_ROOT = new Map([
  ["", "the document"],
  ["*", "an undeclared property of the document"],
  ["[]", "an item of the document"],
]);

function subjectOf(name: string): string {
  const [, array, from] = /^([^]*)\[(\d+)…\]$/.exec(name) ?? [];
  if (array !== undefined) return `an item of ${subjectOf(array)} from index ${from} on`;
  if (/^\[\d+\]$/.test(name)) return `the item at index ${name.slice(1, -1)} of the document`;
  return AT_THE_ROOT.get(name) ?? code(name);
}

export function sentence({ name, lead, when }: SchemaPlace, predicate: string): string {
  const subject = [lead, subjectOf(name)].filter(Boolean).join(" ");
  const text = `${when.length > 0 ? `when ${when.join(" and ")}, ` : ""}${subject} ${predicate}.`;
  return text[0]!.toUpperCase() + text.slice(1);
}
