import { jsonText } from "../../json/text.js";
import { type Json, jsonEqual, type JsonObject } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { idempotencyTokenOf, idsNamedBy, namedIn, referencesIn } from "./named.js";
import { mentions, proseOf } from "./prose.js";
import { isRemover, isUpdate, type Resource, type Service } from "./route.js";
import {
  filtered,
  isChildOf,
  isUnder,
  type Item,
  keyOf,
  parentsIn,
  placeOf,
  type RestState,
  shownIn,
  withItem,
} from "./state.js";
import { A_REFUSAL, type Exchange, STATUS, type Trial } from "./trial.js";
import { isCreationTime } from "./words.js";

// What a write may change besides the fields that it names. All of that is forgotten, and learned again by reading.

export const resourceOf = ({ resources }: Service, item: Item): Resource =>
  resources.find(({ path }) => path === item.resource) as Resource;

/** The keys of the items that a write is likely to change too: the parents and children of its own, and what they name. */
function tiedTo({ route, request }: Trial, state: RestState, key: string, references: string[]): Set<string> {
  const [ids, self] = [parentsIn(route, request), state.items[key]];
  const family = route.variables.map(({ resource }) => keyOf(resource, ids));
  const tied = [...references];
  for (const [other, item] of self ? Object.entries(state.items) : []) {
    if (isChildOf(item, self as Item) || isChildOf(self as Item, item)) family.push(other);
    if (item.references.includes(key)) tied.push(other);
  }
  return new Set([...tied, ...family, ...family.flatMap((each) => state.items[each]?.references ?? [])]);
}

/** Forgets whatever a write to one item may have changed in the others, such as a count or a stock. */
export function withSideEffects(trial: Trial, state: RestState, key: string, references: string[]): RestState {
  const { service, route, request } = trial;
  const [own, named] = [route.resource, Object.keys(namedIn(route, request) ?? {})];
  const tied = tiedTo(trial, state, key, references);
  const entries = Object.entries(state.items).map(([other, item]): [string, Item] => {
    if (other === key || item.presence === "deleted") return [other, item];
    const [resource, isTied] = [resourceOf(service, item), tied.has(other)];
    // An item may have its children in a field too.
    if (isTied && isUpdate(route) && resource.scope.at(-1) === own && named.some((it) => mentions(it, resource.noun)))
      return [other, forgotten(item, true)];
    const isShared = (field: string): boolean =>
      (own?.isSingleton || resource.isSingleton) && !!own && (!!own.fields[field] || mentions(field, own.noun));
    const isOwnText = (field: string, value: Json): boolean =>
      typeof value === "string" && !service.shapes.of(resource.fields[field]).enum && !isShared(field);
    const keeps = (field: string, value: Json): boolean =>
      isCreationTime(field) ||
      (resource.writable.has(field) && !resource.traitsOf(field).isRelative && (!isTied || isOwnText(field, value)));
    const [written, seen] = [filtered(item.written, keeps), filtered(item.seen, keeps)];
    const isSettled =
      written === item.written && seen === item.seen && !item.etag && !item.lists && !item.action && !item.result;
    return [
      other,
      isSettled
        ? item
        : { ...item, written, seen, etag: undefined, lists: undefined, action: undefined, result: undefined },
    ];
  });
  const shiftsNothing = (name: string): boolean =>
    (route.role === "create" || route.role === "delete") &&
    service.routes.get(name.split("\n", 1).join())?.paging?.isStable === true;
  const traversals = Object.entries(state.traversals).flatMap(([name, traversal]) =>
    shiftsNothing(name) ? [[name, { ...traversal, total: undefined }]] : [],
  );
  return { ...state, items: Object.fromEntries(entries), traversals: Object.fromEntries(traversals), listed: {} };
}

const forgotten = (item: Item, mayBeGone: boolean): Item => ({
  ...item,
  presence: mayBeGone ? "unsure" : item.presence,
  isAwaited: undefined,
  written: {},
  seen: filtered(item.seen, isCreationTime),
  forged: {},
  etag: undefined,
  lists: undefined,
  wasActedOn: true,
  wasReplayed: undefined,
});

const REMOVES =
  /delet|remov|\bmov|transfer|merg|archiv|trash|renam|purg|clear|empty|cancel|discard|convert|revok|retir|expir|destroy|terminat|restor|\b4(04|10)\b|\bgone\b|no longer/i;

/** Names an action that may be allowed only once. One with an amount may be refused for that amount alone. */
export function deedOf({ route, request }: Exchange): string | undefined {
  const hasAmount = partsOf(request.body).some(({ value }) => typeof value === "number");
  return route.operation.method === "POST" && !hasAmount ? `${route.name} ${jsonText(request.body) ?? ""}` : undefined;
}

