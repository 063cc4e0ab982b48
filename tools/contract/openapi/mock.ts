import { fingerprint } from "../../json/fingerprint.js";
import { Random } from "../../json/random.js";
import { childOf, isObject, type Json, type JsonObject, type Path, withValueAt } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpResponse } from "../../schema/openapi/api.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import { preferred, responseFor, successOf } from "./content.js";
import { flawIn, fromText, issueOf, contentOf } from "./flaw.js";
import { filtersIn, hasValue, isUnder } from "./lists.js";
import { type RestReply, type RestRequest, valueOf } from "./message.js";
import { documents, isUpdate, type Paging, type Resource, type Route, type Service } from "./route.js";
import { agrees, type Item, itemsOf, keyOf, parentsIn, type RestState } from "./state.js";
import { everydayValue, type ValueStyle } from "./values.js";
import { namedIn, twinOf } from "./writes.js";
import { snake } from "./words.js";

// The reference's own answer to a request. The rules then judge it as they would a real one, and so learn from it.

interface Occasion {
  service: Service;
  route: Route;
  state: RestState;
  request: RestRequest;
}

const USUAL_LIMIT = 50;

/** The same label gives the same values, so an item looks the same whenever it is read. */
function styleFor(label: string): ValueStyle {
  const random = new Random(0, label);
  return {
    random,
    mark: () => `text-${random.below(36 ** 4).toString(36)}`,
    fullness: 0,
    prefersExamples: true,
    day: 0,
    now: Date.UTC(2026, 0, 1),
    uuid: () => uuidOf(random),
  };
}

function uuidOf(random: Random): string {
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => random.below(16).toString(16));
}

/** A reply that the document permits for a status. `parts` go into the body, each if the schema then still holds. */
function replyWith(
  { service: { shapes }, route }: Occasion,
  status: number,
  parts: [Path, Json | undefined][] = [],
  response: HttpResponse | undefined = responseFor(route.operation, status),
): RestReply {
  const style = styleFor(route.name);
  const headers: RestReply["headers"] = {};
  for (const { name, schema } of response?.headers.filter(({ required }) => required) ?? [])
    headers[name.toLowerCase()] = scalarText(everydayValue(shapes, shapes.named(schema), name, style) ?? "").replace(
      /[^ -~]/g,
      "x",
    );
  const content = preferred(response?.content);
  if (!content || status === 204 || status === 304) return { status, headers };
  const schema = shapes.named(content.schema);
  const isPlain = route.paging !== undefined || route.resource?.creators.length || status >= 400;
  let body = everydayValue(shapes, schema, "", { ...style, fullness: isPlain ? 0 : 0.8 }, 2) ?? null;
  for (const [path, part] of parts) {
    const changed = withValueAt(body, path, part) as Json;
    if (!shapes.rejects(schema, changed)) body = changed;
  }
  const mediaType = content.mediaType.includes("*") ? "application/json" : content.mediaType;
  return {
    status,
    headers: { ...headers, "content-type": mediaType },
    body: isJsonType(mediaType) ? body : scalarText(body),
  };
}

function refusal(occasion: Occasion, statuses: number[], message: string): RestReply {
  const status = statuses.find((each) => documents(occasion.route, each)) ?? (statuses[0] as number);
  const response = responseFor(occasion.route.operation, status);
  if (!response) return { status, headers: { "content-type": "application/json" }, body: { message } };
  const { shapes } = occasion.service;
  const fields = Object.keys(shapes.fieldsOf(shapes.named(preferred(response.content)?.schema)));
  const parts = fields.flatMap((field): [Path, Json][] =>
    /^(message|detail|error|title)$/.test(field)
      ? [[[field], message]]
      : /^(status|code)$/.test(field)
        ? [[[field], status]]
        : [],
  );
  return replyWith(occasion, status, parts);
}

