import { childOf, type Json, type JsonObject, type Path, valueAt } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpOperation, HttpParameter } from "../../schema/openapi/api.js";
import { successOf, successSchema } from "./content.js";
import { type RestReply, type RestRequest, valueOf } from "./message.js";
import type { Paging, Route } from "./route.js";
import type { Shapes } from "./shape.js";
import { singular, snake } from "./words.js";

const LIMIT = /^(limit|per_?page|page_?(size|limit|len)|size|count|max(_?(results|items|count))?|top|take|first)$/;
const OFFSET = /^((page_)?offset|skip|start(_index|_at)?|from)$/;
const PAGE = /^page(_?(number|num|no|index))?$/;
const CURSOR =
  /cursor|marker|continu|^(page|next|next_page|pagination)_?token$|^(page_)?after$|^(next|token|page|start|from)$/;
const ID_CURSOR = /^(start(ing)?_after|(after|since)_id|after)$/;
const NEXT = /(^|_)next($|_)|^(end_)?cursor$|continu|^after$/;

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

export function pagingOf(shapes: Shapes, operation: HttpOperation, items: Path): Paging {
  const schema = successSchema(shapes, operation);
  const query = operation.parameters.filter((parameter) => parameter.in === "query");
  const shapeOf = (parameter?: HttpParameter): ReturnType<Shapes["of"]> => shapes.of(shapes.named(parameter?.schema));
  const isCount = (parameter: HttpParameter): boolean => /integer|number/.test(shapeOf(parameter).type ?? "");
  const counting = (pattern: RegExp): HttpParameter | undefined =>
    query.find((it) => pattern.test(snake(it.name)) && isCount(it));
  const [limit, offset, page] = [counting(LIMIT), counting(OFFSET), counting(PAGE)];
  const cursor = query.find(
    (it) =>
      ![limit, offset, page].includes(it) &&
      shapeOf(it).type !== "boolean" &&
      !shapeOf(it).format?.startsWith("date") &&
      !/crop|highlight/i.test(it.name) &&
      (CURSOR.test(snake(it.name)) || ID_CURSOR.test(snake(it.name))),
  );

  const places = placesIn(shapes, schema).map(({ path, schema: part }) => {
    return { path, name: snake(path.join("_")), last: snake(String(path.at(-1))), shape: shapes.of(part) };
  });
  const hasMore = places.find(({ last, shape }) => shape.type === "boolean" && /more|has_next|truncated/.test(last));
  const nexts = places
    .filter(({ name, last }) => NEXT.test(last) || /next_(href|url)$/.test(name))
    .filter(({ shape }) => !/object|array|boolean/.test(shape.type ?? ""))
    .sort((a, b) => +b.name.includes("next") - +a.name.includes("next"));
  const isLink = ({ name, shape }: (typeof places)[number]): boolean =>
    /link|url|uri|href/.test(`${name} ${shape.format} ${shape.unassertedFormat}`) ||
    /\b(URL|link)\b/.test(shape.description ?? "");
  const nextCursor = cursor && nexts.find((it) => !isLink(it))?.path;
  const hasLinkHeader = successOf(operation)?.headers.some(({ name }) => /^link$/i.test(name)) ?? false;
  const nextLink = nexts.find((it) => isLink(it) || (!cursor && it.shape.type === "string"))?.path;
  const isCursorAnId = !!cursor && ID_CURSOR.test(snake(cursor.name)) && !nextCursor && !nextLink && !hasLinkHeader;

  const fields = shapes.fieldsOf(shapes.at(schema, [...items, 0]));
  const filters = query.flatMap((parameter) => {
    const name = snake(parameter.name).replace(/^filter_/, "");
    const field = Object.keys(fields).find((key) => singular(key) === singular(name));
    const { type, format, items: member } = shapes.of(field === undefined ? undefined : fields[field]);
    const isPlain = type && type !== "object" && !format?.startsWith("date") && shapes.of(member).type !== "object";
    const isLoose = /minimum|maximum|at (least|most)|or (more|less|higher|lower|above|below)|exclud|includ|\balso\b/i;
    const isOwn = [limit, offset, page, cursor].includes(parameter) || /^(sort|order|fields?)$/.test(name);
    return field && isPlain && !isOwn && !isLoose.test(parameter.description ?? "") ? [{ parameter, field }] : [];
  });

  const prose = [operation.summary, operation.description, cursor?.description].join(" ");
  const { default: usual, minimum } = shapeOf(page);
  const isFromZero = /zero|\b0\b/.test(page?.description ?? "");
  return {
    items,
    limit,
    offset,
    page,
    firstPage: Number(usual ?? minimum ?? (isFromZero ? 0 : 1)),
    cursor,
    isCursorAnId,
    nextCursor,
    nextLink,
    hasMore: hasMore?.path,
    hasLinkHeader,
    isStable:
      isCursorAnId ||
      (!!cursor && /keyset|between (pages|requests)|(while|during) pag|stable (under|across|when)/i.test(prose)),
    hidesSome: /archiv|hidden|draft|includ|exclud|only|active|publish|visible|show|\bopen\b|upcoming/i.test(
      `${prose} ${query.map(({ name }) => name)}`,
    ),
    filters,
  };
}

export function itemsIn({ paging }: Route, reply: RestReply): Json[] | undefined {
  const items = paging && valueAt(reply.body, paging.items);
  return Array.isArray(items) ? items : undefined;
}

export function isFirstPage({ cursor, offset, page, firstPage }: Paging, request: RestRequest): boolean {
  const [from, number] = [valueOf(request, offset) ?? 0, valueOf(request, page) ?? firstPage];
  return valueOf(request, cursor) === undefined && Number(from) === 0 && Number(number) === firstPage;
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
    const token = (valueAt(reply.body, nextCursor) ?? "") as Json;
    if (token !== "") return { ...query, [cursor.name]: token };
    if (!offset && !page) return "last";
  }
  const isLinked = nextLink ? !valueAt(reply.body, nextLink) : paging.hasLinkHeader;
  if (isLinked || items.length === 0) return "last";
  const lastId = childOf(items.at(-1), resource?.idField ?? "id") as Json | undefined;
  if (cursor && paging.isCursorAnId) return lastId === undefined ? undefined : { ...query, [cursor.name]: lastId };
  if (offset) return { ...query, [offset.name]: Number(query[offset.name] ?? 0) + items.length };
  if (page) return { ...query, [page.name]: Number(query[page.name] ?? paging.firstPage) + 1 };
  // With no way to go on, a full page or a round number of items may be all that the server gives at once.
  const mayBeCut = items.length === Number(valueOf(request, limit)) || (items.length >= 10 && items.length % 5 === 0);
  return cursor || nextLink || mayBeCut ? undefined : "last";
}
