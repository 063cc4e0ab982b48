import { isFreeText } from "../../contract/openapi/bounds.js";
import type { Filter, Paging, Resource, Route } from "../../contract/openapi/route.js";
import { isSameId } from "../../contract/openapi/state.js";
import { childOf, type Json, type JsonObject } from "../../json/value.js";
import type { Client } from "./client.js";
import type { Ids } from "./edits.js";
import { change, settable, updatesOf } from "./updates.js";

const MOST_ITEMS = 60;

function creatorFor(client: Client, { resource, operation }: Route): Route | undefined {
  const creators = client.creators(resource as Resource);
  return creators.find((it) => it.operation.path === operation.path) ?? creators[0];
}

/** Adds items to a list, and gives the ids of each. */
async function fill(client: Client, route: Route, shared: Ids, count: number): Promise<Ids[]> {
  const [creator, made] = [creatorFor(client, route), [] as Ids[]];
  while (creator && made.length < count) {
    const [ids, request] = await client.make(creator, shared, {
      fullness: made.length % 3 === 2 ? 0.5 : 1,
      isVaried: true,
    });
    made.push(ids);
    // Items that tie in every field but their names show an order that is not total.
    const [twin, isDue] = [{ ...ids }, creator.role === "create" && made.length % 3 === 1 && made.length < count];
    if (isDue && (await client.attempt(creator, await client.renewed(creator, request, ids), twin))) made.push(twin);
  }
  return made;
}

/** Queries for one filter, each with how many of the listed items have its value. */
function queriesFor(client: Client, route: Route, filter: Filter, listed: Json[], own: Json[]): [JsonObject, number][] {
  const { shapes } = client.service;
  const { parameter, field, bound } = filter;
  const schema = shapes.named(parameter.schema);
  const { type, items, enum: options = shapes.of(items).enum ?? [] } = shapes.of(schema);
  const valuesIn = (all: Json[]): Json[] => all.flatMap((item) => (childOf(item, field) ?? []) as Json);
  const values = [
    ...client.some([...new Set(valuesIn(own))], 1, 2),
    ...client.some([...new Set(valuesIn(listed))], own.length > 0 ? 0 : 1, 1),
    ...(type === "boolean" ? [true, false] : client.some(options, 1, 5)),
    ...(isFreeText(shapes.of(schema), field) && !client.isBrief ? [client.mark(route)] : []),
  ];
  const distinct = [...new Set(values)].filter((value) => value !== "");
  const several = type === "array" && distinct.length > 1 ? [distinct.slice(0, 2), distinct.slice(-2)] : [];
  return [...distinct.map((value) => (type === "array" ? [value] : value)), ...several]
    .filter((given) => !shapes.rejects(schema, given))
    .map((given) => {
      const matches = valuesIn(listed).filter((it) => bound || [given].flat().some((each) => isSameId(each, it)));
      return [{ [parameter.name]: given }, matches.length];
    });
}

/** Fills a list, then reads it in pages of several sizes, with each filter, and around writes. */
export async function tryPages(client: Client, route: Route): Promise<void> {
  const { random, service, isBrief } = client;
  const [resource, { limit, filters, isStable, backCursor }] = [route.resource as Resource, route.paging as Paging];
  const shared: Ids = {};
  for (const { resource: parent } of route.variables) await client.find(parent, shared);
  const made = await fill(client, route, shared, isBrief ? 2 : 3);
  // One item among them has other parents and names other items, so that a list or a filter has something to leave out.
  if (route.variables.length > 0 || filters.length > 0) await fill(client, route, {}, 1);
  made.push(...(await fill(client, route, shared, isBrief ? 1 : 3)));
  const movesOn = !isBrief && made[0] && filters.some(({ field }) => !resource.writable.has(field));
  for (const action of movesOn ? client.some(client.routes(resource, "action"), 0, 1) : [])
    await client.succeed(action, made.pop() as Ids);

  const listed = await client.traverse(route, shared, client.sized(route, 100));
  const inParts = (count: number, parts: number): JsonObject => client.sized(route, Math.ceil(count / parts) || 1);
  const { length } = listed;
  await client.traverse(route, shared);
  // Several pages, a last page that is full, one that has a single item, and the smallest pages.
  const sizes = isBrief ? [length / 3] : [length / 4, length, length / 2, length - 1, length > 12 ? length / 8 : 1];
  for (const size of limit ? new Set(sizes.map(Math.ceil)) : []) await client.traverse(route, shared, inParts(size, 1));

  const isOwn = (item: Json): boolean =>
    made.some((it) => isSameId(it[resource.path], childOf(item, resource.idField ?? "")));
  const own = listed.filter(isOwn);
  const queries = filters.map((filter) => queriesFor(client, route, filter, listed, own));
  for (const [query, count] of queries.flat())
    await client.traverse(route, shared, { ...query, ...inParts(count, isBrief ? 2 : 3) });
  if (isBrief) return;
  for (const index of backCursor && length > 3 ? [1, 3, length - 1] : []) {
    const anchor = childOf(listed[index], resource.idField ?? "") as Json;
    await client.send(route, {
      ...(await client.request(route, shared)),
      query: { [String(backCursor?.name)]: anchor, ...inParts(2, 1) },
    });
  }
  for (let left = filters.length > 1 ? 3 : 0; left > 0; left--) {
    const pair = random.shuffled(queries).slice(0, 2);
    await client.traverse(route, shared, Object.assign({}, ...pair.map((each) => random.pick(each)?.[0])));
  }
  for (const { name, schema } of route.operation.parameters.filter(
    (it) => it.in === "query" && /sort|order/i.test(it.name),
  ))
    for (const value of client.some(service.shapes.of(service.shapes.named(schema)).enum ?? [], 0, 4))
      await client.traverse(route, shared, { [name]: value, ...inParts(length, 5) });

  const drop = (): Promise<boolean> => client.remove(resource, made.splice(random.below(made.length), 1)[0] ?? {});
  let writes = 0;
  // A cursor that is an id may be refused or misread once its item is deleted.
  const write = async (): Promise<unknown> =>
    writes++ < 4 && (writes % 2 && !route.paging?.isCursorAnId ? drop() : fill(client, route, shared, 1));
  if (isStable) await client.traverse(route, shared, inParts(length, 6), write);
  await drop();
  await client.traverse(route, shared, inParts(length, 3));

  // A filter may go by an index that updates and deletions do not reach.
  const [moved, kept] = [made.shift(), made.shift()];
  for (const update of moved ? updatesOf(client, resource).slice(0, 1) : []) {
    const fields = settable(update).filter((field) => filters.some((it) => it.field === field));
    for (const ids of fields.length > 0 ? [moved, kept] : [])
      if (ids) await client.send(update, await change(client, update, ids, fields));
  }
  while (made.length > 0 && filters.length > 0) await drop();
  for (const [query] of queries.flat()) await client.traverse(route, shared, { ...query, ...client.sized(route, 100) });
}

/** A list that is longer than a page of the usual size. */
export async function tryLongList(client: Client, route: Route): Promise<void> {
  const { shapes } = client.service;
  const usual = Number(shapes.of(shapes.named(route.paging?.limit?.schema)).default ?? 20);
  const shared: Ids = {};
  const { length } = await client.traverse(route, shared, client.sized(route, 100));
  if (length > usual || usual >= MOST_ITEMS) return;
  await fill(client, route, shared, usual + 2 - length);
  await client.traverse(route, shared);
  await client.traverse(route, shared, client.sized(route, 100));
  await client.traverse(route, shared, client.sized(route, 7));
}
