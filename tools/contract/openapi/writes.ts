import { childOf, isObject, type Json, jsonEqual, type JsonObject, valueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { nameAt, schemaAt } from "./bounds.js";
import { isJsonPatch } from "./content.js";
import { contentOf, reservedFields } from "./flaw.js";
import { marksIn } from "./marks.js";
import { essenceOf, isSuccess, type RestRequest, valueOf } from "./message.js";
import type { Resource, Route } from "./route.js";
import { agrees, fieldsOf, idOfNew, idPathIn, isSameId, type Item, itemsOf, keyOf } from "./state.js";
import { A_REFUSAL, described, STATUS, type Trial } from "./trial.js";
import { parentsIn, parentsOfNew, type RestState, withItem } from "./state.js";
import { checkView, withEtag, withSeen } from "./view.js";
import { isCreationTime, isRelative, snake } from "./words.js";
import { checkLocation } from "./location.js";
import { isUnder } from "./lists.js";

// What each kind of write does to the state.

const filtered = (fields: JsonObject, keeps: (field: string, value: Json) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([field, value]) => keeps(field, value)));

/** The fields of an item that a request names. Undefined if there is no telling. */
export function namedIn(route: Route, request: RestRequest): JsonObject | undefined {
  const body = valueAt(request.body, route.sentAt);
  if (!isJsonPatch(contentOf(route, request)?.mediaType)) return isObject(body) ? (body as JsonObject) : undefined;
  const edits = (Array.isArray(body) ? body : [{}]) as { op?: string; path?: string; value: Json }[];
  if (!edits.every((edit) => /^(add|replace) \/\w+$/.test(`${edit?.op} ${edit?.path}`))) return undefined;
  return Object.fromEntries(edits.map(({ path = "", value }) => [path.slice(1), value]));
}

/** The keys of the case's own items that a request's body names. */
export function referencesIn({ service, route, request }: Trial, state: RestState): string[] {
  return partsOf(request.body, undefined, ["body"]).flatMap(({ path, value }) => {
    if (typeof value === "object") return [];
    const resource = service.referredBy(nameAt(path), schemaAt(service, route, request, path) ?? true, route);
    return resource ? itemsOf(state, resource).flatMap(([key, { id }]) => (isSameId(id, value) ? [key] : [])) : [];
  });
}

/** Forgets whatever a write to one item may have changed in the others, such as a count or a stock. */
function withSideEffects(
  { service, route, request }: Trial,
  state: RestState,
  key: string,
  references: string[],
): RestState {
  const ids = parentsIn(route, request);
  const parents = route.variables.map(({ resource }) => keyOf(resource, ids));
  const entries = Object.entries(state.items).map(([other, item]): [string, Item] => {
    if (other === key || item.presence === "deleted") return [other, item];
    const { writable, fields } = service.resources.find(({ path }) => path === item.resource) as Resource;
    const isTied =
      references.includes(other) ||
      parents.includes(other) ||
      (route.role === "action" && item.references.includes(key));
    const keeps = (field: string, value: Json): boolean =>
      isCreationTime(field) ||
      (writable.has(field) &&
        !isRelative(field) &&
        (!isTied || (typeof value === "string" && !service.shapes.of(fields[field]).enum)));
    const isSettled =
      !item.etag &&
      !item.lists &&
      !item.action &&
      [item.written, item.seen].every((known) =>
        Object.keys(known).every((field) => keeps(field, known[field] as Json)),
      );
    if (isSettled) return [other, item];
    return [
      other,
      {
        ...item,
        written: filtered(item.written, keeps),
        seen: filtered(item.seen, keeps),
        etag: undefined,
        lists: undefined,
        action: undefined,
      },
    ];
  });
  const isStable = (name: string): boolean =>
    route.role !== "action" && service.routes.get(name.split("\n", 1).join())?.paging?.isStable === true;
  const traversals = Object.entries(state.traversals).filter(
    ([name]) => isStable(name) && (route.role === "create" || route.role === "delete"),
  );
  return { ...state, items: Object.fromEntries(entries), traversals: Object.fromEntries(traversals), listed: {} };
}

