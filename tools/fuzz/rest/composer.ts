import { mayBeUnique } from "../../contract/openapi/bounds.js";
import { asInForm, isForm, isJsonPatch } from "../../contract/openapi/content.js";
import { isIgnored } from "../../contract/openapi/flaw.js";
import { createMarks, markedUuid } from "../../contract/openapi/marks.js";
import { PLACES, type RestReply, type RestRequest } from "../../contract/openapi/message.js";
import { isFixed } from "../../contract/openapi/options.js";
import { documents, isUpdate, isWrite, type Resource, type Role, type Route } from "../../contract/openapi/route.js";
import type { Service } from "../../contract/openapi/route.js";
import { type Item, keyOf, type RestState } from "../../contract/openapi/state.js";
import { everydayValue, type ValueStyle } from "../../contract/openapi/values.js";
import { isIdName, isServerSet, snake } from "../../contract/openapi/words.js";
import { remembered } from "../../json/memo.js";
import { Random } from "../../json/random.js";
import { type Json, type JsonObject, valueAt, withValueAt } from "../../json/value.js";
import { mapParts } from "../../json/walk.js";
import type { Schema } from "../../schema/bundle.js";
import type { HttpParameter } from "../../schema/openapi/api.js";
import type { Driver } from "../driver.js";
import { asJsonPatch, hasItem, type Ids, withHeader, withMask, without } from "./edits.js";

export type Manner = Partial<
  Pick<ValueStyle, "fullness" | "prefersExamples" | "day" | "spanDays" | "isModest" | "isVaried">
>;

/** What a run has found out about getting each operation to succeed. */
export interface Learned {
  manners: Map<Route, Manner>;
  /** The writes that must come first. Empty if none were found to help. */
  steps: Map<Route, Route[]>;
}

export interface Scope {
  /** The operations that may be called. */
  operations: readonly string[];
  /** The headers and query parameters whose values the user gives, in lower case. */
  supplied: readonly string[];
  /** When the run's time is up, by `performance.now()`. */
  deadline: number;
  learned: Learned;
}

/** Ends a case that cannot go on: it has failed, or what it needs cannot be made. */
export class CaseOver extends Error {}

/** Composes valid requests for one case. The items that they name are its subclass's to find. */
export abstract class Composer {
  /** The optional fields that the service has refused, which later requests leave out. */
  protected readonly avoided = new Map<Resource | Route, string[]>();
  protected readonly making: Resource[] = [];
  private readonly fixed = new Map<string, Json>();
  private readonly marks = new Map<string, () => string>();

  constructor(
    readonly service: Service,
    protected readonly driver: Driver,
    readonly random: Random,
    protected readonly scope: Scope,
  ) {}

  abstract find(resource: Resource, ids: Ids): Promise<Json | undefined>;
  abstract read(resource: Resource, ids: Ids): Promise<RestReply | undefined>;

  get state(): RestState {
    return this.driver.state as RestState;
  }

  isPicked = ({ name }: Route): boolean => this.scope.operations.includes(name);

  routes(resource: Resource | undefined, ...roles: Role[]): Route[] {
    return (resource?.routes ?? []).filter((route) => roles.includes(route.role) && this.isPicked(route));
  }

