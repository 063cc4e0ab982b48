import { isJsonPatch } from "../../contract/openapi/content.js";
import { reservedFields } from "../../contract/openapi/flaw.js";
import { markedUuid } from "../../contract/openapi/marks.js";
import type { RestRequest } from "../../contract/openapi/message.js";
import { idsNamedBy, namedIn } from "../../contract/openapi/named.js";
import type { Resource, Route } from "../../contract/openapi/route.js";
import { fieldsOf, filtered } from "../../contract/openapi/state.js";
import { isIdName } from "../../contract/openapi/words.js";
import { type Json, jsonEqual, type JsonObject } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import type { Client } from "./client.js";
import { edgesOf, withEdge } from "./edges.js";
import { type Ids, withFields, without } from "./edits.js";
import { change, settable, updatesOf } from "./updates.js";

/** An id that names nothing. */
const nobody = (client: Client, route: Route, schema: Schema): Json | undefined =>
  [client.mark(route), markedUuid(), client.random.integer(1e9, 2e9)].find((id) =>
    client.service.shapes.accepts(schema, id),
  );

/** A value for a reserved field that the server would not arrive at by itself. */
async function forgery(client: Client, route: Route, field: string, now: unknown): Promise<Json | undefined> {
  const { shapes, referredBy } = client.service;
  const schema = route.resource?.fields[field] ?? true;
  const { enum: listed = [] } = shapes.of(schema);
  const plain = ["2001-02-03T04:05:06Z", "2001-02-03"].filter(() => shapes.of(schema).format?.startsWith("date"));
  const values = [...plain, ...client.random.shuffled(listed), true, false, client.random.integer(1e9, 2e9)];
  const found = values.find((it) => it !== null && !jsonEqual(it, now) && shapes.accepts(schema, it));
  if (isIdName(field) || referredBy(field, schema, route))
    return nobody(client, route, schema) ?? client.value(route, schema, "id", {});
  return found ?? client.value(route, schema, field, {});
}

/** No write sets an id or a readOnly field. */
export async function tryReserved(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [sibling, first] = await client.make(creator, shared, { fullness: 0 });
  // Two that are alike show what the server starts an item with.
  let ids = without(sibling, resource);
  const isTwin =
    creator.role === "create" && (await client.attempt(creator, await client.renewed(creator, first, ids), ids));
  if (!isTwin) [ids] = await client.make(creator, shared);
  for (const route of new Set([creator, ...updatesOf(client, resource)])) {
    const isNew = route.role === "create";
    for (const field of client.some(reservedFields(client.service, route), 2, 12)) {
      const own = isNew ? without(ids, resource) : ids;
      if (!isNew) await client.read(resource, ids);
      const item = client.item(resource, ids);
      const known = item ? { ...item.start, ...fieldsOf(item) } : {};
      const isMove = field === resource.idField && !isNew;
      const value = isMove ? sibling[resource.path] : await forgery(client, route, field, known[field]);
      if (value === undefined) continue;
      const request = await (isNew ? client.renewed(route, first, own) : client.request(route, own, { fullness: 0 }));
      const same = filtered(isNew ? {} : (item?.written ?? {}), (it) => namedIn(route, request)?.[it] !== undefined);
      if (await client.attempt(route, withFields(route, request, { ...same, [field]: value }), own))
        await client.readBack(resource, own);
    }
  }
  await client.read(resource, sibling);
}

/** For each value that must be unique, or may have to be, the fields of a request that have it. */
function takenIn(creator: Route, request: RestRequest): JsonObject[] {
  const { unique, idField = "" } = creator.resource as Resource;
  const named = namedIn(creator, request) ?? {};
  const keys = unique.flatMap(({ fields, ignoresCase }) => {
    const values = filtered(named, (field) => fields.includes(field));
    const upper = Object.entries(values).map(([field, it]) => [field, typeof it === "string" ? it.toUpperCase() : it]);
    return ignoresCase && !fields.includes(idField) ? [values, Object.fromEntries(upper)] : [values];
  });
  return [...keys, ...(named[idField] === undefined ? [] : [{ [idField]: named[idField] }]), named];
}

/** Of two writes that conflict, the second is refused. No refused write changes anything. */
export async function tryRefusals(client: Client, creator: Route): Promise<void> {
  const { service } = client;
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  const [ids] = await client.make(creator, shared, { fullness: 1 });
  const [sibling, first] = await client.make(creator, shared, { fullness: 1 });
  const taken = takenIn(creator, first);
  for (const values of creator.role === "create" ? taken : [])
    await client.send(creator, withFields(creator, await client.renewed(creator, first, sibling), values));
  for (const route of updatesOf(client, resource)) {
    const refused = async (request: RestRequest): Promise<boolean> => {
      const isRefused = !(await client.attempt(route, request, ids));
      await client.readBack(resource, ids);
      return isRefused;
    };
    const full = (): Promise<RestRequest> => client.request(route, ids, { fullness: 1 });
    await client.read(resource, ids);
    const usual = await full();
    for (const edge of client.some((await edgesOf(client, route, usual, ids)).invalid, 1, 6))
      await refused(withEdge(route, await client.renewed(route, usual, ids), edge));
    for (const values of taken.map((each) => filtered(each, (field) => settable(route).includes(field))))
      if (Object.keys(values).length > 0) await refused(withFields(route, await full(), values));
    // A JSON Patch whose last step fails leaves the steps before it undone.
    for (const field of isJsonPatch(route.content?.mediaType) ? client.some(settable(route), 1, 3) : []) {
      const [request, other] = [await change(client, route, ids, [field]), client.item(resource, ids)?.written[field]];
      const test = { op: "test", path: `/${field}`, value: other ?? null };
      await refused({ ...request, body: [...(request.body as Json[]), test] });
    }
    // An id that names nothing, beside changes that are fine. What a service makes of one that it takes is its own affair.
    for (const [field, schema] of client.some(Object.entries(route.sent), 0)) {
      const id = service.referredBy(field, schema, route) && nobody(client, route, schema);
      if (id !== undefined && !(await refused(withFields(route, await full(), { [field]: id })))) return;
    }
  }
  for (const [field, schema] of creator.role === "create" ? client.some(Object.entries(creator.sent), 0) : []) {
    const id = service.referredBy(field, schema, creator) && nobody(client, creator, schema);
    if (id !== undefined)
      await client.send(creator, withFields(creator, await client.renewed(creator, first, sibling), { [field]: id }));
  }
  await client.read(resource, sibling);
  await client.list(resource, ids);
}

/** A new item cannot name one that was deleted. */
export async function tryDeletedReference(client: Client, creator: Route): Promise<void> {
  const ids: Ids = {};
  const request = await client.request(creator, ids, { fullness: 1 });
  const named = idsNamedBy({ service: client.service, route: creator, request }).map(([resource]) => resource);
  const others = named.filter(
    (it) => client.creators(it).length > 0 && !creator.variables.some((v) => v.resource === it),
  );
  const doomed = client.random.pick(others) as Resource | undefined;
  if (doomed && (await client.remove(doomed, ids))) await client.send(creator, request);
}