/** The values that a request gives to reserved fields, but for those that the server may arrive at by itself. */
function forgedIn(trial: Trial, named: JsonObject, before?: Item): JsonObject {
  const { service, route } = trial;
  const reserved = reservedFields(service, route);
  const known = before ? fieldsOf(before) : {};
  const changesNothing = Object.keys(named).every(
    (field) => reserved.includes(field) || jsonEqual(named[field], known[field]),
  );
  return filtered(named, (field, value) => {
    if (!reserved.includes(field) || jsonEqual(value, known[field]) || isSameId(value, before?.id)) return false;
    if (trial.request.path && Object.values(trial.request.path).some((id) => isSameId(id, value))) return false;
    const shape = service.shapes.of(route.resource?.fields[field]);
    const isRare = !shape.enum && (typeof value === "string" ? value.length > 4 : Number(value) > 9999);
    const usual = before ? (changesNothing ? known[field] : undefined) : shape.default;
    return isRare || (usual !== undefined && !jsonEqual(usual, value));
  });
}

/** The values that a PUT leaves out, where its document says that they do not stay. */
function droppedBy({ service, route }: Trial, named: JsonObject, before: Item): JsonObject {
  const prose = `${route.operation.summary} ${route.operation.description}`;
  const drops = /(left out|omitted|not (given|sent|provided|included))[^.]*(removed|reset|cleared|default)/i.test(
    prose,
  );
  if (route.role !== "replace" || !drops || /\b(kept|keeps?|unchanged|except)\b/i.test(prose)) return {};
  return filtered(before.written, (field, value) => {
    const { default: usual, enum: listed } = service.shapes.of(route.sent[field]);
    const couldBeDefault =
      usual === undefined ? listed !== undefined || marksIn(value).length === 0 : jsonEqual(usual, value);
    return !!route.sent[field] && !Object.hasOwn(named, field) && !couldBeDefault;
  });
}

function checkUnique({ route, request, check }: Trial, state: RestState, key: string, named: JsonObject): void {
  const { unique } = route.resource as Resource;
  const isLearned = state.exclusive.includes(route.name);
  if (unique.length === 0 && !isLearned) return;
  const twin = twinOf(state, route, request, named, isLearned && unique.length === 0 ? Object.keys(named) : unique);
  check("create.unique", twin === undefined || twin === key, STATUS, 409);
}

/** The key of an item under the same parent that has these values in all of `fields`. */
export function twinOf(
  state: RestState,
  route: Route,
  request: RestRequest,
  named: JsonObject,
  fields: string[],
): string | undefined {
  const resource = route.resource as Resource;
  const ids = parentsIn(route, request);
  const parents = route.role === "create" ? ids : (state.items[keyOf(resource, ids)]?.parents ?? ids);
  const references = Object.keys(named).filter((field) => snake(field).endsWith("_id"));
  const isTwin = ({ presence, written, parents: others }: Item): boolean =>
    presence === "present" &&
    Object.keys(others).every((path) => path === resource.path || isSameId(others[path], parents[path])) &&
    [...fields, ...references].every(
      (field) => (named[field] ?? null) !== null && jsonEqual(written[field], named[field]),
    );
  return fields.length === 0 ? undefined : itemsOf(state, resource).find(([, item]) => isTwin(item))?.[0];
}

/** Whether the document says that an idempotency key is refused with another body. */
function refusesReuse({ operation, idempotencyKey }: Route): boolean {
  const refusals = operation.responses
    .filter(({ status }) => status.startsWith("4"))
    .map(({ description }) => description);
  const isOtherBody = (text = ""): boolean => /(different|another|other) (request|body|payload|parameters)/i.test(text);
  const own = idempotencyKey?.description;
  return (
    refusals.some((text) => isOtherBody(text) && /key/i.test(text ?? "")) ||
    (isOtherBody(own) && /\b4\d\d|refus|reject|fail|error/i.test(own ?? ""))
  );
}

