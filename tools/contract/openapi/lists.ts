import { jsonText } from "../../json/text.js";
import { childOf, isObject, type Json, jsonEqual, type JsonObject, type Path, valueAt } from "../../json/value.js";
import { checkListedAfterDeletion } from "./deleted.js";
import { type FilterInForce, filtersIn, passes } from "./filters.js";
import { isAbsence, isSuccess, type RestRequest, valueOf } from "./message.js";
import { optionsIn } from "./options.js";
import { isFirstPage, itemsIn, nextQuery } from "./paging.js";
import { mentions } from "./prose.js";
import type { Paging, Resource } from "./route.js";
import { fieldsOf, filtered, isSameId, isUnder, type Item, itemsOf, keyOf, parentsIn } from "./state.js";
import { fieldsIn, placeOf, type RestState, type Traversal, withItem } from "./state.js";
import { described, type Trial } from "./trial.js";
import { checkStranger, checkView, withSeen } from "./view.js";
import { isOrdering, isState, snake } from "./words.js";

const MOST_LISTED = 500;
const HIDDEN =
  /archiv|hidden|delet|draft|privat|inactive|closed|disabled|cancel|done|complet|suspend|unlisted|retired/i;
const VISIBLE = /active|publish|visible|enabled|public|listed|approved|verified|available/i;

/** Whether a request has a parameter whose effect on the list is not known. */
function isNarrowed(trial: Trial): boolean {
  const { limit, offset, page, cursor, filters } = trial.route.paging as Paging;
  const understood = [limit, offset, page, cursor, ...filters.map(({ parameter }) => parameter)].map((it) => it?.name);
  return optionsIn(trial).some((name) => !understood.includes(name) && !isOrdering(name));
}

/** Whether an item is, or may be, in a state that the list leaves out. */
function mayBeHidden({ service, route }: Trial, item: Item, filters: FilterInForce[]): boolean {
  const { hiding } = route.paging as Paging;
  if (item.wasActedOn || hiding === undefined) return item.wasActedOn === true;
  const known = fieldsOf(item);
  return Object.entries(route.resource?.fields ?? {}).some(([field, schema]) => {
    if (filters.some((filter) => filter.field === field)) return false;
    const [value, { type, enum: states = [] }] = [known[field], service.shapes.of(schema)];
    if (type === "boolean") {
      if (HIDDEN.test(field)) return value === true;
      return VISIBLE.test(field) ? value !== true : mentions(hiding, field);
    }
    return isState(field) && (HIDDEN.test(String(value ?? "hidden")) || states.some((it) => mentions(hiding, `${it}`)));
  });
}

/** The keys of the items that the list is sure to have. */
function dueIn(trial: Trial, state: RestState, filters: FilterInForce[]): string[] {
  const { route, request } = trial;
  const resource = route.resource as Resource;
  // Another path to the same resource, such as /me/pets, may have any part of it.
  const isHome =
    resource.path.replace(/\{[^}]*\}/g, "").startsWith(route.operation.path.replace(/\{[^}]*\}/g, "")) ||
    resource.creators.some(({ operation }) => operation.path === route.operation.path);
  if (isNarrowed(trial) || route.paging?.isWindowed || !isHome || !resource.idField || !route.shown[resource.idField])
    return [];
  const ids = parentsIn(route, request);
  return itemsOf(state, resource)
    .filter(([, item]) => item.presence === "present" && isUnder(item, ids) && !mayBeHidden(trial, item, filters))
    .filter(([, item]) => filters.every((filter) => passes(filter, fieldsOf(item)[filter.field])))
    .map(([key]) => key);
}

function checkFilters({ route, check }: Trial, filters: FilterInForce[], shown: Json, at: Path): void {
  for (const filter of filters.filter(({ isGiven }) => isGiven)) {
    const { field, wanted, bound } = filter;
    const verdict = passes(filter, childOf(shown, field));
    const words = (): string => `${bound ? `at ${bound} ` : ""}${wanted.map((it) => jsonText(it)).join(" or ")}`;
    if (verdict !== undefined) check("list.filter", verdict, placeOf(route, at, field), verdict || described(words()));
  }
}

