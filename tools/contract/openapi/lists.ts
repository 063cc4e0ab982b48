import { jsonText } from "../../json/text.js";
import { childOf, type Json, jsonEqual, type JsonObject, type Path } from "../../json/value.js";
import { type RestRequest, valueOf } from "./message.js";
import { isFirstPage, itemsIn, nextQuery } from "./paging.js";
import type { Paging, Resource, Route, Service } from "./route.js";
import { fieldsOf, isSameId, type Item, itemsOf, keyOf, parentsIn, type RestState } from "./state.js";
import { described, type Trial } from "./trial.js";
import { checkStranger, checkView, isShownAsDeleted } from "./view.js";
import { hasWord, snake } from "./words.js";

const MOST_LISTED = 500;
const isOrdering = hasWord("sort order ordering direction dir");
const HIDDEN = /archiv|hidden|delet|draft|privat|inactive|closed|disabled|cancel|done|complet|suspend/i;

/** The filters in force: those that a request gives, and the defaults of the others. */
export function filtersIn(
  { shapes }: Service,
  route: Route,
  request: RestRequest,
): { field: string; wanted: Json[]; isGiven: boolean }[] {
  return (route.paging?.filters ?? []).flatMap(({ parameter, field }) => {
    const given = valueOf(request, parameter);
    const value = given ?? shapes.of(shapes.named(parameter.schema)).default;
    const wanted = [value ?? []].flat() as Json[];
    return wanted.length === 0 || wanted.some((it) => /^(all|any|\*|)$/i.test(String(it)))
      ? []
      : [{ field, wanted, isGiven: given !== undefined }];
  });
}

export const hasValue = (value: unknown, wanted: Json): boolean => [value].flat().some((it) => isSameId(it, wanted));

export const isUnder = (item: Item, ids: JsonObject): boolean =>
  Object.keys(ids).every((path) => isSameId(item.parents[path], ids[path]));

/** The keys of the items that the list is sure to have. */
function dueIn({ service, route, request }: Trial, state: RestState): string[] {
  const { limit, offset, page, cursor, filters, hidesSome } = route.paging as Paging;
  const resource = route.resource as Resource;
  const understood = [limit, offset, page, cursor, ...filters.map(({ parameter }) => parameter)].map((it) => it?.name);
  const isNarrowed = Object.keys(request.query ?? {}).some((name) => !understood.includes(name) && !isOrdering(name));
  // Another path to the same resource, such as /me/pets, may have any part of it.
  const isHome =
    resource.path.replace(/\{[^}]*\}/g, "").startsWith(route.operation.path.replace(/\{[^}]*\}/g, "")) ||
    resource.creators.some(({ operation }) => operation.path === route.operation.path);
  if (isNarrowed || !isHome || !resource.idField || !route.shown[resource.idField] || resource.isActive) return [];
  const [ids, active] = [parentsIn(route, request), filtersIn(service, route, request)];
  const mayBeHidden = (item: Item): boolean =>
    item.wasActedOn === true ||
    Object.entries(fieldsOf(item)).some(([field, value]) => {
      if (active.some((filter) => filter.field === field)) return false;
      if (typeof value !== "boolean") return /status|state|visibility/.test(snake(field)) && HIDDEN.test(String(value));
      return value ? HIDDEN.test(field) : /active|publish|visible|enabled|public|listed/i.test(field);
    });
  return itemsOf(state, resource)
    .filter(([, item]) => item.presence === "present" && isUnder(item, ids) && !(hidesSome && mayBeHidden(item)))
    .filter(([, item]) =>
      active.every(({ field, wanted }) => wanted.every((it) => hasValue(fieldsOf(item)[field], it))),
    )
    .map(([key]) => key);
}

function checkFilters({ service, route, request, check }: Trial, shown: Json, at: Path): void {
  for (const { field, wanted, isGiven } of filtersIn(service, route, request)) {
    const [value, shape] = [childOf(shown, field), service.shapes.of(route.shown[field])];
    if (value === undefined || !isGiven || (shape.enum && !wanted.every((it) => hasValue(shape.enum, it)))) continue;
    // A filter on text may well be a search.
    const resembles = (it: Json): boolean =>
      typeof it === "string" &&
      !shape.enum &&
      jsonText(value).toLowerCase().includes(jsonText(it).slice(1, -1).toLowerCase());
    const matches = wanted.some((it) => hasValue(value, it) || resembles(it));
    check("list.filter", matches, [...at, field], matches || described(wanted.map((it) => jsonText(it)).join(" or ")));
  }
}

