import { childOf, type Json } from "../../json/value.js";
import type { Schema } from "../bundle.js";
import { childSite, type Site } from "../site.js";
import type { Content, Encoding, HttpParameter, HttpResponse, ParameterPlace, RequestBody } from "./api.js";
import type { Serialisation, Style } from "./api.js";
import { examplesAt, flagAt, neededTextAt, schemaKeyAt, textAt, textsAt, writtenAt, type Reading } from "./fields.js";
import { headersAt, parameterBasicsAt } from "./messages.js";

const DELIMITED = new Map<string | undefined, Style>([
  ["ssv", "spaceDelimited"],
  ["pipes", "pipeDelimited"],
  ["tsv", "tabDelimited"],
]);

function serialisationAt(site: Site, place: ParameterPlace): Serialisation {
  const [isArray, format] = [textAt(site, "type") === "array", textAt(site, "collectionFormat")];
  const style = (isArray && DELIMITED.get(format)) || (place === "query" ? "form" : "simple");
  return { style, explode: style === "form" && (!isArray || format === "multi"), allowReserved: false };
}

const NOT_OF_THE_SCHEMA = /^(name|in|required|allowEmptyValue|collectionFormat|deprecated|examples)$/;

/** Outside a body, Swagger writes a schema's keywords among the parameter's own. Some documents use `schema` anyway. */
function schemaSiteOf(site: Site): Site {
  if (childOf(site.value, "type") === undefined && childOf(site.value, "schema")) return childSite(site, "schema");
  const keywords = Object.entries(site.value ?? {}).filter(([key]) => !NOT_OF_THE_SCHEMA.test(key));
  return { ...site, value: Object.fromEntries(keywords) };
}

export function swaggerParameterAt(
  reading: Reading,
  site: Site,
  place: ParameterPlace,
  name: string,
  key: string,
): HttpParameter {
  return {
    ...parameterBasicsAt(site, place, name),
    ...serialisationAt(site, place),
    schema: schemaKeyAt(reading, schemaSiteOf(site), key),
    examples: examplesAt(reading, site),
  };
}

/** The operation's list takes the place of the document's. */
function mediaTypesOf({ top }: Reading, operation: Site, key: "consumes" | "produces"): string[] {
  const types = textsAt(childOf(operation.value, key) === undefined ? top : operation, key);
  return types.length > 0 ? [...new Set(types)] : ["application/json"];
}

export function swaggerBodyAt(reading: Reading, operation: Site, parameter: Site, key: string): RequestBody {
  const schema = schemaKeyAt(reading, childSite(parameter, "schema"), key, true);
  const { at, description } = writtenAt(parameter);
  const contentIn = (mediaType: string): Content => ({ at, mediaType, schema, encoding: {}, examples: [] });
  const content = mediaTypesOf(reading, operation, "consumes").map(contentIn);
  return { at, description, required: flagAt(parameter, "required") ?? false, content };
}

/** The parameters that are `in: formData`, as the properties of one body. */
export function formBodyAt(reading: Reading, operation: Site, fields: Site[], key: string): RequestBody {
  const nameOf = (field: Site): string => neededTextAt(field, "name");
  const properties = fields.map((field): [string, Schema] => [
    nameOf(field),
    reading.bundler.normalise(schemaSiteOf(field)),
  ]);
  const required = fields.filter((field) => flagAt(field, "required")).map(nameOf);
  const object: Schema = {
    type: ["object"],
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
  const schema = reading.bundler.define(fields[0]!, key, { schema: object, isExported: true });

  const lists = fields.filter((field) => textAt(field, "type") === "array");
  const encodingOf = (field: Site): Encoding => ({ serialisation: serialisationAt(field, "query"), headers: [] });
  const encoding = Object.fromEntries(lists.map((field) => [nameOf(field), encodingOf(field)]));
  const declared = mediaTypesOf(reading, operation, "consumes").filter((it) => /form-(data|urlencoded)/i.test(it));
  const hasFile = fields.some((field) => textAt(field, "type") === "file");
  const types =
    declared.length > 0 ? declared : [hasFile ? "multipart/form-data" : "application/x-www-form-urlencoded"];
  const { at } = writtenAt(fields[0]!);
  const content = types.map((mediaType) => ({ at, mediaType, schema, encoding, examples: [] }));
  return { at, required: required.length > 0, content };
}

export function swaggerResponseAt(
  reading: Reading,
  operation: Site,
  site: Site,
  key: string,
): Omit<HttpResponse, "status"> {
  const schema = schemaKeyAt(reading, childSite(site, "schema"), key, true);
  const { at, description } = writtenAt(site);
  function contentIn(mediaType: string): Content {
    const example = childOf(childOf(site.value, "examples"), mediaType) as Json | undefined;
    return { at, mediaType, schema, encoding: {}, examples: example === undefined ? [] : [example] };
  }
  const content = schema === undefined ? [] : mediaTypesOf(reading, operation, "produces").map(contentIn);
  return { at, description, content, headers: headersAt(reading, site, key, swaggerParameterAt), links: [] };
}
