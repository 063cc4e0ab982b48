import { type Path } from "../../json/value.js";
import { checkBounds } from "./bounds.js";
import { afterCreate } from "./create.js";
import { afterGone, checkNamesNothingDeleted } from "./deleted.js";
import { afterAction, afterDelete, deedOf, inTurn, withSideEffects } from "./effects.js";
import { checkConditions, withEtag } from "./etags.js";
import { checkExchange, secretsIn } from "./exchange.js";
import { flawIn, reservedFields } from "./flaw.js";
import { afterPage } from "./lists.js";
import { marksIn } from "./marks.js";
import { isAbsence, isSuccess, type RestReply, type RestRequest, valueOf } from "./message.js";
import { idempotencyTokenOf, idsNamedBy, namedIn, referencesIn } from "./named.js";
import { mayBePartial, optionsIn } from "./options.js";
import { documents, isUpdate, isWrite, type Resource, type Route, type Service } from "./route.js";
import { filtered, type Item, keyOf, newItem, parentsIn, type RestState, withItem, shownIn } from "./state.js";
import { described, type RuleId, STATUS, type Trial } from "./trial.js";
import { twinOf, wholeKey } from "./unique.js";
import { afterUpdate } from "./update.js";
import { checkStranger, checkView, withLists, withSeen } from "./view.js";
import { isIdName } from "./words.js";

const MOST_SECRETS = 100;

export interface Ruling {
  /** The rules that had something to say. */
  applied: Set<RuleId>;
  /** The first that the reply breaks. */
  breach?: { rule: RuleId; path: Path; expected: unknown };
  next: RestState;
}

/** A refusal changes nothing in the service, but may show how the service behaves. */
function afterRefusal(trial: Trial, state: RestState, key: string, item: Item | undefined): RestState {
  const { service, route, request, reply, flaw, check } = trial;
  const sent = namedIn(route, request) ?? {};
  if (reservedFields(service, route).some((field) => Object.hasOwn(sent, field)))
    check("item.read-only", true, [], undefined);
  // A payment that is declined is often recorded as an attempt.
  if (reply.status === 402 && isWrite(route))
    return { ...withSideEffects(trial, state, "", [key, ...referencesIn(trial, state)]), hasUntracked: true };
  if (flaw?.[0] === "body" && reply.status === 422 && !state.refusesWith422) return { ...state, refusesWith422: true };
  // A DELETE that was described as keeping the item has turned out to hide it.
  if (item?.wasRemoved && route.role === "read" && isAbsence(reply) && !flaw && !request.credentials)
    return withItem(state, key, { ...item, presence: "deleted" });
  const isReplay = (idempotencyTokenOf(route, request) ?? "") in state.idempotent;
  const conflict = flaw || request.credentials || isReplay ? undefined : conflictShownBy(trial, state, item);
  return conflict && !state.exclusive.includes(conflict)
    ? { ...state, exclusive: [...state.exclusive, conflict] }
    : state;
}

/** A refusal to do a thing again, or after another, shows that only one of the two can win. */
function conflictShownBy(trial: Trial, state: RestState, item: Item | undefined): string | undefined {
  const { route, request, reply } = trial;
  if (route.role === "create") {
    const sent = namedIn(route, request) ?? {};
    const mayBeForKey = valueOf(request, route.idempotencyKey) !== undefined;
    return reply.status === 409 && !mayBeForKey && twinOf(trial, state, sent, wholeKey(sent)) ? route.name : undefined;
  }
  const [deed, last] = [deedOf(trial), item?.actions.at(-1)];
  if (route.role !== "action" || !deed || !item?.action || ![400, 409, 422].includes(reply.status)) return undefined;
  // A limit of three, say, refuses a repeat too, but not the first.
  const isFirstRepeat = item.action === deed && item.actions.filter((it) => it === last).length === 1;
  return last !== route.name || isFirstRepeat ? inTurn(String(last), route.name) : undefined;
}