  creators(resource: Resource): Route[] {
    return resource.creators.filter(this.isPicked);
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

  private style(route: Route): ValueStyle {
    const { random, driver } = this;
    const mark = (): string => this.mark(route);
    return { random, mark, uuid: markedUuid, fullness: 0.6, day: 30 + random.below(300), now: driver.now };
  }

  /** A value for a schema, with the items that it names made first. */
  async value(route: Route, schema: Schema, name: string, ids: Ids, manner: Manner = {}): Promise<Json | undefined> {
    const [own, seed, style] = [route.resource, this.random.below(2 ** 32), { ...this.style(route), ...manner }];
    const [lacking, tried, used] = [new Map<string, Resource>(), new Set<string>(), new Set<Resource>()];
    const idFor: ValueStyle["idFor"] = (field, part, isRequired) => {
      const isOwnId = field === own?.idField || (field === `${own?.noun}_id` && route.sentAt.length > 0);
      if (own && isOwnId && isUpdate(route)) return isRequired ? ids[own.path] : null;
      const named = this.service.referredBy(field, part, route);
      const isFree = !isRequired && /external|reference|correlation|request/i.test(field);
      if (!named) return isIdName(field) && !isFree ? null : undefined;
      // The two ends of a transfer, or two lines of an order, must name different items.
      const isInPath = route.variables.some((it) => it.resource === named);
      const isSecond = named === own || used.has(named) || (isInPath && !snake(field).startsWith(named.noun));
      const slot = isSecond ? `second ${named.path}` : named.path;
      used.add(named);
      const canMake =
        this.creators(named).length > 0 &&
        this.making.length < 2 &&
        named !== own &&
        !named.scope.some((it) => it === own || this.making.includes(it));
      if (ids[slot] === undefined && !tried.has(slot) && !this.making.includes(named) && (isRequired || canMake))
        lacking.set(slot, named);
      return ids[slot] ?? (isRequired && named !== own ? ids[named.path] : undefined) ?? null;
    };
    for (;;) {
      const value = everydayValue(this.service.shapes, schema, name, { ...style, random: new Random(seed), idFor });
      if (lacking.size === 0) return value;
      for (const [slot, resource] of lacking) {
        tried.add(slot);
        const id = await this.find(resource, slot === resource.path ? ids : without(ids, resource)).catch(
          (error: unknown) => {
            // The request may do without it.
            if (this.driver.stopped || !(error instanceof CaseOver)) throw error;
          },
        );
        if (id !== undefined) ids[slot] = id;
      }
      lacking.clear();
      used.clear();
    }
  }

  private async pathValue(route: Route, { name, resource }: Route["variables"][number], ids: Ids): Promise<Json> {
    const { shapes } = this.service;
    const parameter = route.operation.parameters.find((it) => it.in === "path" && it.name === name) as HttpParameter;
    const isNew = route.upserts && resource === route.resource && ids[resource.path] === undefined;
    const { sharesIdsWith: source } = resource;
    if (isNew && !source) return this.madeUp(route, parameter);
    const id = await (isNew && source ? this.find(source, without(ids, source)) : this.find(resource, ids));
    if (id === undefined && isWrite(route)) throw new CaseOver();
    const example = parameter.examples[0] ?? shapes.of(shapes.named(parameter.schema)).examples?.[0];
    return id ?? example ?? this.madeUp(route, parameter);
  }

  /** A valid request, for the items in `ids`. */
  async request(route: Route, ids: Ids, manner: Manner = {}): Promise<RestRequest> {
    const { shapes } = this.service;
    const request: RestRequest = {};
    for (const variable of route.variables)
      request.path = { ...request.path, [variable.name]: await this.pathValue(route, variable, ids) };
    for (const it of route.operation.parameters) {
      if (!it.required || it.in === "path" || isIgnored(it) || it === route.ifMatch) continue;
      const value =
        this.fixed.get(it.name) ??
        (await this.parameterValue(route, it, ids, { ...manner, ...(isFixed(it) && { prefersExamples: true }) }));
      if (isFixed(it) && !this.service.referredBy(it.name, shapes.named(it.schema), route))
        this.fixed.set(it.name, value);
      request[PLACES[it.in]] = { ...request[PLACES[it.in]], [it.name]: value };
    }
    if (route.content) {
      const isEdits = isJsonPatch(route.content.mediaType) && isUpdate(route);
      const edited: Schema = { type: ["object"], properties: route.sent };
      const schema = isEdits ? edited : shapes.named(route.content.schema);
      let value = await this.value(route, schema, "", ids, manner);
      if (value !== undefined && isForm(route.content.mediaType)) value = asInForm(value) ?? {};
      for (const field of this.avoided.get(route.resource ?? route) ?? []) {
        const less = withValueAt(value, [...route.sentAt, field], undefined) as Json;
        if (valueAt(value, [...route.sentAt, field]) !== undefined && !shapes.rejects(schema, less)) value = less;
      }
      if (value !== undefined) request.body = isEdits ? asJsonPatch(value as JsonObject) : value;
    }
    const versioned = await this.withCurrentVersion(route, withMask(route, request), ids);
    return route.needsIfMatch || documents(route, 428) ? this.withCurrentTag(route, versioned, ids) : versioned;
  }

  /** An id that names nothing. */
  madeUp(route: Route, { name, schema }: Pick<HttpParameter, "name" | "schema">): Json {
    const { shapes } = this.service;
    return everydayValue(shapes, shapes.named(schema), `${name}_id`, this.style(route)) ?? 0;
  }

  async parameterValue(route: Route, parameter: HttpParameter, ids: Ids, manner: Manner = {}): Promise<Json> {
    const { shapes, referredBy } = this.service;
    const [{ name, examples }, schema] = [parameter, shapes.named(parameter.schema)];
    const keys = parameter === route.idempotencyKey ? [markedUuid(), this.mark(route)] : [];
    const given = manner.prefersExamples && !referredBy(name, schema, route) ? examples : [];
    const value =
      [...keys, ...given].find((it) => !shapes.rejects(schema, it)) ??
      (await this.value(route, schema, name, ids, manner)) ??
      "";
    return parameter.in === "header" && typeof value === "string" ? value.replace(/[^ -~]/g, "x").trim() : value;
  }

  /** The request with the item's ETag of this moment, if the operation takes one. */
  async withCurrentTag(route: Route, request: RestRequest, ids: Ids): Promise<RestRequest> {
    const { ifMatch, resource } = route;
    if (!ifMatch || !resource || !hasItem(ids, resource) || route.role === "read") return request;
    const etag = this.item(resource, ids)?.etag ?? (await this.read(resource, ids))?.headers.etag;
    const known = etag ?? this.item(resource, ids)?.tags.at(-1)?.[0];
    return withHeader(request, ifMatch, known ?? (resource.isSingleton && !route.needsIfMatch ? undefined : "*"));
  }

  /** Some services want the item's version in the body of a write, as others do in `If-Match`. */
  private async withCurrentVersion(route: Route, request: RestRequest, ids: Ids): Promise<RestRequest> {
    const { resource, sentAt, sent } = route;
    const field = Object.keys(sent).find(
      (it) => isServerSet(it) && resource?.fields[it] && valueAt(request.body, [...sentAt, it]) !== undefined,
    );
    if (!field || !resource || route.role === "create" || resource.creators[0]?.sent[field]) return request;
    const shownAt = this.routes(resource, "read")[0]?.shownAt ?? [];
    const current = valueAt((await this.read(resource, ids))?.body, [...shownAt, field]);
    return current === undefined ? request : (withValueAt(request, ["body", ...sentAt, field], current) as RestRequest);
  }

  /** The same request with new names and a new idempotency key, so that it conflicts with nothing. */
  async renewed(route: Route, request: RestRequest, ids: Ids): Promise<RestRequest> {
    const { resource, idempotencyKey: key, ifMatch } = route;
    const renew = (text: string): string => text.replace(/zq[a-z\d]{7}/g, () => this.mark(route));
    const isReference = (text: string, field: unknown): boolean =>
      (route.role !== "create" || field !== resource?.idField) &&
      Object.values(this.state.items).some(({ id }) => id === text);
    let body = mapParts(request.body, (part, path) =>
      typeof part === "string" && !isReference(part, path.at(-1)) ? renew(part) : undefined,
    );
    for (const [field, schema] of route.role === "create" ? Object.entries(route.sent) : []) {
      const path = [...route.sentAt, field];
      const isKept = valueAt(body, path) !== undefined && valueAt(body, path) === valueAt(request.body, path);
      const isChoice = this.service.shapes.of(schema).enum ?? this.service.referredBy(field, schema, route);
      if (isKept && !isChoice && mayBeUnique(this.service, route, field))
        body = withValueAt(body, path, await this.value(route, schema, field, ids));
    }
    let next =
      body === undefined ? request : await this.withCurrentVersion(route, { ...request, body: body as Json }, ids);
    if (key && request.headers?.[key.name] !== undefined)
      next = withHeader(next, key, await this.parameterValue(route, key, ids));
    return ifMatch && request.headers?.[ifMatch.name] !== undefined ? this.withCurrentTag(route, next, ids) : next;
  }
}
