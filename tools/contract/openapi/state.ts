import { isNumber } from "../../json/number.js";
import { childOf, isObject, type Json, jsonEqual, type JsonObject, type Path, valueAt } from "../../json/value.js";
import { mapParts } from "../../json/walk.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import type { RestReply, RestRequest } from "./message.js";
import type { Resource, Route } from "./route.js";

/** What is known of one item that the case made. */
export interface Item {
  /** The `path` of its resource. */
  resource: string;
  id: Json;
  /** The ids in the path that it was made under, by the `path` of each one's resource. */
  parents: JsonObject;
  /** `unsure` where the document does not say, as after a 202. */
  presence: "present" | "deleted" | "unsure";
  /** It is unsure only until a read shows it. */
  isAwaited?: true;
  /** The fields that the reply to its create showed. */
  start: JsonObject;
  /** The last value that a request gave to each field. */
  values: JsonObject;
  /** Those of `values` that nothing else can have changed since. */
  written: JsonObject;
  /** The other fields, as replies have shown them. */
  seen: JsonObject;
  /** The values that fields must not have: those that a request may not set, and those that a PUT dropped. */
  forged: JsonObject;
  /** The fields that the last update named, if there was one. */
  updated?: string[];
  /** The marks in all that was ever written to it. */
  marks: string[];
  /** The keys of the items that its fields name. */
  references: string[];
  /** The ETag and the lists that the last read showed, until the next write. */
  etag?: string;
  lists?: JsonObject;
  /** Every ETag that it has had, with the fields that it had then. */
  tags: [tag: string, fields: JsonObject][];
  /** The last operation of unknown effect on it, until the next write. */
  action?: string;
  /** If it had an idempotency key, that and the numbers in its reply. */
  result?: [token: string, fields: JsonObject];
  /** Such operations on it so far. */
  actions: string[];
  /** One of them, on it or on its parent, may have moved or hidden it. */
  wasActedOn?: true;
  /** The last of them was a DELETE that may keep a record of it. */
  wasRemoved?: true;
  /** The last of them was sent again with its idempotency key. */
  wasReplayed?: true;
}

/** A list that is being read page by page. */
export interface Traversal {
  next: JsonObject;
  /** The ids on the pages so far, and how many items. */
  ids: string[];
  count: number;
  /** How many items the first page said that there are. */
  total?: number;
  /** The keys of the items that some page must have. */
  due: string[];
  /** Its key in `listed`. */
  listing: string;
}

/** What one case has shown of a service. Whatever else the service holds is other people's, and is not judged. */
export interface RestState {
  items: Record<string, Item>;
  /** How many items have been made. */
  made: number;
  /** By operation and path. */
  traversals: Record<string, Traversal>;
  /** By operation, path and filters, the ids that pages have shown since the last write, whoever made the items. */
  listed: Record<string, string[]>;
  /** By operation and idempotency key, the key of the item that was made, or the body of the action. */
  idempotent: Record<string, string>;
  /** By operation, the last request that succeeded. */
  accepted: Record<string, RestRequest>;
  /** The creates that have refused to do the same thing twice, and the actions that were refused after another. */
  exclusive: string[];
  /** A body that broke its schema has been refused with 422. */
  refusesWith422?: true;
  /** The marks of `writeOnly` values. */
  secrets: string[];
  /** Some write may have made items whose ids are not known. */
  hasUntracked: boolean;
}

export const INITIAL: RestState = {
  items: {},
  made: 0,
  traversals: {},
  listed: {},
  idempotent: {},
  accepted: {},
  exclusive: [],
  secrets: [],
  hasUntracked: false,
};

export const newItem = ({ path }: Resource, id: Json, parents: JsonObject): Item => ({
  resource: path,
  id,
  parents,
  presence: "present",
  start: {},
  values: {},
  written: {},
  seen: {},
  forged: {},
  marks: [],
  references: [],
  tags: [],
  actions: [],
});

/** The same object, if it keeps every field. */
export function filtered(fields: JsonObject, keeps: (field: string, value: Json) => boolean): JsonObject {
  const all = Object.entries(fields);
  const kept = all.filter(([field, value]) => keeps(field, value));
  return kept.length === all.length ? fields : Object.fromEntries(kept);
}

export const parentsIn = (route: Route, request: RestRequest): JsonObject =>
  Object.fromEntries(route.variables.map(({ name, resource }) => [resource.path, request.path?.[name] ?? null]));

/** The ids that a new item is under: those in the request's path, and any part of its key that the reply shows. */
export function parentsOfNew(route: Route, request: RestRequest, reply: RestReply): JsonObject {
  const ids = parentsIn(route, request);
  const { path = "", partOf } = route.resource?.scope.at(-1) ?? {};
  if (!partOf || route.role !== "create") return ids;
  return { ...ids, [path]: (valueAt(reply.body, [...route.shownAt, ...partOf.at]) as Json | undefined) ?? null };
}

/** The key of an item in the state. `ids` has those of its scope. */
export function keyOf(resource: Resource, ids: JsonObject, id: Json = ids[resource.path] ?? null): string {
  let key = resource.path;
  for (const { path } of resource.scope) key += `\n${scalarText(ids[path] ?? null)}`;
  return `${key}\n${scalarText(id)}`;
}

