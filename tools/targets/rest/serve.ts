import type { IncomingMessage } from "node:http";
import type { Contract } from "../../contract/contract.js";
import type { RestReply } from "../../contract/openapi/message.js";
import type { Route, Service } from "../../contract/openapi/route.js";
import type { RestState } from "../../contract/openapi/state.js";
import { messageOf } from "../../io/error.js";
import { jsonText } from "../../json/text.js";
import { replyOf } from "../../model/model.js";
import type { Choices } from "../../model/placeholder.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { variablesOf } from "../../schema/openapi/operation.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import { readBody } from "../http-client.js";
import type { Server } from "../served.js";
import { listenOn } from "../server.js";
import { MOCK_CHALLENGE } from "./credentials.js";
import { requestIn } from "./parse.js";

/** A deleted item is kept for a while, since a cursor may still name it. */
const DELETED_KEPT = 50;

const plain = (status: number, message: string, headers = {}): RestReply => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: { message },
});

function withoutOldDeleted(state: RestState): RestState {
  const deleted = Object.keys(state.items).filter((key) => state.items[key]?.presence === "deleted");
  if (deleted.length <= 2 * DELETED_KEPT) return state;
  const old = new Set(deleted.slice(0, -DELETED_KEPT));
  const entries = Object.entries(state.items).filter(([key]) => !old.has(key));
  return { ...state, items: Object.fromEntries(entries), traversals: {} };
}

/** A path matches with or without the base path of the document's servers. One with fewer variables comes first. */
function matchersOf({ routes }: Service): { route: Route; pattern: RegExp }[] {
  const escaped = (text: string): string => text.replace(/[^\w/]/g, "\\$&");
  const matchers = [...routes.values()].map((route) => {
    const { path, servers } = route.operation;
    const bases = [...new Set([...servers.map(({ basePath }) => basePath), ""])].map(escaped);
    const parts = path
      .replace(/[?#].*|\/$/, "")
      .split(/\{[^{}]+\}/)
      .map(escaped);
    return { route, pattern: new RegExp(`^(${bases.join("|")})${parts.join("([^/]+)")}/?$`) };
  });
  const length = ({ operation: { path } }: Route): number => path.replace(/[?#].*|\{[^{}]+\}/g, "").length;
  return matchers.sort(
    (a, b) => a.route.variables.length - b.route.variables.length || length(b.route) - length(a.route),
  );
}

/** The reference of an OpenAPI document, as a REST service on loopback. */
export function serveRest({ fastModel: model }: Contract, service: Service, port: number): Promise<Server> {
  const matchers = matchersOf(service);
  let state = model.initial as RestState;
  let serial = 0;
  const choices: Choices = {
    fresh: (kind, options) => options?.example?.(++serial) ?? `${kind}-${++serial}`,
    free: (example) => example,
  };

  async function answer(message: IncomingMessage): Promise<RestReply> {
    const [path = "", search] = (message.url ?? "").split(/\?(.*)/s);
    const body = await readBody(message);
    if (body === undefined) return plain(413, "The body is too large.");
    const fitting = matchers.filter(({ pattern }) => pattern.test(path));
    const first = fitting.find(({ route }) => route.operation.method === message.method);
    const allow = [...new Set(fitting.map(({ route }) => route.operation.method))].join(", ");
    if (!first)
      return allow ? plain(405, `This path takes ${allow}.`, { allow }) : plain(404, "The document has no such path.");

    const [, base = "", ...values] = first.pattern.exec(path) ?? [];
    const { route } = first;
    const variables = Object.fromEntries(variablesOf(route.operation.path).map((name, i) => [name, values[i] ?? ""]));
    const request = await requestIn(service, route, {
      variables,
      query: new URLSearchParams(search),
      headers: message.headers,
      body,
    });
    const [outcome] = model.step(state, { operation: route.name, args: [request] }, Date.now(), choices);
    state = withoutOldDeleted(outcome.next as RestState);
    const reply = replyOf(outcome) as RestReply;
    const { location } = reply.headers;
    const challenge: RestReply["headers"] =
      reply.status === 401 || reply.status === 403 ? { "www-authenticate": MOCK_CHALLENGE } : {};
    return {
      ...reply,
      headers: { ...reply.headers, ...challenge, ...(location?.startsWith("/") && { location: base + location }) },
    };
  }

  return listenOn(port, async (message, response) => {
    const { status, headers, body } = await answer(message).catch((error) => plain(500, messageOf(error)));
    const text =
      body === undefined ? undefined : isJsonType(headers["content-type"] ?? "") ? jsonText(body) : scalarText(body);
    response.writeHead(status, headers).end(text);
  });
}
