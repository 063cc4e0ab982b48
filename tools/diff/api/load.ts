import type { Bundler } from "../../schema/bundler.js";
import { siteAt } from "../../schema/lookup.js";
import { everyOperation, type Api, type HttpParameter } from "../../schema/openapi/api.js";
import { readApi } from "../../schema/openapi/document.js";
import { applyForms } from "../../schema/openapi/forms.js";
import { conjunctsOf } from "../../schema/parts.js";
import { isOpenApiDocument } from "../../schema/registry.js";
import { childSite, type Site } from "../../schema/site.js";

export interface WireParameter extends HttpParameter {
  /** For a property of an optional object, the others that the object requires. */
  needs?: string[];
}

/** The APIs of one version, and where their parts are written. */
export interface ApiVersion {
  apis: Api[];
  siteAt(at: string): Site;
}

/** A property that its sender leaves out is absent from the forms here: the receiver is taken to ignore it. */
export function readApis(bundler: Bundler, tops: Site[]): ApiVersion {
  const apis = tops.filter(isOpenApiDocument).map((top) => readApi(bundler, top));
  const version = { apis, siteAt: (at: string) => siteAt(bundler.registry, at) };
  if (apis.length === 0) return version;
  applyForms(apis, bundler, "absent");
  const { definitions, sites } = bundler.finish();

  /** An exploded object's own name is not on the wire: each of its properties is a parameter. */
  function onTheWire(parameter: HttpParameter): WireParameter[] {
    const { schema: key, style, explode, mediaType } = parameter;
    if (key === undefined || style !== "form" || !explode || mediaType !== undefined) return [parameter];
    const parts = conjunctsOf(definitions[key], definitions);
    const entries = parts.flatMap(({ properties = {} }) => Object.entries(properties));
    const isPlain = parts.every((part) => Object.keys(part).every((keyword) => PLAIN.test(keyword)));
    if (entries.length === 0 || !isPlain || new Map(entries).size < entries.length) return [parameter];
    return entries.map(([name, schema]) => {
      const written = childSite(childSite(sites.get(key)!, "properties"), name);
      const site = written.value === undefined ? sites.get(key)! : written;
      const asked = parts.flatMap((part) => part.required ?? []);
      return {
        ...parameter,
        name,
        required: parameter.required && asked.includes(name),
        needs: parameter.required ? [] : asked.filter((it) => it !== name),
        examples: [],
        schema: bundler.define(site, `${key} ${name}`, { schema }),
      };
    });
  }
  for (const operation of apis.flatMap(everyOperation)) operation.parameters = operation.parameters.flatMap(onTheWire);
  return version;
}

const PLAIN = /^(\$ref|allOf|type|properties|required|title|description|examples|default|deprecated|encoding)$/;

export function hasOperations({ apis }: ApiVersion): boolean {
  return apis.some(({ operations, webhooks }) => operations.length + webhooks.length > 0);
}
