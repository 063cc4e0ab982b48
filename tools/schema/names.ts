import { childOf } from "../json/value.js";
import { keysOf, type Site } from "./site.js";

/** An identifier: `user-id` and `user_id` give `UserId`, `2fa` gives `_2fa`. */
export function pascalCase(name: string): string {
  const words = name.match(/[\p{ID_Continue}]+/gu)?.flatMap((word) => word.split("_")) ?? [];
  const joined = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  return /^\p{ID_Start}/u.test(joined) ? joined : `_${joined}`;
}

function stemOf({ source }: Site): string {
  const name = (source.file ?? source.uri).split(/[/\\:]/).findLast(Boolean) ?? "";
  return name.replace(/(\.schema)?\.(json|ya?ml)$/i, "");
}

/** What the author called the schema: its key among the definitions or, for a whole source, its title or file name. */
export function givenName(site: Site): string | undefined {
  if (/^\/(\$defs|definitions|components\/schemas)\/[^/]*$/.test(site.pointer)) return keysOf(site.pointer).at(-1);
  if (site.pointer !== "") return undefined;
  const title = childOf(site.value, "title");
  return typeof title === "string" && pascalCase(title) !== "_" ? title : stemOf(site);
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