/** Names one action straight after another. */
export const inTurn = (first: string, second: string): string => `${first}\n${second}`;

/** Two actions conflict if each has been refused after the other. They may be the same. */
function checkRivals({ route, check }: Trial, { exclusive }: RestState, before: Item, deed: string | undefined): void {
  const last = before.actions.at(-1) ?? "";
  if (
    !deed ||
    !before.action ||
    ![inTurn(last, route.name), inTurn(route.name, last)].every((it) => exclusive.includes(it))
  )
    return;
  check("create.unique", last === route.name && before.action !== deed, STATUS, A_REFUSAL);
}

/** The numbers and ids in a reply, which differ if what it answers is done twice. */
const resultIn = ({ route, reply }: Trial): JsonObject =>
  filtered(
    shownIn(route, reply) ?? {},
    (field, value) => field === "id" || (typeof value === "number" && !route.resource?.traitsOf(field).isVolatile),
  );

/** A write of unknown effect. It may have changed, moved, copied or removed the item and those under it. */
export function afterAction(trial: Trial, state: RestState, key: string, before: Item): RestState {
  const { route, request, reply, check } = trial;
  const [token, body] = [idempotencyTokenOf(route, request), jsonText(request.body) ?? ""];
  if (token !== undefined && state.idempotent[token] === body) {
    const [first, now] = [
      before.result?.[0] === token && !route.resource?.isActive ? before.result[1] : {},
      resultIn(trial),
    ];
    for (const [field, value] of Object.entries(first))
      check(
        "create.idempotent",
        jsonEqual(now[field] ?? value, value),
        placeOf(route, ["body", ...route.shownAt], field),
        value,
      );
    return withItem(state, key, { ...before, wasReplayed: true });
  }
  const action = route.role === "action" ? deedOf(trial) : undefined;
  checkRivals(trial, state, before, action);
  const mayRemove =
    route.operation.method === "DELETE" ||
    reply.status === 202 ||
    REMOVES.test(`${route.operation.path} ${proseOf(route.operation)}`) ||
    idsNamedBy(trial).some(([{ path }]) => path in before.parents);
  const references = referencesIn(trial, state);
  let next = withSideEffects(trial, state, key, [...before.references, ...references]);
  for (const [other, item] of Object.entries(next.items)) {
    const isChild = isChildOf(item, before);
    // What went with a deleted item may come back with it.
    const isAffected = item.presence === "deleted" ? isChild && before.presence !== "present" : true;
    if (isAffected && (isChild || references.includes(other)))
      next = withItem(next, other, forgotten(item, isChild || mayRemove));
  }
  const item: Item = {
    ...forgotten(before, mayRemove || before.presence === "deleted"),
    action,
    result: token === undefined ? undefined : [token, resultIn(trial)],
    actions: [...before.actions, route.name],
    wasRemoved: (isRemover(route) && reply.status !== 202) || undefined,
  };
  const idempotent = token === undefined ? next.idempotent : { ...next.idempotent, [token]: body };
  return { ...withItem(next, key, item), idempotent, hasUntracked: true };
}

const KEPT = /still (be )?(read|retriev|fetch|availab|visib|list)|\bremains?\b|\b(are|is) (kept|retained)|tombstone/i;

/** Whether the DELETE of a resource says that something of the item, or what is under it, stays. */
export const keepsRecords = ({ routes }: Resource): boolean =>
  routes.some((it) => isRemover(it) && KEPT.test(proseOf(it.operation)));

export function afterDelete(trial: Trial, state: RestState, key: string, before: Item): RestState {
  let next = withSideEffects(trial, state, key, before.references);
  const isDone = trial.reply.status !== 202;
  const ended = (item: Item, isGone: boolean): Item => ({
    ...item,
    presence: isGone ? "deleted" : "unsure",
    isAwaited: undefined,
    written: {},
    seen: {},
    etag: undefined,
    lists: undefined,
  });
  const takesChildren = isDone && !keepsRecords(resourceOf(trial.service, before));
  const removed = [key];
  // What has it in its path goes with it. Whether its other children go, or those that name it, is the server's choice.
  for (const gone of removed) {
    const parent = state.items[gone] as Item;
    for (const [other, item] of Object.entries(next.items)) {
      if (removed.includes(other) || item.presence === "deleted") continue;
      if (!item.references.includes(gone) && !isChildOf(item, parent)) continue;
      removed.push(other);
      const isInside =
        resourceOf(trial.service, item).scope.some(({ path }) => path === parent.resource) && isChildOf(item, parent);
      next = withItem(
        next,
        other,
        ended(item, takesChildren && gone === key && isInside && isUnder(item, before.parents)),
      );
    }
  }
  return withItem(next, key, ended(before, isDone));
}
