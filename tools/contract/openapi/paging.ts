import { childOf, isObject, type Json, type JsonObject, type Path, valueAt } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpOperation, HttpParameter } from "../../schema/openapi/api.js";
import { successOf, successSchema } from "./content.js";
import { filterOf } from "./filters.js";
import { isSuccess, type RestReply, type RestRequest, valueOf } from "./message.js";
import { proseOf, says, sentencesOf } from "./prose.js";
import type { Paging, Route } from "./route.js";
import type { Shape, Shapes } from "./shape.js";
import { isOrdering, singular, snake } from "./words.js";

const LIMIT =
  /^((\w+_)?per_?page|(max_)?page_?(size|limit|len|length)|limit|size|count|rows|max(_?(results|items|count|keys|records))?|top|take|first)$/;
const OFFSET = /^((page_)?offset|skip|start(_index|_at)?|from|first_result)$/;
const PAGE = /^page(_?(number|num|no|index))?$/;
const CURSOR =
  /cursor|marker|continu|bookmark|^(page|paging|next|next_page|pagination|skip|starting)_?token$|^(page_)?after$|^(next|token|page|start|from)$/;
const ID_CURSOR = /^(start(ing)?_after|(after|since|last)_id|after)$/;
const NEXT = /(^|_)next($|_)|^(end_)?cursor$|continu|^after$/;
const TOTAL = /^(x_)?total(_(count|items|results|elements|records|entries|size|hits))?$/;
const INEXACT =
  /approx|estimat|at most|up to|capped|of pages|this page|unfilter|before|ignor|regardless|\bsum\b|amount|price|\bever\b/i;
const WINDOW = /\b(last|latest|newest|past|next) (\d+|hour|day|week|month)|\brecent\b(?! \w* ?first)|retention/i;
const HIDES =
  /archiv|hid(e|den)|draft|includ|exclud|\bonly\b|active|publish|visible|\bshow|\bopen\b|upcoming|left out|omit|unless|not listed/i;

/** The paths in a body that are outside any list, to a depth of three. */
function placesIn(shapes: Shapes, schema: Schema, path: Path = []): { path: Path; schema: Schema }[] {
  const entries = path.length < 3 ? Object.entries(shapes.fieldsOf(schema)) : [];
  const inner = entries.flatMap(([key, part]) => placesIn(shapes, part, [...path, key]));
  return [{ path, schema }, ...inner].sort((a, b) => a.path.length - b.path.length);
}

/** Where a body has its list of items, if it is such a list. */
export function itemsPathOf(shapes: Shapes, schema: Schema, noun: string): Path | undefined {
  if (shapes.fieldsOf(schema).id !== undefined) return undefined;
  const lists = placesIn(shapes, schema).filter((place) => {
    const { type, items } = shapes.of(place.schema);
    const isNamedForItems = !/error|warning|link|order$|included/.test(place.path.join());
    return type === "array" && isNamedForItems && Object.keys(shapes.fieldsOf(items)).length > 0;
  });
  return (lists.find(({ path }) => singular(String(path.at(-1))) === noun) ?? lists[0])?.path;
}

/** The query parameters. Each property of an optional `deepObject` is one, under the name that it has on the wire. */
function queryOf(shapes: Shapes, { parameters }: HttpOperation): HttpParameter[] {
  return parameters.flatMap((parameter): HttpParameter[] => {
    if (parameter.in !== "query") return [];
    if (parameter.style !== "deepObject" || parameter.required) return [parameter];
    return Object.entries(shapes.fieldsOf(shapes.named(parameter.schema))).map(([key, part]) => {
      const [schema, { description }] = [shapes.define(`${parameter.schema}[${key}]`, part), shapes.of(part)];
      return { ...parameter, name: `${parameter.name}[${key}]`, style: "form", schema, description, examples: [] };
    });
  });
}

interface Place {
  /** In a reply. */
  at: Path;
  name: string;
  last: string;
  shape: Shape;
  description: string;
}

/** The places of a success that may say something of the whole list. */
function placesOf(shapes: Shapes, operation: HttpOperation): Place[] {
  const inBody = placesIn(shapes, successSchema(shapes, operation)).map(({ path, schema }): Place => {
    const [name, last, shape] = [snake(path.join("_")), snake(String(path.at(-1))), shapes.of(schema)];
    return { at: ["body", ...path], name, last, shape, description: shape.description ?? "" };
  });
  const inHeaders = (successOf(operation)?.headers ?? []).map(({ name, schema, description = "" }): Place => {
    const shape = shapes.of(shapes.named(schema));
    return { at: ["headers", name.toLowerCase()], name: snake(name), last: snake(name), shape, description };
  });
  return [...inBody, ...inHeaders];
}

