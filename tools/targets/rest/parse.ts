import type { IncomingHttpHeaders } from "node:http";
import { unescape } from "node:querystring";
import { contentFor, isForm } from "../../contract/openapi/content.js";
import { fromText } from "../../contract/openapi/flaw.js";
import { essenceOf, PLACES, type RestRequest } from "../../contract/openapi/message.js";
import type { Route, Service } from "../../contract/openapi/route.js";
import { parseJsonText } from "../../json/text.js";
import type { Json, JsonObject } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { placeOfScheme, WRONG_CREDENTIAL } from "./credentials.js";

// From a request on the wire back to the values that it was written from.

export interface Received {
  variables: Record<string, string>;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
}

const SEPARATORS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

/** Text that is not JSON stays text, for its schema to refuse. */
function jsonIn(text: string): Json {
  try {
    return parseJsonText(text) as Json;
  } catch {
    return text;
  }
}

const paired = (items: string[]): JsonObject =>
  Object.fromEntries(items.flatMap((key, i) => (i % 2 === 0 ? [[key, items[i + 1] ?? ""]] : [])));

function parameterIn({ shapes }: Service, parameter: HttpParameter, pairs: URLSearchParams): Json | undefined {
  const { name, style, explode, mediaType } = parameter;
  const { type, properties } = shapes.of(shapes.named(parameter.schema));
  const isForms = parameter.in !== "path" && parameter.in !== "header";
  if (type === "object" && !mediaType && isForms && explode) {
    const keyIn = (key: string): string | undefined =>
      style === "deepObject"
        ? key.startsWith(`${name}[`)
          ? key.slice(name.length + 1, -1)
          : undefined
        : key in properties
          ? key
          : undefined;
    const entries = [...pairs].flatMap(([key, value]) => (keyIn(key) === undefined ? [] : [[keyIn(key), value]]));
    return entries.length > 0 ? Object.fromEntries(entries) : (pairs.get(name) ?? undefined);
  }
  const given = pairs.get(name);
  if (given === null) return undefined;
  if (mediaType) return isJsonType(mediaType) ? jsonIn(given) : given;
  const text =
    style === "label" ? given.slice(1) : style === "matrix" ? given.replaceAll(`;${name}=`, ";").slice(1) : given;
  if (type !== "array" && type !== "object") return text;
  if (isForms && explode) return pairs.getAll(name);
  const items = text.split(
    SEPARATORS[style] ?? (explode && style !== "simple" ? (style === "label" ? "." : ";") : ","),
  );
  return type === "array" ? items : paired(explode ? items.flatMap((item) => item.split("=")) : items);
}

async function formIn({ shapes }: Service, schema: Schema, { headers, body }: Received): Promise<Json> {
  const form = await new Response(body, { headers: { "content-type": headers["content-type"] ?? "" } }).formData();
  const fields = shapes.fieldsOf(schema);
  const entries = [...new Set(form.keys())].map(async (key) => {
    const { type, items } = shapes.of(fields[key]);
    const texts = await Promise.all(form.getAll(key).map((part) => (typeof part === "string" ? part : part.text())));
    const values = texts.map((text) => (type === "object" || shapes.of(items).type === "object" ? jsonIn(text) : text));
    return [key, fromText(shapes, fields[key], type === "array" ? values : (values[0] ?? ""))];
  });
  return Object.fromEntries(await Promise.all(entries));
}

export async function requestIn(service: Service, route: Route, received: Received): Promise<RestRequest> {
  const { variables, query, headers, body } = received;
  const { api, shapes } = service;
  const cookies = new URLSearchParams((headers.cookie ?? "").replaceAll("+", "%2B").replace(/;\s*/g, "&"));
  const pairsAt = (place: string, name: string): URLSearchParams => {
    if (place !== "path" && place !== "header") return place === "cookie" ? cookies : query;
    const value = place === "path" ? unescape(variables[name] ?? "") : headers[name.toLowerCase()];
    return new URLSearchParams(value === undefined ? [] : [[name, String(value)]]);
  };
  const request: RestRequest = {};
  for (const parameter of route.operation.parameters) {
    const value = parameterIn(service, parameter, pairsAt(parameter.in, parameter.name));
    if (value === undefined) continue;
    const typed = parameter.mediaType ? value : fromText(shapes, shapes.named(parameter.schema), value);
    request[PLACES[parameter.in]] = { ...request[PLACES[parameter.in]], [parameter.name]: typed };
  }

  const secrets = route.operation.security.flatMap(Object.keys).flatMap((key) => {
    const [place, name] = api.securitySchemes[key]
      ? placeOfScheme(api.securitySchemes[key])
      : ["header", "authorization"];
    const value = pairsAt(place, name).get(name);
    return value ? [value.startsWith("Basic ") ? Buffer.from(value.slice(6), "base64").toString() : value] : [];
  });
  if (route.isSecured && secrets.length === 0) request.credentials = "none";
  if (secrets.some((secret) => secret.includes(WRONG_CREDENTIAL))) request.credentials = "wrong";

  const mediaType = essenceOf(headers["content-type"]);
  if (!route.operation.body || (body === "" && (mediaType === "" || isJsonType(mediaType)))) return request;
  const schema = shapes.named(contentFor(route.operation.body.content, mediaType)?.schema);
  const parsed = isForm(mediaType)
    ? await formIn(service, schema, received).catch(() => body)
    : isJsonType(mediaType)
      ? jsonIn(body)
      : body;
  return { ...request, mediaType, body: parsed };
}
