import { isSuccess, type RestReply, type RestRequest } from "../../contract/openapi/message.js";
import { idsNamedBy, namedIn } from "../../contract/openapi/named.js";
import { itemsIn, nextQuery } from "../../contract/openapi/paging.js";
import { mentions } from "../../contract/openapi/prose.js";
import { isRemover, type Resource, type Route } from "../../contract/openapi/route.js";
import { fieldsIn, idOfNew, parentsOfNew } from "../../contract/openapi/state.js";
import { isCoded } from "../../contract/openapi/words.js";
import { childOf, type Json, type JsonObject } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { CaseOver, Composer, type Manner } from "./composer.js";
import { seriesTowards } from "./steps.js";
import { hasItem, type Ids, requiredFields, without } from "./edits.js";

const MOST_PAGES = 25;
/** Tried in turn until a request succeeds. */
const FALLBACKS: Manner[] = [
  { fullness: 0, isModest: true },
  { fullness: 0, prefersExamples: true, spanDays: 2 },
  { fullness: 1, day: -40 },
  { fullness: 1, prefersExamples: true, isModest: true, spanDays: 2 },
  { fullness: 0, day: -40 },
];

/** A client of the service, for one case. It knows how to make an item, and all that the item needs. */
export class Client extends Composer {
  /** The case is to try each of its rules in as few requests as it can. */
  isBrief = false;
  /** The run's time ended before the case did. */
  wasCutShort = false;

  /** Some of these at random: `few` in a brief case, and up to `most` in any other. */
  some<Item>(items: readonly Item[], few: number, most = Infinity): Item[] {
    return this.random.shuffled(items).slice(0, this.isBrief ? few : most);
  }

  private checkTime(neededMs = 0): void {
    this.wasCutShort = performance.now() + neededMs > this.scope.deadline;
    if (this.wasCutShort) throw new CaseOver();
  }

  async send({ name }: Route, request: RestRequest): Promise<RestReply> {
    this.checkTime();
    const response = (await this.driver.call({ operation: name, args: [request] }))?.entry.response;
    if (this.driver.stopped || response?.kind !== "reply") throw new CaseOver();
    return response.value as RestReply;
  }

  async race(requests: [Route, RestRequest][]): Promise<void> {
    this.checkTime();
    await this.driver.race(requests.map(([{ name }, request]) => [{ operation: name, args: [request] }]));
    if (this.driver.stopped) throw new CaseOver();
  }

  async wait(ms: number): Promise<void> {
    this.checkTime(ms);
    await this.driver.advance(ms);
  }

