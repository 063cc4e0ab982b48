import { createRequire } from "node:module";
import { childOf, isObject, preview } from "../json/value.js";
import { keywordsOf, standardDialect, type Dialect } from "./dialect.js";
import { vocabulariesOf } from "./keywords.js";
import { refuse, type Site } from "./site.js";

/** The dialect named by the URI at `site`: a standard one, or a metaschema that picks from its vocabularies. */
export function dialectAt(site: Site, metaschemaAt: (uri: string) => unknown): Dialect {
  const standard = standardDialect(site.value);
  if (standard) return standard;
  const metaschema = metaschemaAt(String(site.value));
  const base = standardDialect(childOf(metaschema, "$schema"));
  if (!base)
    refuse(site, `unknown dialect ${preview(site.value, 200)}. Assay reads draft-04, -06, -07, 2019-09 and 2020-12.`);
  const declared = childOf(metaschema, "$vocabulary");
  if (!isObject(declared)) return base;

  const prefix = `https://json-schema.org/draft/${base.draft}/vocab/`;
  const names = Object.entries(declared).flatMap(([uri, required]) => {
    const name = uri.slice(prefix.length);
    if (uri.startsWith(prefix) && Object.hasOwn(vocabulariesOf(base.draft), name)) return [name];
    return required ? refuse(site, `this dialect requires the unknown vocabulary ${JSON.stringify(uri)}.`) : [];
  });
  const keywords = keywordsOf(base.draft, ["core", ...names]);
  return { ...base, uri: String(site.value), keywords, assertsFormats: names.includes("format-assertion") };
}

/** The metaschema of a standard draft, or of one of its vocabularies. */
export function publishedMetaschema(uri: string): unknown {
  const [, folder, part] = /^(.*?\/)(schema|meta\/[a-z-]+)$/.exec(uri) ?? [];
  const installed = standardDialect(`${folder}schema`)?.metaschema;
  if (installed === undefined || (part !== "schema" && !installed.endsWith("/"))) return undefined;
  try {
    return createRequire(import.meta.url)(installed.endsWith("/") ? `${installed}${part}.json` : installed);
  } catch {
    return undefined;
  }
}