/** A link that goes on by number must repeat the filters. A cursor may have them in it. */
function checkNextLink({ service: { shapes }, route, request, reply: { next }, check }: Trial): void {
  const { filters, offset, page } = route.paging as Paging;
  const counts = [offset, page].map((it) => it?.name);
  const known = route.operation.parameters.filter((it) => it !== route.paging?.cursor).map(({ name }) => name);
  const keys = Object.keys(next ?? {});
  if (!next || !keys.some((key) => counts.includes(key)) || !keys.every((key) => known.includes(key))) return;
  for (const { parameter } of filters) {
    const given = valueOf(request, parameter);
    if (given !== undefined && !jsonEqual(given, shapes.of(shapes.named(parameter.schema)).default))
      check("list.filter", keys.includes(parameter.name), ["next", parameter.name], given);
  }
}

/** Names the items that a list should have, whatever the size of its pages. */
function listingOf(
  name: string,
  { limit, offset, page }: Paging,
  { query = {}, headers, cookies }: RestRequest,
): string {
  const choosing = Object.entries(query).filter(([key]) => ![limit, offset, page].some((it) => it?.name === key));
  return jsonText([name, choosing, headers, cookies]);
}

/** Judges a page of a list, and gives the state with the traversal that it starts, continues or ends. */
export function afterPage(trial: Trial, state: RestState): RestState {
  const { route, request, reply, check } = trial;
  const [paging, resource, items] = [route.paging as Paging, route.resource as Resource, itemsIn(route, reply)];
  if (!items) return state;
  const [at, ids] = [["body", ...paging.items], parentsIn(route, request)];
  const limit = Number(valueOf(request, paging.limit));
  if (limit > 0)
    check("list.limit", items.length <= limit, at, described(`at most ${limit} items, not ${items.length}`));

  checkNextLink(trial);
  const name = [route.name, ...Object.values(ids)].join("\n");
  const { [name]: earlier, ...traversals } = state.traversals;
  const isNext = earlier !== undefined && jsonEqual(earlier.next, request.query ?? {});
  const traversal = isNext
    ? earlier
    : isFirstPage(paging, request)
      ? { ids: [], due: dueIn(trial, state), listing: listingOf(name, paging, request) }
      : undefined;
  const listed = new Set<string>(traversal?.ids);
  const isScoped = resource.scope.every(({ path }) => path in ids);

  for (const [index, shown] of items.entries()) {
    const [id, place] = [childOf(shown, resource.idField ?? "") as Json | undefined, [...at, index]];
    checkFilters(trial, shown, place);
    if (id === undefined || id === null) continue;
    if (resource.variable ?? resource.creators[0])
      check("list.once", !listed.has(String(id)), place, described("no item that was listed before"));
    listed.add(String(id));
    const item = isScoped ? state.items[keyOf(resource, ids, id)] : undefined;
    if (!item) checkStranger(trial, state, shown, id, place, place);
    else if (item.presence === "deleted") {
      const asksForDeleted = Object.keys(request.query ?? {}).some((it) => /delet|trash|archiv|all/i.test(it));
      check(
        "delete.gone",
        asksForDeleted || isShownAsDeleted(trial, shown),
        place,
        described("no item that was deleted"),
      );
    } else if (item.presence === "present") {
      const isElsewhere =
        !item.wasActedOn &&
        !item.updated &&
        Object.keys(ids).some((path) => path in item.parents && !isSameId(item.parents[path], ids[path]));
      check("item.own-parent", !isElsewhere, place, described("no item of another parent"));
      checkView(trial, item, shown, place, false);
    }
  }

  if (!traversal) return state;
  const next = nextQuery(route, request, reply);
  const due = traversal.due.filter(
    (key) => state.items[key]?.presence === "present" && !listed.has(String(state.items[key].id)),
  );
  const { listing } = traversal;
  const shownBefore = (resource.variable && !resource.isActive && state.listed[listing]) || [];
  const shownSoFar = { ...state.listed, [listing]: [...new Set([...shownBefore, ...listed])].slice(0, MOST_LISTED) };
  if (typeof next === "object")
    return {
      ...state,
      listed: shownSoFar,
      traversals: { ...traversals, [name]: { next, ids: [...listed], due, listing } },
    };
  const missing = state.items[due[0] ?? ""]?.id ?? shownBefore.find((id) => !listed.has(id));
  if (next === "last")
    check(
      "list.complete",
      missing === undefined,
      at,
      described(`the ${resource.noun} ${String(missing)} on this page or an earlier one`),
    );
  return { ...state, traversals, listed: shownSoFar };
}
