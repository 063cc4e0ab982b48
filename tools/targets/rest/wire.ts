import { contentOf } from "../../contract/openapi/flaw.js";
import { preferred, successOf } from "../../contract/openapi/content.js";
import { essenceOf, type RestReply, type RestRequest, valueOf } from "../../contract/openapi/message.js";
import type { Route, Service } from "../../contract/openapi/route.js";
import { jsonText, parseJsonText } from "../../json/text.js";
import { isObject, type Json, type JsonObject, valueAt } from "../../json/value.js";
import type { Content, HttpParameter, ParameterPlace } from "../../schema/openapi/api.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { parameterText, scalarText } from "../../schema/openapi/serialise.js";
import type { HttpRequest, HttpResponse } from "../http-client.js";
import { Undecidable } from "../target.js";

const BOUNDARY = "assay-0c7d1e5b9a3f";
const FORM = { style: "form", explode: true, allowReserved: false } as const;

function multipartText({ shapes }: Service, content: Content | undefined, body: JsonObject): string {
  const fields = shapes.fieldsOf(shapes.named(content?.schema));
  const parts = Object.entries(body).flatMap(([name, whole]) => {
    const shape = shapes.of(fields[name]);
    const isFile = [shape, shapes.of(shape.items)].some(({ unassertedFormat }) => unassertedFormat === "binary");
    return (Array.isArray(whole) ? whole : [whole]).map((value) => {
      const declared = content?.encoding[name]?.contentType
        ?.split(",")[0]
        ?.replace(/.*\*.*/, "application/octet-stream");
      const type = declared ?? (isFile ? "application/octet-stream" : isObject(value) ? "application/json" : undefined);
      const quoted = name.replace(/["\r\n]/g, encodeURIComponent);
      const disposition = `Content-Disposition: form-data; name="${quoted}"${isFile ? '; filename="assay.txt"' : ""}`;
      return [`--${BOUNDARY}`, disposition, ...(type ? [`Content-Type: ${type}`] : []), "", scalarText(value), ""].join(
        "\r\n",
      );
    });
  });
  return `${parts.join("")}--${BOUNDARY}--\r\n`;
}

function bodyOf(service: Service, route: Route, request: RestRequest): [mediaType: string, text: string] {
  const [content, body] = [contentOf(route, request), request.body as Json];
  const written = request.mediaType ?? content?.mediaType ?? "*/*";
  const mediaType = written.includes("*") ? (typeof body === "string" ? "text/plain" : "application/json") : written;
  if (isJsonType(mediaType)) return [mediaType, jsonText(body)];
  if (!isObject(body)) return [mediaType, scalarText(body)];
  if (essenceOf(mediaType) === "multipart/form-data")
    return [`multipart/form-data; boundary=${BOUNDARY}`, multipartText(service, content, body as JsonObject)];
  if (essenceOf(mediaType) !== "application/x-www-form-urlencoded") return [mediaType, jsonText(body)];
  const pairs = Object.entries(body as JsonObject).map(([name, value]) => {
    const given = content?.encoding[name]?.serialisation;
    return parameterText(
      { name, in: "query", ...(given ?? FORM) },
      given || !isObject(value) ? value : jsonText(value),
    );
  });
  return [mediaType, pairs.filter(Boolean).join("&")];
}

/** A request as it is sent, without credentials. Its path is that below the base URL. */
export function httpRequestOf(service: Service, route: Route, request: RestRequest): HttpRequest {
  const { name, method, path, parameters } = route.operation;
  function written(place: ParameterPlace, values: JsonObject = {}): [name: string, text: string][] {
    return Object.entries(values).map(([key, value]) => {
      const isMeant = (it: HttpParameter): boolean => it.name === key && it.in.startsWith(place);
      return [key, parameterText(parameters.find(isMeant) ?? { ...FORM, name: key, in: place }, value)];
    });
  }
  const filled = path.replace(/#.*/, "").replace(/\{([^{}]+)\}/g, (_, variable) => {
    const parameter = parameters.find((it) => it.in === "path" && it.name === variable) as HttpParameter;
    const text = parameterText(parameter, valueOf(request, parameter) ?? null);
    // Such a segment would make it another operation's path.
    if (/^\.{0,2}$/.test(text)) throw new Undecidable(`${name} has no value for {${variable}}`);
    return text;
  });
  const headers = Object.fromEntries(
    written("header", request.headers).map(([key, text]) => [key.toLowerCase(), text]),
  );
  if (Object.values(headers).some((text) => /[^\t -~]/.test(text)))
    throw new Undecidable(`a header of ${name} is not ASCII`);
  const texts = (pairs: [string, string][]): string[] => pairs.map(([, text]) => text).filter(Boolean);
  const [query, cookies] = [texts(written("query", request.query)), texts(written("cookie", request.cookies))];
  if (cookies.length > 0) headers.cookie = cookies.join("; ");
  const wanted = preferred(successOf(route.operation)?.content)?.mediaType;
  headers.accept ??= wanted && !wanted.includes("*") ? `${essenceOf(wanted)}, */*;q=0.1` : "*/*";
  let body: string | undefined;
  if (request.body !== undefined) [headers["content-type"], body] = bodyOf(service, route, request);
  if (request.brokenBody !== undefined)
    [headers["content-type"], body] = [contentOf(route, request)?.mediaType ?? "application/json", request.brokenBody];
  const search = query.length > 0 ? `${filled.includes("?") ? "&" : "?"}${query.join("&")}` : "";
  return { name, method, path: filled.replace(/[^!-~]+/g, encodeURI) + search, headers, body };
}

/** Only a link's query is used, and goes to the same operation. So no link leads to another origin. */
function nextIn({ paging }: Route, reply: RestReply): JsonObject | undefined {
  const { headers, body } = reply;
  // What the document has as a cursor may turn out to be a link.
  const token = paging?.nextCursor && valueAt(reply, paging.nextCursor);
  const inBody = /^(https?:\/)?\/.*\?\w/.test(String(token))
    ? token
    : paging?.nextLink && valueAt(body, paging.nextLink);
  const link = /<([^>]*)>[^<]*;\s*rel="?[^",<]*\bnext\b/.exec(headers.link ?? "")?.[1] ?? inBody;
  const [, search] = typeof link === "string" ? link.replace(/#.*/, "").split("?") : [];
  if (!paging || search === undefined) return undefined;
  const parameters = new URLSearchParams(search);
  return Object.fromEntries(
    [...parameters.keys()].map((key) => [
      key,
      parameters.getAll(key).length > 1 ? parameters.getAll(key) : parameters.get(key),
    ]),
  );
}

export function replyOf(route: Route, { status, headers, body }: HttpResponse): RestReply {
  const reply: RestReply = { status, headers: {} };
  for (const name in headers) reply.headers[name] = name === "set-cookie" ? "[hidden]" : String(headers[name]);
  if (body !== "" && !isJsonType(headers["content-type"] ?? "")) reply.body = body;
  else if (body !== "") {
    try {
      reply.body = parseJsonText(body) as Json;
    } catch {
      Object.assign(reply, { body, unparsed: true });
    }
  }
  // The Location of a 202 is that of a job, and not of the item.
  const last = status === 201 && /([^/?#]+)\/?([?#].*)?$/.exec(headers.location ?? "")?.[1];
  const segment = last && last.replace(/^\w+\('?(.*?)'?\)$|\.json$/, "$1");
  if (segment)
    reply.location = new URLSearchParams(`a=${segment.replace(/[+&]/g, encodeURIComponent)}`).get("a") ?? segment;
  const next = nextIn(route, reply);
  return next ? { ...reply, next } : reply;
}
