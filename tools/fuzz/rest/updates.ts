import { isForm } from "../../contract/openapi/content.js";
import type { RestRequest } from "../../contract/openapi/message.js";
import type { Resource, Route } from "../../contract/openapi/route.js";
import { fieldsOf } from "../../contract/openapi/state.js";
import { isIdName, isServerSet } from "../../contract/openapi/words.js";
import { isObject, type Json, jsonEqual, type JsonObject } from "../../json/value.js";
import type { Client } from "./client.js";
import { type Ids, withFields, withMask } from "./edits.js";

// The cases that follow the items of one resource are each given the operation that makes them.

export const updatesOf = (client: Client, resource: Resource): Route[] => client.routes(resource, "patch", "replace");

/** The fields that an update can set without moving or renaming the item. */
export const settable = ({ sent, resource }: Route): string[] =>
  Object.keys(sent).filter(
    (field) => sent[field] && resource?.writable.has(field) && field !== resource.idField && !isIdName(field),
  );

/** An update that gives fields these values, and names as little else as it can. */
export const setting = async (client: Client, route: Route, ids: Ids, values: JsonObject): Promise<RestRequest> =>
  route.content
    ? withFields(route, await client.request(route, ids, { fullness: 0 }), values)
    : client.request(route, ids);

/** Such an update, with new values for these fields. */
export async function change(
  client: Client,
  route: Route,
  ids: Ids,
  fields = client.random.shuffled(settable(route)).slice(0, 1),
): Promise<RestRequest> {
  const item = client.item(route.resource as Resource, ids);
  const values: JsonObject = {};
  const isOld = (field: string): boolean =>
    values[field] === undefined || (!!item && jsonEqual(values[field], fieldsOf(item)[field] ?? item.values[field]));
  for (const field of fields)
    for (let tries = 0; tries < 8 && isOld(field); tries++)
      values[field] =
        (await client.value(route, route.sent[field] ?? true, field, ids, { fullness: 1, isVaried: true })) ?? null;
  return setting(client, route, ids, values);
}

/** The values that a careless server gets wrong: a part of an object, and those that it takes for "not given". */
async function awkwardValues(client: Client, route: Route, ids: Ids, field: string): Promise<Json[]> {
  const schema = route.sent[field] ?? true;
  const whole = await client.value(route, schema, field, ids, { fullness: 1 });
  const parts = Object.entries(isObject(whole) && route.role === "patch" ? (whole as JsonObject) : {})
    .slice(0, 2)
    .flatMap(([key, value]) => [{ [key]: value }, { [key]: null }]);
  const empty = [false, 0, "", [], ...(route.role === "patch" ? [null] : [])];
  // A form has no way to write null or an empty list.
  const isWritable = (value: Json): boolean =>
    !isForm(route.content?.mediaType ?? "") || !/null|\[\]/.test(JSON.stringify(value));
  return [...parts, ...empty].filter((value) => isWritable(value) && client.service.shapes.accepts(schema, value));
}

/** What is written can be read and listed, and an update changes what it names and nothing else. */
export async function tryLife(client: Client, creator: Route): Promise<void> {
  const resource = creator.resource as Resource;
  const shared: Ids = {};
  // A singleton that nothing writes has its defaults throughout.
  const [parent, unwritten] = [resource.isSingleton ? resource.scope.at(-1) : undefined, {}];
  if (parent) await client.find(parent, unwritten).then(() => client.read(resource, unwritten));
  const [ids] = await client.make(creator, shared, { fullness: 1 });
  const [sibling] = await client.make(creator, shared, { fullness: client.isBrief ? 0 : 0.5 });
  for (const each of [ids, ids, sibling]) await client.read(resource, each);
  await client.list(resource, ids);
  await client.read(resource, ids);
  for (const route of updatesOf(client, resource)) {
    const update = async (request: RestRequest): Promise<boolean> => {
      const isDone = await client.attempt(route, request, ids);
      await client.readBack(resource, ids);
      return isDone;
    };
    for (const field of client.some(settable(route), 2, 16)) {
      await update(await change(client, route, ids, [field]));
      for (const value of client.isBrief ? [] : await awkwardValues(client, route, ids, field)) {
        // An empty value shows nothing unless the field has another.
        const isEmptied = await update(await setting(client, route, ids, { [field]: value }));
        if (isEmptied && !isObject(value)) await client.send(route, await change(client, route, ids, [field]));
      }
    }
    for (const field of route.mask ? client.some(settable(route), 1, 3) : [])
      await update(withMask(route, await change(client, route, ids, settable(route)), [field]));
    if (client.isBrief) continue;
    // A flag that an update puts back to its default shows only while it has the other value.
    const flags = settable(route).filter((field) => client.service.shapes.of(route.sent[field]).type === "boolean");
    for (const value of route.role === "patch" && flags.length > 0 ? [true, false] : []) {
      await update(await setting(client, route, ids, Object.fromEntries(flags.map((flag) => [flag, value]))));
      const others = settable(route).filter((field) => !flags.includes(field));
      await update(await change(client, route, ids, client.some(others, 1, 1)));
    }
    await client.vary(route, ids, { fullness: 1 });
    await client.readBack(resource, ids);
    await client.list(resource, ids);
    await update(await setting(client, route, ids, {}));
    await client.vary(route, ids, { fullness: 1 });
  }
  await client.read(resource, sibling);
  await client.read(resource, unwritten);
  await client.list(resource, ids);
  // A write to the parent leaves its singleton.
  for (const route of parent ? updatesOf(client, parent) : []) {
    await client.readBack(parent, ids);
    await client.send(route, await change(client, route, ids));
    await client.read(resource, ids);
  }
}

/** Where times are kept to the second, a read or an update that sets one shows only after a wait. */
export async function tryAfterAWait(client: Client, makers: Route[]): Promise<void> {
  const isCoarse = ([field, value]: [string, Json]): boolean =>
    isServerSet(field) && /^\d{10}$|T[\d:]{8}(\.0+)?(Z|[+-])/.test(String(value));
  const made: [Resource, Ids][] = [];
  for (const creator of client.some(makers, 0, 8)) {
    const [resource, ids] = [creator.resource as Resource, {}];
    const canTell = client.routes(resource, "read").length > 0 && Object.keys(resource.fields).some(isServerSet);
    if (canTell && (await client.vary(creator, ids))) made.push([resource, ids]);
  }
  for (const [resource, ids] of made) await client.read(resource, ids);
  const coarse = made.filter(([resource, ids]) =>
    Object.entries(client.item(resource, ids)?.seen ?? {}).some(isCoarse),
  );
  if (coarse.length > 0) await client.wait(1000);
  for (const [resource, ids] of coarse) await client.list(resource, ids).then(() => client.read(resource, ids));
  for (const [resource, ids] of coarse)
    for (const route of updatesOf(client, resource)) {
      await client.send(route, await change(client, route, ids));
      await client.read(resource, ids);
    }
}
