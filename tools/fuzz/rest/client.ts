import { mayBeUnique } from "../../contract/openapi/bounds.js";
import { isJsonPatch } from "../../contract/openapi/content.js";
import { isIgnored } from "../../contract/openapi/flaw.js";
import { createMarks, markedUuid } from "../../contract/openapi/marks.js";
import { isSuccess, PLACES, type RestReply, type RestRequest } from "../../contract/openapi/message.js";
import { itemsIn, nextQuery } from "../../contract/openapi/paging.js";
import {
  documents,
  isUpdate,
  isWrite,
  type Resource,
  type Role,
  type Route,
  type Service,
} from "../../contract/openapi/route.js";
import { idOfNew, type Item, keyOf, parentsOfNew, type RestState } from "../../contract/openapi/state.js";
import { everydayValue, type ValueStyle } from "../../contract/openapi/values.js";
import { isIdName } from "../../contract/openapi/words.js";
import { remembered } from "../../json/memo.js";
import { Random } from "../../json/random.js";
import { childOf, isObject, type Json, type JsonObject, valueAt, withValueAt } from "../../json/value.js";
import { mapParts } from "../../json/walk.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import type { Driver } from "../driver.js";

/** The id of one item of each resource, by the resource's path. Whatever a request needs is made and added. */
export type Ids = JsonObject;
export type Manner = Partial<Pick<ValueStyle, "fullness" | "prefersExamples">>;

export interface Scope {
  /** The operations that may be called. */
  operations: readonly string[];
  /** The headers and query parameters whose values the user gives, in lower case. */
  supplied: readonly string[];
}

/** Ends a case that cannot go on: it has failed, or what it needs cannot be made. */
export class CaseOver extends Error {}

const MOST_PAGES = 25;
/** Tried in turn until a request succeeds. */
const FALLBACKS: Manner[] = [
  { fullness: 0 },
  { fullness: 0, prefersExamples: true },
  { fullness: 1 },
  { fullness: 1, prefersExamples: true },
];

/** A client of the service, for one case. It knows how to make an item, and all that the item needs. */
export class Client {
  private readonly marks = new Map<string, () => string>();
  private readonly making: Resource[] = [];

  constructor(
    readonly service: Service,
    private readonly driver: Driver,
    readonly random: Random,
    private readonly scope: Scope,
  ) {}

  get state(): RestState {
    return this.driver.state as RestState;
  }

  routes(resource: Resource | undefined, ...roles: Role[]): Route[] {
    return (resource?.routes ?? []).filter(
      ({ role, name }) => roles.includes(role) && this.scope.operations.includes(name),
    );
  }

  creators(resource: Resource): Route[] {
    return resource.creators.filter(({ name }) => this.scope.operations.includes(name));
  }

  /** The parameters whose values are Assay's to choose. */
  parameters({ operation }: Route): HttpParameter[] {
    return operation.parameters.filter(
      (it) => !isIgnored(it) && (it.in === "path" || !this.scope.supplied.includes(it.name.toLowerCase())),
    );
  }

  item(resource: Resource, ids: Ids): Item | undefined {
    return this.state.items[keyOf(resource, ids)];
  }

  mark({ resource, role, name }: Route): string {
    return remembered(this.marks, resource && role !== "action" ? resource.path : name, createMarks)();
  }

  async send({ name }: Route, request: RestRequest): Promise<RestReply> {
    const response = (await this.driver.call({ operation: name, args: [request] }))?.entry.response;
    if (this.driver.stopped || response?.kind !== "reply") throw new CaseOver();
    return response.value as RestReply;
  }

  async race(requests: [Route, RestRequest][]): Promise<void> {
    await this.driver.race(requests.map(([{ name }, request]) => [{ operation: name, args: [request] }]));
    if (this.driver.stopped) throw new CaseOver();
  }

