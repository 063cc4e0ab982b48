import { childOf, type Json, type Path } from "../../../json/value.js";
import { scalarText } from "../../../schema/openapi/serialise.js";
import { preferred, successOf } from "../content.js";
import { filtersIn, hasValue, isUnder } from "../lists.js";
import { type RestReply, valueOf } from "../message.js";
import { type Paging, type Resource } from "../route.js";
import { itemsOf, parentsIn } from "../state.js";
import { snake } from "../words.js";
import { type Occasion, viewOf, success } from "./response.js";

const USUAL_LIMIT = 50;

export function page(occasion: Occasion): RestReply {
  const { service, route, state, request } = occasion;
  const paging = route.paging as Paging;
  const { limit, offset, cursor, nextCursor, nextLink, hasMore } = paging;
  const [ids, filters] = [parentsIn(route, request), filtersIn(service, route, request)];
  const all = itemsOf(state, route.resource as Resource).map(([, item]) => item);
  const after = valueOf(request, cursor);
  const start = after === undefined ? 0 : all.findIndex(({ id }) => String(id) === String(after)) + 1;
  const matching = all
    .slice(start)
    .filter((item) => item.presence !== "deleted" && isUnder(item, ids))
    .map((item) => ({ id: item.id, view: viewOf(occasion, item, item.values), known: item.values }))
    .filter(({ view, known }) =>
      filters.every(({ field, wanted }) => wanted.some((it) => hasValue(childOf(view, field) ?? known[field], it))),
    );
  const size =
    Number(valueOf(request, limit) ?? (limit && service.shapes.of(service.shapes.named(limit.schema)).default)) ||
    ((cursor ?? offset ?? paging.page) ? USUAL_LIMIT : Infinity);
  const number = Number(valueOf(request, paging.page) ?? paging.firstPage);
  const from = Math.max(0, Number(valueOf(request, offset) ?? 0) || (number - paging.firstPage) * size || 0);
  const items = matching.slice(from, from + size);
  const last = from + size < matching.length ? items.at(-1)?.id : undefined;

  const onward = cursor
    ? { [cursor.name]: last ?? null }
    : offset
      ? { [offset.name]: from + size }
      : { [paging.page?.name ?? "page"]: number + 1 };
  const query = new URLSearchParams(
    Object.entries({ ...request.query, ...onward }).map(([key, value]): [string, string] => [key, scalarText(value)]),
  );
  const link = last === undefined ? undefined : `?${query}`;
  const counts = Object.keys(
    service.shapes.fieldsOf(service.shapes.named(preferred(successOf(route.operation)?.content)?.schema)),
  ).filter((key) => /^total(_count|_items)?$/.test(snake(key)));
  const alternatives = (path: Path | undefined, ...values: (Json | undefined)[]): [Path, Json | undefined][] =>
    path ? values.map((value) => [path, value]) : [];
  const reply = success(occasion, [
    [paging.items, items.map(({ view }) => view)],
    ...counts.map((key): [Path, Json] => [[key], start + matching.length]),
    ...alternatives(hasMore, last !== undefined),
    ...(last === undefined
      ? alternatives(nextCursor, "", undefined, null)
      : alternatives(nextCursor, last, String(last))),
    ...(link === undefined
      ? alternatives(nextLink, "", undefined, null)
      : alternatives(nextLink, link, `http://localhost${link}`)),
  ]);
  return link && paging.hasLinkHeader
    ? { ...reply, headers: { ...reply.headers, link: `<${link}>; rel="next"` }, next: { ...request.query, ...onward } }
    : link && nextLink
      ? { ...reply, next: { ...request.query, ...onward } }
      : reply;
}
