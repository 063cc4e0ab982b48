import { childOf, isObject, type Json, jsonEqual, type JsonObject, type Path, valueAt } from "../../json/value.js";
import { marksIn, stemOf } from "./marks.js";
import type { Resource } from "./route.js";
import { agrees, fieldsOf, isSameId, type Item, itemsOf, parentsIn, type RestState } from "./state.js";
import { described, type RuleId, type Trial } from "./trial.js";
import { isSecret, isVolatile, snake } from "./words.js";
import type { Schema } from "../../schema/bundle.js";

// A reply that shows an item, held against what is known of it.

function ruleFor({ updated }: Item, field: string): RuleId {
  return !updated ? "item.as-written" : updated.includes(field) ? "update.applied" : "update.keeps-rest";
}

/** `isWhole` says that the reply may leave no field out. `only` limits the check to some fields. */
export function checkView(trial: Trial, item: Item, shown: unknown, at: Path, isWhole: boolean, only?: string[]): void {
  const { service, route, check } = trial;
  if (!isObject(shown)) return;
  const { shapes } = service;
  const { idField = "" } = route.resource as Resource;
  for (const [field, value] of Object.entries(item.forged))
    check(
      route.resource?.writable.has(field) ? "update.applied" : "item.read-only",
      !jsonEqual(childOf(shown, field), value),
      [...at, field],
      described("another value"),
    );
  if (route.role !== "create" && childOf(shown, idField) !== undefined && !Object.hasOwn(item.written, idField))
    check("item.as-written", isSameId(shown[idField], item.id), [...at, idField], item.id);
  for (const [field, value] of Object.entries(fieldsOf(item))) {
    const [schema, actual] = [route.shown[field], childOf(shown, field)];
    if (!schema || (only && !only.includes(field)) || isSecret(field)) continue;
    // The document may let a request have a value that no response can.
    const cannotShow = (part: Schema | undefined, sent: unknown): boolean =>
      typeof sent !== "object" && shapes.rejects(part ?? true, sent as Json);
    if (value !== actual && cannotShow(schema, value)) continue;
    if (actual === undefined && !(isWhole && Object.hasOwn(item.written, field))) continue;
    const isShown = (path: Path): boolean => {
      const outer = shapes.at(schema, path.slice(0, -1));
      const isMap = Object.keys(shapes.fieldsOf(outer)).length === 0;
      return (
        (isMap || !!shapes.at(schema, path)) &&
        !isSecret(String(path.at(-1))) &&
        !cannotShow(shapes.at(schema, path), valueAt(value, path) ?? null)
      );
    };
    // The document may show that a value comes back in another spelling, as `#00aabb` does as `00aabb`.
    const isRespelled =
      typeof value === "string" &&
      typeof actual === "string" &&
      shapes.of(schema).examples?.includes(actual) === true &&
      snake(value) === snake(actual);
    const expected = isObject(value) && isObject(actual) ? { ...actual, ...value } : value;
    check(ruleFor(item, field), isRespelled || agrees(value, actual, isShown), [...at, field], expected);
  }
}

/** Whether an item is shown in a state that its schema has for what was deleted, as some services keep a record of it. */
export function isShownAsDeleted({ service: { shapes }, route }: Trial, shown: unknown): boolean {
  return [["state"], ["status"], ["status", "state"]].some(([field = "", ...rest]) => {
    const value = String(valueAt(shown, [field, ...rest]));
    return (
      /^(deleted|expired|removed|trashed)$/i.test(value) &&
      shapes.of(shapes.at(route.shown[field], rest)).enum?.includes(value)
    );
  });
}

