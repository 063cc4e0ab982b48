import { marksIn } from "../../contract/openapi/marks.js";
import {
  isAbsence,
  isRefusal,
  isSuccess,
  PLACES,
  type RestReply,
  type RestRequest,
  valueOf,
} from "../../contract/openapi/message.js";
import {
  documents,
  isRemover,
  isUpdate,
  isWrite,
  type Resource,
  type Route,
  routeFor,
  type Service,
} from "../../contract/openapi/route.js";
import { idOfNew, isSameId, keyOf, parentsIn, parentsOfNew } from "../../contract/openapi/state.js";
import { everydayValue } from "../../contract/openapi/values.js";
import { idAfterUpdate, namedIn } from "../../contract/openapi/named.js";
import { isFixed, mayBePartial } from "../../contract/openapi/options.js";
import { itemsIn } from "../../contract/openapi/paging.js";
import { Random } from "../../json/random.js";
import { childOf, type Json, type JsonObject } from "../../json/value.js";
import { scalarText } from "../../schema/openapi/serialise.js";
import { Undecidable } from "../target.js";
import { noveltyOf } from "./novelty.js";

type Send = (route: Route, request: RestRequest) => Promise<RestReply>;

interface Made {
  resource: Resource;
  /** Its own id and those of its parents, by the path of each one's resource. */
  ids: JsonObject;
  /** The request that made it, whose tenant or version its deletion must have too. */
  origin: RestRequest;
  isGone: boolean;
  /** A write may have given it another path, so a 404 at this one does not show that it is gone. */
  mayHaveMoved?: true;
}

const MOVES = /renam|\bmove|transfer/i;
/** The actions that end an item's use, after which a service may let it be deleted. */
const CLOSES = /\}[/:](cancel|close|archive|deactivate|disable|unpublish|stop|return|unlock|release)\/?$/i;
const MOST_LISTED = 100_000;
export const MAY_BE_TAKEN = "might replace the";

/** A request that is not sent, as it might change what Assay did not make. */
export class NotOwned extends Undecidable {}

/** What the case in hand has made. Every write passes here, whether it was generated, shrunk, replayed or written by hand. */
export interface Ownership {
  /** Throws `NotOwned` unless the request can reach only what the case made. */
  permit(route: Route, request: RestRequest): Promise<void> | undefined;
  note(route: Route, request: RestRequest, reply: RestReply): void;
  /** Deletes what the case made, and starts the next. */
  cleanUp(): Promise<void>;
  /** The paths of what could not be deleted. */
  readonly leftBehind: string[];
}

