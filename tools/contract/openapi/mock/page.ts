import { childOf, isObject, type Json, type JsonObject, type Path } from "../../../json/value.js";
import { scalarText } from "../../../schema/openapi/serialise.js";
import { filtersIn, passes } from "../filters.js";
import { type RestReply, valueOf } from "../message.js";
import { type Paging, type Resource } from "../route.js";
import { fieldsIn, isUnder, itemsOf, parentsIn } from "../state.js";
import { type Occasion, viewOf, success } from "./response.js";

const USUAL_LIMIT = 50;

/** A query with each property of an object under the name that it has on the wire, such as `page[size]`. */
const flattened = (query: JsonObject = {}): JsonObject =>
  Object.fromEntries(
    Object.entries(query).flatMap(([name, value]) =>
      isObject(value) ? Object.entries(value).map(([key, part]) => [`${name}[${key}]`, part]) : [[name, value]],
    ),
  );

export function page(occasion: Occasion): RestReply {
  const { service, route, state } = occasion;
  const request = { ...occasion.request, query: flattened(occasion.request.query) };
  const paging = route.paging as Paging;
  const { limit, offset, cursor, nextCursor, nextLink, hasMore, total, firstOffset } = paging;
  const [ids, filters] = [parentsIn(route, request), filtersIn(service, route, request)];
  const all = itemsOf(state, route.resource as Resource).map(([, item]) => item);
  const after = valueOf(request, cursor);
  const start = after === undefined ? 0 : all.findIndex(({ id }) => String(id) === String(after)) + 1;
  const whole = all
    .map((item, index) => ({ item, index }))
    .filter(({ item }) => item.presence !== "deleted" && !item.wasRemoved && isUnder(item, ids))
    .map(({ item, index }) => ({ id: item.id, index, view: viewOf(occasion, item, item.values), known: item.values }))
    .filter(({ view, known }) =>
      filters.every((it) => passes(it, childOf(fieldsIn(route, view), it.field) ?? known[it.field] ?? null) !== false),
    );
  const before = valueOf(request, paging.backCursor);
  const end = before === undefined ? Infinity : all.findIndex(({ id }) => String(id) === String(before));
  const matching = whole.filter(({ index }) => index >= start && index < end);
  const size =
    Math.max(
      0,
      Number(valueOf(request, limit) ?? (limit && service.shapes.of(service.shapes.named(limit.schema)).default)),
    ) || ((cursor ?? offset ?? paging.page) ? USUAL_LIMIT : Infinity);
  const number = Number(valueOf(request, paging.page) ?? paging.firstPage);
  const from = Math.max(
    0,
    Number(valueOf(request, offset) ?? firstOffset) - firstOffset || (number - paging.firstPage) * size || 0,
  );
  const items = before === undefined ? matching.slice(from, from + size) : matching.slice(-size);
  const last = from + size < matching.length ? items.at(-1)?.id : undefined;

  const onward = cursor
    ? { [cursor.name]: last ?? null }
    : offset
      ? { [offset.name]: firstOffset + from + size }
      : { [paging.page?.name ?? "page"]: number + 1 };
  const query = new URLSearchParams(
    Object.entries({ ...request.query, ...onward }).map(([key, value]): [string, string] => [key, scalarText(value)]),
  );
  const link = last === undefined ? undefined : `?${query}`;
  const inBody = (path: Path | undefined): Path | undefined => (path?.[0] === "body" ? path.slice(1) : undefined);
  const alternatives = (path: Path | undefined, ...values: (Json | undefined)[]): [Path, Json | undefined][] =>
    path ? values.map((value) => [path, value]) : [];
  const { headers, ...rest } = success(occasion, [
    [paging.items, items.map(({ view }) => view)],
    ...alternatives(inBody(total?.at), whole.length),
    ...alternatives(hasMore, last !== undefined),
    ...(last === undefined
      ? alternatives(inBody(nextCursor), "", undefined, null)
      : alternatives(inBody(nextCursor), last, String(last))),
    ...(link === undefined
      ? alternatives(nextLink, "", undefined, null)
      : alternatives(nextLink, link, `http://localhost${link}`)),
  ]);
  if (total?.at[0] === "headers") headers[String(total.at[1])] = String(whole.length);
  if (nextCursor?.[0] === "headers" && last !== undefined) headers[String(nextCursor[1])] = scalarText(last);
  if (link && paging.hasLinkHeader) headers.link = `<${link}>; rel="next"`;
  const isLinked = link && (paging.hasLinkHeader || nextLink);
  return { ...rest, headers, ...(isLinked && { next: { ...request.query, ...onward } }) };
}
