import { needsExisting } from "../../contract/openapi/deleted.js";
import { referenceFields } from "../../contract/openapi/unique.js";
import { documents, hasEtags, isRemover, isUpdate, isWrite } from "../../contract/openapi/route.js";
import type { Resource, Route, Service } from "../../contract/openapi/route.js";
import type { Client } from "./client.js";
import { tryEtags, tryIdempotency, tryReplayedAction } from "./conditions.js";
import type { Ids } from "./edits.js";
import { tryDeletion, tryParents } from "./family.js";
import { tryEdges, tryOperation, tryParameters, tryRepeat } from "./operations.js";
import { tryLongList, tryPages } from "./pages.js";
import {
  raceAction,
  raceCreates,
  raceDeletion,
  raceKeyedAction,
  raceKeys,
  raceRenames,
  raceRivals,
  raceTwins,
  raceUpdates,
} from "./races.js";
import { tryDeletedReference, tryRefusals, tryReserved } from "./refusals.js";
import { type OwnRules, tryOwnRule } from "./rules.js";
import { change, tryAfterAWait, tryLife } from "./updates.js";

const RANKS = ["essential", "telling", "other"] as const;
type Rank = (typeof RANKS)[number];

/** One kind of case for one operation. Each play of it draws other values. */
export interface Scenario {
  play(client: Client, rules: OwnRules): Promise<void>;
  /** Together, the essential ones try every rule on every operation, briefly. The telling ones find most of the rest. */
  rank: Rank;
}

export const WORKLOADS = ["operations", "inputs", "resources", "pages", "races", "rules", "histories"] as const;
export type Workload = (typeof WORKLOADS)[number];

/** Any operations, in any order, on a few items of one resource and on what is under them. */
async function walk(client: Client, creator: Route): Promise<void> {
  const { random, service } = client;
  const resource = creator.resource as Resource;
  const related = service.resources.filter(
    (it) => it === resource || it.routes.some(({ variables }) => variables.some((each) => each.resource === resource)),
  );
  const routes = related.flatMap((it) =>
    client.routes(it, "create", "read", "list", "replace", "patch", "delete", "action"),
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
const hasUpdate = (route: Route): boolean => hasRole(route, "patch", "replace");
const hasRemover = (route: Route): boolean => hasRole(route, "delete") || !!route.resource?.routes.some(isRemover);
const hasInput = (route: Route): boolean =>
  route.content !== undefined || route.operation.parameters.some((it) => it.in !== "path" || !isWrite(route));

/** The scenarios of a workload over these operations, the essential ones first. */
export function scenariosOf(service: Service, operations: readonly string[], workload: Workload): Scenario[] {
  const routes = operations.flatMap((name) => service.routes.get(name) ?? []);
  const creators = routes.filter(
    (it) => it.resource?.creators.includes(it) && (it.resource.variable ?? it.resource.idField),
  );
  // A singleton is made by its first update.
  const singletons = service.resources.flatMap(({ isSingleton, routes: own }) =>
    isSingleton ? own.filter((it) => isUpdate(it) && routes.includes(it)).slice(0, 1) : [],
  );
  const [makers, lists] = [[...creators, ...singletons], routes.filter(({ role }) => role === "list")];
  const actions = routes.filter(({ role }) => role === "action");
  const scenarios: Scenario[] = [];
  type Play = (client: Client, route: Route) => Promise<void>;
  function add(ranks: Rank[], play: Play, over: Route[], applies: (route: Route) => unknown = () => true): void {
    for (const rank of ranks)
      for (const route of over.filter(applies)) scenarios.push({ play: (client) => play(client, route), rank });
  }
  const isKeyed = (it: Route): boolean => !it.upserts && it.idempotencyKey !== undefined;
  const isPost = (it: Route): boolean => it.operation.method === "POST";
  switch (workload) {
    case "operations":
      add(["essential"], tryOperation, routes);
      add(["other"], tryRepeat, actions);
      add(["other"], tryParameters, routes, (it) => hasInput(it) && it.role !== "delete");
      break;
    case "inputs":
      add(["essential", "telling"], tryEdges, routes, hasInput);
      break;
    case "resources":
      add(["essential", "telling"], tryLife, makers);
      add(["essential"], tryDeletion, makers, hasRemover);
      add(["essential"], tryParents, creators, (it) => it.variables.some(({ resource }) => resource !== it.resource));
      add(["essential", "telling"], tryReserved, makers);
      add(["essential", "other"], tryEtags, makers, (it) => hasEtags(it.resource as Resource));
      add(["essential"], tryIdempotency, creators, isKeyed);
      add(["essential"], tryReplayedAction, actions, isKeyed);
      add(["essential", "other"], tryRefusals, makers);
      add(
        ["telling"],
        tryDeletedReference,
        creators,
        (it) => referenceFields(service, it)[0] && needsExisting(service, it),
      );
      add(["other"], (client) => tryAfterAWait(client, makers), makers.slice(0, 1));
      break;
    case "pages":
      add(["essential", "telling"], tryPages, lists);
      add(["other"], tryLongList, lists, (it) => it.resource?.creators.length && hasRemover(it));
      break;
    case "races":
      add(["telling"], raceKeyedAction, actions, isKeyed);
      add(["other"], raceRivals, actions, isPost);
      add(["essential", "other"], raceUpdates, makers, hasUpdate);
      add(["essential", "other"], raceKeys, creators, isKeyed);
      add(
        ["essential", "other"],
        raceTwins,
        creators,
        (it) => it.upserts || it.resource?.unique[0] || documents(it, 409),
      );
      add(["essential", "other"], raceRenames, creators, (it) => it.resource?.unique[0] && hasUpdate(it));
      add(["essential", "other"], raceAction, actions, isPost);
      add(["essential", "other"], raceCreates, creators);
      add(["essential", "other"], raceDeletion, creators, (it) => hasRole(it, "delete") && hasUpdate(it));
      break;
    case "rules":
      for (const route of routes)
        for (const id of route.ownRules)
          scenarios.push({ play: (client, rules) => tryOwnRule(client, route, id, rules), rank: "essential" });
      break;
    case "histories":
      add(["other"], walk, creators);
  }
  return scenarios.sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
}
