import { isFreeText, nameAt, schemaAt } from "../../contract/openapi/bounds.js";
import { isForm, isJsonPatch } from "../../contract/openapi/content.js";
import { flawIn } from "../../contract/openapi/flaw.js";
import { PLACES, type RestRequest } from "../../contract/openapi/message.js";
import { isWrite, type Route } from "../../contract/openapi/route.js";
import type { Shape } from "../../contract/openapi/shape.js";
import { sampled, textOfLength } from "../../contract/openapi/values.js";
import { isIdName } from "../../contract/openapi/words.js";
import { sum } from "../../logic/decimal.js";
import { isObject, type Json, type Path, valueAt, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import type { Schema } from "../../schema/bundle.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import type { Client, Ids } from "./client.js";

// One value of a request that succeeded, moved to the edge of what is valid or just past it. All else stays as it was,
// so that the service has no other reason to refuse.

export interface Edge {
  path: Path;
  /** Undefined leaves the value out. It is made anew for each use, as a name may be taken only once. */
  make(): Json | undefined;
}

const LONGEST_TEXT = { body: 70_000, other: 2000 };
const LONGEST_LIST = 200;
const NOT_ASCII = ["é", "ß", "Ж", "漢", "ü"];
/** No lenient parser takes these. */
const MALFORMED: Record<string, string[]> = {
  date: ["not-a-date", "2031-13-45"],
  "date-time": ["not-a-time", "2031-13-45T25:61:00Z"],
  email: ["not-an-address"],
  uuid: ["not-a-uuid"],
  uri: ["not a uri"],
  ipv4: ["999.1.1"],
};

function textEdges(client: Client, route: Route, schema: Schema, path: Path, current: Json): Edge["make"][] {
  const { service, random } = client;
  const shape = service.shapes.of(schema);
  const { minLength = 0, maxLength = Infinity, pattern, format = "" } = shape;
  const mark = (): string => client.mark(route);
  const lengths = [minLength - 1, minLength, maxLength, maxLength + 1].filter(
    (length) => length >= 0 && length <= LONGEST_TEXT[path[0] === "body" ? "body" : "other"],
  );
  const ofLength = (length: number): Json | undefined => {
    if (format === "email")
      return length > 24 && length < 78
        ? `${textOfLength(mark(), length - 14)}@assay.example`
        : length > maxLength
          ? `${textOfLength(mark(), length)}@assay.example`
          : undefined;
    const text = textOfLength(mark(), length);
    const exact = { type: ["string" as const], pattern, minLength: length, maxLength: length };
    return pattern === undefined || service.shapes.accepts(exact, text) ? text : sampled(service.shapes, exact, random);
  };
  const edges: Edge["make"][] = (format && format !== "email" ? [] : lengths).map(
    (length) => () => ofLength(length) ?? current,
  );
  if (pattern !== undefined)
    edges.push(
      () => `${String(current).slice(0, -1)}!`,
      () => `!${String(current).slice(1)}`,
      () => `${current} !`,
      () => String(current).toUpperCase(),
      () => String(current).toLowerCase(),
    );
  edges.push(...(MALFORMED[format] ?? []).map((text) => () => text));
  if (isFreeText(shape, nameAt(path)) && (path[0] === "body" || path[0] === "query")) {
    const fitted = (text: string): string =>
      [...text.padEnd(minLength, "é")].slice(-Math.min(maxLength, 1000)).join("");
    edges.push(() => fitted(`${mark()} ${NOT_ASCII.join("")}${maxLength > 24 ? "😀" : ""}`));
    if (random.chance(0.5)) edges.push(() => fitted(`${mark()} o'k "%_\\ a&b+c`));
    if (maxLength <= 1000) edges.push(() => textOfLength(mark(), maxLength, random.pick(NOT_ASCII)));
  }
  return edges;
}

function numberEdges(
  { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, type }: Shape,
  current: Json,
): Json[] {
  const step = multipleOf ?? 1;
  const bounds = [minimum, maximum, exclusiveMinimum, exclusiveMaximum].filter(
    (bound) => bound !== undefined && Math.abs(Number(bound)) < 2 ** 52,
  );
  const around = bounds.flatMap(
    (bound) => [bound, sum(bound as number, bound === minimum || bound === exclusiveMaximum ? -step : step)] as Json[],
  );
  const between = type === "integer" || multipleOf ? [Number(current) + Number(step) / 2] : [];
  return [...around, ...between, ...(multipleOf && Number(multipleOf) > 1 ? [Number(current) + 1] : [])];
}

/** A value of another type, which no server would take for one of this type. */
function otherTypes({ type }: Shape, isText: boolean): Json[] {
  if (isText) return type === "string" || type === "array" ? [] : ["abc"];
  return type === "string" ? [1_987_654_321, { a: 1 }] : type === "object" ? ["abc", [1]] : ["abc", { a: 1 }];
}

async function edgesAt(
  client: Client,
  route: Route,
  request: RestRequest,
  path: Path,
  current: Json,
  ids: Ids,
): Promise<Edge[]> {
  const { service } = client;
  const schema = schemaAt(service, route, request, path);
  if (schema === undefined) return [];
  const [shape, name] = [service.shapes.of(schema), nameAt(path)];
  const isText = path[0] !== "body" || isForm(route.content?.mediaType ?? "");
  const outer = service.shapes.of(path.length > 1 ? schemaAt(service, route, request, path.slice(0, -1)) : undefined);
  const isRequired = outer.required.includes(String(path.at(-1)));
  const values: (Json | undefined)[] = client.random.shuffled(otherTypes(shape, isText)).slice(0, 1);
  let makers: Edge["make"][] = [];
  if (typeof path.at(-1) === "string" && path[0] !== "path") values.push(undefined);
  // Many servers read null as absent, which is a fault only where the field is required.
  if ((isRequired || shape.nullable) && !isText) values.push(null);
  // Another number in place of an id would name someone else's item.
  const isId = isIdName(name) || service.referredBy(name, schema, route) !== undefined;
  if (shape.enum)
    values.push(
      ...client.random.shuffled(shape.enum).slice(0, 3),
      typeof current === "number" ? 987_654 : "not-listed",
    );
  else if (typeof current === "string" && shape.type === "string")
    makers =
      isId && path[0] === "body"
        ? (MALFORMED[shape.format ?? ""] ?? []).map((text) => () => text)
        : textEdges(client, route, schema, path, current);
  else if (typeof current === "number" && (!isId || !isWrite(route))) values.push(...numberEdges(shape, current));
  else if (Array.isArray(current)) {
    const { minItems = 0, maxItems = Infinity } = shape;
    const items = [...current];
    for (let tries = 0; maxItems < LONGEST_LIST && items.length <= maxItems && tries < 2 * maxItems + 9; tries++) {
      const item = await client.value(route, shape.items ?? true, name, ids, { fullness: 0 });
      if (item !== undefined && (!items.includes(item) || (!shape.uniqueItems && tries > maxItems))) items.push(item);
    }
    const sizes = [minItems - 1, minItems, maxItems, maxItems + 1].filter(
      (size) => size >= +isText && size <= items.length,
    );
    values.push(
      ...sizes.map((size) => items.slice(0, size)),
      ...(shape.uniqueItems ? [[current[0] ?? null, current[0] ?? null]] : []),
    );
  } else if (isObject(current) && shape.additionalProperties === false && path[0] === "body")
    return [
      { path: [...path, "assayUnknown"], make: () => 1 },
      ...values.map((value) => ({ path, make: () => value })),
    ];
  return [...makers, ...values.map((value) => () => value)].map((make) => ({ path, make }));
}

export const withEdge = (request: RestRequest, { path, make }: Edge): RestRequest =>
  withValueAt(request, path, make()) as RestRequest;

/** The edges of every value that the request has or could have, apart by whether the document takes them. */
export async function edgesOf(
  client: Client,
  route: Route,
  request: RestRequest,
  ids: Ids,
): Promise<Record<"valid" | "invalid", Edge[]>> {
  const { service } = client;
  const { paging, ifMatch, ifNoneMatch, content } = route;
  const places: { path: Path; value: unknown }[] = [];
  for (const parameter of client.parameters(route)) {
    // Any other id in the path of a write might be someone else's.
    const isNewName = route.upserts && parameter.name === route.variables.at(-1)?.name;
    if (parameter.in === "path" && isWrite(route) && !isNewName) continue;
    const path = [PLACES[parameter.in], parameter.name];
    if (parameter === ifMatch || parameter === ifNoneMatch) continue;
    const value = valueAt(request, path) ?? (await client.parameterValue(route, parameter, ids));
    places.push(
      { path, value },
      ...(Array.isArray(value) && valueAt(request, path) ? [{ path: [...path, 0], value: value[0] }] : []),
    );
  }
  if (
    content &&
    request.body !== undefined &&
    !isJsonPatch(content.mediaType) &&
    (isJsonType(content.mediaType) || isForm(content.mediaType))
  ) {
    const parts = partsOf(request.body, undefined, ["body"]).filter(({ path }) =>
      path.every((key) => typeof key === "string" || key === 0),
    );
    places.push(...parts.filter(({ path }) => path.length > 1 || isJsonType(content.mediaType)));
    for (const [field, schema] of Object.entries(route.sent)) {
      const path = ["body", ...route.sentAt, field];
      if (schema === false || valueAt(request, path) !== undefined || isIdName(field)) continue;
      places.push({ path, value: await client.value(route, schema, field, ids) });
    }
  }
  const all: Edge[] = ifMatch?.required ? [{ path: ["headers", ifMatch.name], make: () => undefined }] : [];
  for (const { path, value } of places)
    if (value !== undefined) all.push(...(await edgesAt(client, route, request, path, value as Json, ids)));
  // The first item of a list that the request does not have.
  for (const { path, value } of places.filter(
    (place) => Array.isArray(place.value) && valueAt(request, place.path) === undefined,
  )) {
    const inner = await edgesAt(client, route, request, [...path, 0], (value as Json[])[0] ?? null, ids);
    all.push(
      ...inner
        .filter((edge) => edge.path.length === path.length + 1)
        .map(({ make }) => ({ path, make: () => [make() ?? null] })),
    );
  }
  const edges = { valid: [] as Edge[], invalid: [] as Edge[] };
  for (const edge of all) {
    const value = edge.make();
    const isEmptyText = edge.path[0] !== "body" && value === "";
    const isUnsendable = edge.path[0] === "headers" && /[^ -~]|^ | $/.test(String(value));
    if (isEmptyText || isUnsendable || (value === undefined && valueAt(request, edge.path) === undefined)) continue;
    const flaw = flawIn(service, route, withValueAt(request, edge.path, value) as RestRequest);
    // A short idempotency key may have been used before.
    const isMeant =
      edge.path[0] !== "path" &&
      edge.path[1] !== route.idempotencyKey?.name &&
      !(edge.path[0] === "query" && edge.path[1] === paging?.cursor?.name);
    const isSure =
      value === undefined ||
      edge.path[0] !== "body" ||
      service.shapes.accepts(schemaAt(service, route, request, edge.path) ?? true, value);
    // A server may take a missing body for an empty one.
    if (
      flaw &&
      (value !== undefined || edge.path.length > 1 || service.shapes.rejects(service.shapes.named(content?.schema), {}))
    )
      edges.invalid.push(edge);
    else if (!flaw && value !== undefined && isMeant && isSure && edge.path.at(-1) !== route.resource?.idField)
      edges.valid.push(edge);
  }
  return edges;
}
