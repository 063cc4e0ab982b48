import { type Json, type Path, valueAt } from "../../json/value.js";
import { checkBounds } from "./bounds.js";
import { checkExchange, secretsIn } from "./exchange.js";
import { flawIn, reservedFields } from "./flaw.js";
import { afterPage } from "./lists.js";
import { isAbsence, isSuccess, type RestReply, type RestRequest, valueOf } from "./message.js";
import { itemsIn } from "./paging.js";
import { documents, isUpdate, type Resource, type Route, type Service } from "./route.js";
import { type Item, keyOf, parentsIn, type RestState, withItem } from "./state.js";
import { A_SUCCESS, described, type RuleId, STATUS, type Trial } from "./trial.js";
import { checkStranger, checkView, isShownAsDeleted, isStale, withEtag, withLists, withSeen } from "./view.js";
import { afterAction, afterCreate, afterDelete, afterUpdate, namedIn, twinOf } from "./writes.js";
import { isIdName } from "./words.js";

const MOST_SECRETS = 100;

export interface Ruling {
  /** The rules that had something to say. */
  applied: Set<RuleId>;
  /** The first that the reply breaks. */
  breach?: { rule: RuleId; path: Path; expected: unknown };
  next: RestState;
}

function checkConditions({ route, request, reply, check }: Trial, item: Item): void {
  const [match, noneMatch] = [valueOf(request, route.ifMatch), valueOf(request, route.ifNoneMatch)];
  const isCurrent = (tag: Json | undefined): boolean =>
    tag !== undefined && tag === item.etag && !route.resource?.isActive;
  if (isStale(item, match)) check("etag.if-match", !isSuccess(reply), STATUS, 412);
  else if (isCurrent(match) && !String(match).startsWith("W/"))
    check("etag.if-match", reply.status !== 412, STATUS, A_SUCCESS);
  if (route.role !== "read") {
    if (noneMatch === "*") check("create.unique", !isSuccess(reply), STATUS, 412);
  } else if (isStale(item, noneMatch)) check("etag.if-none-match", reply.status !== 304, STATUS, 200);
  else if (isCurrent(noneMatch) && documents(route, 304))
    check("etag.if-none-match", reply.status !== 200, STATUS, 304);
}

/** A 409 for doing the same thing again shows that the operation lets only one of two win. */
function afterRefusal(trial: Trial, state: RestState, item: Item | undefined): RestState {
  const { service, route, request, reply, check } = trial;
  const sent = namedIn(route, request) ?? {};
  if (reservedFields(service, route).some((field) => Object.hasOwn(sent, field)))
    check("item.read-only", true, [], undefined);
  if (
    reply.status !== 409 ||
    state.exclusive.includes(route.name) ||
    valueOf(request, route.idempotencyKey) !== undefined
  )
    return state;

  const isRepeat =
    route.role === "create" ? twinOf(state, route, request, sent, Object.keys(sent)) : item?.action === route.name;
  return isRepeat ? { ...state, exclusive: [...state.exclusive, route.name] } : state;
}

function afterRead(trial: Trial, state: RestState, key: string, item: Item): RestState {
  const { route, request, reply } = trial;
  // A parameter may choose the fields or another form of them.
  if (Object.keys(request.query ?? {}).length > 0 || reply.status !== 200 || item.presence !== "present") return state;
  const shown = valueAt(reply.body, route.shownAt);
  checkView(trial, item, shown, ["body", ...route.shownAt], true);
  const learned = withEtag(trial, withLists(trial, withSeen(route.resource as Resource, item, shown), shown));
  return learned === item ? state : withItem(state, key, learned);
}

