import { createRequire } from "node:module";
import { childOf, isObject } from "../json/value.js";
import { dialectWith, standardDialect, type Dialect } from "./dialect.js";
import { vocabulariesOf } from "./keywords.js";
import { refuse, type Site } from "./site.js";

/** The dialect named by the URI at `site`: a standard one, or a metaschema that picks from its vocabularies. */
export function dialectAt(site: Site, metaschemaAt: (uri: string) => unknown): Dialect {
  const standard = standardDialect(site.value);
  if (standard) return standard;
  const metaschema = metaschemaAt(String(site.value));
  const base = standardDialect(childOf(metaschema, "$schema"));
  if (!base) refuse(site, `unknown dialect ${JSON.stringify(site.value)}. Assay reads 2020-12, 2019-09 and draft-07.`);
  const declared = childOf(metaschema, "$vocabulary");
  if (!isObject(declared)) return base;

  const prefix = `https://json-schema.org/draft/${base.draft}/vocab/`;
  const names = Object.entries(declared).flatMap(([uri, required]) => {
    const name = uri.slice(prefix.length);
    if (uri.startsWith(prefix) && Object.hasOwn(vocabulariesOf(base.draft), name)) return [name];
    return required ? refuse(site, `this dialect requires the unknown vocabulary ${JSON.stringify(uri)}.`) : [];
  });
  return dialectWith(base.draft, ["core", ...names]);
}

/** One of the published metaschemas, which Ajv ships. */
export function publishedMetaschema(uri: string): unknown {
  const [, draft, part] = /^https?:\/\/json-schema\.org\/draft[/-]([\d-]+)\/(schema|meta\/[a-z-]+)$/.exec(uri) ?? [];
  if (draft === undefined) return undefined;
  const file = draft === "07" ? "json-schema-draft-07" : `json-schema-${draft}/${part}`;
  try {
    return createRequire(import.meta.url)(`ajv/dist/refs/${file}.json`);
  } catch {
    return undefined;
  }
}