export function afterCreate(trial: Trial, state: RestState): RestState {
  const { route, request, reply, check } = trial;
  const resource = route.resource as Resource;
  const [id, named = {}] = [idOfNew(route, request, reply), namedIn(route, request)];
  const references = referencesIn(trial, state);
  if (id === undefined) return { ...withSideEffects(trial, state, "", references), hasUntracked: true };
  const { [resource.path]: _own, ...parents } = parentsOfNew(route, request, reply);
  const key = keyOf(resource, parents, id);
  const idAt = idPathIn(route, reply) ?? STATUS;

  const given = valueOf(request, route.idempotencyKey);
  const token = given === undefined ? undefined : [route.name, ...Object.values(parents), given].join("\n");
  const first = token && state.items[state.idempotent[token] ?? ""];
  if (first && first.presence === "present") check("create.idempotent", isSameId(first.id, id), idAt, first.id);
  if (first && first.presence === "present" && refusesReuse(route))
    check(
      "create.idempotent",
      marksIn(named).every((mark) => first.marks.includes(mark)),
      STATUS,
      A_REFUSAL,
    );
  if (first && isSameId(first.id, id)) return state;

  const earlier = state.items[key];
  const isChosen = route.upserts || isSameId(named[resource.idField ?? ""], id);
  // A 200 may hand back or replace the item that was there. A 201 says that it is new.
  if (earlier?.presence === "present" && reply.status !== 201 && (isChosen || agrees(named, fieldsOf(earlier))))
    return withItem(state, key, { ...earlier, written: {}, seen: {}, etag: undefined, lists: undefined, tags: [] });
  check("create.new-id", earlier?.presence !== "present", idAt, described("an id that no other item has"));
  if (reply.status === 201) checkUnique(trial, state, key, named);
  checkLocation(trial, id);

  const values = filtered(
    named,
    (field, value) => resource.writable.has(field) && !!route.sent[field] && value !== null && field !== "id",
  );
  // A server may fill in a default for an empty list, as it does for null.
  const written = filtered(values, (_, value) => !jsonEqual(value, []));
  const presence = reply.status === 202 ? "unsure" : "present";
  let item: Item = {
    resource: resource.path,
    id,
    parents,
    presence,
    values,
    written,
    seen: {},
    forged: forgedIn(trial, named),
    marks: marksIn(named),
    references,
    tags: [],
    actions: [],
  };
  if (reply.status !== 202) {
    const shown = valueAt(reply.body, route.shownAt);
    checkView(trial, item, shown, ["body", ...route.shownAt], false);
    item = withEtag(
      trial,
      withSeen(
        resource,
        item,
        isObject(shown) &&
          filtered(
            shown as JsonObject,
            (field, value) => value !== null && (resource.writable.has(field) || isCreationTime(field)),
          ),
      ),
    );
  }
  const next = { ...withItem(withSideEffects(trial, state, key, references), key, item), made: state.made + 1 };
  return token ? { ...next, idempotent: { ...next.idempotent, [token]: key } } : next;
}

function merged(old: Json | undefined, patch: Json): Json {
  if (!isObject(old) || !isObject(patch)) return patch;
  const entries = Object.entries(patch).map(([key, value]) => [key, merged(childOf(old, key) as Json, value)]);
  return { ...old, ...Object.fromEntries(entries) };
}

