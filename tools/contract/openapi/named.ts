import { isObject, type Json, type JsonObject, valueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { nameAt, schemaAt } from "./bounds.js";
import { asInForm, isForm, isJsonPatch } from "./content.js";
import { contentOf } from "./flaw.js";
import { marksIn } from "./marks.js";
import { type RestReply, type RestRequest, valueOf } from "./message.js";
import type { Resource, Route } from "./route.js";
import { filtered, isSameId, itemsOf, parentsIn, type RestState } from "./state.js";
import type { Exchange } from "./trial.js";
import { isIdName, snake } from "./words.js";

// What a write names: fields, other items, a new id and an idempotency key.

/** The fields that an update's mask lists, if it has one. */
export function maskIn(route: Route, request: RestRequest): string[] | undefined {
  const mask = valueOf(request, route.mask);
  return mask === undefined ? undefined : String(mask).split(",").map(snake);
}

/** The fields of an item that a request names. Undefined if there is no telling. */
export function namedIn(route: Route, request: RestRequest): JsonObject | undefined {
  const isInForm = isObject(request.body) && isForm(contentOf(route, request)?.mediaType ?? "");
  const whole = isInForm ? (asInForm(request.body as Json) ?? {}) : request.body;
  const [body, mask] = [valueAt(whole, route.sentAt), maskIn(route, request)];
  if (mask && isObject(body)) return filtered(body as JsonObject, (field) => mask.includes(snake(field)));
  if (!isJsonPatch(contentOf(route, request)?.mediaType)) return isObject(body) ? (body as JsonObject) : undefined;
  const edits = (Array.isArray(body) ? body : [{}]) as { op?: string; path?: string; value: Json }[];
  if (!edits.every((edit) => /^(add|replace) \/\w+$/.test(`${edit?.op} ${edit?.path}`))) return undefined;
  return Object.fromEntries(edits.map(({ path = "", value }) => [path.slice(1), value]));
}

/** The ids that a request has for items other than those that it is under. */
export function idsNamedBy({ service, route, request }: Exchange): [Resource, unknown][] {
  const { path = "", sharesIdsWith } = route.resource ?? {};
  const inBody = partsOf(request.body, undefined, ["body"]).flatMap(({ path: at, value }): [Resource, unknown][] => {
    if (typeof value === "object") return [];
    const resource = service.referredBy(nameAt(at), schemaAt(service, route, request, at) ?? true, route);
    return resource ? [[resource, value]] : [];
  });
  return sharesIdsWith ? [...inBody, [sharesIdsWith, parentsIn(route, request)[path]]] : inBody;
}

/** The keys of the case's own items among those. */
export const referencesIn = (exchange: Exchange, state: RestState): string[] =>
  idsNamedBy(exchange).flatMap(([resource, value]) =>
    itemsOf(state, resource).flatMap(([key, { id }]) => (isSameId(id, value) ? [key] : [])),
  );

/** The id that an update gives an item: one that it names, or a slug that the server makes from its text. */
export function idAfterUpdate(route: Route, request: RestRequest, reply: RestReply): Json | undefined {
  const [field = "", named = {}] = [route.resource?.idField, namedIn(route, request)];
  if (Object.hasOwn(named, field)) return route.sent[field] ? (named[field] ?? undefined) : undefined;
  const shown = valueAt(reply.body, [...route.shownAt, field]) as Json | undefined;
  return !isIdName(field) && marksIn(shown).some((mark) => marksIn(named).includes(mark)) ? shown : undefined;
}

/** Names a request's idempotency key, within its operation and its path. */
export function idempotencyTokenOf(route: Route, request: RestRequest): string | undefined {
  const key = valueOf(request, route.idempotencyKey);
  return key === undefined ? undefined : [route.name, ...Object.values(parentsIn(route, request)), key].join("\n");
}
