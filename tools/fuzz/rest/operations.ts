import { isForm, isJsonPatch } from "../../contract/openapi/content.js";
import { isRefusal, PLACES, type RestRequest } from "../../contract/openapi/message.js";
import { documents, isWrite, type Route } from "../../contract/openapi/route.js";
import { isObject, valueAt, withValueAt } from "../../json/value.js";
import { isJsonType } from "../../schema/openapi/messages.js";
import type { Client } from "./client.js";
import { type Edge, edgesOf, withEdge } from "./edges.js";
import type { Ids } from "./edits.js";
import { updatesOf } from "./updates.js";

// The cases that try one operation.

const MOST_EDGES = 120;

/** Makes the item that an operation is to show or change. A singleton is written before it is read or deleted. */
async function stock(client: Client, route: Route, ids: Ids, fullness: number): Promise<void> {
  const { role, resource } = route;
  const [creator] = resource && role !== "create" && !route.upserts ? client.creators(resource) : [];
  if (creator) await client.succeed(creator, ids, { fullness });
  const [write] = resource?.isSingleton && (role === "read" || role === "delete") ? updatesOf(client, resource) : [];
  if (write) await client.succeed(write, ids);
}

/** It succeeds, and not without credentials. */
export async function tryOperation(client: Client, route: Route): Promise<void> {
  const { resource, role } = route;
  const ids: Ids = {};
  await stock(client, route, ids, 1);
  if (route.isSecured) {
    const request = await client.request(route, ids, { fullness: role === "patch" ? 1 : 0 });
    for (const credentials of ["none", "wrong"] as const) await client.send(route, { ...request, credentials });
    const { security } = route.operation;
    const needed = Object.keys(security[0] ?? {}).filter((name) => security.every((it) => name in it));
    for (const scheme of Object.keys(security[0] ?? {}).length > 1 ? needed : [])
      await client.send(route, { ...request, credentials: client.random.pick(["none", "wrong"]), scheme });
    if (isWrite(route) && role !== "create") await client.readBack(resource, ids);
  }
  const request = await client.succeed(route, ids, { fullness: client.random.pick([0, 0.5, 1]) });
  if (role === "create" && resource) await client.list(resource, ids);
  else if (isWrite(route)) await client.readBack(resource, ids);
  // A cache may answer before the credentials are looked at.
  else if (request && route.isSecured) await client.send(route, { ...request, credentials: "none" });
  const cursor = route.paging?.cursor;
  if (request && cursor)
    await client.send(route, { ...request, query: { ...request.query, [cursor.name]: client.madeUp(route, cursor) } });
}

/** It takes each of its parameters and media types, and ids and cursors that name nothing. */
export async function tryParameters(client: Client, route: Route): Promise<void> {
  const ids: Ids = {};
  await stock(client, route, ids, 0);
  const request = route.role === "delete" ? undefined : await client.succeed(route, ids);
  if (!request) return;
  // An item with its defaults may be public where a fuller one is not.
  if (route.isSecured && !isWrite(route)) await client.send(route, { ...request, credentials: "none" });
  const optional = client
    .parameters(route)
    .filter((it) => !it.required && it !== route.ifMatch && it !== route.ifNoneMatch);
  for (const parameter of client.some(optional, 0, 12)) {
    const value = await client.parameterValue(route, parameter, ids, { prefersExamples: client.random.chance(0.5) });
    const path = [PLACES[parameter.in], parameter.name];
    await client.send(route, withValueAt(await client.renewed(route, request, ids), path, value) as RestRequest);
  }
  for (const { mediaType, schema } of route.operation.body?.content ?? []) {
    const isWritable = (isJsonType(mediaType) || isForm(mediaType)) && !isJsonPatch(mediaType);
    if (mediaType === route.content?.mediaType || !isWritable) continue;
    const body = await client.value(route, client.service.shapes.named(schema), "", ids, {
      fullness: isForm(mediaType) ? 0 : 1,
    });
    await client.attempt(route, { ...(await client.renewed(route, request, ids)), mediaType, body }, ids);
    await client.readBack(route.resource, ids);
  }
  for (const parameter of isWrite(route) ? [] : route.operation.parameters.filter((it) => it.in === "path"))
    await client.send(route, {
      ...request,
      path: { ...request.path, [parameter.name]: client.madeUp(route, parameter) },
    });
}

