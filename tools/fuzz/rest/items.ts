import { reservedFields } from "../../contract/openapi/flaw.js";
import type { RestRequest } from "../../contract/openapi/message.js";
import type { Resource, Route } from "../../contract/openapi/route.js";
import { fieldsOf } from "../../contract/openapi/state.js";
import { namedIn } from "../../contract/openapi/writes.js";
import { isIdName } from "../../contract/openapi/words.js";
import { type Json, jsonEqual, type JsonObject } from "../../json/value.js";
import { type Client, type Ids, withFields, withHeader, without } from "./client.js";
import { edgesOf, withEdge } from "./edges.js";
import { markedUuid } from "../../contract/openapi/marks.js";

// The cases that follow the items of one resource. Each is given the operation that makes them.

export const updatesOf = (client: Client, resource: Resource): Route[] => client.routes(resource, "patch", "replace");

/** The fields that an update can set without moving or renaming the item. */
export const settable = ({ sent, resource }: Route): string[] =>
  Object.keys(sent).filter(
    (field) => sent[field] && resource?.writable.has(field) && field !== resource.idField && !isIdName(field),
  );

/** An update that gives these fields new values, and names as little else as it can. */
export async function change(
  client: Client,
  route: Route,
  ids: Ids,
  fields = client.random.shuffled(settable(route)).slice(0, 1),
): Promise<RestRequest> {
  const item = client.item(route.resource as Resource, ids);
  const values: JsonObject = {};
  for (const field of fields)
    for (
      let tries = 0;
      tries < 5 && (values[field] === undefined || (item && jsonEqual(values[field], fieldsOf(item)[field])));
      tries++
    )
      values[field] = (await client.value(route, route.sent[field] ?? true, field, ids)) ?? null;
  return withFields(client.service, route, await client.request(route, ids, { fullness: 0 }), values, true);
}

/** Sends one request for each of these operations. */
async function touch(client: Client, routes: Route[], ids: Ids): Promise<void> {
  for (const route of routes)
    await client.send(
      route,
      route.role === "patch" ? await change(client, route, ids) : await client.request(route, ids),
    );
}

export async function tryLife(client: Client, creator: Route): Promise<void> {
  const { random, service } = client;
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [ids] = await client.make(creator, shared, { fullness: 1 });
  await client.read(resource, ids);
  await client.read(resource, ids);
  const [sibling] = await client.make(creator, shared, { fullness: random.pick([0, 0.5]) });
  await client.read(resource, sibling);
  await client.list(resource, ids);
  for (const route of updatesOf(client, resource)) {
    for (const field of random.shuffled(settable(route)).slice(0, route.role === "patch" ? 10 : 3)) {
      await client.send(route, await change(client, route, ids, [field]));
      await client.readBack(resource, ids);
      // The values that a careless server takes for "not given".
      const empty = [null, false, 0, "", []].filter((value) =>
        service.shapes.accepts(route.sent[field] ?? true, value),
      );
      for (const value of route.role === "patch" ? empty : empty.slice(-1)) {
        await client.send(
          route,
          withFields(service, route, await client.request(route, ids, { fullness: 0 }), { [field]: value }, true),
        );
        await client.readBack(resource, ids);
      }
    }
    await client.succeed(route, ids, { fullness: 1 });
    await client.readBack(resource, ids);
  }
  await client.read(resource, sibling);
  await client.list(resource, ids);
}

