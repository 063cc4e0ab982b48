import { readdirSync, statSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { readDocument, syntaxOf } from "../io/document.js";
import { readText } from "../io/text.js";
import { childOf } from "../json/value.js";
import { standardDialect } from "./dialect.js";
import { TYPE_NAMES } from "./keywords.js";
import { resourceOf, topOf, type Source } from "./site.js";

/** The folder that stands for each URL prefix. */
export type UrlMap = Readonly<Record<string, string>>;

const EXTENSIONS = ["", ".json", ".yaml", ".yml", ".schema.json"];

/** The file at `path`, which may have been written without its extension. */
export function existingFile(path: string | undefined): string | undefined {
  return path === undefined ? undefined : EXTENSIONS.map((extension) => path + extension).find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where the longest prefix of `uri` that is in the map puts it. */
export function mappedPath(uri: string, map: UrlMap): string | undefined {
  const [prefix] = Object.keys(map)
    .filter((key) => uri.startsWith(key))
    .sort((a, b) => b.length - a.length);
  if (prefix === undefined) return undefined;
  const rest = uri.slice(prefix.length).replace(/^\/+/, "");
  return rest === "" ? map[prefix] : pathOf(new URL(`./${rest}`, `${pathToFileURL(map[prefix]!).href}/`));
}

/** Files that are published under one `$id` prefix lie on disk as their URIs do. */
export function relativePath(uri: string, from: Source): string | undefined {
  const [target, published] = [new URL(uri), new URL(resourceOf(topOf(from)).uri)];
  if (target.protocol === "file:") return target.host === "" ? pathOf(target) : undefined;
  if (target.protocol !== published.protocol || target.host !== published.host) return undefined;
  if (!target.pathname.startsWith("/")) return undefined;
  const step = posix.relative(new URL(".", published).pathname, target.pathname);
  return pathOf(new URL(`./${step}`, from.uri));
}

/** A `%` that escapes nothing is part of the name, as in `100%.json`. */
function pathOf({ href }: URL): string | undefined {
  try {
    return relative(".", fileURLToPath(href.replace(/%(?![\da-f]{2})/gi, "%25")));
  } catch {
    return undefined;
  }
}

/** A neighbour that cannot be read is not the file that is looked for, and no fault of the schema. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const valueIn = (file: string): unknown => orNothing(() => readDocument(file).value);

function idOf(schema: unknown): string | undefined {
  const id = childOf(schema, "$id") ?? childOf(schema, "id") ?? childOf(schema, "$self");
  return typeof id === "string" && URL.canParse(id) ? new URL(id).href.split("#")[0] : undefined;
}

const lastSegmentOf = (uri: string): string => uri.split(/[/:]/).findLast(Boolean) ?? "";

/** The file beside `file` whose `$id` is `uri`. */
export function siblingClaiming(uri: string, file: string): string | undefined {
  const folder = dirname(file);
  const name = lastSegmentOf(uri);
  const mentions = (path: string): boolean =>
    isFile(path) && orNothing(() => readText(path, syntaxOf(path)).includes(name)) === true;
  const claims = (path: string): boolean => mentions(path) && idOf(valueIn(path)) === uri;
  const siblings = readdirSync(folder).filter((sibling) => /\.(jsonc?|ya?ml)$/i.test(sibling));
  // A folder can hold a thousand schemas, and the likely one has the URL's name.
  const likelyFirst = siblings.sort().sort((a, b) => Number(b.startsWith(name)) - Number(a.startsWith(name)));
  return likelyFirst.map((sibling) => join(folder, sibling)).find(claims);
}

/**
 * The schema beside `file` that has the last segment of `uri` for a name. One that gives itself another path or
 * another site is another schema, but a site's hosts may differ, as `www.` and `json.` do.
 */
export function siblingNamedAs(uri: string, file: string): string | undefined {
  const sibling = existingFile(pathOf(new URL(`./${lastSegmentOf(uri)}`, pathToFileURL(file))));
  if (sibling === undefined || resolve(sibling) === resolve(file)) return undefined;
  const schema = valueIn(sibling);
  const id = idOf(schema);
  const essence = (url: string): string => {
    const { hostname, pathname } = new URL(url);
    return hostname.split(".").slice(-2).join(".") + pathname.replace(/\.(json|ya?ml)$/i, "");
  };
  return (id === undefined ? looksLikeSchema(schema) : essence(id) === essence(uri)) ? sibling : undefined;
}

/** So that a project's own package.json does not pass for the schema of that name. */
function looksLikeSchema(value: unknown): boolean {
  const signs = ["properties", "$defs", "definitions", "allOf", "anyOf", "oneOf", "enum", "openapi", "swagger"];
  if (standardDialect(childOf(value, "$schema")) || TYPE_NAMES.includes(childOf(value, "type") as string)) return true;
  return signs.some((key) => childOf(value, key) !== undefined);
}