/** `mayCall` says which operations may be used to look for an item, to make it deletable and to delete it. */
export function createOwnership(service: Service, send: Send, mayCall = (_: Route): boolean => true): Ownership {
  const { shapes } = service;
  let made = new Map<string, Made>();
  const leftBehind: string[] = [];
  /** The items that lists have shown and the case had not made, each with the number of the last request by then. */
  const listed = new Map<string, number>();
  const numbers = new WeakMap<RestRequest, number>();
  let requests = 0;
  /** The items that a create of this case gave, and that may not be new. */
  const handedBack = new Set<string>();
  const readOf = (resource: Resource): Route | undefined =>
    [routeFor(resource, "read")].find((it) => it && mayCall(it));
  /** The resources of which an item has been found at the path that was inferred for it. */
  const found = new Set<Resource>();
  const pathOf = ({ resource, ids }: Made): string => {
    const values = [...resource.scope, resource].map(({ path }) => scalarText(ids[path] ?? "?"));
    const path = resource.path.replace(/\{[^}]*\}/g, () => values.shift() ?? "");
    if (ids[resource.path] === undefined) return `${path} (its id was not shown)`;
    return resource.variable ? path : `${path} (id ${values[0]})`;
  };

  /** A request for one item, with whatever else the operation requires. */
  function requestFor(route: Route, ids: JsonObject, origin: RestRequest): RestRequest {
    const request: RestRequest = {
      path: Object.fromEntries(route.variables.map(({ name, resource }) => [name, ids[resource.path] ?? null])),
    };
    const style = {
      random: new Random(0),
      mark: () => "assay",
      uuid: () => crypto.randomUUID(),
      fullness: 0,
      prefersExamples: true,
      day: 0,
      now: Date.now(),
    };
    for (const it of route.operation.parameters.filter(({ required, in: place }) => required && place !== "path")) {
      const value = isFixed(it) ? valueOf(origin, it) : undefined;
      (request[PLACES[it.in]] ??= {})[it.name] =
        value ?? everydayValue(shapes, shapes.named(it.schema), it.name, style) ?? null;
    }
    if (route.idempotencyKey?.required) (request.headers ??= {})[route.idempotencyKey.name] = crypto.randomUUID();
    return request;
  }

  /** An id that the client chooses may be that of an item which is there, and a write would replace it. */
  async function permitNew(route: Route, request: RestRequest, ids: JsonObject, id: Json): Promise<void> {
    const resource = route.resource as Resource;
    const read = readOf(resource);
    // With no way to look, it is enough that the parent is the case's own.
    const isVacant = read
      ? isRefusal(await send(read, requestFor(read, { ...ids, [resource.path]: id }, request)))
      : resource.scope.length > 0;
    if (!isVacant)
      throw new NotOwned(
        `${route.name} ${MAY_BE_TAKEN} ${resource.noun} ${scalarText(id)}, which this case did not make`,
      );
  }

  async function write(route: Route, { resource, ids, origin }: Made): Promise<RestReply> {
    const [request, read] = [requestFor(route, ids, origin), readOf(resource)];
    if (route.ifMatch && (route.needsIfMatch || documents(route, 428))) {
      const etag = read && (await send(read, requestFor(read, ids, origin))).headers.etag;
      request.headers = { ...request.headers, [route.ifMatch.name]: etag ?? "*" };
    }
    return send(route, request);
  }

  async function remove(item: Made): Promise<boolean> {
    const { resource, mayHaveMoved } = item;
    const route = resource.routes.find(
      (it) => isRemover(it) && mayCall(it) && it.variables.at(-1)?.resource === resource,
    );
    if (!route || item.ids[resource.path] === undefined) return false;
    let reply = await write(route, item);
    for (const action of resource.routes.filter((it) => it.role === "action" && !it.operation.body?.required)) {
      const mayHelp = reply.status === 409 && CLOSES.test(action.operation.path) && mayCall(action);
      if (mayHelp && isSuccess(await write(action, item))) reply = await write(route, item);
    }
    if (isSuccess(reply)) found.add(resource);
    return isSuccess(reply) || (isAbsence(reply) && found.has(resource) && !mayHaveMoved);
  }

  function noteListed(route: Route, resource: Resource, ids: JsonObject, reply: RestReply): void {
    for (const each of itemsIn(route, reply) ?? []) {
      const id = childOf(each, resource.idField ?? "") as Json | undefined;
      const key = keyOf(resource, ids, id);
      if (id !== undefined && !made.has(key) && !listed.has(key) && listed.size < MOST_LISTED)
        listed.set(key, requests);
    }
  }

  function noteCreated(route: Route, request: RestRequest, reply: RestReply): void {
    const resource = route.resource as Resource;
    const id = idOfNew(route, request, reply);
    const ids = { ...parentsOfNew(route, request, reply), ...(id !== undefined && { [resource.path]: id }) };
    const item: Made = { resource, ids, origin: request, isGone: false };
    if (id === undefined) return void made.set(`unknown ${made.size}`, item);
    const key = keyOf(resource, ids, id);
    // The id of a PUT has been found vacant.
    const wasListed = !route.upserts && (listed.get(key) ?? Infinity) < (numbers.get(request) ?? 0);
    const isPlain = route.upserts || made.has(key);
    const novelty = isPlain ? "new" : wasListed ? "old" : noveltyOf(route, request, reply);
    if (novelty === "new") return void (made.set(key, item), listed.delete(key));
    if (novelty === "unsure") noteLeft(`${pathOf(item)} (it may have been there before)`);
    handedBack.add(key);
  }

  const noteLeft = (path: string): void => void (leftBehind.includes(path) || leftBehind.push(path));

  /** A create that fails with a 5xx may have stored its item all the same. */
  function noteBroken(route: Route, request: RestRequest, reply: RestReply): void {
    const resource = route.resource as Resource;
    const id = idOfNew(route, request, reply);
    const ids = parentsIn(route, request);
    if (id === undefined || marksIn(id).length === 0)
      return noteLeft(`${route.operation.path} (perhaps, since ${route.name} answered ${reply.status})`);
    const item = { resource, ids: { ...ids, [resource.path]: id }, origin: request, isGone: false };
    made.set(keyOf(resource, ids, id), item);
  }

  return {
    leftBehind,
    permit(route, request) {
      if (!isWrite(route)) return undefined;
      numbers.set(request, ++requests);
      if (route.role === "foreign") throw new NotOwned(`${route.name} may change what Assay did not make`);
      const ids = parentsIn(route, request);
      const all = [...made.values()];
      const isOwn = ({ path, partOf }: Resource, id = ids[path]): boolean =>
        partOf
          ? made.has(keyOf(partOf.resource, ids))
          : all.some((it) => it.resource.path === path && isSameId(it.ids[path], id));
      const resource = route.resource as Resource;
      const other = route.variables.slice(0, route.upserts ? -1 : undefined).find((it) => !isOwn(it.resource));
      if (other) {
        const { noun, path } = other.resource;
        const does = handedBack.has(keyOf(other.resource, ids)) ? MAY_BE_TAKEN : "names the";
        throw new NotOwned(
          `${route.name} ${does} ${noun} ${scalarText(ids[path] ?? null)}, which this case did not make`,
        );
      }
      const field = resource.idField ?? "";
      const chosen = route.upserts
        ? ids[resource.path]
        : route.sent[field] && route.role !== "action"
          ? namedIn(route, request)?.[field]
          : undefined;
      if (chosen === undefined || chosen === null || typeof chosen === "object" || chosen === "") return undefined;
      const isUnheardOf = marksIn(chosen).length > 0 || /^a55a[\da-f]{4}-/.test(String(chosen));
      return isUnheardOf || isOwn(resource, chosen) ? undefined : permitNew(route, request, ids, chosen);
    },
    note(route, request, reply) {
      const { resource, role } = route;
      if (resource && role === "create" && reply.status >= 500) noteBroken(route, request, reply);
      if (!resource || !isSuccess(reply)) return;
      const ids = parentsOfNew(route, request, reply);
      if (role === "list") noteListed(route, resource, ids, reply);
      const known = made.get(keyOf(resource, ids));
      if (known && role !== "create") found.add(resource);
      if (known && role === "action" && MOVES.test(route.operation.path)) known.mayHaveMoved = true;
      const name = isUpdate(route) ? idAfterUpdate(route, request, reply) : undefined;
      // An action may make an item too, as a copy does. Nothing says that it is Assay's to delete.
      const { location } = reply.headers;
      const isElsewhere = location && !location.split("/").includes(scalarText(ids[resource.path] ?? null));
      if (role === "action" && reply.status === 201 && isElsewhere) leftBehind.push(location.replace(/[?#].*/, ""));
      // An update that sets the id may rename the item. Only a name with Assay's mark is surely nobody else's.
      if (known && name !== undefined && marksIn(name).length > 0 && !made.has(keyOf(resource, ids, name)))
        made.set(keyOf(resource, ids, name), {
          resource,
          ids: { ...ids, [resource.path]: name },
          origin: request,
          isGone: false,
        });
      if (known && isRemover(route)) known.isGone = !mayBePartial({ service, route, request });
      else if (known && role !== "create" && isWrite(route)) known.isGone = false;
      else if (role === "create" || route.upserts) noteCreated(route, request, reply);
    },
    async cleanUp() {
      const all = [...made.values()].reverse();
      made = new Map();
      handedBack.clear();
      // One item may be kept by another that names it, so a second round follows if the first was of use.
      for (
        let left = all.filter(({ isGone }) => !isGone), before = Infinity;
        left.length > 0 && left.length < before;
      ) {
        before = left.length;
        for (const item of left) item.isGone = await remove(item).catch(() => false);
        left = left.filter(({ isGone }) => !isGone);
      }
      const wentWithParent = ({ resource, ids }: Made): boolean =>
        all.some(
          (it) =>
            it.isGone &&
            resource.scope.includes(it.resource) &&
            isSameId(it.ids[it.resource.path], ids[it.resource.path]),
        );
      leftBehind.push(...all.filter((item) => !item.isGone && !wentWithParent(item)).map(pathOf));
    },
  };
}