/** A write that is refused changes nothing, and no write sets a reserved field. */
export async function tryRefusals(client: Client, creator: Route): Promise<void> {
  const { random, service } = client;
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [[ids], [sibling, first]] = [await client.make(creator, shared), await client.make(creator, shared)];
  async function forged(route: Route, field: string): Promise<Json | undefined> {
    const schema = resource.fields[field] ?? true;
    if (field === resource.idField && route.role !== "create") return sibling[resource.path];
    const { type, format } = service.shapes.of(schema);
    if (format === "date-time") return "2001-02-03T04:05:06Z";
    const large = random.integer(1e9, 2e9);
    return type === "integer" && service.shapes.accepts(schema, large)
      ? large
      : client.value(route, schema, field === resource.idField ? "id" : field, {});
  }

  for (const route of [creator, ...updatesOf(client, resource)]) {
    const isNew = route.role === "create";
    for (const field of reservedFields(service, route)
      .filter((it) => !service.referredBy(it, resource.fields[it] ?? true, route))
      .slice(0, 8)) {
      const own = isNew ? without(ids, resource) : ids;
      if (!isNew) await client.read(resource, ids);
      const [value, request] = [await forged(route, field), await client.request(route, own, { fullness: 0 })];
      const item = client.item(resource, own);
      const same = Object.entries(namedIn(route, request) ?? {}).map(([key, drawn]) => [
        key,
        item?.written[key] ?? drawn,
      ]);
      if (
        value !== undefined &&
        (await client.attempt(
          route,
          withFields(service, route, request, { ...Object.fromEntries(same), [field]: value }),
          own,
        ))
      )
        await client.readBack(resource, own);
    }
    if (isNew) continue;
    const usual = await client.request(route, ids, { fullness: 1 });
    for (const edge of random.shuffled((await edgesOf(client, route, usual, ids)).invalid).slice(0, 4)) {
      await client.send(route, withEdge(await client.renewed(route, usual, ids), edge));
      await client.readBack(resource, ids);
    }
    // An id that names nothing, beside changes that are fine.
    for (const [field, schema] of Object.entries(route.sent)
      .filter(([key, it]) => service.referredBy(key, it, route))
      .slice(0, 2)) {
      const nobody = [client.mark(route), markedUuid(), random.integer(1e9, 2e9)].find((id) =>
        service.shapes.accepts(schema, id),
      );
      if (nobody === undefined) continue;
      const request = withFields(service, route, await client.request(route, ids, { fullness: 1 }), {
        [field]: nobody,
      });
      // What a service makes of one that it takes is its own affair.
      if (await client.attempt(route, request, ids)) return;
      await client.readBack(resource, ids);
    }
    // Another item's values, of which one may have to be unique.
    const taken = Object.entries(namedIn(creator, first) ?? {}).filter(([field]) => settable(route).includes(field));
    await client.send(
      route,
      withFields(service, route, await client.request(route, ids, { fullness: 1 }), Object.fromEntries(taken)),
    );
    await client.readBack(resource, ids);
  }
  if (creator.role === "create") {
    const names = Object.entries(namedIn(creator, first) ?? {}).filter(
      ([field]) => resource.unique.includes(field) || field === resource.idField,
    );
    await client.send(
      creator,
      withFields(service, creator, await client.request(creator, without(ids, resource)), Object.fromEntries(names)),
    );
    await client.send(creator, first);
  }
  await client.read(resource, sibling);
  await client.list(resource, ids);
}

export async function tryDeletion(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [[older], [ids, first], [newer]] = [
    await client.make(creator, shared),
    await client.make(creator, shared),
    await client.make(creator, shared),
  ];
  const under = client.service.resources.filter(
    (it) =>
      it !== resource && it.creators.some(({ variables }) => variables.some((each) => each.resource === resource)),
  );
  const child = client.random.pick(under) as Resource | undefined;
  if (child) await client.find(child, ids);
  await client.read(resource, ids);
  await client.list(resource, ids);
  // Requests are made ready first, as that may need the item.
  const later: [Route, RestRequest][] = [];
  for (const route of [
    ...updatesOf(client, resource),
    ...client.routes(resource, "action", "delete"),
    ...under.flatMap((it) => client.routes(it, "create", "list")),
  ]) {
    const isReady = route.variables.every((it) => ids[it.resource.path] !== undefined);
    if (isReady && !route.upserts)
      later.push([route, route.role === "patch" ? await change(client, route, ids) : await client.request(route, ids)]);
  }
  await touch(client, client.routes(resource, "delete").slice(0, 1), ids);
  // A service may refuse to delete what still has something under it.
  if (child && client.item(resource, ids)?.presence === "present") {
    if (ids[child.path] !== undefined) await touch(client, client.routes(child, "delete").slice(0, 1), ids);
    await touch(client, client.routes(resource, "delete").slice(0, 1), ids);
  }
  await client.read(resource, ids);
  if (child) await client.read(child, ids);
  await client.list(resource, ids);
  for (const [route, request] of later) await client.send(route, request);
  await client.read(resource, ids);
  await client.read(resource, older);
  // An item of the same name is a new one, with nothing of the old under it.
  if (child && (creator.upserts || creator.sent[resource.idField ?? ""]) && !creator.idempotencyKey?.required) {
    await client.send(creator, first);
    await client.read(child, ids);
  }
  // A server that numbers items by their count now gives out an id that is taken.
  await client.make(creator, shared);
  await client.read(resource, newer);
  await client.list(resource, ids);
}

