import { fingerprint } from "../../../json/fingerprint.js";
import { type Json, type JsonObject } from "../../../json/value.js";
import type { Schema } from "../../../schema/bundle.js";
import { scalarText } from "../../../schema/openapi/serialise.js";
import { refusesReuse } from "../create.js";
import { marksIn } from "../marks.js";
import { flawIn, fromText, issueOf, contentOf } from "../flaw.js";
import { type RestReply, type RestRequest, valueOf } from "../message.js";
import { idempotencyTokenOf, idsNamedBy, namedIn } from "../named.js";
import { documents, hasEtags, type Resource, type Route, type Service } from "../route.js";
import { keyOf, newItem, parentsIn, type RestState } from "../state.js";
import { everydayValue } from "../values.js";
import { valuesAfter } from "../update.js";
import { twinOf } from "../unique.js";
import { type Occasion, replyWith, refusal, success, shown, styleFor } from "./response.js";
import { page } from "./page.js";

// The reference's own answer to a request. The rules then judge it as they would a real one, and so learn from it.

const etagOf = (id: Json, written: JsonObject): string => `"${(fingerprint([id, written]) >>> 0).toString(36)}"`;

function newId({ service: { shapes }, route, state }: Occasion): Json {
  const { fields, idField = "", variable, routes } = route.resource as Resource;
  const serial = state.made + 1;
  const parameter = routes
    .flatMap(({ operation }) => operation.parameters)
    .find((it) => it.in === "path" && it.name === variable);
  const [own, inPath] = [fields[idField] ?? true, shapes.named(parameter?.schema)];
  const style = { ...styleFor(String(serial)), prefersExamples: false };
  const drawn = (schema: Schema): Json => everydayValue(shapes, schema, "id", style) ?? serial;
  const fits = (id: Json): boolean => !shapes.rejects(own, id) && !shapes.rejects(inPath, fromText(shapes, inPath, id));
  return [serial, String(serial), drawn(own), drawn(inPath)].find(fits) ?? drawn(own);
}

function created(occasion: Occasion): RestReply {
  const { route, state, request } = occasion;
  const resource = route.resource as Resource;
  const [parents, named = {}] = [parentsIn(route, request), namedIn(route, request)];
  const first = state.items[state.idempotent[idempotencyTokenOf(route, request) ?? ""] ?? ""];
  const chosen = route.upserts
    ? parents[resource.path]
    : route.sent[resource.idField ?? ""]
      ? named[resource.idField ?? ""]
      : undefined;
  const id = first?.id ?? chosen ?? newId(occasion);
  const [lost] =
    idsNamedBy(occasion).find(([it, value]) => state.items[keyOf(it, {}, value as Json)]?.presence === "deleted") ?? [];
  if (lost && !first) return refusal(occasion, [422, 400, 404], `There is no such ${lost.noun}.`);
  const isTaken = state.items[keyOf(resource, parents, id)]?.presence === "present" || twinOf(occasion, state, named);
  if (isTaken && !first) return refusal(occasion, documents(route, 409) ? [409] : [400, 422], "It exists already.");
  if (first && refusesReuse(route) && !marksIn(named).every((mark) => first.marks.includes(mark)))
    return refusal(occasion, [422, 409, 400], "The key was used with another body.");
  const written = Object.fromEntries(Object.entries(named).filter(([field]) => resource.writable.has(field)));
  const reply = shown(occasion, { id, parents }, first ? first.values : written, 201);
  if (reply.status === 202 && route.jobShowsIdAt) return success(occasion, [[route.jobShowsIdAt, id]], 202);
  if (!resource.variable) return reply;
  const ids = [...resource.scope.map(({ path }) => parents[path] ?? null), id];
  const location = resource.path.replace(/\{[^}]*\}/g, () => encodeURIComponent(scalarText(ids.shift() ?? null)));
  return { ...reply, headers: { ...reply.headers, location }, location: scalarText(id) };
}

export function ownReply(service: Service, route: Route, state: RestState, request: RestRequest): RestReply {
  const occasion = { service, route, state, request };
  if (request.credentials && route.isSecured) return refusal(occasion, [401, 403], "Send a credential. Any will do.");
  const flaw = flawIn(service, route, request);
  if (flaw) {
    const key = flaw[0] === "body" && request.body !== undefined ? contentOf(route, request)?.schema : undefined;
    const issue =
      key === undefined
        ? { path: [], message: "missing or not valid" }
        : issueOf(service.shapes, key, request.body as Json);
    const statuses = flaw[0] === "mediaType" ? [415, 400, 422] : [400, 422];
    return refusal(occasion, statuses, `${[...flaw, ...issue.path].join(".")}: ${issue.message}`);
  }
  const ids = parentsIn(route, request);
  const along = route.variables.map(({ resource }) => ({ resource, item: state.items[keyOf(resource, ids)] }));
  // Where nothing can be created, any id will do.
  const lacking = along.findIndex(({ resource, item }) =>
    item ? item.presence === "deleted" : resource.creators.length > 0,
  );
  if (
    route.role === "create" ? lacking === -1 : route.upserts && route.role === "replace" && lacking === along.length - 1
  )
    return created(occasion);
  if (lacking !== -1) return refusal(occasion, [404, 410], `There is no such ${along[lacking]?.resource.noun}.`);
  if (route.paging) return page(occasion);
  const resource = route.resource as Resource;
  const known = route.resource?.isSingleton ? state.items[keyOf(resource, ids)] : along.at(-1)?.item;
  const item =
    route.resource?.isSingleton && (known?.presence ?? "deleted") === "deleted" ? newItem(resource, null, ids) : known;
  if (!item || route.role === "query" || route.role === "foreign") return success(occasion);

  const etag = etagOf(item.id, item.values);
  const [match, noneMatch] = [valueOf(request, route.ifMatch) ?? "*", valueOf(request, route.ifNoneMatch)];
  if (route.needsIfMatch && valueOf(request, route.ifMatch) === undefined)
    return refusal(occasion, [428], "Send If-Match.");
  if ((match !== "*" && match !== etag) || (noneMatch === "*" && route.role !== "read"))
    return refusal(occasion, [412], "The precondition does not hold.");
  if (route.role === "action") return success(occasion);
  if (route.role === "delete") return success(occasion, [], 204);
  if (route.role === "read") {
    const reply = noneMatch === etag ? replyWith(occasion, 304) : shown(occasion, item, item.values);
    return hasEtags(resource) ? { ...reply, headers: { ...reply.headers, etag } } : reply;
  }
  const named = Object.entries(namedIn(route, request) ?? {}).filter(([field]) => resource.writable.has(field));
  if (twinOf(occasion, state, Object.fromEntries(named)))
    return refusal(occasion, documents(route, 409) ? [409] : [400, 422], "It exists already.");
  return shown(occasion, item, valuesAfter(occasion, Object.fromEntries(named), item), 200);
}