function transition(trial: Trial, state: RestState): RestState {
  const { route, request, reply, flaw, check } = trial;
  const { role, resource, variables } = route;
  const ids = parentsIn(route, request);
  const keys = variables.filter((it) => !it.resource.partOf).map((variable) => keyOf(variable.resource, ids));
  const [key = "", succeeded] = [keys.at(-1), isSuccess(reply)];
  const item = state.items[key];
  const isOnItem = role === "read" || role === "delete" || isUpdate(route);

  const gone = keys.findIndex((each) => state.items[each]?.presence === "deleted");
  if (gone !== -1 && !(route.upserts && gone === keys.length - 1)) {
    if (role === "read" && isShownAsDeleted(trial, valueAt(reply.body, route.shownAt))) return state;
    // A second DELETE may succeed, and what is under a deleted item may be an empty list.
    if (role === "list")
      check("delete.gone", !succeeded || !itemsIn(route, reply)?.length || !resource?.creators.length, STATUS, 404);
    else if (role === "read" || role === "create" || role === "patch" || (role === "replace" && documents(route, 404)))
      check("delete.gone", !succeeded, STATUS, 404);
    else if (
      role === "action" &&
      !/restor|undelet|recover|trash/i.test(route.operation.path) &&
      route.operation.method !== "DELETE" &&
      documents(route, 404)
    )
      check("delete.gone", !succeeded, STATUS, 404);
    else if (succeeded && role !== "delete" && role !== "query" && item)
      return withItem(state, key, { ...item, presence: "unsure" });
    return state;
  }

  const isPresent = keys.length > 0 && keys.every((each) => state.items[each]?.presence === "present");
  if (isPresent && item && !flaw && !request.credentials) {
    // A 404 may also be for an id in the body or the query, or for a page past the last.
    const namesNothingElse =
      Object.keys(request.query ?? {}).length === 0 &&
      !Object.keys(namedIn(route, request) ?? {}).some(
        (field) => isIdName(field) || trial.service.referredBy(field, route.sent[field] ?? true, route),
      );
    if (isOnItem && namesNothingElse) check("item.found", !isAbsence(reply), STATUS, described("the item"));
    if (isOnItem) checkConditions(trial, item);
  }
  if (!succeeded) return afterRefusal(trial, state, item);
  if (role === "create" || (route.upserts && (!item || item.presence === "deleted"))) return afterCreate(trial, state);
  if (role === "list") return afterPage(trial, state);
  if (role === "query" || role === "foreign") return state;
  if (!item) {
    const shown = valueAt(reply.body, route.shownAt);
    if (isOnItem) checkStranger(trial, state, shown, ids[resource?.path ?? ""] ?? null, ["body"], STATUS);
    return state;
  }
  if (role === "read") return afterRead(trial, state, key, item);
  if (route.upserts && item.presence === "present" && documents(route, 200, 204))
    check("create.unique", reply.status !== 201, STATUS, described("200 or 204, as the item was there"));
  return (role === "delete" ? afterDelete : role === "action" ? afterAction : afterUpdate)(trial, state, key, item);
}

/** Holds one reply against the rules in `isOn`, and works out what is known after it. */
export function judge(
  service: Service,
  route: Route,
  state: RestState,
  request: RestRequest,
  reply: RestReply,
  isOn: (rule: RuleId) => boolean,
): Ruling {
  const ruling: Ruling = { applied: new Set(), next: state };
  const check: Trial["check"] = (rule, holds, path, expected) => {
    if (isOn(rule)) ruling.applied.add(rule);
    if (isOn(rule) && !holds) ruling.breach ??= { rule, path, expected };
    return holds;
  };
  const trial: Trial = { service, route, request, reply, flaw: flawIn(service, route, request), check };
  const added = secretsIn(trial).filter((secret) => !state.secrets.includes(secret));
  const secrets = added.length === 0 ? state.secrets : [...state.secrets, ...added].slice(-MOST_SECRETS);
  checkExchange(trial, secrets);
  checkBounds(trial, state);
  ruling.next = transition(trial, state);
  if (!isSuccess(reply)) return ruling;
  if (added.length > 0) ruling.next = { ...ruling.next, secrets };
  const takesInput = route.operation.body ?? route.operation.parameters.find((it) => it.in !== "path");
  if (takesInput && !trial.flaw)
    ruling.next = { ...ruling.next, accepted: { ...state.accepted, [route.name]: request } };
  return ruling;
}