/** An action that is refused, as too early or as a repeat, changes nothing. */
export async function tryRepeat(client: Client, route: Route): Promise<void> {
  const ids: Ids = {};
  await stock(client, route, ids, 0.5);
  for (let round = 0, isReady = false; round < 4; round++) {
    await client.readBack(route.resource, ids);
    if (await client.attempt(route, await client.request(route, ids), ids)) isReady = true;
    else await client.readBack(route.resource, ids);
    if (!isReady && round === 0) await client.prepare(route, ids);
  }
}

/** The edges in rounds, each of which has at most one for a parameter or a field. */
function inRounds({ sentAt }: Route, edges: Edge[]): Edge[][] {
  const [rounds, counts] = [[] as Edge[][], new Map<string, number>()];
  for (const edge of edges) {
    const field = edge.path.slice(0, edge.path[0] === "body" ? sentAt.length + 2 : 2).join();
    const round = counts.get(field) ?? 0;
    counts.set(field, round + 1);
    (rounds[round] ??= []).push(edge);
  }
  return rounds;
}

async function tryBounds(client: Client, route: Route, ids: Ids, usual: RestRequest, edges: Edge[]): Promise<void> {
  const { resource, role } = route;
  async function accepts(...some: Edge[]): Promise<boolean> {
    const request = some.reduce((so, edge) => withEdge(route, so, edge), await client.renewed(route, usual, ids));
    const isAccepted = await client.attempt(route, request, ids);
    if (isAccepted && isWrite(route) && resource) await client.readBack(resource, ids);
    // The next would conflict with it in whatever the two share.
    if (isAccepted && role === "create" && resource) await client.remove(resource, ids);
    return isAccepted;
  }
  const [alone, ...rest] = client.some(edges, Infinity, MOST_EDGES);
  for (const round of alone ? [[alone], ...client.some(inRounds(route, rest), 0)] : []) {
    if (await accepts(...round)) continue;
    for (const edge of client.some(round, 3)) {
      if (round.length > 1 && (await accepts(edge))) continue;
      // A refusal counts only straight after a success that differs in nothing else.
      const isAbsent = valueAt(usual, edge.path) === undefined;
      if (await accepts(...(isAbsent ? [{ ...edge, make: () => edge.usual }] : []))) await accepts(edge);
      else if (!isAbsent) return;
    }
  }
}

/** Each near miss is refused and changes nothing, and each bound is accepted. */
export async function tryEdges(client: Client, route: Route): Promise<void> {
  const { resource, role, operation } = route;
  const ids: Ids = {};
  await stock(client, route, ids, 0.5);
  // These may succeed only once, so their near misses come first.
  const isFinal = role === "delete" || role === "action";
  if (isFinal) await client.prepare(route, ids);
  const usual = await client[isFinal ? "request" : "succeed"](route, ids, { fullness: 1 });
  if (!usual) return;
  const { valid, invalid } = await edgesOf(client, route, usual, ids);
  // A near miss that is refused as a conflict shows nothing.
  if (role === "create" && resource) await client.remove(resource, ids);
  // What a refused write must leave alone is known only once it has been read.
  const last = client.isBrief || !isWrite(route) ? undefined : route.variables.at(route.upserts ? -2 : -1)?.resource;
  if (last) await client.read(last, ids);
  for (const edge of client.some(invalid, 4, MOST_EDGES))
    await client.send(route, withEdge(route, await client.renewed(route, usual, ids), edge));
  const { body, ...bare } = await client.renewed(route, usual, ids);
  if (isObject(body) && isJsonType(route.content?.mediaType ?? "") && !client.isBrief) {
    if (operation.body?.required) await client.send(route, { ...bare, brokenBody: '{"cut short":' });
    if (documents(route, 415)) await client.send(route, { ...bare, body, mediaType: "text/plain" });
  }
  if (role === "create" && resource) await client.list(resource, ids);
  else if (isWrite(route)) await client.readBack(resource, ids);
  if (last && last !== resource) await client.read(last, ids);
  if (role === "action" && isRefusal(await client.send(route, await client.renewed(route, usual, ids)))) return;
  if (role !== "delete") await tryBounds(client, route, ids, usual, valid);
}