  /** A value for a schema, with the items that it names made first. */
  async value(route: Route, schema: Schema, name: string, ids: Ids, manner: Manner = {}): Promise<Json | undefined> {
    const { service, random } = this;
    const seed = random.below(2 ** 32);
    const style = {
      mark: () => this.mark(route),
      uuid: markedUuid,
      fullness: 0.6,
      day: 30 + random.below(300),
      now: this.driver.now,
      ...manner,
    };
    const [lacking, tried] = [new Set<Resource>(), new Set<Resource>()];
    const others: Ids = {};
    const idFor: ValueStyle["idFor"] = (field, part, isRequired) => {
      const own = route.resource;
      if (own && field === own.idField && isUpdate(route)) return isRequired ? ids[own.path] : null;
      const named = service.referredBy(field, part, route);
      if (!named)
        return isIdName(field) && (isRequired || !/external|reference|correlation|request/i.test(field))
          ? null
          : undefined;
      const id = (named === own ? others : ids)[named.path];
      const canMake =
        this.creators(named).length > 0 &&
        this.making.length < 2 &&
        named !== own &&
        !named.scope.some((it) => it === own || this.making.includes(it));
      if (id === undefined && !tried.has(named) && !this.making.includes(named) && (isRequired || canMake))
        lacking.add(named);
      return id ?? null;
    };
    for (;;) {
      const value = everydayValue(service.shapes, schema, name, { ...style, random: new Random(seed), idFor });
      if (lacking.size === 0) return value;
      for (const resource of lacking) {
        tried.add(resource);
        const id = await this.find(resource, resource === route.resource ? without(ids, resource) : ids).catch(
          (error: unknown) => {
            // The request may do without it.
            if (this.driver.stopped || !(error instanceof CaseOver)) throw error;
          },
        );
        if (resource === route.resource) others[resource.path] = id ?? null;
      }
      lacking.clear();
    }
  }

  /** The id of an item: one of Assay's own if it can make one, and else one that is listed. */
  async find(resource: Resource, ids: Ids): Promise<Json | undefined> {
    if (resource.partOf) return this.find(resource.partOf.resource, ids).then(() => ids[resource.path]);
    if (ids[resource.path] !== undefined || this.making.includes(resource)) return ids[resource.path];
    const [creator, list] = [
      this.random.pick(this.creators(resource)) as Route | undefined,
      this.routes(resource, "list")[0],
    ];
    this.making.push(resource);
    try {
      if (creator) await this.succeed(creator, ids, { fullness: this.random.pick([0, 0, 0.5]) });
      else if (list) {
        const listed = itemsIn(list, await this.send(list, await this.request(list, ids))) ?? [];
        const id = childOf(this.random.pick(listed), resource.idField ?? "") as Json | undefined;
        if (id !== undefined && id !== null) ids[resource.path] = id;
      }
    } finally {
      this.making.pop();
    }
    return ids[resource.path];
  }

  /** A valid request, for the items in `ids`. */
  async request(route: Route, ids: Ids, manner: Manner = {}): Promise<RestRequest> {
    const { shapes } = this.service;
    const request: RestRequest = {};
    const { parameters, body } = route.operation;
    for (const { name, resource } of route.variables) {
      const parameter = parameters.find((it) => it.in === "path" && it.name === name) as HttpParameter;
      const isNew = route.upserts && resource === route.resource;
      let id = isNew ? ids[resource.path] : await this.find(resource, ids);
      if (id === undefined && !isNew && isWrite(route)) throw new CaseOver();
      id ??= isNew
        ? await this.madeUp(route, parameter)
        : (parameter.examples[0] ??
          shapes.of(shapes.named(parameter.schema)).examples?.[0] ??
          (await this.madeUp(route, parameter)));
      request.path = { ...request.path, [name]: id };
    }
    for (const parameter of parameters.filter(
      (it) => it.required && it.in !== "path" && !isIgnored(it) && it !== route.ifMatch,
    )) {
      const place = PLACES[parameter.in];
      request[place] = {
        ...request[place],
        [parameter.name]: await this.parameterValue(route, parameter, ids, manner),
      };
    }
    if (body && route.content) {
      const isEdits = isJsonPatch(route.content.mediaType) && isUpdate(route);
      const schema = isEdits
        ? { type: ["object" as const], properties: route.sent }
        : shapes.named(route.content.schema);
      const value = await this.value(route, schema, "", ids, manner);
      if (value !== undefined) request.body = isEdits ? editsOf(value as JsonObject) : value;
    }
    return route.ifMatch?.required || (route.ifMatch && documents(route, 428))
      ? this.withCurrentTag(route, request, ids)
      : request;
  }

