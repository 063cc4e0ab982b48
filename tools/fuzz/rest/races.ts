import { deedOf } from "../../contract/openapi/effects.js";
import { isRefusal, type RestRequest } from "../../contract/openapi/message.js";
import type { Resource, Route } from "../../contract/openapi/route.js";
import type { Client } from "./client.js";
import { keyed, nextCreate } from "./conditions.js";
import { type Ids, requiredFields, withHeader, without } from "./edits.js";
import { change, settable, updatesOf } from "./updates.js";

// Requests that are sent at once. The checker then looks for an order of them that explains every reply.

/** Whether two requests meet is down to timing, so each race is run a few times. */
const roundsFor = (client: Client): number[] => (client.isBrief ? [0] : [1, 2, 3, 4]);
const thrice = <Item>(item: Item): Item[] => [item, item, item];

/** The same request, but not under the same idempotency key, which would have it answered as the first was. */
const anew = async (client: Client, route: Route, request: RestRequest): Promise<RestRequest> =>
  route.idempotencyKey?.required ? keyed(client, route, {}, request) : request;

/** Each gets an id of its own, and none is lost. */
export async function raceCreates(client: Client, creator: Route): Promise<void> {
  const shared: Ids = {};
  const [, usual] = await client.make(creator, shared);
  for (const _ of roundsFor(client).slice(0, 3)) {
    const requests: [Route, RestRequest][] = [];
    for (const route of thrice(creator))
      requests.push([
        route,
        await (route.upserts ? client.request(route, shared) : client.renewed(route, usual, shared)),
      ]);
    await client.race(requests);
  }
  await client.list(creator.resource as Resource, shared);
}

/** The same request several times makes one item, if it has an idempotency key. */
export async function raceKeys(client: Client, creator: Route): Promise<void> {
  const ids: Ids = {};
  const usual = await nextCreate(client, creator, ids);
  for (const _ of roundsFor(client))
    await client.race(thrice([creator, await keyed(client, creator, ids, await client.renewed(creator, usual, ids))]));
  await client.list(creator.resource as Resource, ids);
}

/** And so it does if it has a value that must be unique. */
export async function raceTwins(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [ids, usual] = await client.make(creator, shared, { fullness: 1 });
  if (!creator.upserts && !isRefusal(await client.send(creator, await anew(client, creator, usual)))) return;
  await client.remove(resource, ids);
  for (const round of roundsFor(client)) {
    let request = await (creator.upserts ? client.request(creator, shared) : client.renewed(creator, usual, shared));
    if (creator.ifNoneMatch && round % 2 === 0) request = withHeader(request, creator.ifNoneMatch, "*");
    const requests: [Route, RestRequest][] = [];
    for (const each of thrice(request)) requests.push([creator, await anew(client, creator, each)]);
    await client.race(requests);
  }
  await client.list(resource, without(ids, resource));
}

/** Updates of different fields all stay, and of those with one If-Match only one succeeds. */
export async function raceUpdates(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const [ids] = await client.make(creator, {}, { fullness: 1 });
  for (const route of updatesOf(client, resource)) {
    for (const round of client.isBrief && route.ifMatch ? [0, 1] : roundsFor(client)) {
      const fields = client.random.shuffled(settable(route)).slice(0, 3);
      const isConditional = route.ifMatch !== undefined && (round % 2 === 0 || route.role === "replace");
      // Where both name a field, either reply may show the other's value.
      if (!isConditional && (route.role === "replace" || requiredFields(client.service, route).length > 0)) continue;
      const requests: [Route, RestRequest][] = [];
      for (const field of isConditional && fields.length === 1 ? [...fields, ...fields] : fields) {
        const request = await change(client, route, ids, [field]);
        requests.push([route, isConditional ? await client.withCurrentTag(route, request, ids) : request]);
      }
      if (requests.length < 2) continue;
      await client.race(requests);
      await client.readBack(resource, ids);
    }
  }
}

/** An update does not bring back what is being deleted, and nor does a new child outlive it. */
export async function raceDeletion(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const [remove] = client.routes(resource, "delete");
  const shared: Ids = {};
  const [other] = await client.make(creator, shared);
  for (const route of remove ? updatesOf(client, resource) : []) {
    for (const round of roundsFor(client)) {
      const [ids] = await client.make(creator, shared);
      const requests: [Route, RestRequest][] = [
        [route, await change(client, route, ids)],
        [remove as Route, await client.request(remove as Route, ids)],
      ];
      const bystander: [Route, RestRequest] = [route, await change(client, route, other)];
      await client.race([...(round % 2 ? requests.reverse() : requests), bystander]);
      await client.readBack(resource, ids);
    }
    await client.readBack(resource, other);
  }
  await client.list(resource, other);
}

/** A request for an action that is ready to succeed, on a new item. */
async function readied(client: Client, route: Route): Promise<[Ids, RestRequest]> {
  const ids: Ids = {};
  await client.prepare(route, ids);
  return [ids, await client.request(route, ids, { fullness: 0, isModest: true })];
}

/** An action that refuses to be repeated lets one of two win. */
export async function raceAction(client: Client, route: Route): Promise<void> {
  const [, request] = await readied(client, route);
  if (deedOf({ service: client.service, route, request }) === undefined) return;
  if (
    isRefusal(await client.send(route, request)) ||
    !isRefusal(await client.send(route, await anew(client, route, request)))
  )
    return;
  for (const _ of roundsFor(client)) {
    const requests: [Route, RestRequest][] = [];
    for (const each of thrice((await readied(client, route))[1]))
      requests.push([route, await anew(client, route, each)]);
    await client.race(requests);
  }
}

/** And so do two of which each is refused after the other, such as approving and rejecting. */
export async function raceRivals(client: Client, route: Route): Promise<void> {
  const actions = client.routes(route.resource, "action").filter(({ operation }) => operation.method === "POST");
  for (const rival of client.some(actions.slice(actions.indexOf(route) + 1), 0, 3)) {
    const pair = async (): Promise<[Route, RestRequest][]> => {
      const [ids, request] = await readied(client, route);
      return [
        [route, request],
        [rival, await client.request(rival, ids, { fullness: 0 })],
      ];
    };
    const winsOnce = async ([first, second]: [Route, RestRequest][]): Promise<boolean> =>
      !!first && !!second && !isRefusal(await client.send(...first)) && isRefusal(await client.send(...second));
    if (!(await winsOnce(await pair())) || !(await winsOnce((await pair()).reverse()))) continue;
    for (const round of [0, 1]) await client.race(round ? (await pair()).reverse() : await pair());
  }
}

/** An action that is sent several times with one key is done once. */
export async function raceKeyedAction(client: Client, route: Route): Promise<void> {
  for (const _ of roundsFor(client).slice(0, 2))
    await client.race(thrice([route, await keyed(client, route, ...(await readied(client, route)))]));
}

/** Two items cannot both be given a value that must be unique. */
export async function raceRenames(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [[ids], [other]] = [await client.make(creator, shared), await client.make(creator, shared)];
  for (const route of updatesOf(client, resource)) {
    for (const { fields } of resource.unique.filter((key) => key.fields.every((it) => settable(route).includes(it)))) {
      for (const _ of roundsFor(client)) {
        const first = await change(client, route, ids, fields);
        const second = { ...(await client.request(route, other, { fullness: 0 })), body: first.body };
        await client.race([
          [route, first],
          [route, second],
        ]);
      }
    }
  }
}
