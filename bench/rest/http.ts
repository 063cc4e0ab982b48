// What a web framework does: routing, decoding, and validation against the document. It knows nothing of resources.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { type Document, METHODS, object, type Schema } from "./openapi.js";
import type { Running } from "./service.js";

export type Fields = Record<string, unknown>;
/** `at` is such as `query/limit` or `body/title`. `keyword` is the schema's, or else `syntax` or `mediaType`. */
export type Problem = { at: string; keyword: string; message: string };
export type Request = {
  operation: string;
  url: URL;
  path: Fields;
  query: Fields;
  headers: IncomingHttpHeaders;
  body: Fields;
  problems: Problem[];
};
export type Reply = { status: number; body?: unknown; headers?: Record<string, string> };
export type Handlers = Record<string, (request: Request) => Reply | Promise<Reply>>;

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(status: number, message: string): never {
  throw new Refusal(status, message);
}

/** A trip to the database, during which other requests run. */
export const roundTrip = (): Promise<void> => sleep(2);
export const pick = (from: Fields, names: string[]): Fields =>
  Object.fromEntries(names.filter((name) => from[name] !== undefined).map((name) => [name, from[name]]));

/** Refuses one request in `period`. */
export function throttle(period: number): () => void {
  let count = 0;
  return () => void (++count % period === 0 && refuse(429, "Too many requests."));
}

/** Inlines references. A readOnly property is required of responses only. */
function forRequests(schema: Schema, document: Document): Schema {
  if (typeof schema.$ref === "string")
    return forRequests(document.components.schemas[schema.$ref.split("/").pop()!]!, document);
  if (schema.items) return { ...schema, items: forRequests(schema.items as Schema, document) };
  if (!schema.properties) return schema;
  const properties = Object.fromEntries(
    Object.entries(schema.properties).map(([name, each]) => [name, forRequests(each, document)]),
  );
  return { ...schema, properties, required: (schema.required ?? []).filter((name) => !properties[name]?.readOnly) };
}

/** Text that is not of the schema's type stays as it is, for validation to refuse. */
function fromText(texts: string[], schema: Schema): unknown {
  if (schema.type === "array") return texts;
  const [text] = texts;
  if (text === undefined || texts.length > 1) return texts;
  if (schema.type === "integer" && /^-?\d+$/.test(text)) return Number(text);
  return schema.type === "boolean" && /^(true|false)$/.test(text) ? text === "true" : text;
}

function fromTexts({ properties = {} }: Schema, textsOf: (name: string) => string[]): Fields {
  const given = Object.entries(properties).filter(([name]) => textsOf(name).length > 0);
  return Object.fromEntries(given.map(([name, schema]) => [name, fromText(textsOf(name), schema)]));
}

function routesOf(document: Document) {
  const base = new URL(document.servers[0].url).pathname.replace(/\/$/, "");
  return Object.entries(document.paths).flatMap(([template, item]) =>
    METHODS.flatMap((method) => {
      const operation = item[method];
      if (!operation) return [];
      const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])];
      const place = (where: string): Schema =>
        forRequests(
          object(
            Object.fromEntries(
              parameters.filter((each) => each.in === where).map(({ name, schema }) => [name, schema]),
            ),
          ),
          document,
        );
      const [mediaType, content] = Object.entries(operation.requestBody?.content ?? {})[0] ?? [];
      const places = {
        path: place("path"),
        query: place("query"),
        header: place("header"),
        body: forRequests(content?.schema ?? {}, document),
      };
      const pattern = new RegExp(`^${base}${template.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`);
      return [
        {
          method: method.toUpperCase(),
          operation: operation.operationId,
          pattern,
          mediaType,
          places,
          schema: object(places),
        },
      ];
    }),
  );
}

const ajv = new Ajv2020({ strict: false, allErrors: true });
formats.default(ajv);

async function read(incoming: IncomingMessage, url: URL, route: ReturnType<typeof routesOf>[number]): Promise<Request> {
  const { operation, pattern, mediaType, places, schema } = route;
  const { headers } = incoming;
  const bytes = await buffer(incoming);
  const segments = pattern.exec(url.pathname)!.groups!;
  const query = fromTexts(places.query, (name) => url.searchParams.getAll(name));
  const header = fromTexts(places.header, (name) => [headers[name.toLowerCase()] ?? []].flat());
  const request: Request = { operation, url, path: {}, query, headers, body: {}, problems: [] };
  let body: unknown = {};
  try {
    request.path = fromTexts(places.path, (name) => [decodeURIComponent(segments[name]!)]);
    if (mediaType) {
      if (bytes.length > 0 && headers["content-type"]?.split(";")[0]!.trim().toLowerCase() !== mediaType)
        return {
          ...request,
          problems: [{ at: "body", keyword: "mediaType", message: `The body must be ${mediaType}.` }],
        };
      const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      const form = mediaType.endsWith("json") ? undefined : new URLSearchParams(text);
      body = form ? fromTexts(places.body, (name) => form.getAll(name)) : JSON.parse(text);
    }
  } catch {
    return { ...request, problems: [{ at: "body", keyword: "syntax", message: "The request cannot be decoded." }] };
  }
  const validate = ajv.compile(schema);
  validate({ path: request.path, query, header, body });
  const problems = (validate.errors ?? []).map(({ instancePath, keyword, message }) => ({
    at: instancePath.slice(1),
    keyword,
    message: `${instancePath.slice(1)} ${message}`,
  }));
  return { ...request, body: Object(body) as Fields, problems };
}

interface Application {
  handle(request: Request): Reply | Promise<Reply>;
  error(status: number, message: string, operation?: string): Reply;
  snapshot: Running["snapshot"];
}

export async function listen(document: Document, { handle, error, snapshot }: Application): Promise<Running> {
  const routes = routesOf(document);

  async function answer(incoming: IncomingMessage): Promise<Reply> {
    const url = new URL(origin + incoming.url);
    const here = routes.filter(({ pattern }) => pattern.test(url.pathname));
    const route = here.find(({ method }) => method === incoming.method?.replace("HEAD", "GET"));
    if (here.length === 0) return error(404, "There is no such path.");
    const withHeaders = (reply: Reply, headers: Reply["headers"]): Reply => ({
      ...reply,
      headers: { ...reply.headers, ...headers },
    });
    if (!route)
      return withHeaders(error(405, "Method not allowed."), { allow: here.map(({ method }) => method).join(", ") });
    try {
      return await handle(await read(incoming, url, route));
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      return withHeaders(
        error(thrown.status, thrown.message, route.operation),
        thrown.status === 429 ? { "retry-after": "1" } : {},
      );
    }
  }

  const server = createServer({ maxHeaderSize: 1 << 20, keepAliveTimeout: 600_000 }, async (incoming, outgoing) => {
    const { status, body, headers } = await answer(incoming).catch(() => error(500, "Internal error."));
    outgoing.writeHead(status, { ...(body !== undefined && { "content-type": "application/json" }), ...headers });
    outgoing.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: origin + new URL(document.servers[0].url).pathname.replace(/\/$/, ""),
    snapshot: () => structuredClone(snapshot()),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
