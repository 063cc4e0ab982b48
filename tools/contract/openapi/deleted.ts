import { childOf, isObject, jsonEqual } from "../../json/value.js";
import { responseFor } from "./content.js";
import { afterAction, keepsRecords, resourceOf } from "./effects.js";
import { isSuccess } from "./message.js";
import { idempotencyTokenOf, idsNamedBy } from "./named.js";
import { itemsIn } from "./paging.js";
import { proseOf, says } from "./prose.js";
import { documents, isRemover, isWrite, type Resource, type Route, type Service } from "./route.js";
import { isSameId, type Item, itemsOf, type RestState, withItem, shownIn } from "./state.js";
import { A_REFUSAL, described, STATUS, type Trial } from "./trial.js";
import { isState, snake } from "./words.js";

// What a service may still do with an item that was deleted.

const ENDED = /deleted|trash|removed|expired|archiv|cancel|revoked|void|deactivat|disabled|inactive|retired/;
const BRINGS_BACK = /restor|undelet|recover|trash|unarchiv|reactivat|reopen|reinstat|purg|permanent/i;

/** The word by which a record shows that its item is no more, as in `deletedAt` or `status: "expired"`. */
function endingOf({ route }: Trial, item: Item, shown: unknown): string | undefined {
  return Object.entries(isObject(shown) ? shown : {}).flatMap(([field, value]) => {
    if (!route.shown[field] || jsonEqual(item.values[field], value)) return [];
    if (value === false && /^(is_)?(active|enabled)$/.test(snake(field))) return ["inactive"];
    const word = isState(field) ? String(childOf(value, "state") ?? value) : value ? field : "";
    return ENDED.exec(word.toLowerCase())?.[0] ?? [];
  })[0];
}

/** A list may keep a record that says what it is, unless it has a switch for such records and that is off. */
export function checkListedAfterDeletion(trial: Trial, item: Item, shown: unknown, place: (string | number)[]): void {
  const { service, route, request, check } = trial;
  const ending = endingOf(trial, item, shown);
  const asked = Object.entries(request.query ?? {}).filter(([, value]) => String(value) !== "false");
  if (asked.some((pair) => ENDED.test(snake(pair.join(" "))) || /(^|_)all(_|$)/.test(snake(pair.join(" "))))) return;
  const isSwitchedOff = route.operation.parameters.some(({ name, schema }) => {
    const { type, default: usual } = service.shapes.of(service.shapes.named(schema));
    return type === "boolean" && !usual && RegExp(`^(include|show|with)_${ending}`).test(snake(name));
  });
  if (item.presence === "deleted" || isSwitchedOff)
    check("delete.gone", ending !== undefined && !isSwitchedOff, place, described("no item that was deleted"));
}

const MUST_EXIST = /(must|not|n't) exist|\bexisting\b|no such|\bunknown\b|names no|not found|been deleted/i;

/** Whether the document says that the items which a request's body names must exist. */
export function needsExisting({ shapes }: Service, { operation, sent }: Route): boolean {
  const refusals = operation.responses.filter(({ status }) => /^4(00|09|22)/.test(status));
  const texts = [
    proseOf(operation),
    ...refusals.map((it) => it.description),
    ...Object.values(sent).map((it) => shapes.of(it).description),
  ];
  return texts.some((text) => says(text, MUST_EXIST, /^(?!.*unknown (field|propert|attrib|param))/is));
}

export function checkNamesNothingDeleted(trial: Trial, state: RestState): void {
  const { service, route, reply, check } = trial;
  const isDeleted = ([resource, id]: [Resource, unknown]): boolean => {
    const same = itemsOf(state, resource).filter(([, item]) => isSameId(item.id, id));
    return resource.scope.length === 0 && !keepsRecords(resource) && same[0]?.[1].presence === "deleted";
  };
  const isReplay = (idempotencyTokenOf(route, trial.request) ?? "") in state.idempotent;
  if (route.role === "create" && !isReplay && idsNamedBy(trial).some(isDeleted) && needsExisting(service, route))
    check("delete.gone", !isSuccess(reply) || reply.status === 202, STATUS, A_REFUSAL);
}

/** Judges a request whose path names a deleted item: `gone`, under the key `key`. */
export function afterGone(trial: Trial, state: RestState, key: string, gone: Item): RestState {
  const { route, request, reply, check } = trial;
  const { role, resource, operation } = route;
  const refuses = (): RestState => (check("delete.gone", !isSuccess(reply), STATUS, 404), state);
  const hasAbsence = documents(route, 404, 410);
  const isUnder = route.resource?.path !== gone.resource || role === "query";
  if (isUnder && !isWrite(route) && keepsRecords(resourceOf(trial.service, gone))) return state;
  // A second DELETE may succeed, and what is under a deleted item may be an empty list.
  if (role === "delete" || isRemover(route) || role === "foreign") return state;
  if (role === "list") {
    const isEmpty = !isSuccess(reply) || !itemsIn(route, reply)?.length;
    check("delete.gone", isEmpty || !resource?.creators.length, STATUS, 404);
    return state;
  }
  if (role === "query") {
    const isRecord = /histor|audit|event|version|revision|log|status|exist/i.test(operation.path);
    return operation.method === "GET" && hasAbsence && !isRecord ? refuses() : state;
  }
  if (role === "read") {
    const keepsNone =
      documents(route, 410) && !/purg|permanent|expir|after/i.test(responseFor(operation, 410)?.description ?? "");
    const isRecord = !keepsNone && endingOf(trial, gone, shownIn(route, reply)) !== undefined;
    return isRecord || Object.keys(request.query ?? {}).some((name) => ENDED.test(snake(name))) ? state : refuses();
  }
  if (role === "create" || role === "patch") return refuses();
  const mayRevive = role === "action" && BRINGS_BACK.test(`${operation.path} ${proseOf(operation)}`);
  if (hasAbsence && !mayRevive && operation.method !== "DELETE") return refuses();
  if (!isSuccess(reply)) return state;
  return role === "action"
    ? afterAction(trial, state, key, gone)
    : withItem(state, key, { ...gone, presence: "unsure" });
}
