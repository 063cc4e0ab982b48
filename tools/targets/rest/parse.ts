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

/** The value of `name` among pairs such as `name[a][0]=1`. */
function bracketed(name: string, pairs: Iterable<[string, unknown]>): Json | undefined {
  const own = [...pairs].filter(([key]) => key.startsWith(`${name}[`));
  const keys = [
    ...new Set(
      own.map(([key]) =>
        key
          .slice(name.length + 1)
          .split("]", 1)
          .join(),
      ),
    ),
  ];
  const entries = keys.map((key): [string, Json] => {
    const inner = `${name}[${key}]`;
    return [key, bracketed(inner, own) ?? String(own.find(([each]) => each === inner)?.[1] ?? "")];
  });
  if (keys.join() === "") return own.length > 0 ? own.map(([, value]) => String(value)) : undefined;
  return keys.every((key, i) => key === String(i)) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

function parameterIn({ shapes }: Service, parameter: HttpParameter, pairs: URLSearchParams): Json | undefined {
  const { name, style, explode, mediaType } = parameter;
  const { type, properties } = shapes.of(shapes.named(parameter.schema));
  const isForms = parameter.in !== "path" && parameter.in !== "header";
  if (style === "deepObject" && !mediaType) return bracketed(name, pairs) ?? pairs.get(name) ?? undefined;
  if (type === "object" && !mediaType && isForms && explode) {
    const entries = [...pairs].filter(([key]) => key in properties);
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
  const names = [...form.keys()].map((key) => (key in fields ? key : key.split("[", 1).join()));
  const entries = [...new Set(names)].map(async (key) => {
    if (!form.has(key)) return [key, fromText(shapes, fields[key], bracketed(key, form) ?? "")];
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

  function secretOf(key: string): string | undefined {
    const scheme = api.securitySchemes[key];
    const [place, name] = scheme ? placeOfScheme(scheme) : ["header", "authorization"];
    const value = pairsAt(place, name).get(name) || undefined;
    return value?.startsWith("Basic ") ? Buffer.from(value.slice(6), "base64").toString() : value;
  }
  const secrets = route.operation.security.map((requirement) => Object.keys(requirement).map(secretOf));
  if (route.isSecured && secrets.every((needed) => needed.includes(undefined))) request.credentials = "none";
  if (secrets.flat().some((secret) => secret?.includes(WRONG_CREDENTIAL))) request.credentials = "wrong";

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