export const itemsOf = (state: RestState, resource: Resource): [string, Item][] =>
  Object.entries(state.items).filter(([, item]) => item.resource === resource.path);

export const withItem = (state: RestState, key: string, item: Item): RestState => ({
  ...state,
  items: { ...state.items, [key]: item },
});

export const fieldsOf = ({ seen, written }: Item): JsonObject => ({ ...seen, ...written });

export const isSameId = (a: unknown, b: unknown): boolean => String(a) === String(b);

/** The fields of an item as a reply has it, or nothing if that is no object. */
export function fieldsIn({ attributes }: Route, item: unknown): JsonObject | undefined {
  if (!isObject(item)) return undefined;
  return (attributes.length === 0 ? item : { ...item, ...(item.attributes as object) }) as JsonObject;
}

export const shownIn = (route: Route, { body }: RestReply): JsonObject | undefined =>
  fieldsIn(route, valueAt(body, route.shownAt));

/** Where a field is, in the item at `at`. */
export const placeOf = ({ attributes }: Route, at: Path, field: string): Path =>
  attributes.includes(field) ? [...at, "attributes", field] : [...at, field];

export const isUnder = (item: Item, ids: JsonObject): boolean =>
  Object.keys(ids).every((path) => isSameId(item.parents[path], ids[path]));

export const isChildOf = (item: Item, { resource, id }: Item): boolean =>
  resource in item.parents && isSameId(item.parents[resource], id);

/** Where the reply to a create has the new item's id. */
export function idPathIn({ linkedId, jobShowsIdAt, resource, shownAt }: Route, reply: RestReply): Path | undefined {
  const inJob = reply.status === 202 ? jobShowsIdAt : undefined;
  if (inJob === null) return undefined;
  const inBody = ["body", ...(inJob ?? linkedId ?? [...shownAt, resource?.idField ?? ""])];
  const paths = [inBody, ...(resource?.variable ? [["location"]] : [])];
  return paths.find((path) => typeof valueAt(reply, path) === "string" || isNumber(valueAt(reply, path)));
}

/** The id of the item that a successful create or upsert made. */
export function idOfNew(route: Route, request: RestRequest, reply: RestReply): Json | undefined {
  if (route.upserts) return request.path?.[route.variables.at(-1)?.name ?? ""];
  const [path, field = ""] = [idPathIn(route, reply), route.resource?.idField];
  if (path) return valueAt(reply, path) as Json;
  return route.sent[field] ? (valueAt(request.body, [...route.sentAt, field]) as Json | undefined) : undefined;
}

const DECIMAL = /^-?\d+\.\d+$/;
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:/;

/** A value with its texts trimmed. Where `isLoose` holds, they keep only their letters and digits, in one case. */
export const folded = (value: unknown, isLoose: (path: Path) => boolean = () => true): unknown =>
  mapParts(value, (part, path) => {
    if (typeof part !== "string" || TIME.test(part)) return undefined;
    const text = part.normalize("NFKD").trim();
    return isLoose(path) ? text.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "") : text;
  });

/** What many servers leave out of a response. */
export const isEmpty = (value: unknown): boolean =>
  !value || (typeof value === "object" && Object.values(value).every(isEmpty));

/**
 * Whether a value that is shown is the one that was written. A server may add defaults, reorder a list, leave out what
 * is empty, and write a time or a number in its own way. `isShown` says which keys of an object it must keep.
 */
export function agrees(
  written: unknown,
  shown: unknown,
  isShown: (path: Path) => boolean = () => true,
  path: Path = [],
): boolean {
  if (jsonEqual(written, shown)) return true;
  if (shown === undefined || shown === null || written === null) return isEmpty(written) && isEmpty(shown);
  if (Array.isArray(written)) {
    if (!Array.isArray(shown)) return true;
    const has = (item: unknown): boolean => shown.some((other) => agrees(item, other, isShown, [...path, 0]));
    const distinct = written.filter((item, i) => written.findIndex((other) => jsonEqual(item, other)) === i);
    return shown.length <= written.length && shown.length >= distinct.length && written.every(has);
  }
  if (isObject(written)) {
    const keeps = (key: string): boolean =>
      !isShown([...path, key]) || agrees(written[key], childOf(shown, key), isShown, [...path, key]);
    return !isObject(shown) || Object.keys(written).every(keeps);
  }
  // A name that comes back as the object that it names.
  if (typeof shown === "object") return true;
  if (typeof written === "string" && typeof shown === "string" && TIME.test(shown)) {
    // One of them may be rounded, to the second or to fewer digits.
    const [a, b] = [Date.parse(written), Date.parse(shown)];
    return Math.abs(a - b) < (a % 1000 === 0 || b % 1000 === 0 ? 1000 : written.length === shown.length ? 1 : 2);
  }
  // A decimal keeps its value as text, with more or fewer zeros.
  if (typeof written === typeof shown) return DECIMAL.test(String(shown)) && Number(written) === Number(shown);
  return String(written) === String(shown) || Number(written) === Number(shown);
}