/** The sentences that hint at items which the list leaves out. `around` is the rest of the resource's prose. */
export function hidingOf(operation: HttpOperation, { filters }: Paging, around: string): string | undefined {
  const others = operation.parameters.filter((it) => it.in === "query" && !filters.some((f) => f.parameter === it));
  const unfiltered = filters.flatMap(({ parameter }) =>
    sentencesOf(parameter.description).filter((it) => /default|without|omit|absent|unless|left out/i.test(it)),
  );
  const hints = [
    ...sentencesOf(proseOf(operation)),
    ...others.map(({ name }) => name),
    ...unfiltered,
    ...sentencesOf(around).filter((sentence) => /\blist/i.test(sentence)),
  ].filter((text) => HIDES.test(text));
  return hints.length > 0 ? hints.join(" ") : undefined;
}

export function pagingOf(
  shapes: Shapes,
  operation: HttpOperation,
  items: Path,
  fields: Record<string, Schema>,
): Paging {
  const query = queryOf(shapes, operation);
  const shapeOf = (parameter?: HttpParameter): Shape => shapes.of(shapes.named(parameter?.schema));
  const isCount = ({ type }: Shape): boolean => type === "integer" || type === "number";
  const isTime = (it: HttpParameter): boolean =>
    !!shapeOf(it).format?.startsWith("date") ||
    (/^(from|start|after)/.test(it.name) && /time|date|epoch|year/i.test(it.description ?? ""));
  const counting = (pattern: RegExp): HttpParameter | undefined =>
    query.find((it) => pattern.test(snake(it.name)) && isCount(shapeOf(it)) && !isTime(it));
  const limit = counting(/^(limit|per_?page|page_?size)$/) ?? counting(LIMIT);
  const page = counting(PAGE);
  const offset = counting(page ? /offset$/ : OFFSET);
  const cursor = query.find(
    (it) =>
      ![limit, offset, page].includes(it) &&
      shapeOf(it).type !== "boolean" &&
      !isTime(it) &&
      !(page && /^(from|start)$/.test(it.name)) &&
      !/crop|highlight|prev|before/i.test(it.name) &&
      (CURSOR.test(snake(it.name)) || ID_CURSOR.test(snake(it.name))),
  );

  const places = placesOf(shapes, operation);
  const inBody = ({ at }: Place): boolean => at[0] === "body";
  const hasMore = places.find(
    (it) => inBody(it) && it.shape.type === "boolean" && /more|has_next|truncated/.test(it.last),
  );
  const nexts = places
    .filter(({ name, last }) => NEXT.test(last) || /next_(href|url)$/.test(name) || last === snake(cursor?.name ?? "?"))
    .filter(({ shape }) => !/object|array|boolean/.test(shape.type ?? ""))
    .sort((a, b) => +b.name.includes("next") - +a.name.includes("next"));
  const isLink = ({ name, shape, description }: Place): boolean =>
    /link|url|uri|href/.test(`${name} ${shape.format} ${shape.unassertedFormat}`) || /\b(URL|link)\b/.test(description);
  const hasLinkHeader = places.some((it) => !inBody(it) && it.name === "link");
  const nextLink = nexts.find((it) => inBody(it) && (isLink(it) || (!cursor && it.shape.type === "string")));
  // Beside a link, a field that is only named as the parameter repeats the request's own cursor.
  const isNextCursor = (it: Place): boolean =>
    !isLink(it) && (/next|end/.test(it.name) || !(nextLink ?? hasLinkHeader));
  const nextCursor = cursor && nexts.find(isNextCursor)?.at;
  const isCursorAnId = !!cursor && ID_CURSOR.test(snake(cursor.name)) && !nextCursor && !nextLink && !hasLinkHeader;
  const total = places.find(({ last, shape, description }) => {
    const isSaid = /number of|how many|count/i.test(description);
    const isNamed = TOTAL.test(last) ? isSaid || limit : last === "count" && /total|\ball\b/i.test(description);
    return isNamed && shape.type === "integer" && !INEXACT.test(description);
  });

  const prose = `${proseOf(operation)} ${cursor?.description ?? ""}`;
  const firstOf = (parameter: HttpParameter | undefined, usual: number): number => {
    const [, said] = /\b(0|1|zero|one)[- ](?:based|indexed)/i.exec(parameter?.description ?? "") ?? [];
    const stated = said && (/0|zero/i.test(said) ? 0 : 1);
    return Number(shapeOf(parameter).default ?? stated ?? shapeOf(parameter).minimum ?? usual);
  };
  const isUnshifted =
    /keyset|between (pages|requests)|(while|during) pag|stable (under|across|when)/i.test(prose) ||
    says(prose, /\b(not|never|no|neither)\b.*(skip|repeat|shift|twice)/i, /add|creat|delet|insert|writ/i);
  const backCursor = isCursorAnId
    ? query.find((it) => /^(ending_before|before(_id)?)$/.test(snake(it.name)))
    : undefined;
  const choosing = query.filter((it) => ![limit, offset, page, cursor, backCursor].includes(it));
  const filters = choosing.flatMap((parameter) => filterOf(shapes, parameter, fields) ?? []);
  const others = choosing.filter((it) => !filters.some(({ parameter, bound }) => parameter === it && !bound));
  const narrowsByDefault = (it: HttpParameter): boolean =>
    shapeOf(it).type !== "boolean" &&
    !isOrdering(it.name) &&
    !/field|expand|format|view|includ|version/i.test(it.name) &&
    (shapeOf(it).default !== undefined || /default|omitted|absent|without|left out/i.test(it.description ?? ""));
  return {
    items,
    limit,
    offset,
    page,
    firstOffset: Math.max(0, firstOf(offset, 0)),
    firstPage: firstOf(page, /zero|\b0\b/.test(page?.description ?? "") ? 0 : 1),
    cursor,
    isCursorAnId,
    backCursor,
    nextCursor,
    total: total && { at: total.at, isOfMatches: /match|filter/i.test(total.description) },
    nextLink: nextLink?.at.slice(1),
    hasMore: hasMore?.at.slice(1),
    hasLinkHeader,
    isStable: isCursorAnId || (!!cursor && isUnshifted),
    isWindowed: WINDOW.test(proseOf(operation)) || others.some(narrowsByDefault),
    filters,
  };
}