/** A link that goes on by number must repeat the filters. A cursor may have them in it. */
function checkNextLink({ service: { shapes }, route, request, reply: { next }, check }: Trial): void {
  const { filters, offset, page, limit, cursor } = route.paging as Paging;
  const counts = [offset, page].map((it) => it?.name);
  const known = [...route.operation.parameters, limit, offset, page].map((it) => it !== cursor && it?.name);
  const keys = Object.keys(next ?? {});
  if (!next || !keys.some((key) => counts.includes(key)) || !keys.every((key) => known.includes(key))) return;
  for (const { parameter } of filters) {
    const given = valueOf(request, parameter);
    if (given !== undefined && !jsonEqual(given, shapes.of(shapes.named(parameter.schema)).default))
      check("list.filter", keys.includes(parameter.name), ["next", parameter.name], given);
  }
}

function checkLimit(trial: Trial, count: number, at: Path): void {
  const { service, route, request, check } = trial;
  const paging = route.paging as Paging;
  // A cursor may carry the size of the first page.
  const isUsual = paging.limit && isFirstPage(paging, request) && !isNarrowed(trial);
  const usual = isUsual ? service.shapes.of(service.shapes.named(paging.limit?.schema)).default : undefined;
  const limit = Number(valueOf(request, paging.limit) ?? usual);
  if (limit > 0) check("list.limit", count <= limit, at, described(`at most ${limit} items, not ${count}`));
}

/** Judges one item of a page. It gives the state with what the page shows of the fields that decide what is listed. */
function afterListed(trial: Trial, state: RestState, shown: Json, id: Json, place: Path): RestState {
  const { route, request, check } = trial;
  const [resource, ids] = [route.resource as Resource, parentsIn(route, request)];
  const key = keyOf(resource, ids, id);
  const item = resource.scope.every(({ path }) => path in ids) ? state.items[key] : undefined;
  if (!item) checkStranger(trial, state, shown, id, place, place);
  else if (item.presence === "deleted" || item.wasRemoved) checkListedAfterDeletion(trial, item, shown, [...place]);
  if (item?.presence !== "present") return state;
  check("list.only-created", true, place, undefined);
  const parentOf = ({ path, noun }: Resource): Json | undefined =>
    item.parents[path] ?? Object.entries(item.written).find(([field]) => snake(field) === `${noun}_id`)?.[1];
  const isElsewhere = route.variables.some(({ resource: it }) => !isSameId(parentOf(it) ?? ids[it.path], ids[it.path]));
  const mayHaveMoved = item.wasActedOn || item.updated || isNarrowed(trial);
  check("item.own-parent", !isElsewhere || !!mayHaveMoved, place, described("no item of another parent"));
  if (isNarrowed(trial) || !isObject(shown)) return state;
  checkView(trial, item, shown, place, false);
  const decides = (field: string, value: Json): boolean =>
    isState(field) || typeof value === "boolean" || !!route.paging?.filters.some((it) => it.field === field);
  const learned = withSeen(resource, item, filtered(shown as JsonObject, decides));
  return learned === item ? state : withItem(state, key, learned);
}

/** Names the items that a list should have, whatever their order and the size of its pages. */
function listingOf(name: string, { limit, offset, page }: Paging, { query = {}, ...rest }: RestRequest): string {
  const isChoice = (key: string): boolean => !isOrdering(key) && ![limit, offset, page].some((it) => it?.name === key);
  return jsonText([name, filtered(query, isChoice), rest.headers, rest.cookies]);
}

/** The page before an item ends with the one that came before it on the way forward. */
function checkBackwards(
  { route, request, check }: Trial,
  state: RestState,
  name: string,
  ids: Set<string>,
  at: Path,
): void {
  const paging = route.paging as Paging;
  const { [paging.backCursor?.name ?? ""]: anchor, ...query } = request.query ?? {};
  if (anchor === undefined || Object.keys(query).some(isOrdering) || route.resource?.isActive) return;
  const forward = state.listed[listingOf(name, paging, { ...request, query })] ?? [];
  const index = forward.indexOf(String(anchor));
  if (index < 1) return;
  const later = forward.slice(index).find((id) => ids.has(id));
  check("list.once", later === undefined, at, described(`only what comes before ${String(anchor)}, unlike ${later}`));
  check(
    "list.complete",
    ids.has(forward[index - 1] as string),
    at,
    described(`${forward[index - 1]}, which comes just before`),
  );
}