/** An item as one operation shows it. */
function viewOf({ service: { shapes }, route }: Occasion, item: Pick<Item, "id" | "parents">, known: JsonObject): Json {
  const resource = route.resource as Resource;
  const schema: Schema =
    shapes.at(shapes.named(preferred(successOf(route.operation)?.content)?.schema), route.shownAt) ?? true;
  const view: JsonObject = {};
  const { required } = shapes.of(schema);
  for (const [field, part] of Object.entries(route.shown)) {
    const parent = Object.entries(item.parents).find(([path]) => path.endsWith(`{${field}}`) && field !== "id");
    const given = field === resource.idField ? item.id : ((childOf(known, field) as Json | undefined) ?? parent?.[1]);
    const wanted = [
      given,
      given === undefined || typeof given === "object" ? undefined : fromText(shapes, part, given),
      known[field] === null ? null : shapes.of(part).default,
    ];
    let value = wanted.find((it) => it !== undefined && !shapes.rejects(part, it));
    const isDue = required.includes(field) || (given !== undefined && given !== null);
    if (value === undefined && isDue && part !== false) {
      const made = everydayValue(shapes, part, field, styleFor(`${resource.path} ${String(item.id)} ${field}`), 2);
      value = completed(shapes, part, made, given);
    }
    if (value !== undefined) view[field] = value;
  }
  if (!shapes.rejects(schema, view)) return view;
  return completed(shapes, schema, everydayValue(shapes, schema, "", styleFor(String(item.id)), 2), view) ?? view;
}

/** A valid value, with as much of `given` in it as its schema takes. */
function completed(
  shapes: Service["shapes"],
  schema: Schema,
  valid: Json | undefined,
  given: Json | undefined,
): Json | undefined {
  if (given === undefined || !shapes.rejects(schema, given)) return given === undefined ? valid : given;
  for (const branch of shapes.of(schema).branches) {
    const value = completed(shapes, branch, everydayValue(shapes, branch, "", styleFor(""), 2), given);
    if (value !== undefined && agrees(given, value) && !shapes.rejects(schema, value)) return value;
  }
  const inner = (key: string | number, part: Json): Json | undefined => {
    const own = shapes.at(schema, [key]) ?? true;
    return completed(shapes, own, everydayValue(shapes, own, String(key), styleFor(String(key)), 2), part);
  };
  if (Array.isArray(given) && Array.isArray(valid)) return given.flatMap((part) => [inner(0, part) ?? null]);
  if (!isObject(given) || !isObject(valid)) return valid;
  return Object.entries(given).reduce<Json>((so, [key, part]) => {
    const changed = withValueAt(so, [key], inner(key, part)) as Json;
    return shapes.rejects(schema, changed) ? so : changed;
  }, valid);
}

const etagOf = (id: Json, written: JsonObject): string => `"${(fingerprint([id, written]) >>> 0).toString(36)}"`;

function success(occasion: Occasion, parts: [Path, Json | undefined][] = [], wanted?: number): RestReply {
  const { route } = occasion;
  const response =
    (wanted && documents(route, wanted) && responseFor(route.operation, wanted)) || successOf(route.operation);
  return replyWith(occasion, Number(response?.status) || 200, parts, response);
}

function shown(occasion: Occasion, item: Pick<Item, "id" | "parents">, known: JsonObject, status?: number): RestReply {
  const { route } = occasion;
  const hasView = Object.keys(route.shown).length > 0;
  return success(occasion, hasView ? [[route.shownAt, viewOf(occasion, item, known)]] : [], status);
}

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
  const first =
    state.items[
      state.idempotent[[route.name, ...Object.values(parents), valueOf(request, route.idempotencyKey)].join("\n")] ?? ""
    ];
  const chosen = route.upserts
    ? parents[resource.path]
    : route.sent[resource.idField ?? ""]
      ? named[resource.idField ?? ""]
      : undefined;
  const id = first?.id ?? chosen ?? newId(occasion);
  const isTaken =
    state.items[keyOf(resource, parents, id)]?.presence === "present" ||
    twinOf(state, route, request, named, resource.unique);
  if (isTaken && !first) return refusal(occasion, documents(route, 409) ? [409] : [400, 422], "It exists already.");
  const written = Object.fromEntries(Object.entries(named).filter(([field]) => resource.writable.has(field)));
  const reply = shown(occasion, { id, parents }, first ? first.values : written, 201);
  if (!resource.variable) return reply;
  const ids = [...resource.scope.map(({ path }) => parents[path] ?? null), id];
  const location = resource.path.replace(/\{[^}]*\}/g, () => encodeURIComponent(scalarText(ids.shift() ?? null)));
  return { ...reply, headers: { ...reply.headers, location }, location: scalarText(id) };
}