export function afterUpdate(trial: Trial, state: RestState, key: string, before: Item): RestState {
  const { service, route, request, reply } = trial;
  const resource = route.resource as Resource;
  const named = namedIn(route, request);
  if (!named || reply.status === 202 || trial.flaw) return afterAction(trial, state, key, before);
  checkUnique(trial, state, key, named);
  // Whether a PUT resets a field that it leaves out is the server's choice. A default may follow another field.
  const stays = (field: string): boolean =>
    !Object.hasOwn(named, field) &&
    (route.role === "patch" || !route.sent[field]) &&
    (resource.writable.has(field) || isCreationTime(field));
  const isDerived = (field: string): boolean =>
    /slug|(^|_)(at|date|status|state)$/.test(snake(field)) && !isCreationTime(field);
  const isMerge = essenceOf(contentOf(route, request)?.mediaType) === "application/merge-patch+json";
  const set = filtered(named, (field, value) => {
    const isReset =
      value === null &&
      (route.role === "replace" ||
        service.shapes.of(resource.fields[field]).default !== undefined ||
        service.shapes.of(route.sent[field]).default !== undefined);
    return resource.writable.has(field) && !!route.sent[field] && !isReset && field !== resource.idField;
  });
  if (isMerge) for (const field in set) set[field] = merged(before.written[field], set[field] as Json);
  const references = [...new Set([...before.references, ...referencesIn(trial, state)])];
  const isRenamed =
    !!route.sent[resource.idField ?? ""] && !isSameId(named[resource.idField ?? ""] ?? before.id, before.id);
  const item: Item = {
    ...before,
    presence: isRenamed ? "unsure" : before.presence,
    values: { ...before.values, ...filtered(named, (field) => resource.writable.has(field)), ...set },
    written: { ...filtered(before.written, stays), ...set },
    seen: filtered(before.seen, (field) => stays(field) && !isDerived(field)),
    forged: { ...forgedIn(trial, named, before), ...droppedBy(trial, named, before) },
    updated: Object.keys(named),
    marks: [...new Set([...before.marks, ...marksIn(named)])],
    references,
    etag: undefined,
    lists: undefined,
    action: undefined,
  };
  // In a race, the reply's other fields and its ETag may be from before or after another write.
  checkView(trial, item, valueAt(reply.body, route.shownAt), ["body", ...route.shownAt], false, item.updated);
  const tagged = withEtag(trial, item);
  const next = withItem(
    withSideEffects(trial, state, key, references),
    key,
    valueOf(request, route.ifMatch) === undefined ? item : tagged,
  );
  return isRenamed ? { ...next, hasUntracked: true } : next;
}

/** A write of unknown effect. It may have changed, moved, copied or removed the item and those under it. */
export function afterAction(trial: Trial, state: RestState, key: string, before: Item): RestState {
  const { route, request, reply, check } = trial;
  const action = request.body === undefined && route.operation.method === "POST" ? route.name : undefined;
  if (action && state.exclusive.includes(action)) check("create.unique", before.action !== action, STATUS, 409);
  const mayRemove =
    route.operation.method === "DELETE" ||
    reply.status === 202 ||
    /delet|remov|mov|transfer|merg|archiv|trash|renam|purg|clear|empty|cancel/i.test(route.operation.path);
  const forgotten = (item: Item): Item => ({
    ...item,
    presence: mayRemove || /restor|undelet/i.test(route.operation.path) ? "unsure" : item.presence,
    written: {},
    seen: filtered(item.seen, isCreationTime),
    forged: {},
    etag: undefined,
    lists: undefined,
    wasActedOn: true,
  });
  const references = referencesIn(trial, state);
  let next = withSideEffects(trial, state, key, [...before.references, ...references]);
  for (const [other, item] of Object.entries(next.items))
    if (
      item.presence !== "deleted" &&
      (isSameId(item.parents[before.resource], before.id) || references.includes(other))
    )
      next = withItem(next, other, forgotten(item));
  return {
    ...withItem(next, key, { ...forgotten(before), action, actions: [...before.actions, route.name] }),
    hasUntracked: true,
  };
}

export function afterDelete(trial: Trial, state: RestState, key: string, before: Item): RestState {
  let next = withSideEffects(trial, state, key, before.references);
  const isDone = isSuccess(trial.reply) && trial.reply.status !== 202;
  const removed = [key];
  // What has it in its path goes with it. Whether its other children go, or those that name it, is the server's choice.
  for (const gone of removed) {
    const { resource, id } = state.items[gone] as Item;
    for (const [other, item] of Object.entries(next.items)) {
      if (removed.includes(other) || item.presence === "deleted") continue;
      if (!item.references.includes(gone) && !isSameId(item.parents[resource], id)) continue;
      removed.push(other);
      const { scope } = trial.service.resources.find(({ path }) => path === item.resource) as Resource;
      const isInside =
        isDone && gone === key && scope.some(({ path }) => path === resource) && isUnder(item, before.parents);
      next = withItem(next, other, { ...item, presence: isInside ? "deleted" : "unsure", written: {}, seen: {} });
    }
  }
  return withItem(next, key, {
    ...before,
    presence: isDone ? "deleted" : "unsure",
    written: {},
    seen: {},
    etag: undefined,
    lists: undefined,
  });
}
