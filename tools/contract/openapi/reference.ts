import { suggest } from "../../io/suggest.js";
import { AssayError } from "../../io/error.js";
import { remembered } from "../../json/memo.js";
import { jsonText } from "../../json/text.js";
import type { AnyReference } from "../../model/model.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import { successOf } from "./content.js";
import { reservedFields } from "./flaw.js";
import { isSuccess, type RestReply, type RestRequest } from "./message.js";
import { itemsIn } from "./paging.js";
import { documents, hasEtags, isOwned, isRemover, isUpdate, isWrite, type Route, type Service } from "./route.js";
import { idOfNew, INITIAL } from "./state.js";
import { type RuleId } from "./trial.js";
import { childOf, preview } from "../../json/value.js";
import type { ApiExtension, ApiRule } from "./extension.js";
import { type RestRule, rulesOf } from "./tier.js";

/** The rules that the document gives grounds for, on one operation. */
export function rulesFor(service: Service, route: Route): RuleId[] {
  const { role, resource, operation, paging } = route;
  const isWritten = resource !== undefined && isOwned(resource);
  const makes = role === "create" || route.upserts;
  const shows = isWritten && (makes || role === "read" || role === "list" || isUpdate(route));
  const isUpdated = shows && role !== "create" && resource.routes.some(isUpdate);
  const isOnItem = isWritten && (role === "read" || role === "delete" || isUpdate(route));
  const actsOnce =
    (role === "read" || role === "action") && resource?.routes.some((it) => it.role === "action" && it.idempotencyKey);
  const conflicts = resource?.unique.length || documents(route, 409);
  const takesInput = operation.parameters.length > 0 || operation.body !== undefined;
  const grounds: Record<RuleId, unknown> = {
    "request.refused": true,
    "response.no-server-error": true,
    "response.status": true,
    "response.media-type": operation.responses.some(({ content }) => content.length > 0),
    "response.headers": operation.responses.some(({ headers }) => headers.length > 0),
    "response.body": operation.responses.some(({ content }) => content.length > 0),
    "response.write-only": hasWriteOnly(service),
    "request.credentials": route.isSecured,
    "request.invalid": takesInput,
    "request.valid": takesInput,
    "create.new-id": makes,
    "create.location": makes && successOf(operation)?.headers.some(({ name }) => /^location$/i.test(name)),
    "create.unique":
      (route.upserts && documents(route, 201) && documents(route, 200, 204)) ||
      (isWritten &&
        isWrite(route) &&
        role !== "delete" &&
        (conflicts || route.ifNoneMatch || (role === "action" && documents(route, 400, 422)))),
    "create.idempotent": (makes && route.idempotencyKey) || actsOnce,
    "item.found": isOnItem,
    "item.as-written": shows,
    "item.read-only": shows && resource?.routes.some((it) => reservedFields(service, it).length > 0),
    "item.own-parent":
      isWritten &&
      role !== "create" &&
      (resource.creators.some(({ variables }) => variables.some((it) => it.resource !== resource)) ||
        (role === "list" && route.variables.length > 0)),
    "update.applied": isUpdated,
    "update.keeps-rest": isUpdated,
    "delete.gone": [resource, ...route.variables.map((it) => it.resource)].some((it) =>
      it?.routes.some((each) => each.role === "delete" || (each.role === "action" && isRemover(each))),
    ),
    "list.complete": paging && isWritten,
    "list.once": paging,
    "list.only-created": paging && isWritten,
    "list.total": paging?.total && isWritten,
    "list.limit": paging?.limit,
    "list.filter": paging?.filters.length,
    "etag.if-match": (isOnItem || (isWritten && role === "action")) && route.ifMatch,
    "etag.if-none-match": isOnItem && role === "read" && route.ifNoneMatch,
    "etag.follows-content": shows && hasEtags(resource) && role !== "list",
  };
  const ids = Object.keys(grounds) as RuleId[];
  for (const id of Object.keys(route.off))
    if (!ids.slice(1).includes(id as RuleId))
      throw new AssayError(`${route.name}: there is no rule "${id}" to turn off.${suggest(id, ids)}`);
  return ids.filter((id) => grounds[id] && !Object.hasOwn(route.off, id));
}

const writeOnlyUse = new WeakMap<Service, boolean>();
const hasWriteOnly = (service: Service): boolean =>
  remembered(writeOnlyUse, service, () => jsonText(service.shapes.bundle.definitions).includes('"writeOnly":true'));

function showRequest(
  { operation }: Route,
  { path = {}, query = {}, headers = {}, cookies = {}, body, brokenBody, credentials, scheme }: RestRequest,
): string {
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${scalarText(value)}`);
  return [
    operation.method,
    operation.path.replace(/\{([^}]*)\}/g, (_, name) => scalarText(path[name] ?? null)) +
      (pairs.length > 0 ? `?${pairs.join("&")}` : ""),
    ...(credentials ? [`(${credentials === "none" ? "no" : "wrong"} ${scheme ?? "credentials"})`] : []),
    ...Object.entries({ ...headers, ...cookies }).map(([name, value]) => `${name}: ${scalarText(value)}`),
    ...(brokenBody === undefined ? [] : [brokenBody]),
    ...(body === undefined ? [] : [jsonText(body).replace(/(.)\1{11,}/gu, (run, one) => `${one}…×${[...run].length}`)]),
  ].join(" ");
}

function showReply(route: Route, reply: RestReply): string {
  const id = route.role === "create" && isSuccess(reply) ? idOfNew(route, {}, reply) : undefined;
  const count = itemsIn(route, reply)?.length;
  const error = reply.status >= 400 && reply.body !== undefined ? preview(reply.body, 100) : undefined;
  const { etag } = reply.headers;
  return [
    reply.status,
    id !== undefined && `id ${scalarText(id)}`,
    count !== undefined && `${count} listed`,
    etag && `ETag ${etag}`,
    error,
  ]
    .filter(Boolean)
    .join(", ");
}

export function inferredReference(service: Service, { operations }: ApiExtension): AnyReference {
  const each = <Value>(make: (route: Route) => Value): Record<string, Value> =>
    Object.fromEntries([...service.routes].map(([name, route]) => [name, make(route)]));
  function rowsOf(route: Route): (RestRule | RestRule[])[] {
    const own = (childOf(operations, route.name) ?? []) as (ApiRule | RestRule)[];
    const added = own.filter((rule) => "applies" in rule);
    return [...own.filter((rule) => "answer" in rule), ...rulesOf(service, route, rulesFor(service, route), added)];
  }
  return {
    initial: INITIAL,
    clock: "own",
    operations: each(rowsOf),
    show: each((route) => (request: RestRequest) => showRequest(route, request)),
    showReply: each((route) => (reply: RestReply) => showReply(route, reply)),
  } as unknown as AnyReference;
}
