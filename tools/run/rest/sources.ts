import type { Entry } from "../../check/entry.js";
import { nameAt, schemaAt } from "../../contract/openapi/bounds.js";
import { isSuccess, type RestReply, type RestRequest } from "../../contract/openapi/message.js";
import type { Route, Service } from "../../contract/openapi/route.js";
import { idPathIn, isSameId } from "../../contract/openapi/state.js";
import type { Chosen } from "../../failure/chosen.js";
import { type Path, valueAt } from "../../json/value.js";

/** The earlier reply that a part of a request was taken from: an id, an ETag or a cursor. */
export function issuerOf(
  service: Service,
  entries: readonly Entry[],
  entry: Entry,
  part: unknown,
  [, ...path]: Path,
): Chosen | undefined {
  if (typeof part === "object" || typeof part === "boolean" || path.length < 2) return undefined;
  const route = service.routes.get(entry.operation) as Route;
  const [place, name] = [path[0], nameAt(path)];
  const { paging, ifMatch, ifNoneMatch } = route;
  const isOwnId =
    place === "body" ? name === route.resource?.idField : paging?.isCursorAnId && name === paging.cursor?.name;
  const resource =
    place === "path"
      ? route.variables.find((it) => it.name === name)?.resource
      : (service.referredBy(name, schemaAt(service, route, entry.args[0] as RestRequest, path) ?? true, route) ??
        (isOwnId ? route.resource : undefined));

  function placesIn(from: Route, reply: RestReply): (Path | undefined)[] {
    const source = resource?.sharesIdsWith ?? resource;
    if (source) return [from.role === "create" && from.resource === source ? idPathIn(from, reply) : undefined];
    if (place === "headers") return [ifMatch?.name, ifNoneMatch?.name].includes(name) ? [["headers", "etag"]] : [];
    const isCounted = [paging?.limit, paging?.offset, paging?.page].some((it) => it?.name === name);
    if (place !== "query" || from !== route || isCounted) return [];
    return [["next", name], name === paging?.cursor?.name ? paging.nextCursor : undefined];
  }

  const found = entries.flatMap((earlier): Chosen[] => {
    const reply = earlier.id < entry.id && earlier.response?.kind === "reply" && (earlier.response.value as RestReply);
    if (!reply || !isSuccess(reply)) return [];
    const at = placesIn(service.routes.get(earlier.operation) as Route, reply).find(
      (it) => it && isSameId(valueAt(reply, it), part),
    );
    return at ? [{ value: part, path: at, entry: earlier }] : [];
  });
  // Items under different parents may have the same id.
  const ids = Object.values((entry.args[0] as RestRequest).path ?? {}).map(String);
  const isAlongside = ({ entry: { args } }: Chosen): boolean =>
    Object.values((args[0] as RestRequest).path ?? {}).every((id) => ids.includes(String(id)));
  return found.findLast(isAlongside) ?? found.at(-1);
}
