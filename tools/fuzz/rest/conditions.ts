import { MADE_UP_TAG } from "../../contract/openapi/etags.js";
import type { RestRequest } from "../../contract/openapi/message.js";
import type { Resource, Route } from "../../contract/openapi/route.js";
import type { Client } from "./client.js";
import { type Ids, withHeader, without } from "./edits.js";
import { childrenOf } from "./family.js";
import { change, settable, updatesOf } from "./updates.js";

// The cases about ETags and idempotency keys.

export async function tryEtags(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const [ids] = await client.make(creator, {}, { fullness: 1 });
  const [read] = client.routes(resource, "read");
  const tagNow = async (): Promise<string | undefined> => (await client.read(resource, ids))?.headers.etag;
  const readUnless = async (tag: string | undefined): Promise<unknown> =>
    tag && read?.ifNoneMatch && client.send(read, withHeader(await client.request(read, ids), read.ifNoneMatch, tag));
  async function writeIf(route: Route, tag: string | undefined): Promise<void> {
    const request = await (route.role === "patch" ? change(client, route, ids) : client.request(route, ids));
    if (route.ifMatch) await client.send(route, withHeader(request, route.ifMatch, tag));
  }
  let [stale, current] = [undefined as string | undefined, (await tagNow()) && (await tagNow())];
  await readUnless(current);
  await readUnless(MADE_UP_TAG);
  for (const route of updatesOf(client, resource)) {
    for (const field of client.some(settable(route), 1, 10)) {
      await client.send(route, await client.withCurrentTag(route, await change(client, route, ids, [field]), ids));
      await readUnless((stale = current));
      await tagNow();
      if (stale) await writeIf(route, stale);
      current = await tagNow();
    }
    await writeIf(route, MADE_UP_TAG);
    if (route.needsIfMatch) await writeIf(route, undefined);
  }
  for (const route of client.routes(resource, "action", "delete")) {
    if (stale) await writeIf(route, stale);
    await writeIf(route, MADE_UP_TAG);
    if (route.needsIfMatch) await writeIf(route, undefined);
  }
  // A write under the item may change what it shows, such as a total.
  for (const child of client.some(childrenOf(client, resource), 1, 4)) {
    const [write] = child.isSingleton ? updatesOf(client, child) : client.creators(child);
    await tagNow();
    if (write) await client.vary(write, { ...ids });
  }
  for (const route of [...client.some(client.routes(resource, "action"), 1, 4), ...client.routes(resource, "delete")]) {
    await tagNow();
    await client.send(route, await client.withCurrentTag(route, await client.request(route, ids), ids));
  }
  await client.readBack(resource, ids);
}

/** A valid request with an idempotency key, that has not been sent. */
export async function keyed(client: Client, route: Route, ids: Ids, request: RestRequest): Promise<RestRequest> {
  const { idempotencyKey: key } = route;
  return key ? withHeader(request, key, await client.parameterValue(route, key, ids)) : request;
}

/** A request like one that has made an item, for other items where it names some that may now be in use. */
export async function nextCreate(client: Client, creator: Route, ids: Ids): Promise<RestRequest> {
  const [own, usual] = await client.make(creator, ids);
  await client.remove(creator.resource as Resource, own);
  return client.renewed(creator, usual, ids);
}

export async function tryIdempotency(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const ids: Ids = {};
  const request = await keyed(client, creator, ids, await nextCreate(client, creator, ids));
  await client.attempt(creator, request, ids);
  await client.send(creator, request);
  const others = without(ids, resource);
  await client.send(creator, await keyed(client, creator, others, await client.renewed(creator, request, others)));
  await client.send(creator, request);
  await client.send(creator, { ...(await client.renewed(creator, request, ids)), headers: request.headers });
  await client.read(resource, ids);
  // Sent again, the request does not undo what has been done since.
  for (const route of updatesOf(client, resource).slice(0, 1)) {
    await client.send(route, await change(client, route, ids));
    await client.send(creator, request);
    await client.read(resource, ids);
  }
  await client.list(resource, ids);
}

/** An action that is sent again with its key does nothing more. */
export async function tryReplayedAction(client: Client, route: Route): Promise<void> {
  const ids: Ids = {};
  await client.prepare(route, ids);
  const request = await keyed(client, route, ids, await client.request(route, ids, { isModest: true }));
  for (let left = 2; left > 0 && (await client.attempt(route, request, ids)); left--)
    await client.readBack(route.resource, ids);
}
