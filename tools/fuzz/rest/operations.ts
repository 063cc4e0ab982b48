import { isForm, isJsonPatch } from "../../contract/openapi/content.js";
import { isRefusal, PLACES, type RestRequest } from "../../contract/openapi/message.js";
import { isUpdate, isWrite, type Route } from "../../contract/openapi/route.js";
import { isObject, withValueAt } from "../../json/value.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import { type Client, type Ids, withFields } from "./client.js";
import { settable } from "./items.js";
import { edgesOf, withEdge } from "./edges.js";

// The cases that try one operation.

const MOST_EDGES = 60;

/** Some actions succeed only after others, as shipping follows paying. */
async function reach(
  client: Client,
  route: Route,
  ids: Ids,
  manner: { fullness: number },
): Promise<RestRequest | undefined> {
  let request = await client.succeed(route, ids, manner);
  const { resource } = route.variables.at(-1) ?? {};
  const children = client.service.resources.filter(
    (it) => it.creators.some(({ variables }) => variables.at(-1)?.resource === resource) && it !== resource,
  );
  const others = [
    ...client.routes(resource, "action", "patch"),
    ...children.flatMap((it) => client.creators(it)),
  ].filter((it) => it !== route);
  for (
    let round = 0;
    !request && resource && others.length > 0 && client.creators(resource).length > 0 && round < 4;
    round++
  ) {
    for (const it of [resource, ...children]) delete ids[it.path];
    for (const other of client.random.shuffled(others).slice(0, 4)) {
      await client.succeed(other, ids);
      if ((request = await client.succeed(route, ids, manner))) break;
    }
  }
  return request;
}

/** It succeeds, with each parameter and media type, and not without credentials. */
export async function tryOperation(client: Client, route: Route): Promise<void> {
  const { random } = client;
  const { resource, paging, role } = route;
  const ids: Ids = {};
  if (role === "list" && resource && client.creators(resource).length > 0) await client.find(resource, ids);
  for (const credentials of route.isSecured ? (["none", "wrong"] as const) : [])
    await client.send(route, { ...(await client.request(route, ids, { fullness: 0 })), credentials });
  if (route.isSecured && isWrite(route) && role !== "create") await client.readBack(resource, ids);
  const request = await reach(client, route, ids, { fullness: random.pick([0, 0.5, 1]) });
  if (isWrite(route)) await client.readBack(resource, ids);
  if (!request || role === "delete") return;
  if (role === "create") await client.send(route, request);
  if (isUpdate(route) && resource) {
    // Every field set, and then as few as can be.
    await client.succeed(route, ids, { fullness: 1 });
    const nulls = settable(route).filter(
      (field) => role === "patch" && client.service.shapes.accepts(route.sent[field] ?? true, null),
    );
    const least = await client.request(route, ids, { fullness: 0 });
    await client.send(
      route,
      withFields(client.service, route, least, Object.fromEntries(nulls.map((field) => [field, null]))),
    );
    await client.readBack(resource, ids);
  }

  const special = [route.ifMatch, route.ifNoneMatch, paging?.cursor];
  for (const parameter of random
    .shuffled(client.parameters(route).filter((it) => !it.required && !special.includes(it)))
    .slice(0, 8)) {
    const value = await client.parameterValue(route, parameter, ids, { prefersExamples: random.chance(0.5) });
    await client.send(
      route,
      withValueAt(
        await client.renewed(route, request, ids),
        [PLACES[parameter.in], parameter.name],
        value,
      ) as RestRequest,
    );
  }
  for (const { mediaType, schema } of route.operation.body?.content ?? []) {
    if (
      mediaType === route.content?.mediaType ||
      isJsonPatch(mediaType) ||
      !(isJsonType(mediaType) || isForm(mediaType))
    )
      continue;
    const body = await client.value(route, client.service.shapes.named(schema), "", ids, { fullness: 0 });
    await client.attempt(route, { ...(await client.renewed(route, request, ids)), mediaType, body }, ids);
  }
  const last = route.operation.parameters.find((it) => it.in === "path" && it.name === route.variables.at(-1)?.name);
  if (last && !isWrite(route))
    await client.send(route, { ...request, path: { ...request.path, [last.name]: await client.madeUp(route, last) } });
}

/** Each near miss is refused and changes nothing, and each bound is accepted. */
export async function tryEdges(client: Client, route: Route): Promise<void> {
  const { random } = client;
  const { resource, role } = route;
  const ids: Ids = {};
  if (role === "list" && resource && client.creators(resource).length > 0) await client.find(resource, ids);
  // These may succeed only once, so their near misses come first.
  const isFinal = role === "delete" || role === "action";
  const manner = { fullness: random.pick([1, 1, 0.3]) };
  const usual = isFinal ? await client.request(route, ids, manner) : await client.succeed(route, ids, manner);
  if (!usual) return;
  const { valid, invalid } = await edgesOf(client, route, usual, ids);
  for (const edge of random.shuffled(invalid).slice(0, MOST_EDGES))
    await client.send(route, withEdge(await client.renewed(route, usual, ids), edge));
  const { body, ...bare } = await client.renewed(route, usual, ids);
  if (isObject(body) && route.operation.body?.required && isJsonType(route.content?.mediaType ?? ""))
    await client.send(route, { ...bare, brokenBody: '{"cut short":' });
  if (isWrite(route)) await client.readBack(resource, ids);
  if (role === "create" && resource) await client.list(resource, ids);

  for (const edge of role === "delete" ? [] : random.shuffled(valid).slice(0, MOST_EDGES)) {
    const atEdge = async (): Promise<RestRequest> => withEdge(await client.renewed(route, usual, ids), edge);
    if (await client.attempt(route, await atEdge(), ids)) {
      if (isWrite(route) && resource && edge.path[0] === "body") await client.read(resource, ids);
    } else if (isRefusal(await client.send(route, await client.renewed(route, usual, ids)))) return;
    // The refusal counts only straight after a success that differs in nothing else.
    else await client.send(route, await atEdge());
  }
}