/** The item, with the fields that a reply has shown for the first time. */
export function withSeen(resource: Resource, item: Item, shown: unknown): Item {
  const isNew = ([field, value]: [string, unknown]): boolean =>
    !Object.hasOwn(item.seen, field) &&
    !Object.hasOwn(item.written, field) &&
    resource.fields[field] !== undefined &&
    (resource.writable.has(field) ||
      (!resource.isActive && !isVolatile(field) && (typeof value !== "object" || !value)));
  const added = isObject(shown) ? Object.entries(shown).filter(isNew) : [];
  return added.length === 0 ? item : { ...item, seen: { ...item.seen, ...(Object.fromEntries(added) as JsonObject) } };
}

/** A server may store a list in any order, but two reads with no write between them show the same. */
export function withLists({ route, check }: Trial, item: Item, shown: unknown): Item {
  const lists = Object.keys(item.written).flatMap((field) => {
    const value = childOf(shown, field);
    return Array.isArray(value) && value.length > 1 && value.every((it) => typeof it !== "object")
      ? [[field, value]]
      : [];
  });
  for (const [field, value] of Object.entries(item.lists ?? {}))
    check("item.as-written", jsonEqual(value, childOf(shown, field)), ["body", ...route.shownAt, field], value);
  return item.lists || lists.length === 0 ? item : { ...item, lists: Object.fromEntries(lists) };
}

/** Holds an item that is shown where the case made none, and which is therefore someone else's or misplaced. */
export function checkStranger(trial: Trial, state: RestState, shown: unknown, id: Json, at: Path, place: Path): void {
  const { route, request, check } = trial;
  const resource = route.resource as Resource;
  const own = itemsOf(state, resource).map(([, item]) => item);
  if (!isObject(shown) || own.length === 0) return;
  const marks = marksIn(Object.values(shown).filter((value) => typeof value === "string"));
  const ids = parentsIn(route, request);
  const namesParent = (item: Item): boolean =>
    route.variables.some(({ resource: { path, noun } }) => {
      const field = Object.keys(shown).find((key) => snake(key) === `${noun}_id`);
      return (
        path !== resource.path &&
        !!field &&
        isSameId(shown[field], item.parents[path]) &&
        !isSameId(shown[field], ids[path])
      );
    });
  const isMisplaced = own.some(
    (item) => isSameId(item.id, id) && (item.marks.some((mark) => marks.includes(mark)) || namesParent(item)),
  );
  const expected = place === at ? described("no item of another parent") : 404;
  if (!check("item.own-parent", !isMisplaced || state.hasUntracked, place, expected) || state.hasUntracked) return;
  const stems = own.flatMap((item) => item.marks.map(stemOf));
  const isPhantom = marks.some((mark) => stems.includes(stemOf(mark)));
  check("list.only-created", !isPhantom, at, described("no such item, as no request that succeeded made it"));
}

/** Whether an ETag is one that the item had with other content. */
export function isStale(item: Item, tag: unknown): boolean {
  const differs = (then: JsonObject): boolean =>
    Object.entries(item.written).some(([field, value]) => Object.hasOwn(then, field) && !agrees(value, then[field]));
  const earlier = item.tags.filter(([each]) => each === tag);
  return earlier.length > 0 && earlier.every(([, then]) => differs(then));
}

/** Checks the ETag of a reply, and gives the item with it. */
export function withEtag({ route, reply, check }: Trial, item: Item): Item {
  const { etag } = reply.headers;
  if (etag === undefined || (etag === item.etag && !isStale(item, etag))) return item;
  const at = ["headers", "etag"];
  // A weak tag may stay through a change that the server thinks small.
  check(
    "etag.follows-content",
    !isStale(item, etag) ||
      (etag.startsWith("W/") && !route.resource?.routes.some((it) => it.ifMatch ?? it.ifNoneMatch)),
    at,
    described("a new ETag"),
  );
  if (item.etag !== undefined && !route.resource?.isActive) check("etag.follows-content", false, at, item.etag);
  const shown = Object.entries(fieldsOf(item)).filter(([field]) => route.resource?.fields[field] && !isSecret(field));
  return {
    ...item,
    etag: route.role === "read" ? etag : undefined,
    tags: [...item.tags, [etag, Object.fromEntries(shown)]],
  };
}