function afterRead(trial: Trial, state: RestState, key: string, known: Item): RestState {
  const { route, reply } = trial;
  const item: Item = known.isAwaited ? { ...known, presence: "present", isAwaited: undefined } : known;
  // A parameter may choose the fields or another form of them.
  if (optionsIn(trial).length > 0 || reply.status !== 200 || item.presence !== "present") return state;
  const shown = shownIn(route, reply);
  checkView(trial, item, shown, ["body", ...route.shownAt], true);
  const learned = withEtag(trial, withLists(trial, withSeen(route.resource as Resource, item, shown), shown));
  return learned === state.items[key] ? state : withItem(state, key, learned);
}

/** A singleton that no request has written, or that was deleted. It may have defaults, but none of its old text. */
function blankSingleton({ route, request }: Trial, old: Item | undefined): Item {
  const blank = newItem(route.resource as Resource, null, parentsIn(route, request));
  const forged = filtered(old?.values ?? {}, (_, value) => marksIn(value).length > 0);
  return { ...blank, presence: "unsure", isAwaited: true, forged };
}

function checkPresent(trial: Trial, item: Item): void {
  const { route, request, reply, check } = trial;
  // A 404 may also be for an id in the body or the query.
  const namesNothingElse =
    optionsIn(trial).length === 0 &&
    !Object.keys(namedIn(route, request) ?? {}).some(isIdName) &&
    idsNamedBy(trial).length === 0;
  if (route.role !== "action" && namesNothingElse)
    check("item.found", !isAbsence(reply), STATUS, described("the item"));
  checkConditions(trial, item);
}

function transition(trial: Trial, state: RestState): RestState {
  const { route, request, reply, flaw, check } = trial;
  const { role, resource, variables } = route;
  const ids = parentsIn(route, request);
  const keys = variables.filter((it) => !it.resource.partOf).map((variable) => keyOf(variable.resource, ids));
  const gone = keys.find((each) => state.items[each]?.presence === "deleted");
  if (gone !== undefined && !(route.upserts && gone === keys.at(-1)))
    return afterGone(trial, state, gone, state.items[gone] as Item);

  const isReachable = keys.every((each) => state.items[each]?.presence === "present");
  const isSingleton = resource?.isSingleton === true;
  const key = isSingleton ? keyOf(resource, ids) : (keys.at(-1) ?? "");
  let item = state.items[key];
  if (isSingleton && state.items[keys.at(-1) ?? ""] && (!item || item.presence === "deleted"))
    item = blankSingleton(trial, item);
  const isOnItem = role === "read" || role === "delete" || isUpdate(route);
  if ((isOnItem || role === "action") && isReachable && item?.presence === "present" && !flaw && !request.credentials)
    checkPresent(trial, item);

  checkNamesNothingDeleted(trial, state);
  if (role === "list") return afterPage(trial, state);
  if (!isSuccess(reply)) return afterRefusal(trial, state, key, item);
  if (role === "create" || (route.upserts && (!item || item.presence === "deleted"))) return afterCreate(trial, state);
  if (role === "query" || role === "foreign") return state;
  if (!item) {
    const shown = shownIn(route, reply);
    if (isOnItem || role === "action")
      checkStranger(trial, state, shown, ids[resource?.path ?? ""] ?? null, ["body"], STATUS);
    return isWrite(route) ? withSideEffects(trial, state, key, []) : state;
  }
  if (role === "read") return afterRead(trial, state, key, item);
  if (role === "action" || mayBePartial(trial) || (isSingleton && reply.status === 202))
    return afterAction(trial, state, key, item);
  if (role === "delete" && !isSingleton) return afterDelete(trial, state, key, item);
  if (role === "delete") return withItem(withSideEffects(trial, state, key, []), key, blankSingleton(trial, item));
  if (route.upserts && item.presence === "present" && documents(route, 200, 204) && documents(route, 201))
    check("create.unique", reply.status !== 201, STATUS, described("200 or 204, as the item was there"));
  return afterUpdate(trial, state, key, isSingleton && item.isAwaited ? { ...item, presence: "present" } : item);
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