function startOf(trial: Trial, state: RestState, name: string, filters: FilterInForce[]): Traversal {
  const { route, request, reply } = trial;
  const paging = route.paging as Paging;
  const { total, hiding } = paging;
  // Unless the document says what is counted, it may be more than is listed.
  const isCounted =
    total && !isNarrowed(trial) && (total.isOfMatches || (filters.length === 0 && !hiding && !paging.isWindowed));
  const stated = isCounted && !route.resource?.isActive ? Number(valueAt(reply, total.at) ?? NaN) : NaN;
  const [due, listing] = [dueIn(trial, state, filters), listingOf(name, paging, request)];
  return { next: {}, ids: [], count: 0, due, listing, total: stated >= 0 ? stated : undefined };
}

/** Judges a page of a list, and gives the state with the traversal that it starts, continues or ends. */
export function afterPage(trial: Trial, before: RestState): RestState {
  const { service, route, request, reply, flaw, check } = trial;
  const [paging, resource] = [route.paging as Paging, route.resource as Resource];
  const name = [route.name, ...Object.values(parentsIn(route, request))].join("\n");
  const { [name]: earlier, ...traversals } = before.traversals;
  const isNext = earlier !== undefined && jsonEqual(earlier.next, request.query ?? {}) && !request.credentials;
  // Some services have no page past the last.
  const isPastEnd = isNext && isAbsence(reply) && !paging.cursor;
  const items = isPastEnd ? [] : isSuccess(reply) ? itemsIn(route, reply) : undefined;
  if (!items) return before;
  const at = isPastEnd ? ["status"] : ["body", ...paging.items];
  const filters = filtersIn(service, route, request);
  checkLimit(trial, items.length, at);
  checkNextLink(trial);

  let state = before;
  const listed = new Set<string>(isNext ? earlier.ids : []);
  // Items that move on by themselves may change places between two pages.
  const mayShift = resource.isActive && listed.size > 0 && filters.length > 0;
  for (const [index, each] of items.entries()) {
    const shown = fieldsIn(route, each) ?? each;
    const [id, place] = [childOf(shown, resource.idField ?? "") as Json | undefined, [...at, index]];
    checkFilters(trial, filters, shown, place);
    if (id === undefined || id === null) continue;
    if ((resource.variable ?? resource.creators[0]) && !mayShift)
      check("list.once", !listed.has(String(id)), place, described("no item that was listed before"));
    listed.add(String(id));
    state = afterListed(trial, state, shown, id, place);
  }

  checkBackwards(trial, state, name, listed, at);
  // A size of 0 may mean none, all or the default.
  const traversal = isNext
    ? earlier
    : isFirstPage(paging, request) &&
      !flaw &&
      Number(valueOf(request, paging.limit) ?? 1) >= 1 &&
      startOf(trial, before, name, filters);
  if (!traversal) return state;
  const next = isPastEnd ? "last" : nextQuery(route, request, reply);
  const due = traversal.due.filter(
    (key) => state.items[key]?.presence === "present" && !listed.has(String(state.items[key].id)),
  );
  const [{ listing, total }, count] = [traversal, traversal.count + items.length];
  const shownBefore = (resource.variable && !resource.isActive && state.listed[listing]) || [];
  const shownSoFar = { ...state.listed, [listing]: [...new Set([...shownBefore, ...listed])].slice(0, MOST_LISTED) };
  if (typeof next === "object") {
    const going = { ...traversal, next, ids: [...listed], due, count };
    return { ...state, listed: shownSoFar, traversals: { ...traversals, [name]: going } };
  }
  if (next === "last") {
    const missing = state.items[due[0] ?? ""]?.id ?? shownBefore.find((id) => !listed.has(id));
    const wanted = described(`the ${resource.noun} ${String(missing)} on this page or an earlier one`);
    check("list.complete", missing === undefined, at, wanted);
    if (total !== undefined)
      check(
        "list.total",
        total === count,
        at,
        described(`${total} items in all, as the first page said, not ${count}`),
      );
  }
  return { ...state, traversals, listed: shownSoFar };
}
