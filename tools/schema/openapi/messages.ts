import { suggest } from "../../io/suggest.js";
import { childOf, preview, type Json } from "../../json/value.js";
import { childSite, refuse, type Site } from "../site.js";
import type { Content, Encoding, HttpParameter, HttpResponse, Link, ParameterPlace, RequestBody } from "./api.js";
import type { Serialisation, Style } from "./api.js";
import { entriesAt, examplesAt, flagAt, neededTextAt, objectAt, schemaKeyAt, sharedNameOf } from "./fields.js";
import { textAt, writtenAt, type Reading } from "./fields.js";

/** The first is the default. */
const STYLES: Record<ParameterPlace, Style[]> = {
  path: ["simple", "label", "matrix"],
  query: ["form", "spaceDelimited", "pipeDelimited", "deepObject"],
  querystring: ["form"],
  header: ["simple"],
  cookie: ["form", "cookie"],
};

export function placeAt(site: Site): ParameterPlace {
  const place = neededTextAt(site, "in");
  if (Object.hasOwn(STYLES, place)) return place as ParameterPlace;
  const hint = /^(body|formData)$/.test(place)
    ? ' OpenAPI 3 has "requestBody" for that.'
    : suggest(place, Object.keys(STYLES));
  return refuse(childSite(site, "in"), `a parameter cannot be in ${preview(place)}.${hint}`);
}

function serialisationAt({ bundler }: Reading, site: Site, place: ParameterPlace): Serialisation {
  const [written, allowed] = [textAt(site, "style"), STYLES[place]];
  const style = allowed.find((name) => name === written) ?? allowed[0]!;
  if (written !== undefined && written !== style)
    bundler.registry.warnings.add(
      childSite(site, "style"),
      `a ${place} parameter has no style ${preview(written)}, so it is read as "${style}".`,
    );
  // A deepObject is defined only when exploded, and is often written without saying so.
  const explode = flagAt(site, "explode") ?? ["form", "cookie", "deepObject"].includes(style);
  return { style, explode, allowReserved: flagAt(site, "allowReserved") ?? false };
}

/** What every version writes alike. */
export function parameterBasicsAt(
  site: Site,
  place: ParameterPlace,
  name: string,
): Omit<HttpParameter, keyof Serialisation | "examples"> {
  return {
    ...writtenAt(site),
    in: place,
    name,
    required: place === "path" || (flagAt(site, "required") ?? false),
    deprecated: flagAt(site, "deprecated") ?? false,
    allowEmptyValue: flagAt(site, "allowEmptyValue") ?? false,
  };
}

/** `key` is what its schema is called, if that is written in place. */
export function parameterAt(
  reading: Reading,
  site: Site,
  place: ParameterPlace,
  name: string,
  key: string,
): HttpParameter {
  const [content] = contentAt(reading, site, key, false);
  return {
    ...parameterBasicsAt(site, place, name),
    ...serialisationAt(reading, site, place),
    mediaType: content?.mediaType,
    schema: content?.schema ?? schemaKeyAt(reading, childSite(site, "schema"), key),
    examples: [...examplesAt(reading, site), ...(content?.examples ?? [])],
  };
}

/** The specification has a header called Content-Type ignored: the media types say that. */
export function headersAt(reading: Reading, site: Site, owner: string, read = parameterAt): HttpParameter[] {
  return entriesAt(reading, site, "headers")
    .filter(([name]) => name.toLowerCase() !== "content-type")
    .map(([name, written]) => {
      const header = objectAt(reading, written);
      const shared = sharedNameOf(written, header);
      return read(reading, header, "header", name, shared ? `${shared} header` : `${owner} ${name}`);
    });
}

export const isJsonType = (mediaType: string): boolean => /^[^;]*[/+]json\s*(;|$)/i.test(mediaType);

/** Of several media types, the first that is JSON has the plain `key`, and each other adds its subtype. */
function contentAt(reading: Reading, owner: Site, key: string, isExported = true): Content[] {
  const entries = entriesAt(reading, owner, "content");
  const types = entries.map(([mediaType]) => mediaType);
  const main = types.find((it) => it === "application/json") ?? types.find(isJsonType) ?? types[0];
  return entries.map(([mediaType, written]) => {
    const site = objectAt(reading, written);
    const name = mediaType === main ? key : `${key} ${mediaType.replace(/^.*?\/(x-www-)?/, "").replace("*", "any")}`;
    const encodings = entriesAt(reading, site, "encoding");
    return {
      ...writtenAt(site),
      mediaType,
      schema: schemaKeyAt(reading, childSite(site, "schema"), name, isExported),
      itemSchema: schemaKeyAt(reading, childSite(site, "itemSchema"), `${name} item`, isExported),
      encoding: Object.fromEntries(encodings.map(([part, at]) => [part, encodingAt(reading, at, `${name} ${part}`)])),
      examples: examplesAt(reading, site),
    };
  });
}

function encodingAt(reading: Reading, site: Site, key: string): Encoding {
  const hasStyle = ["style", "explode", "allowReserved"].some((field) => childOf(site.value, field) !== undefined);
  return {
    contentType: textAt(site, "contentType"),
    serialisation: hasStyle ? serialisationAt(reading, site, "query") : undefined,
    headers: headersAt(reading, site, key),
  };
}

/** `CreatePet` and `Body` give `CreatePetBody`, but `NewPetBody` stays as it is. */
export function withEnding(name: string, ending: string): string {
  return name.toLowerCase().endsWith(ending) ? name : `${name} ${ending}`;
}

export function bodyAt(reading: Reading, written: Site, operation: string): RequestBody | undefined {
  const site = objectAt(reading, written);
  const content = contentAt(reading, site, withEnding(sharedNameOf(written, site) ?? operation, "body"));
  return content.length === 0
    ? undefined
    : { ...writtenAt(site), required: flagAt(site, "required") ?? false, content };
}

export function responseAt(reading: Reading, site: Site, key: string): Omit<HttpResponse, "status"> {
  const links = entriesAt(reading, site, "links").map(([name, link]) => linkAt(reading, objectAt(reading, link), name));
  return { ...writtenAt(site), content: contentAt(reading, site, key), headers: headersAt(reading, site, key), links };
}

/** Its `operation` is what is written, until every operation has its name. */
function linkAt(reading: Reading, site: Site, name: string): Link {
  const parameters = entriesAt(reading, site, "parameters").map(([key, { value }]) => [key, value as Json]);
  return {
    ...writtenAt(site),
    name,
    operation: textAt(site, "operationId") ?? textAt(site, "operationRef"),
    parameters: Object.fromEntries(parameters),
    requestBody: childOf(site.value, "requestBody") as Json | undefined,
  };
}
