import { isFreeText } from "../../contract/openapi/bounds.js";
import { itemsIn } from "../../contract/openapi/paging.js";
import type { Paging, Resource, Route } from "../../contract/openapi/route.js";
import { fieldsOf } from "../../contract/openapi/state.js";
import { childOf, type Json, type JsonObject } from "../../json/value.js";
import type { Client, Ids } from "./client.js";

const MOST_ITEMS = 60;

/** Fills a list, then reads it in pages of several sizes, with each filter, and around writes. */
export async function tryPages(client: Client, route: Route): Promise<void> {
  const { random, service } = client;
  const [resource, { limit, filters, isStable }] = [route.resource as Resource, route.paging as Paging];
  const creators = client.creators(resource);
  const creator = creators.find(({ operation }) => operation.path === route.operation.path) ?? creators[0];
  const [remove] = client.routes(resource, "delete");
  const shape = service.shapes.of(service.shapes.named(limit?.schema));
  const sized = (size: number): JsonObject =>
    limit ? { [limit.name]: Math.min(Math.max(size, Number(shape.minimum ?? 1)), Number(shape.maximum ?? size)) } : {};
  const shared: Ids = {};
  const made: Ids[] = [];
  const usualSize = Number(shape.default ?? 20);
  const count = random.chance(0.2) && usualSize < MOST_ITEMS && remove ? usualSize + 2 : random.integer(4, 7);
  async function add(): Promise<void> {
    if (!creator) return;
    const [ids, request] = await client.make(creator, shared, { fullness: random.pick([1, 1, 0.5]) });
    made.push(ids);
    // Items that tie in every field but their names show an order that is not total.
    const twin = { ...ids };
    if (
      creator.role === "create" &&
      random.chance(0.3) &&
      (await client.attempt(creator, await client.renewed(creator, request, ids), twin))
    )
      made.push(twin);
  }
  async function drop(): Promise<void> {
    const [ids] = made.splice(random.below(made.length), 1);
    if (remove && ids) await client.send(remove, await client.request(remove, ids));
  }
  for (let i = 0; i < count && made.length < count; i++) await add();

  const listed = itemsIn(route, await client.send(route, await client.request(route, shared))) ?? [];
  await client.traverse(route, shared);
  for (const size of limit ? [random.pick([1, 2]), 3, made.length || 5, Math.ceil(listed.length / 2) + 1, 50] : [])
    await client.traverse(route, shared, sized(size));

  const queries: JsonObject[] = [];
  for (const { parameter, field } of filters) {
    const schema = service.shapes.named(parameter.schema);
    const own = made.flatMap((ids) => client.item(resource, ids) ?? []).map(fieldsOf);
    const { enum: options = [], type } = service.shapes.of(schema);
    const values = [...own, ...listed].flatMap((item) => (childOf(item, field) ?? []) as Json);
    const chosen = [
      ...random.shuffled([...new Set(values)]).slice(0, 2),
      ...(type === "boolean" ? [true, false] : options.slice(0, 4)),
    ];
    if (isFreeText(service.shapes.of(schema), field)) chosen.push(client.mark(route));
    for (const value of new Set(chosen)) {
      const query = { [parameter.name]: type === "array" ? [value] : value };
      if (value === "" || service.shapes.rejects(schema, query[parameter.name] as Json)) continue;
      queries.push(query);
      await client.traverse(route, shared, { ...query, ...sized(random.pick([1, 1, 2, listed.length > 20 ? 50 : 2])) });
    }
  }
  if (filters.length > 1) await client.traverse(route, shared, { ...random.pick(queries), ...random.pick(queries) });
  for (const { name, schema } of route.operation.parameters.filter(
    (it) => it.in === "query" && /sort|order/i.test(it.name),
  ))
    for (const value of random.shuffled(service.shapes.of(service.shapes.named(schema)).enum ?? []).slice(0, 3))
      await client.traverse(route, shared, { [name]: value, ...sized(2) });

  let writes = 0;
  if (isStable && creator)
    await client.traverse(route, shared, sized(2), async () => writes++ < 4 && (random.chance(0.5) ? add() : drop()));
  await drop();
  await client.traverse(route, shared, sized(random.pick([2, 3])));
}
