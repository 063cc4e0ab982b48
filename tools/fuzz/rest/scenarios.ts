import { successOf } from "../../contract/openapi/content.js";
import { documents, isUpdate, isWrite, type Resource, type Route, type Service } from "../../contract/openapi/route.js";
import type { Client, Ids } from "./client.js";
import { change, tryDeletion, tryEtags, tryIdempotency, tryLife, tryParents, tryRefusals } from "./items.js";
import { tryEdges, tryOperation } from "./operations.js";
import { tryPages } from "./pages.js";
import { raceActions, raceCreates, raceDeletion, raceRenames, raceTwins, raceUpdates } from "./races.js";

/** One kind of case for one operation. Each play of it draws other values. */
export type Scenario = (client: Client) => Promise<void>;

export const WORKLOADS = ["operations", "inputs", "resources", "pages", "histories", "races"] as const;
export type Workload = (typeof WORKLOADS)[number];

/** Any operations, in any order, on a few items of one resource and on what is under them. */
async function walk(client: Client, creator: Route): Promise<void> {
  const { random, service } = client;
  const resource = creator.resource as Resource;
  const related = service.resources.filter(
    (it) => it === resource || it.routes.some(({ variables }) => variables.some((each) => each.resource === resource)),
  );
  const routes = related.flatMap((it) =>
    client.routes(it, "create", "read", "list", "replace", "patch", "patch", "delete", "action"),
  );
  const shared: Ids = {};
  const known = [(await client.make(creator, shared))[0], (await client.make(creator, shared))[0]];
  for (let left = random.integer(8, 24); left > 0; left--) {
    const route = random.pick(routes);
    if (route.role === "delete" && random.chance(0.6)) continue;
    const ids = { ...random.pick(known) };
    const isGone = ({ resource: it }: Route["variables"][number]): boolean =>
      client.item(it, ids)?.presence === "deleted";
    if (
      route.variables.slice(0, route.role === "create" ? undefined : -1).some(isGone) ||
      (route.variables.some(isGone) && random.chance(0.7))
    )
      continue;
    if (route.role === "list") await client.traverse(route, ids);
    else
      await client.attempt(
        route,
        isUpdate(route) && random.chance(0.5) ? await change(client, route, ids) : await client.request(route, ids),
        ids,
      );
    known.push(ids);
    if (isWrite(route) && random.chance(0.6)) await client.readBack(route.resource, ids);
  }
  for (const ids of known.slice(0, 2)) await client.read(resource, ids);
  await client.list(resource, shared);
}

const hasRole = ({ resource }: Route, ...roles: string[]): boolean =>
  resource?.routes.some(({ role }) => roles.includes(role)) ?? false;
const hasEtags = ({ resource }: Route): boolean =>
  resource?.routes.some(
    (it) => it.ifMatch ?? it.ifNoneMatch ?? successOf(it.operation)?.headers.some(({ name }) => /^etag$/i.test(name)),
  ) ?? false;

/** The scenarios of a workload, over these operations. */
export function scenariosOf(service: Service, operations: readonly string[], workload: Workload): Scenario[] {
  const routes = operations.flatMap((name) => service.routes.get(name) ?? []);
  const creators = routes.filter(
    (route) => route.resource?.creators.includes(route) && (route.resource.variable ?? route.resource.idField),
  );
  const each = (
    over: Route[],
    play: (client: Client, route: Route) => Promise<void>,
    applies: (route: Route) => unknown = () => true,
  ): Scenario[] => over.filter(applies).map((route) => (client) => play(client, route));
  switch (workload) {
    case "operations":
      return each(routes, tryOperation);
    case "inputs":
      return each(
        routes,
        tryEdges,
        (route) => route.content ?? route.operation.parameters.some((it) => it.in !== "path" || !isWrite(route)),
      );
    case "resources":
      // The shortest come first, for a run with little time.
      return [
        ...each(creators, tryDeletion, (route) => hasRole(route, "delete")),
        ...each(creators, tryParents, ({ variables, resource }) => variables.some((it) => it.resource !== resource)),
        ...each(creators, tryEtags, hasEtags),
        ...each(creators, tryIdempotency, (route) => route.role === "create" && route.idempotencyKey),
        ...each(creators, tryLife),
        ...each(creators, tryRefusals),
      ];
    case "pages":
      return each(routes, tryPages, ({ role }) => role === "list");
    case "histories":
      return each(creators, walk);
    case "races":
      return [
        ...each(creators, raceUpdates, (route) => hasRole(route, "patch", "replace")),
        ...each(creators, raceTwins, (route) => route.upserts || route.idempotencyKey || documents(route, 409)),
        ...each(creators, raceRenames, (route) => route.resource?.unique.length && hasRole(route, "patch", "replace")),
        ...each(creators, raceCreates),
        ...each(creators, raceDeletion, (route) => hasRole(route, "delete") && hasRole(route, "patch", "replace")),
        ...each(creators, raceActions, ({ resource }) =>
          resource?.routes.some((it) => it.role === "action" && documents(it, 409)),
        ),
      ];
  }
}
