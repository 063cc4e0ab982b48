import type { RestRequest } from "../../contract/openapi/message.js";
import { documents, type Resource, type Route } from "../../contract/openapi/route.js";
import { type Client, type Ids, withHeader, without } from "./client.js";
import { change, keyedRequest, settable, updatesOf } from "./items.js";

// Requests that are sent at once. The checker then looks for an order of them that explains every reply.

const ROUNDS = 3;
const times = <Item>(count: number, item: Item): Item[] => Array.from({ length: count }, () => item);

/** Each gets an id of its own, and none is lost. */
export async function raceCreates(client: Client, creator: Route): Promise<void> {
  const ids: Ids = {};
  const [, usual] = await client.make(creator, ids);
  const requests: [Route, RestRequest][] = [];
  for (let i = 0; i < 3; i++)
    requests.push([
      creator,
      creator.upserts ? await client.request(creator, ids) : await client.renewed(creator, usual, ids),
    ]);
  await client.race(requests);
  await client.list(creator.resource as Resource, ids);
}

/** The same request several times makes one item, if it has an idempotency key or a name that must be unique. */
export async function raceTwins(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const ids: Ids = {};
  const { idempotencyKey: key } = creator;
  if (key && (key.required || client.random.chance(0.7)))
    await client.race(times(3, [creator, await keyedRequest(client, creator, ids)]));
  else {
    const [, usual] = await client.make(creator, ids);
    if (!creator.upserts && (await client.send(creator, usual)).status !== 409) return;
    for (let round = 0; round < ROUNDS; round++) {
      let request = creator.upserts
        ? await client.request(creator, without(ids, resource))
        : await client.renewed(creator, usual, ids);
      if (creator.ifNoneMatch) request = withHeader(request, creator.ifNoneMatch, "*");
      await client.race(times(3, [creator, request]));
    }
  }
  await client.list(resource, ids);
}

/** Updates of different fields all stay, and of those with one If-Match only one succeeds. */
export async function raceUpdates(client: Client, creator: Route): Promise<void> {
  const { random } = client;
  const resource = creator.resource as Resource;
  const [ids] = await client.make(creator, {}, { fullness: 1 });
  for (const route of updatesOf(client, resource)) {
    for (let round = 0; round < ROUNDS; round++) {
      const fields = random.shuffled(settable(route)).slice(0, 3);
      const isConditional = route.ifMatch !== undefined && (round !== 1 || route.role === "replace");
      const requests: [Route, RestRequest][] = [];
      for (const field of isConditional && fields.length === 1 ? [...fields, ...fields] : fields) {
        const request = await change(client, route, ids, [field]);
        requests.push([route, isConditional ? await client.withCurrentTag(route, request, ids) : request]);
      }
      // Where both name a field, either reply may show the other's value.
      const { required } = client.service.shapes.of(client.service.shapes.named(route.content?.schema));
      if (requests.length < 2 || (!isConditional && (route.role === "replace" || required.length > 0))) continue;
      await client.race(requests);
      await client.readBack(resource, ids);
    }
  }
}

/** An update does not bring back what is being deleted. */
export async function raceDeletion(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const [remove] = client.routes(resource, "delete");
  const shared: Ids = {};
  for (const route of remove ? updatesOf(client, resource) : []) {
    const [[ids], [other]] = [await client.make(creator, shared), await client.make(creator, shared)];
    const requests: [Route, RestRequest][] = [
      [route, await change(client, route, ids)],
      [remove as Route, await client.request(remove as Route, ids)],
    ];
    await client.race([...client.random.shuffled(requests), [route, await change(client, route, other)]]);
    await client.readBack(resource, ids);
    await client.readBack(resource, other);
  }
}

/** An action that refuses to be repeated lets one of two win. */
export async function raceActions(client: Client, creator: Route): Promise<void> {
  const shared: Ids = {};
  for (const route of client
    .routes(creator.resource, "action")
    .filter((it) => !it.operation.body?.required && documents(it, 409))) {
    const bare = async (): Promise<RestRequest> => {
      const { body: _body, ...request } = await client.request(
        route,
        (await client.make(creator, shared, { fullness: 0 }))[0],
      );
      return request;
    };
    const first = await bare();
    await client.send(route, first);
    if ((await client.send(route, first)).status === 409) await client.race(times(3, [route, await bare()]));
  }
}

/** Two items cannot both be given a value that must be unique. */
export async function raceRenames(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [[ids], [other]] = [await client.make(creator, shared), await client.make(creator, shared)];
  for (const route of updatesOf(client, resource).filter((it) =>
    resource.unique.every((field) => settable(it).includes(field)),
  )) {
    const first = await change(client, route, ids, resource.unique);
    await client.race([
      [route, first],
      [route, { ...(await client.request(route, other, { fullness: 0 })), body: first.body }],
    ]);
  }
}