  async madeUp(route: Route, { name, schema }: HttpParameter): Promise<Json> {
    const style = {
      random: this.random,
      mark: () => this.mark(route),
      uuid: markedUuid,
      fullness: 0,
      day: this.random.below(300),
      now: this.driver.now,
    };
    return everydayValue(this.service.shapes, this.service.shapes.named(schema), `${name}_id`, style) ?? 0;
  }

  async parameterValue(route: Route, parameter: HttpParameter, ids: Ids, manner: Manner = {}): Promise<Json> {
    const { name, examples } = parameter;
    const schema = this.service.shapes.named(parameter.schema);
    if (parameter === route.idempotencyKey) {
      const key = [markedUuid(), this.mark(route)].find((it) => !this.service.shapes.rejects(schema, it));
      if (key) return key;
    }
    const example = examples.find((it) => this.service.shapes.accepts(schema, it));
    const prefersExample =
      example !== undefined && manner.prefersExamples && !this.service.referredBy(name, schema, route);
    const value = prefersExample ? example : ((await this.value(route, schema, name, ids, manner)) ?? "");
    return parameter.in === "header" && typeof value === "string" ? value.replace(/[^ -~]/g, "x").trim() : value;
  }

  /** The request with the item's ETag of this moment, if the operation takes one. */
  async withCurrentTag(route: Route, request: RestRequest, ids: Ids): Promise<RestRequest> {
    const { ifMatch, resource } = route;
    if (!ifMatch || !resource || ids[resource.path] === undefined || route.role === "read") return request;
    const etag = this.item(resource, ids)?.etag ?? (await this.read(resource, ids))?.headers.etag;
    return withHeader(request, ifMatch, etag ?? this.item(resource, ids)?.tags.at(-1)?.[0] ?? "*");
  }

  /** The same request with new names and a new idempotency key, so that it conflicts with nothing. */
  async renewed(route: Route, request: RestRequest, ids: Ids): Promise<RestRequest> {
    const renew = (text: string): string => text.replace(/zq[a-z\d]{7}/g, () => this.mark(route));
    const isReference = (text: string, field: unknown): boolean =>
      (route.role !== "create" || field !== route.resource?.idField) &&
      Object.values(this.state.items).some(({ id }) => id === text);
    let body = mapParts(request.body, (part, path) =>
      typeof part === "string" && !isReference(part, path.at(-1)) ? renew(part) : undefined,
    );
    for (const [field, schema] of route.role === "create" ? Object.entries(route.sent) : []) {
      const path = [...route.sentAt, field];
      const isKept = valueAt(body, path) !== undefined && valueAt(body, path) === valueAt(request.body, path);
      if (isKept && mayBeUnique(this.service, route, field))
        body = withValueAt(body, path, await this.value(route, schema, field, ids));
    }
    const { idempotencyKey: key, ifMatch } = route;
    let next = body === undefined ? request : { ...request, body: body as Json };
    if (key && request.headers?.[key.name] !== undefined)
      next = withHeader(next, key, await this.parameterValue(route, key, ids));
    return ifMatch && request.headers?.[ifMatch.name] !== undefined ? this.withCurrentTag(route, next, ids) : next;
  }

  /** Sends a request. The id of an item that it makes goes into `ids`. */
  async attempt(route: Route, request: RestRequest, ids: Ids): Promise<boolean> {
    const reply = await this.send(route, request);
    const id =
      isSuccess(reply) && (route.role === "create" || route.upserts) ? idOfNew(route, request, reply) : undefined;
    if (id !== undefined)
      Object.assign(ids, parentsOfNew(route, request, reply), { [(route.resource as Resource).path]: id });
    return reply.status < 400;
  }

