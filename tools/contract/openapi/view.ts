import { childOf, isObject, type Json, jsonEqual, type JsonObject, type Path, valueAt } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import { nameAt } from "./bounds.js";
import { marksIn, stemOf } from "./marks.js";
import type { Resource } from "./route.js";
import { agrees, fieldsOf, folded, isSameId, type Item, itemsOf, parentsIn, placeOf, type RestState } from "./state.js";
import { described, type RuleId, type Trial } from "./trial.js";
import { isCoded, isCreationTime, isSecret, snake } from "./words.js";

// A reply that shows an item, held against what is known of it.

function ruleFor({ updated, wasReplayed }: Item, field: string): RuleId {
  if (wasReplayed) return "create.idempotent";
  return !updated ? "item.as-written" : updated.includes(field) ? "update.applied" : "update.keeps-rest";
}

/** Whether a field is held to the value that a request gives it. If not, it is held to what the next read shows. */
export const isHeld = (resource: Resource, field: string): boolean => resource.traitsOf(field).normalised !== "freely";

/** `isWhole` says that the reply may leave no field out. `only` limits the check to some fields. */
export function checkView(trial: Trial, item: Item, shown: unknown, at: Path, isWhole: boolean, only?: string[]): void {
  const { service, route, check } = trial;
  if (!isObject(shown)) return;
  const { shapes } = service;
  const resource = route.resource as Resource;
  const { idField = "" } = resource;
  for (const [field, value] of Object.entries(item.forged))
    check(
      !resource.writable.has(field) ? "item.read-only" : item.updated ? "update.applied" : "delete.gone",
      !jsonEqual(childOf(shown, field), value),
      placeOf(route, at, field),
      described("another value"),
    );
  if (route.role !== "create" && childOf(shown, idField) !== undefined && !Object.hasOwn(item.written, idField))
    check("item.as-written", isSameId(shown[idField], item.id), [...at, idField], item.id);
  for (const [field, value] of Object.entries(fieldsOf(item))) {
    const [schema, actual] = [route.shown[field], childOf(shown, field)];
    if (!schema || (only && !only.includes(field)) || isSecret(field)) continue;
    if (jsonEqual(value, actual)) {
      check(ruleFor(item, field), true, at, undefined);
      continue;
    }
    // A list may show a shorter form of it.
    if (route.role === "list" && !isHeld(resource, field)) continue;
    // The document may let a request have a value that no response can.
    const cannotShow = (part: Schema | undefined, sent: unknown): boolean =>
      typeof sent !== "object" && shapes.rejects(part ?? true, sent as Json);
    if (cannotShow(schema, value)) continue;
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
    // Servers respell codes and addresses without saying so, as `#00AABB` is `00aabb`.
    const isLoose = (path: Path): boolean =>
      Object.hasOwn(item.written, field) &&
      (resource.traitsOf(field).normalised !== undefined || isCoded(nameAt([field, ...path])));
    const holds = agrees(value, actual, isShown) || agrees(folded(value, isLoose), folded(actual, isLoose), isShown);
    check(
      ruleFor(item, field),
      holds,
      placeOf(route, at, field),
      isObject(value) && isObject(actual) ? { ...actual, ...value } : value,
    );
  }
}

/** The item, with the fields that a reply has shown for the first time. */
export function withSeen(resource: Resource, item: Item, shown: unknown): Item {
  const isNew = ([field, value]: [string, unknown]): boolean =>
    !Object.hasOwn(item.seen, field) &&
    !Object.hasOwn(item.written, field) &&
    resource.fields[field] !== undefined &&
    (resource.writable.has(field) ||
      isCreationTime(field) ||
      (!resource.isActive && !resource.traitsOf(field).isVolatile && (typeof value !== "object" || !value)));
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
    check(
      "item.as-written",
      jsonEqual(value, childOf(shown, field)),
      placeOf(route, ["body", ...route.shownAt], field),
      value,
    );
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