function page(occasion: Occasion): RestReply {
  const { service, route, state, request } = occasion;
  const paging = route.paging as Paging;
  const { limit, offset, cursor, nextCursor, nextLink, hasMore } = paging;
  const [ids, filters] = [parentsIn(route, request), filtersIn(service, route, request)];
  const all = itemsOf(state, route.resource as Resource).map(([, item]) => item);
  const after = valueOf(request, cursor);
  const start = after === undefined ? 0 : all.findIndex(({ id }) => String(id) === String(after)) + 1;
  const matching = all
    .slice(start)
    .filter((item) => item.presence !== "deleted" && isUnder(item, ids))
    .map((item) => ({ id: item.id, view: viewOf(occasion, item, item.values), known: item.values }))
    .filter(({ view, known }) =>
      filters.every(({ field, wanted }) => wanted.some((it) => hasValue(childOf(view, field) ?? known[field], it))),
    );
  const size =
    Number(valueOf(request, limit) ?? (limit && service.shapes.of(service.shapes.named(limit.schema)).default)) ||
    ((cursor ?? offset ?? paging.page) ? USUAL_LIMIT : Infinity);
  const number = Number(valueOf(request, paging.page) ?? paging.firstPage);
  const from = Math.max(0, Number(valueOf(request, offset) ?? 0) || (number - paging.firstPage) * size || 0);
  const items = matching.slice(from, from + size);
  const last = from + size < matching.length ? items.at(-1)?.id : undefined;

  const onward = cursor
    ? { [cursor.name]: last ?? null }
    : offset
      ? { [offset.name]: from + size }
      : { [paging.page?.name ?? "page"]: number + 1 };
  const query = new URLSearchParams(
    Object.entries({ ...request.query, ...onward }).map(([key, value]): [string, string] => [key, scalarText(value)]),
  );
  const link = last === undefined ? undefined : `?${query}`;
  const counts = Object.keys(
    service.shapes.fieldsOf(service.shapes.named(preferred(successOf(route.operation)?.content)?.schema)),
  ).filter((key) => /^total(_count|_items)?$/.test(snake(key)));
  const alternatives = (path: Path | undefined, ...values: (Json | undefined)[]): [Path, Json | undefined][] =>
    path ? values.map((value) => [path, value]) : [];
  const reply = success(occasion, [
    [paging.items, items.map(({ view }) => view)],
    ...counts.map((key): [Path, Json] => [[key], start + matching.length]),
    ...alternatives(hasMore, last !== undefined),
    ...(last === undefined
      ? alternatives(nextCursor, "", undefined, null)
      : alternatives(nextCursor, last, String(last))),
    ...(link === undefined
      ? alternatives(nextLink, "", undefined, null)
      : alternatives(nextLink, link, `http://localhost${link}`)),
  ]);
  return link && paging.hasLinkHeader
    ? { ...reply, headers: { ...reply.headers, link: `<${link}>; rel="next"` }, next: onward }
    : link && nextLink
      ? { ...reply, next: onward }
      : reply;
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
    return refusal(occasion, [400, 422], `${[...flaw, ...issue.path].join(".")}: ${issue.message}`);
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
  if (route.role === "list" && route.resource?.creators.length) return page(occasion);
  if (route.paging)
    return success(occasion, [
      [route.paging.items, []],
      ...[route.paging.nextCursor, route.paging.nextLink].flatMap((path): [Path, null][] =>
        path ? [[path, null]] : [],
      ),
    ]);
  const item = along.at(-1)?.item;
  if (!item || !(route.role === "read" || route.role === "delete" || isUpdate(route))) return success(occasion);

  const resource = route.resource as Resource;
  const hasTags = resource.routes.some(
    (it) => it.ifMatch ?? it.ifNoneMatch ?? successOf(it.operation)?.headers.find(({ name }) => /^etag$/i.test(name)),
  );
  const etag = etagOf(item.id, item.values);
  const [match, noneMatch] = [valueOf(request, route.ifMatch) ?? "*", valueOf(request, route.ifNoneMatch)];
  if ((match !== "*" && match !== etag) || (noneMatch === "*" && route.role !== "read"))
    return refusal(occasion, [412], "The precondition does not hold.");
  if (route.role === "delete") return success(occasion, [], 204);
  if (route.role === "read") {
    const reply = noneMatch === etag ? replyWith(occasion, 304) : shown(occasion, item, item.values);
    return hasTags ? { ...reply, headers: { ...reply.headers, etag } } : reply;
  }
  const named = Object.entries(namedIn(route, request) ?? {}).filter(([field]) => resource.writable.has(field));
  const known = { ...item.values, ...Object.fromEntries(named) };
  const twin = twinOf(state, route, request, Object.fromEntries(named), resource.unique);
  if (twin && state.items[twin] !== item)
    return refusal(occasion, documents(route, 409) ? [409] : [400, 422], "It exists already.");
  return shown(occasion, item, known, 200);
}