  /** The id of an item: one of Assay's own if it can make one, and else one that is listed. */
  async find(resource: Resource, ids: Ids): Promise<Json | undefined> {
    if (resource.partOf) return this.find(resource.partOf.resource, ids).then(() => ids[resource.path]);
    if (ids[resource.path] !== undefined || this.making.includes(resource)) return ids[resource.path];
    const creator = this.random.pick(this.creators(resource)) as Route | undefined;
    const [list] = this.routes(resource, "list");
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

  /** Sends a request. The id of an item that it makes goes into `ids`. */
  private async exchange(route: Route, request: RestRequest, ids: Ids): Promise<RestReply> {
    const reply = await this.send(route, request);
    const makes = isSuccess(reply) && (route.role === "create" || route.upserts);
    const id = makes ? idOfNew(route, request, reply) : undefined;
    if (id !== undefined)
      Object.assign(ids, parentsOfNew(route, request, reply), { [(route.resource as Resource).path]: id });
    return reply;
  }

  async attempt(route: Route, request: RestRequest, ids: Ids): Promise<boolean> {
    return (await this.exchange(route, request, ids)).status < 400;
  }

  /** The optional fields that a refusal names, or else those whose values a service is likeliest not to know. */
  private suspectsIn(route: Route, request: RestRequest, { status, body }: RestReply): string[] {
    const required = requiredFields(this.service, route);
    const optional = Object.keys(namedIn(route, request) ?? {}).filter((field) => !required.includes(field));
    const text = partsOf(body).flatMap(({ path, value }) => (typeof value === "string" ? [path.at(-2), value] : []));
    const blamed = optional.filter((field) => mentions(text.join(" "), field));
    return blamed.length > 0 || status === 409 ? blamed : optional.filter(isCoded);
  }

  /** Sends valid requests of several kinds until one succeeds, and gives that one. `steps` precede all but the first. */
  async vary(route: Route, ids: Ids, given: Manner = {}, steps: Route[] = []): Promise<RestRequest | undefined> {
    const hasChoices = route.content ?? route.operation.parameters.some((it) => it.required && it.in !== "path");
    const [owner, { manners }] = [route.resource ?? route, this.scope.learned];
    const [avoided, manner] = [this.avoided.get(owner) ?? [], { ...manners.get(route), ...given }];
    const turns = [manner, ...(hasChoices || steps.length > 0 ? [manner] : []), ...(hasChoices ? FALLBACKS : [])];
    for (const [turn, each] of turns.entries()) {
      if (turn === 1) for (const step of steps) await this.vary(step, ids);
      const request = await this.request(route, ids, each);
      const reply = await this.exchange(route, request, ids);
      const { fullness: _, ...habits } = each;
      if (reply.status < 400 && turn > 1) manners.set(route, habits);
      if (reply.status < 400) return request;
      const suspects = turn === 0 && steps.length === 0 ? this.suspectsIn(route, request, reply) : [];
      this.avoided.set(owner, [...avoided, ...suspects]);
      // An item that the request names may be in use, as a book is that has been lent.
      for (const [named] of turn === 0 ? idsNamedBy({ service: this.service, route, request }) : [])
        if (route.role === "create" && !route.variables.some((it) => it.resource === named)) delete ids[named.path];
      // What the item's state forbids is refused whatever is sent.
      if ([401, 403, 409].includes(reply.status) && turn > (route.role === "action" ? 0 : 1)) break;
    }
    return undefined;
  }

  /** Looks, on items of its own, for the writes after which an operation succeeds. */
  private async findSteps(route: Route): Promise<Route[]> {
    const request = await this.request(route, {}, { fullness: 0 });
    const named = idsNamedBy({ service: this.service, route, request }).map(([resource]) => resource);
    const parent = route.variables.at(route.upserts ? -2 : -1)?.resource;
    for (const series of [...new Set([...(parent ? [parent] : []), ...named])].flatMap((it) =>
      seriesTowards(this, route, it),
    )) {
      const [ids, steps] = [{}, [] as Route[]];
      for (const step of series) {
        if (!(await this.vary(step, ids))) continue;
        steps.push(step);
        const isDone = async (manner: Manner): Promise<boolean> =>
          this.attempt(route, await this.request(route, ids, manner), ids);
        if ((await isDone({ fullness: 0 })) || (route.content && (await isDone(FALLBACKS[0] as Manner)))) return steps;
      }
    }
    return [];
  }

  /** Sends the writes that are known to have to come before an operation. */
  async prepare(route: Route, ids: Ids): Promise<void> {
    for (const step of this.scope.learned.steps.get(route) ?? []) await this.vary(step, ids);
  }

  /** Does what it can to have an operation succeed, and gives the request that did. */
  async succeed(route: Route, ids: Ids, manner?: Manner): Promise<RestRequest | undefined> {
    const { steps } = this.scope.learned;
    const request = await this.vary(route, ids, manner, steps.get(route));
    if (request || steps.has(route)) return request;
    steps.set(route, []);
    const found = await this.findSteps(route);
    steps.set(route, found);
    return found.length > 0 ? this.vary(route, ids, manner, found) : undefined;
  }

  /** Makes an item beside those in `ids`, and gives its ids and the request that made it. */
  async make(creator: Route, ids: Ids, manner?: Manner): Promise<[Ids, RestRequest]> {
    const resource = creator.resource as Resource;
    const own = without(ids, resource);
    const request = await this.succeed(creator, own, manner);
    if (!request || !hasItem(own, resource)) throw new CaseOver();
    Object.assign(ids, without(own, resource));
    return [own, request];
  }

  /** Deletes an item, and says whether the service let it. */
  async remove(resource: Resource, ids: Ids): Promise<boolean> {
    const route = resource.routes.find((it) => (it.role === "delete" || isRemover(it)) && this.isPicked(it));
    return !!route && hasItem(ids, resource) && isSuccess(await this.send(route, await this.request(route, ids)));
  }

  async read(resource: Resource, ids: Ids): Promise<RestReply | undefined> {
    const [route] = this.routes(resource, "read");
    return route && hasItem(ids, resource) ? this.send(route, await this.request(route, ids)) : undefined;
  }

  /** Reads a list to its end, and gives its items. `between` runs after each page but the last. */
  async traverse(route: Route, ids: Ids, query: JsonObject = {}, between?: () => Promise<unknown>): Promise<Json[]> {
    const first = await this.request(route, ids);
    const { offset, page, cursor, firstOffset = 0, firstPage = 1 } = route.paging ?? {};
    const all = {
      ...first.query,
      ...(offset?.required && { [offset.name]: firstOffset }),
      ...(page?.required && { [page.name]: firstPage }),
      ...query,
    };
    let request = Object.keys(all).length > 0 ? { ...first, query: all } : first;
    const items: Json[] = [];
    for (let left = cursor?.required ? 0 : MOST_PAGES; left > 0; left--) {
      const reply = await this.send(route, request);
      const next = isSuccess(reply) ? nextQuery(route, request, reply) : undefined;
      items.push(...(itemsIn(route, reply) ?? []).map((item) => fieldsIn(route, item) ?? item));
      if (typeof next !== "object") break;
      await between?.();
      request = { ...request, query: next };
    }
    return items;
  }

  /** The query for pages of this size, or as near as the list allows. */
  sized({ paging }: Route, size: number): JsonObject {
    const { shapes } = this.service;
    const { minimum = 1, maximum = size, enum: sizes } = shapes.of(shapes.named(paging?.limit?.schema));
    const nearest = sizes?.toSorted((a, b) => Math.abs(Number(a) - size) - Math.abs(Number(b) - size))[0];
    const allowed = nearest ?? Math.min(Math.max(size, Number(minimum)), Number(maximum));
    return paging?.limit ? { [paging.limit.name]: allowed } : {};
  }

  /** Reads the lists that the item would be in, in large pages. */
  async list(resource: Resource, ids: Ids): Promise<void> {
    const lists = this.routes(resource, "list").filter(({ variables }) =>
      variables.every((it) => ids[it.resource.path] !== undefined),
    );
    for (const route of this.some(lists, 2, 2)) await this.traverse(route, ids, this.sized(route, 100));
  }

  /** Reads an item, by itself if that can be done. */
  async readBack(resource: Resource | undefined, ids: Ids): Promise<void> {
    if (resource && !(await this.read(resource, ids))) await this.list(resource, ids);
  }
}