export async function tryParents(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const parents = creator.variables.filter((it) => it.resource !== resource).map((it) => it.resource);
  const [ids, first] = await client.make(creator, {});
  for (const [depth, parent] of parents.entries()) {
    if (parent.partOf) continue;
    const other = Object.fromEntries(parents.slice(0, depth).map(({ path }) => [path, ids[path] ?? null]));
    for (const each of parents.slice(depth)) await client.find(each, other);
    await client.list(resource, other);
    if (!resource.scope.includes(parent)) continue;
    // The item with only this parent changed, and with all from this one down.
    for (const astray of [
      { ...ids, ...Object.fromEntries(parents.slice(0, depth + 1).map(({ path }) => [path, other[path] ?? null])) },
      { ...ids, ...other },
    ].slice(depth === parents.length - 1 ? 1 : 0)) {
      await client.read(resource, astray);
      for (const route of [
        ...updatesOf(client, resource).filter(({ upserts }) => !upserts),
        ...client.routes(resource, "delete"),
      ]) {
        const request = route.role === "delete" ? await client.request(route, ids) : await change(client, route, ids);
        const path = Object.fromEntries(
          route.variables.map(({ name, resource: it }) => [name, astray[it.path] ?? null]),
        );
        await client.send(route, { ...request, path });
        await client.readBack(resource, ids);
      }
    }
    const [beside] = await client.make(creator, other);
    await client.list(resource, beside);
    // An item of the same name under the other parent is another item.
    const twin = { ...other, [resource.path]: ids[resource.path] ?? null };
    if (creator.upserts) await client.attempt(creator, await client.request(creator, twin), twin);
    else if (creator.sent[resource.idField ?? ""])
      await client.attempt(creator, { ...(await client.request(creator, other)), body: first.body }, twin);
    const doomed = client.item(resource, twin) ? twin : beside;
    await touch(client, client.routes(resource, "delete").slice(0, 1), doomed);
    await client.readBack(resource, ids);
  }
  await client.list(resource, ids);
}

export async function tryEtags(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const [ids] = await client.make(creator, {}, { fullness: 1 });
  const [read] = client.routes(resource, "read");
  const tagNow = async (): Promise<string | undefined> => (await client.read(resource, ids))?.headers.etag;
  let stale: string | undefined;
  for (const route of updatesOf(client, resource)) {
    for (const field of client.random.shuffled(settable(route)).slice(0, 6)) {
      await tagNow();
      stale = await tagNow();
      const conditional = read?.ifNoneMatch && withHeader(await client.request(read, ids), read.ifNoneMatch, stale);
      if (conditional) await client.send(read, conditional);
      await client.send(route, await client.withCurrentTag(route, await change(client, route, ids, [field]), ids));
      if (conditional) await client.send(read, conditional);
      await tagNow();
      if (route.ifMatch && stale)
        await client.send(route, withHeader(await change(client, route, ids), route.ifMatch, stale));
    }
  }
  for (const route of client.routes(resource, "delete"))
    if (route.ifMatch && stale)
      await client.send(route, withHeader(await client.request(route, ids), route.ifMatch, stale));
  await client.readBack(resource, ids);
}

/** A valid request to the creator, with an idempotency key, that has not been sent. */
export async function keyedRequest(client: Client, creator: Route, ids: Ids): Promise<RestRequest> {
  const [, usual] = await client.make(creator, ids);
  const { idempotencyKey: key } = creator;
  const request = await client.renewed(creator, usual, ids);
  return key ? withHeader(request, key, await client.parameterValue(creator, key, ids)) : request;
}

export async function tryIdempotency(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const ids: Ids = {};
  const request = await keyedRequest(client, creator, ids);
  await client.attempt(creator, request, ids);
  await client.send(creator, request);
  await client.send(creator, await keyedRequest(client, creator, without(ids, resource)));
  await client.send(creator, request);
  await client.send(creator, { ...(await client.renewed(creator, request, ids)), headers: request.headers });
  await client.read(resource, ids);
  await client.list(resource, ids);
}
