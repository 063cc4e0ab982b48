import { Random } from "../../../json/random.js";
import { childOf, isObject, type Json, type JsonObject, type Path, withValueAt } from "../../../json/value.js";
import type { Schema } from "../../../schema/bundle.js";
import type { HttpResponse } from "../../../schema/openapi/api.js";
import { isJsonType } from "../../../schema/openapi/messages.js";
import { scalarText } from "../../../schema/openapi/serialise.js";
import { preferred, responseFor, successOf } from "../content.js";
import { fromText } from "../flaw.js";
import type { RestReply } from "../message.js";
import { documents, isOwned, type Resource, type Service } from "../route.js";
import { agrees, type Item, placeOf, type RestState } from "../state.js";
import type { Exchange } from "../trial.js";
import { isIssued } from "../unique.js";
import { everydayValue, type ValueStyle } from "../values.js";

// Responses that the document permits, for the mock.

export interface Occasion extends Exchange {
  state: RestState;
}

/** The same label gives the same values, so an item looks the same whenever it is read. */
export function styleFor(label: string): ValueStyle {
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
export function replyWith(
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
  const isPlain = route.paging !== undefined || (route.resource && isOwned(route.resource)) || status >= 400;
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

export function refusal(occasion: Occasion, statuses: number[], message: string): RestReply {
  const status = statuses.find((each) => documents(occasion.route, each)) ?? (statuses[0] as number);
  const response = responseFor(occasion.route.operation, status);
  if (!response) return { status, headers: { "content-type": "application/json" }, body: { message } };
  const { shapes } = occasion.service;
  const fields = Object.keys(shapes.fieldsOf(shapes.named(preferred(response.content)?.schema)));
  const named = fields.filter((field) => /^(message|detail|error|title)$/.test(field));
  const parts = fields.flatMap((field): [Path, Json][] =>
    (named.length > 0 ? named.includes(field) : !/^(status|code)$/.test(field))
      ? [[[field], message]]
      : /^(status|code)$/.test(field)
        ? [[[field], status]]
        : [],
  );
  return replyWith(occasion, status, parts);
}

/** An item as one operation shows it. */
export function viewOf({ service, route }: Occasion, item: Pick<Item, "id" | "parents">, known: JsonObject): Json {
  const { shapes } = service;
  const resource = route.resource as Resource;
  const schema: Schema =
    shapes.at(shapes.named(preferred(successOf(route.operation)?.content)?.schema), route.shownAt) ?? true;
  let view: Json = {};
  const required = [schema, shapes.at(schema, ["attributes"])].flatMap((it) => shapes.of(it).required);
  for (const [field, part] of Object.entries(route.shown)) {
    const parent = Object.entries(item.parents).find(([path]) => path.endsWith(`{${field}}`) && field !== "id");
    const isOwn = isIssued(service, resource, field);
    const given =
      field === resource.idField || isOwn ? item.id : ((childOf(known, field) as Json | undefined) ?? parent?.[1]);
    const wanted = [
      given,
      given === undefined || typeof given === "object" ? undefined : fromText(shapes, part, given),
      known[field] === null ? null : shapes.of(part).default,
    ];
    let value = wanted.find((it) => it !== undefined && !shapes.rejects(part, it));
    const isDue = required.includes(field) || (given !== undefined && given !== null);
    if (value === undefined && isDue && part !== false) {
      const style = { ...styleFor(`${resource.path} ${String(item.id)} ${field}`), prefersExamples: !isOwn };
      const made = everydayValue(shapes, part, field, style, 2);
      value = completed(shapes, part, made, given);
    }
    if (value !== undefined) view = withValueAt(view, placeOf(route, [], field), value) as Json;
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

export function success(occasion: Occasion, parts: [Path, Json | undefined][] = [], wanted?: number): RestReply {
  const { route } = occasion;
  const response =
    (wanted && documents(route, wanted) && responseFor(route.operation, wanted)) || successOf(route.operation);
  return replyWith(occasion, Number(response?.status) || 200, parts, response);
}

export function shown(
  occasion: Occasion,
  item: Pick<Item, "id" | "parents">,
  known: JsonObject,
  status?: number,
): RestReply {
  const { route } = occasion;
  const hasView = Object.keys(route.shown).length > 0;
  return success(occasion, hasView ? [[route.shownAt, viewOf(occasion, item, known)]] : [], status);
}