  /** Sends valid requests of several kinds until one succeeds, and gives that one. */
  async succeed(route: Route, ids: Ids, manner: Manner = {}): Promise<RestRequest | undefined> {
    const hasChoices =
      route.content !== undefined || route.operation.parameters.some((it) => it.required && it.in !== "path");
    for (const each of [manner, ...(hasChoices ? FALLBACKS : [])]) {
      const request = await this.request(route, ids, each);
      if (await this.attempt(route, request, ids)) return request;
    }
    return undefined;
  }

  /** Makes an item beside those in `ids`, and gives its ids and the request that made it. */
  async make(creator: Route, ids: Ids, manner?: Manner): Promise<[Ids, RestRequest]> {
    const resource = creator.resource as Resource;
    const own = without(ids, resource);
    const request = await this.succeed(creator, own, manner);
    if (!request || own[resource.path] === undefined) throw new CaseOver();
    Object.assign(ids, without(own, resource));
    return [own, request];
  }

  async read(resource: Resource, ids: Ids): Promise<RestReply | undefined> {
    const [route] = this.routes(resource, "read");
    return route && ids[resource.path] !== undefined ? this.send(route, await this.request(route, ids)) : undefined;
  }

  /** Reads a list to its end. `between` runs after each page but the last. */
  async traverse(route: Route, ids: Ids, query: JsonObject = {}, between?: () => Promise<unknown>): Promise<void> {
    const first = await this.request(route, ids);
    const { offset, page, cursor, firstPage = 1 } = route.paging ?? {};
    const start = { ...(offset?.required && { [offset.name]: 0 }), ...(page?.required && { [page.name]: firstPage }) };
    const all = { ...first.query, ...start, ...query };
    let request = Object.keys(all).length > 0 ? { ...first, query: all } : first;
    if (cursor?.required) return;
    for (let left = MOST_PAGES; left > 0; left--) {
      const reply = await this.send(route, request);
      const next = isSuccess(reply) ? nextQuery(route, request, reply) : undefined;
      if (typeof next !== "object") return;
      await between?.();
      request = { ...request, query: next };
    }
  }

  /** Reads one of the lists that the item would be in, in large pages. */
  async list(resource: Resource, ids: Ids): Promise<void> {
    const lists = this.routes(resource, "list").filter(({ variables }) =>
      variables.every((it) => ids[it.resource.path] !== undefined),
    );
    const route = this.random.pick(lists) as Route | undefined;
    const limit = route?.paging?.limit;
    const most =
      limit && Math.min(100, Number(this.service.shapes.of(this.service.shapes.named(limit.schema)).maximum ?? 50));
    if (route) await this.traverse(route, ids, limit && most ? { [limit.name]: most } : {});
  }

  /** Reads an item, by itself if that can be done. */
  async readBack(resource: Resource | undefined, ids: Ids): Promise<void> {
    if (resource && !(await this.read(resource, ids))) await this.list(resource, ids);
  }
}

export function without(ids: Ids, { path, scope }: Resource): Ids {
  const outer = scope.at(-1);
  return withValueAt(outer?.partOf ? without(ids, outer) : ids, [path], undefined) as Ids;
}

export const withHeader = (request: RestRequest, { name }: HttpParameter, value: Json | undefined): RestRequest =>
  withValueAt(request, ["headers", name], value) as RestRequest;

const editsOf = (fields: JsonObject): Json =>
  Object.entries(fields).map(([key, value]) => ({ op: "replace", path: `/${key}`, value }));

/** The request with these fields in its item. With `alone`, it keeps only such others as it must have. */
export function withFields(
  service: Service,
  route: Route,
  request: RestRequest,
  fields: JsonObject,
  alone = false,
): RestRequest {
  if (isJsonPatch(route.content?.mediaType)) return { ...request, body: editsOf(fields) };
  const { shapes } = service;
  const { required } = shapes.of(shapes.at(shapes.named(route.content?.schema), route.sentAt));
  const item = valueAt(request.body, route.sentAt);
  const kept = Object.entries(isObject(item) ? item : {}).filter(([key]) => !alone || required.includes(key));
  return {
    ...request,
    body: withValueAt(request.body, route.sentAt, { ...Object.fromEntries(kept), ...fields }) as Json,
  };
}
