import type { RestRequest } from "../../contract/openapi/message.js";
import { isOwned, type Resource, type Route } from "../../contract/openapi/route.js";
import type { Client } from "./client.js";
import { hasItem, type Ids } from "./edits.js";
import { change, updatesOf } from "./updates.js";

// The cases about parents and children: what goes with a deleted item, and what is not found under another.

/** The resources whose items are made under those of this one. */
export const childrenOf = ({ service }: Client, parent: Resource): Resource[] =>
  service.resources.filter((it) => {
    const makers = it.isSingleton ? it.routes : it.creators;
    return it !== parent && isOwned(it) && makers.some(({ variables }) => variables.some((v) => v.resource === parent));
  });

const requestFor = (client: Client, route: Route, ids: Ids): Promise<RestRequest> =>
  route.role === "patch" ? change(client, route, ids) : client.request(route, ids);

/** A service may refuse to delete what has something under it, or what has not been closed. */
async function removeSomehow(client: Client, resource: Resource, children: Resource[], ids: Ids): Promise<void> {
  if (await client.remove(resource, ids)) return;
  for (const each of [resource, ...children]) await client.readBack(each, ids);
  for (const child of children.toReversed()) await client.remove(child, ids);
  if (children.length > 0 && (await client.remove(resource, ids))) return;
  for (const action of client.routes(resource, "action"))
    if ((await client.vary(action, ids)) && (await client.remove(resource, ids))) return;
}

export async function tryDeletion(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [[older], [ids, first], [newer]] = [
    await client.make(creator, shared),
    await client.make(creator, shared),
    await client.make(creator, shared),
  ];
  const children = childrenOf(client, resource);
  const tried = client.some(children, 3, 8).sort((a, b) => a.scope.length - b.scope.length);
  for (const child of tried) {
    // No action is taken for a child's sake, as the item might then be past deleting.
    const [write] = child.isSingleton ? updatesOf(client, child) : client.creators(child);
    if (write && ids[child.path] === undefined) await client.vary(write, ids, { fullness: child.isSingleton ? 1 : 0 });
  }
  // A server that keeps what it has shown may go on showing it.
  await client.read(resource, ids);
  await client.list(resource, ids);
  // Requests are made ready first, as that may need the item.
  const later: [Route, RestRequest][] = [];
  for (const route of client.service.routes.values()) {
    const isUnder = route.variables.some((it) => it.resource === resource) || route.resource === resource;
    const isOwn = route.resource === resource && (route.role === "create" || route.role === "list");
    const isNear = !route.resource || route.resource === resource || tried.includes(route.resource);
    const isReady = route.variables.every((it) => ids[it.resource.path] !== undefined);
    const remakes = route.resource === resource && (route.upserts || resource.isSingleton);
    if (isUnder && !isOwn && isNear && isReady && !remakes && client.isPicked(route))
      later.push([route, await requestFor(client, route, ids)]);
  }
  await removeSomehow(client, resource, tried, ids);
  await client.read(resource, ids);
  await client.list(resource, ids);
  // Reads come first, since an action may bring the item back.
  const order = ["read", "list", "query", "create", "patch", "replace", "delete", "action"];
  later.sort(([a], [b]) => order.indexOf(a.role) - order.indexOf(b.role));
  for (const [route, request] of later) await client.send(route, request);
  await client.read(resource, ids);
  await client.read(resource, older);
  // An item of the same name is a new one, with nothing of the old.
  if (creator.upserts || creator.sent[resource.idField ?? ""]) {
    const again = await client.renewed(creator, first, {});
    const body = creator.upserts ? again.body : first.body;
    await client.send(creator, { ...again, ...(body !== undefined && { body }) });
    for (const child of tried) await client.read(child, ids).then(() => client.list(child, ids));
    await client.read(resource, ids);
  }
  // A server that numbers items by their count now gives out an id that is taken.
  await client.make(creator, shared);
  await client.read(resource, newer);
  await client.list(resource, ids);
}

export async function tryParents(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const parents = creator.variables.filter((it) => it.resource !== resource).map((it) => it.resource);
  const [ids, first] = await client.make(creator, {}, { fullness: 1 });
  const writes = client.routes(resource, "patch", "replace", "action", "delete").filter(({ upserts }) => !upserts);
  for (const [depth, parent] of parents.entries()) {
    if (parent.partOf) continue;
    const other = Object.fromEntries(parents.slice(0, depth).map(({ path }) => [path, ids[path] ?? null]));
    for (const each of parents.slice(depth)) await client.find(each, other);
    if (!parents.every((each) => hasItem(other, each))) continue;
    await client.list(resource, other);
    // The item with only this parent changed, and with all from this one down.
    const mixed = { ...ids, [parent.path]: other[parent.path] ?? null };
    const strays = depth === parents.length - 1 ? [mixed] : [mixed, { ...ids, ...other }];
    for (const astray of resource.scope.includes(parent) ? strays : []) {
      await client.read(resource, astray);
      if (astray === mixed && strays.length > 1) await client.list(resource, astray);
      for (const route of writes) {
        const path = Object.fromEntries(route.variables.map((it) => [it.name, astray[it.resource.path] ?? null]));
        await client.send(route, { ...(await requestFor(client, route, ids)), path });
      }
      await client.readBack(resource, ids);
    }
    const [beside] = await client.make(creator, other);
    await client.list(resource, beside);
    // An item of the same name under the other parent is another item.
    const twin = { ...other, [resource.path]: ids[resource.path] ?? null };
    if (creator.upserts) await client.attempt(creator, await client.request(creator, twin), twin);
    else if (creator.sent[resource.idField ?? ""])
      await client.attempt(creator, { ...(await client.request(creator, other)), body: first.body }, twin);
    await client.remove(resource, client.item(resource, twin) ? twin : beside);
    await client.readBack(resource, ids);
  }
  await client.list(resource, ids);
}
