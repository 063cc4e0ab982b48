import { childOf, isObject, type Json, type JsonObject } from "../../json/value.js";
import { afterAction, withSideEffects } from "./effects.js";
import { withEtag } from "./etags.js";
import { contentOf } from "./flaw.js";
import { droppedBy, forgedIn, resetsOmitted } from "./forged.js";
import { marksIn } from "./marks.js";
import { essenceOf, valueOf } from "./message.js";
import { idAfterUpdate, namedIn, referencesIn } from "./named.js";
import { proseOf, says } from "./prose.js";
import type { Resource } from "./route.js";
import { fieldsOf, filtered, isSameId, type Item, type RestState, withItem, shownIn } from "./state.js";
import type { Exchange, Trial } from "./trial.js";
import { checkUnique } from "./unique.js";
import { checkView, isHeld } from "./view.js";
import { isCreationTime, snake } from "./words.js";

function merged(old: Json | undefined, patch: Json): Json {
  if (!isObject(old) || !isObject(patch)) return patch;
  const entries = Object.entries(patch).map(([key, value]) => [key, merged(childOf(old, key) as Json, value)]);
  return { ...old, ...Object.fromEntries(entries) };
}

/** The values that an update's fields have after it. */
function setBy({ service: { shapes }, route, request }: Exchange, named: JsonObject, old: JsonObject): JsonObject {
  const resource = route.resource as Resource;
  const hasDefault = (field: string): boolean =>
    [resource.fields[field], route.sent[field]].some((schema) => {
      const shape = shapes.of(schema);
      return (shape.default ?? null) !== null || says(shape.description, /\bnull\b/i, /default|reset|inherit/i);
    });
  const set = filtered(named, (field, value) => {
    const isOpen = value === null && (route.role === "replace" || hasDefault(field));
    const isIgnored = value === null && resource.traitsOf(field).ignoresNull;
    return resource.writable.has(field) && !!route.sent[field] && !isOpen && !isIgnored && field !== resource.idField;
  });
  const isMerge =
    /merge-patch/.test(essenceOf(contentOf(route, request)?.mediaType)) ||
    /merge.patch|RFC ?73[89]6/i.test(proseOf(route.operation));
  if (isMerge && route.role === "patch") for (const field in set) set[field] = merged(old[field], set[field] as Json);
  return set;
}

/** The last value that a request has given to each field, once this update is among them. */
export function valuesAfter(exchange: Exchange, named: JsonObject, { values }: Item): JsonObject {
  const { route } = exchange;
  const kept = filtered(values, (field) => route.role === "patch" || !route.sent[field] || !resetsOmitted(exchange));
  const given = filtered(named, (field) => route.resource?.writable.has(field) === true);
  return { ...kept, ...given, ...setBy(exchange, named, values) };
}

export function afterUpdate(trial: Trial, state: RestState, key: string, before: Item): RestState {
  const { route, request, reply } = trial;
  const resource = route.resource as Resource;
  const named = route.content ? namedIn(route, request) : {};
  if (!named || reply.status === 202 || trial.flaw) return afterAction(trial, state, key, before);
  checkUnique(trial, state, named);
  // Whether a PUT resets a field that it leaves out is the server's choice. A default may follow another field.
  const stays = (field: string): boolean =>
    !Object.hasOwn(named, field) &&
    (route.role === "patch" || !route.sent[field]) &&
    (resource.writable.has(field) || isCreationTime(field));
  const isDerived = (field: string): boolean =>
    /slug|(^|_)(at|date|status|state)$/.test(snake(field)) && !isCreationTime(field);
  const set = setBy(trial, named, fieldsOf(before));
  const references = [...new Set([...before.references, ...referencesIn(trial, state)])];
  const id = idAfterUpdate(route, request, reply) ?? before.id;
  const isRenamed = !isSameId(id, before.id);
  const item: Item = {
    ...before,
    presence: isRenamed ? "unsure" : before.presence,
    isAwaited: undefined,
    values: valuesAfter(trial, named, before),
    written: { ...filtered(before.written, stays), ...filtered(set, (field) => isHeld(resource, field)) },
    seen: filtered(before.seen, (field) => stays(field) && !isDerived(field)),
    forged: { ...forgedIn(trial, state, named, before), ...droppedBy(trial, named, before) },
    updated: Object.keys(named),
    marks: [...new Set([...before.marks, ...marksIn(named)])],
    references,
    etag: undefined,
    lists: undefined,
    action: undefined,
    result: undefined,
    wasReplayed: undefined,
  };
  // In a race, the reply's other fields and its ETag may be from before or after another write.
  const [shown, at] = [shownIn(route, reply), ["body", ...route.shownAt]];
  checkView(trial, { ...item, id }, shown, at, false, item.updated);
  const tagged = withEtag(trial, item);
  const known = valueOf(request, route.ifMatch) === undefined ? item : tagged;
  const next = withItem(withSideEffects(trial, state, key, references), key, known);
  return isRenamed ? { ...next, hasUntracked: true } : next;
}