export function itemsIn({ paging }: Route, reply: RestReply): Json[] | undefined {
  const items = paging && valueAt(reply.body, paging.items);
  // Some formats leave an empty list out.
  return Array.isArray(items) ? items : paging && isSuccess(reply) && isObject(reply.body) && !items ? [] : undefined;
}

export function isFirstPage({ cursor, offset, page, firstOffset, firstPage }: Paging, request: RestRequest): boolean {
  const [from, number] = [valueOf(request, offset) ?? firstOffset, valueOf(request, page) ?? firstPage];
  return valueOf(request, cursor) === undefined && Number(from) === firstOffset && Number(number) === firstPage;
}

/** The query for the page after this one. It is `last` where the reply says that there is none. */
export function nextQuery(route: Route, request: RestRequest, reply: RestReply): JsonObject | "last" | undefined {
  const { paging, resource } = route;
  const items = itemsIn(route, reply);
  if (!paging || !items) return undefined;
  const { limit, offset, page, cursor, nextCursor, nextLink, hasMore } = paging;
  const { query = {} } = request;
  if (hasMore && valueAt(reply.body, hasMore) === false) return "last";
  if (reply.next) return { ...query, ...reply.next };
  if (cursor && nextCursor) {
    const token = (valueAt(reply, nextCursor) ?? "") as Json;
    if (token !== "") return { ...query, [cursor.name]: token };
    if (!offset && !page) return "last";
  }
  // OData's $top limits the whole result, so no link follows it.
  const isCapped = limit?.name === "$top" && items.length === Number(valueOf(request, limit));
  const isLinked = !isCapped && (nextLink ? !valueAt(reply.body, nextLink) : paging.hasLinkHeader);
  // A page may be empty because all that it would have had was filtered out.
  const goesOn = !!hasMore && valueAt(reply.body, hasMore) === true;
  if (isLinked || (items.length === 0 && !(goesOn && page))) return "last";
  const lastId = childOf(items.at(-1), resource?.idField ?? "id") as Json | undefined;
  if (cursor && paging.isCursorAnId) return lastId === undefined ? undefined : { ...query, [cursor.name]: lastId };
  if (offset) return { ...query, [offset.name]: Number(query[offset.name] ?? paging.firstOffset) + items.length };
  if (page) return { ...query, [page.name]: Number(query[page.name] ?? paging.firstPage) + 1 };
  // With no way to go on, a full page or a round number of items may be all that the server gives at once.
  const mayBeCut = items.length === Number(valueOf(request, limit)) || (items.length >= 10 && items.length % 5 === 0);
  const isKnown = (it: HttpParameter): boolean =>
    it.in !== "query" || paging.filters.some(({ parameter }) => parameter === it) || isOrdering(it.name);
  // Nor is there any telling where the list takes a parameter that may page it.
  const mayBePaged = !route.operation.parameters.every(isKnown) && !(Number(valueOf(request, limit)) > items.length);
  return cursor || nextLink || goesOn || mayBeCut || (mayBePaged && items.length >= 10) ? undefined : "last";
}
