import { createHash } from "node:crypto";
import { posix } from "node:path";
import { childOf } from "../json/value.js";
import { keysOf, resourceOf, type Site } from "./site.js";

/** An identifier: `user-id` and `user_id` give `UserId`, `2fa` gives `_2fa`. */
export function pascalCase(name: string): string {
  const words = name.match(/[\p{ID_Continue}]+/gu)?.flatMap((word) => word.split("_")) ?? [];
  const joined = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  return /^\p{ID_Start}/u.test(joined) ? joined : `_${joined}`;
}

function stemOf({ source }: Site): string {
  const name = (source.file ?? source.uri).split(/[/\\:]/).findLast(Boolean) ?? "";
  return name.replace(/(\.schema)?\.(jsonc?|ya?ml|toml)$/i, "");
}

/** What the author called the schema: its key among the definitions or, for a whole source, its title or file name. */
export function givenName(site: Site): string | undefined {
  if (/^\/(\$defs|definitions|components\/schemas)\/[^/]*$/.test(site.pointer)) return keysOf(site.pointer).at(-1);
  if (site.pointer !== "") return isListed(site) ? keysOf(site.pointer)[0] : undefined;
  const title = childOf(site.value, "title");
  return typeof title === "string" && pascalCase(title) !== "_" ? title : stemOf(site);
}

/** A split OpenAPI document may keep its schemas at the top of a file, as in `schemas.yaml#/Pet`. */
function isListed(site: Site): boolean {
  const { dialect } = resourceOf(site);
  const [key, ...deeper] = keysOf(site.pointer);
  return dialect.isOpenApi === true && deeper.length === 0 && key !== "schema" && !dialect.keywords.has(key!);
}

const STRUCTURAL = new Set(["$defs", "definitions", "components", "schemas", "properties"]);

/** Keys for a schema, from the plainest to the most qualified. They come from its place, so edits elsewhere keep them. */
export function candidateKeys(site: Site, scope: Site[]): string[] {
  const keys = keysOf(site.pointer);
  const route = keys.filter((key, index) => index === keys.length - 1 || !STRUCTURAL.has(key)).join(" ");
  const plain = givenName(site) ?? (["$defs", "definitions"].includes(keys.at(-2)!) ? keys.at(-1)! : route);
  const scoped = scope.map((binding) => `${plain} in ${givenName(binding) ?? keysOf(binding.pointer).join(" ")}`);
  return [plain, ...scoped, route || plain, `${stemOf(site)} ${route}`].map(pascalCase);
}

/** A schema that wants to be exported under a name. */
export interface Claim {
  site: Site;
  name: string;
  /** The lower, the better its right to the name. */
  rank: number;
}

/**
 * A key for each of the claims on one name. The keys depend on what the schemas are called and where they lie, and not
 * on their order. A claim with a better right than any other keeps the plain name, but of two files neither does.
 */
export function distinctKeys(claims: Claim[]): string[] {
  const plain = pascalCase(claims[0]!.name);
  const best = claims.filter(({ rank }) => claims.every((other) => rank <= other.rank));
  const order = ({ name, site }: Claim): string => `${name === plain ? 0 : 1}${name}\0${site.pointer}`;
  const [first] = best.toSorted((a, b) => (order(a) < order(b) ? -1 : 1));
  const keeper = best.every(({ site }) => site.source === first!.site.source) ? first : undefined;
  return claims.map((claim) => {
    if (claim === keeper) return plain;
    const neighbours = claims.filter((other) => other !== claim && other.site.source === claim.site.source);
    const strangers = claims.filter((other) => other.site.source !== claim.site.source);
    const prefix = claim.site.source === keeper?.site.source ? "" : filePrefixOf(claim, strangers);
    return prefix + (neighbours.length === 0 ? plain : spellingOf(claim, plain));
  });
}

/** The last part of the file's path that tells it from the others. */
function filePrefixOf({ site, name }: Claim, others: Claim[]): string {
  const partsOf = (at: Site): string[] =>
    [stemOf(at), ...posix.dirname(at.source.uri).split("/").reverse()].map(pascalCase);
  const isOwn = (part: string, index: number): boolean =>
    part !== pascalCase(name) && others.every((other) => partsOf(other.site)[index] !== part);
  return partsOf(site).find(isOwn) ?? pascalCase(posix.basename(site.source.uri));
}

/** The name as written if that is an identifier, as `Ticket_` is. Else a few digits of its hash stand for the rest. */
function spellingOf({ site, name }: Claim, plain: string): string {
  if (site.pointer === "") return `${plain}Root`;
  const capitalised = name.replace(/^./u, (first) => first.toUpperCase());
  if (capitalised !== plain && /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(capitalised)) return capitalised;
  return `${plain}_${createHash("sha256").update(site.pointer).digest("hex").slice(0, 4)}`;
}
