import { nameAt, schemaAt } from "../../contract/openapi/bounds.js";
import { isForm, isJsonPatch } from "../../contract/openapi/content.js";
import { flawIn } from "../../contract/openapi/flaw.js";
import { PLACES, type RestRequest } from "../../contract/openapi/message.js";
import { namedIn } from "../../contract/openapi/named.js";
import { isFixed } from "../../contract/openapi/options.js";
import { isWrite, type Route } from "../../contract/openapi/route.js";
import { marksIn } from "../../contract/openapi/marks.js";
import { isIdName } from "../../contract/openapi/words.js";
import { isObject, type Json, type JsonObject, type Path, valueAt, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import type { Client } from "./client.js";
import { edgeValues, type Maker } from "./edge-values.js";
import { type Ids, withFields, withMask } from "./edits.js";

// One value of a request that succeeded, moved to the edge of what is valid or just past it. All else stays as it was,
// so that the service has no other reason to refuse.

interface Place {
  path: Path;
  value: Json;
}

export interface Edge {
  path: Path;
  make: Maker;
  /** An everyday value for the same place. */
  usual?: Json;
}

const LONGEST_LIST = 200;

/** Lists of the sizes around its bounds, and one that repeats an item. */
async function listEdges(client: Client, route: Route, request: RestRequest, place: Place, ids: Ids): Promise<Json[]> {
  const { shapes, referredBy } = client.service;
  const [name, current] = [nameAt(place.path), place.value as Json[]];
  const shape = shapes.of(schemaAt(client.service, route, request, place.path));
  const { minItems = 0, maxItems = Infinity, items: schema = true } = shape;
  const namesItems = [[name, schema] as const, ...Object.entries(shapes.fieldsOf(schema))].some(([field, part]) =>
    referredBy(field, part, route),
  );
  const items = [...current];
  for (let tries = 0; maxItems < LONGEST_LIST && items.length <= maxItems && tries < 2 * maxItems + 9; tries++) {
    const item = await client.value(route, schema, name, ids, { fullness: 0 });
    if (item !== undefined && (!items.includes(item) || (!shape.uniqueItems && tries > maxItems))) items.push(item);
  }
  // A service may merge or refuse the entries that name one item.
  const sizes = [minItems - 1, minItems, ...(namesItems ? [] : [maxItems]), maxItems + 1];
  const least = place.path[0] === "body" && !isForm(route.content?.mediaType ?? "") ? 0 : 1;
  return [
    ...sizes.filter((size) => size >= least && size <= items.length).map((size) => items.slice(0, size)),
    ...(shape.uniqueItems ? [[current[0] ?? null, current[0] ?? null]] : []),
  ];
}

async function edgesAt(client: Client, route: Route, request: RestRequest, place: Place, ids: Ids): Promise<Edge[]> {
  const { service } = client;
  const { path, value } = place;
  const schema = schemaAt(service, route, request, path);
  if (schema === undefined) return [];
  const shape = service.shapes.of(schema);
  const isText = path[0] !== "body" || isForm(route.content?.mediaType ?? "");
  const outer = service.shapes.of(path.length > 1 ? schemaAt(service, route, request, path.slice(0, -1)) : undefined);
  const values: (Json | undefined)[] = Array.isArray(value) ? await listEdges(client, route, request, place, ids) : [];
  if (typeof path.at(-1) === "string" && path[0] !== "path") values.push(undefined);
  // Many servers read null as absent, which is a fault only where the field is required.
  if ((outer.required.includes(String(path.at(-1))) || shape.nullable) && !isText) values.push(null);
  const makers = [...edgeValues(client, route, schema, path, value, isText), ...values.map((it) => () => it)];
  const isClosed = isObject(value) && shape.additionalProperties === false && path[0] === "body";
  return [
    ...makers.map((make) => ({ path, make, usual: value })),
    ...(isClosed ? [{ path: [...path, "assayUnknown"], make: () => 1 }] : []),
  ];
}

export function withEdge(route: Route, request: RestRequest, { path, make }: Edge): RestRequest {
  if (isJsonPatch(route.content?.mediaType) && path[0] === "body")
    return withFields(route, request, withValueAt(namedIn(route, request), path.slice(1), make()) as JsonObject);
  const changed = withValueAt(request, path, make()) as RestRequest;
  return path[0] === "body" ? withMask(route, changed) : changed;
}

/** Each value that a request has or could have. Of a list, the last item stands for all. */
async function placesIn(client: Client, route: Route, request: RestRequest, ids: Ids): Promise<Place[]> {
  const { ifMatch, ifNoneMatch, content } = route;
  const inside = (value: unknown, path: Path): Place[] =>
    partsOf(value, undefined, path).filter((part) =>
      part.path.every(
        (key, i) => typeof key === "string" || valueAt(request, [...part.path.slice(0, i), key + 1]) === undefined,
      ),
    ) as Place[];
  const places: Place[] = [];
  for (const parameter of client.parameters(route)) {
    // Any other id in the path of a write might be someone else's.
    const isNewName = route.upserts && parameter.name === route.variables.at(-1)?.name;
    if ((parameter.in === "path" && isWrite(route) && !isNewName) || parameter === ifMatch || parameter === ifNoneMatch)
      continue;
    const path = [PLACES[parameter.in], parameter.name];
    const value = valueAt(request, path) ?? (await client.parameterValue(route, parameter, ids, { fullness: 1 }));
    places.push(...inside(Array.isArray(value) && !valueAt(request, path) ? value.slice(0, 1) : value, path));
  }
  const mediaType = content?.mediaType ?? "";
  if (request.body === undefined || !(isJsonType(mediaType) || isForm(mediaType))) return places;
  places.push(...inside(request.body, ["body"]).slice(isJsonType(mediaType) ? 0 : 1));
  for (const [field, schema] of Object.entries(route.sent)) {
    const path = ["body", ...route.sentAt, field];
    if (schema === false || valueAt(request, path) !== undefined || isIdName(field)) continue;
    const value = await client.value(route, schema, field, ids);
    if (value !== undefined) places.push({ path, value });
  }
  return places;
}

/** Whether a parameter's value would reach the service as it is. No style can write what is empty or nested. */
function isSendable({ operation, content }: Route, request: RestRequest, [place = "", name = ""]: Path): boolean {
  if (place === "body")
    return (
      !isForm(content?.mediaType ?? "") ||
      partsOf(request.body).every(
        ({ path, value }) => path.length === 0 || typeof value !== "object" || Object.keys(value ?? {}).length > 0,
      )
    );
  const isJson = operation.parameters.some((it) => it.name === name && it.mediaType !== undefined);
  return partsOf(valueAt(request, [place, name])).every(({ path, value }) => {
    if (typeof value === "object") return isJson || (path.length === 0 && Object.keys(value ?? {}).length > 0);
    return value !== "" && (place === "query" || place === "path" || !/[^ -~]|^ | $/.test(String(value)));
  });
}

/** The edges of every value that the request has or could have, apart by whether the document takes them. */
export async function edgesOf(
  client: Client,
  route: Route,
  request: RestRequest,
  ids: Ids,
): Promise<Record<"valid" | "invalid", Edge[]>> {
  const { service } = client;
  const { shapes } = service;
  const { paging, ifMatch, content } = route;
  if (content && isJsonPatch(content.mediaType)) {
    // Its edges are those of the object whose fields it replaces.
    const schema = shapes.define(`fields of ${route.name}`, { type: ["object"], properties: route.sent });
    const plain = { ...route, content: { ...content, mediaType: "application/json", schema } };
    const { valid, invalid } = await edgesOf(client, plain, { ...request, body: namedIn(route, request) ?? {} }, ids);
    const isFlawed = (edge: Edge): boolean =>
      edge.path.length > 1 && !!flawIn(service, route, withEdge(route, request, edge));
    return { valid, invalid: invalid.filter(isFlawed) };
  }
  const all: Edge[] = ifMatch?.required ? [{ path: ["headers", ifMatch.name], make: () => undefined }] : [];
  for (const place of await placesIn(client, route, request, ids)) {
    const edges = await edgesAt(client, route, request, place, ids);
    // The item of a list that the request does not have is sent in a list of its own.
    const [path, isLone] = [place.path.slice(0, -1), place.path.at(-1) === 0];
    const inList = ({ make, usual = null }: Edge): Edge => ({ path, make: () => [make() ?? null], usual: [usual] });
    all.push(...(isLone && valueAt(request, path) === undefined ? edges.map(inList) : edges));
  }
  const edges = { valid: [] as Edge[], invalid: [] as Edge[] };
  for (const edge of all) {
    const [{ path }, value] = [edge, edge.make()];
    const changed = withValueAt(request, path, value) as RestRequest;
    if (!isSendable(route, changed, path) || (value === undefined && valueAt(request, path) === undefined)) continue;
    if (flawIn(service, route, changed)) {
      // A server may take a missing body for an empty one.
      if (value !== undefined || path.length > 1 || shapes.rejects(shapes.named(content?.schema), {}))
        edges.invalid.push(edge);
      continue;
    }
    // A short idempotency key or id may be in use.
    const isOwnId = path[0] === "body" && path.at(-1) === route.resource?.idField;
    const mayBeUsed =
      path[1] === route.idempotencyKey?.name || (isOwnId && (route.role !== "create" || marksIn(value).length === 0));
    // Another tenant has other items.
    const isOther = route.operation.parameters.some(
      (it) => path[0] !== "body" && it.name === path[1] && (isFixed(it) || it === route.mask),
    );
    const isMeant =
      path[0] !== "path" && !isOther && !mayBeUsed && !(path[0] === "query" && path[1] === paging?.cursor?.name);
    const isSure = path[0] !== "body" || shapes.accepts(schemaAt(service, route, request, path) ?? true, value ?? null);
    if (value !== undefined && isMeant && isSure && path.length > 1) edges.valid.push(edge);
  }
  return edges;
}
