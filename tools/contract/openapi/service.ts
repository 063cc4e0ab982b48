import { remembered } from "../../json/memo.js";
import type { Path } from "../../json/value.js";
import type { Bundle, Schema } from "../../schema/bundle.js";
import type { Api, HttpOperation, HttpParameter } from "../../schema/openapi/api.js";
import { variablesOf } from "../../schema/openapi/operation.js";
import { envelopeOf, isJsonPatch, preferred, responseFor, successOf, successSchema } from "./content.js";
import { idFieldOf, placeOfVariable } from "./id-field.js";
import { itemsPathOf, pagingOf } from "./paging.js";
import { documents, isUpdate, isWrite, type Resource, type Role, type Route, routeFor, type Service } from "./route.js";
import { type Shapes, shapesOf } from "./shape.js";
import { hasWord, isIdName, isServerSet, singular, snake } from "./words.js";

/** By operation, the rules that are turned off, each with its reason. */
export type RulesOff = Record<string, Record<string, string>>;

const isHarmless = hasWord("search query validate preview calculate render lookup quote estimate convert echo");
const KEEPS_ITEM = /\bsoft|archiv|cancel|trash|deactivat|disabl|marks?\b|revok|\bvoid/i;
const UNDER_WAY = /queued|running|processing|provisioning|building|starting|creating/i;

/** A path without the names of its variables, which two paths of one resource need not share. */
const outlineOf = (path: string): string => path.replace(/\{[^{}]*\}/g, "{}").replace(/(?<=.)\/$/, "");
const nounOf = (outline: string): string =>
  singular(outline.split("/").findLast((segment) => segment !== "" && !segment.includes("{")) ?? "item");

/** The fields that the document calls unique, in their own descriptions or in that of a 409. */
function uniqueFieldsOf(shapes: Shapes, route: Route): string[] {
  if (!documents(route, 409)) return [];
  const conflict = responseFor(route.operation, 409)?.description ?? "";
  const isAboutNames =
    /unique|taken|exists|duplicate|in use|already|another \w+ has/i.test(conflict) && !/idempoten/i.test(conflict);
  return Object.keys(route.sent).filter((key) => {
    const { description = "", type } = shapes.of(route.sent[key]);
    const isNamed = isAboutNames && `_${snake(conflict)}_`.includes(`_${snake(key)}_`);
    return type === "string" && (isNamed || /(?<!not |not be |non-)\bunique/i.test(description));
  });
}

export function inferService(api: Api, bundle: Bundle, off: RulesOff = {}): Service {
  const shapes = shapesOf(bundle);
  const resources = new Map<string, Resource>();
  const outlines = new Set(api.operations.map(({ method, path }) => `${method} ${outlineOf(path)}`));

  const resourceAt = (path: string, scope: Resource[], variable?: string): Resource =>
    remembered(resources, outlineOf(path), (outline) => {
      const empty = { fields: Object.create(null), writable: new Set<string>(), unique: [], routes: [], creators: [] };
      return { path, noun: nounOf(outline), variable, scope, isActive: false, ...empty };
    });

  function variablesIn({ path }: HttpOperation): Route["variables"] {
    const scope: Resource[] = [];
    return variablesOf(path).map((name) => {
      const resource = resourceAt(path.slice(0, path.indexOf(`{${name}}`) + name.length + 2), [...scope], name);
      scope.push(resource);
      return { name, resource };
    });
  }
  const variables = new Map(api.operations.map((operation) => [operation, variablesIn(operation)]));

  /** The resources whose key has two parts, by the names of their fields. */
  const twoPart = new Map<string, Resource>();
  for (const operation of api.operations.filter((it) => it.method === "GET" && outlineOf(it.path).endsWith("{}/{}"))) {
    const [outer, resource] = variablesIn(operation)
      .slice(-2)
      .map((it) => it.resource) as [Resource, Resource];
    const item = successSchema(shapes, operation);
    const at = placeOfVariable(shapes, item, outer.variable ?? "");
    if (!at || api.operations.some(({ path }) => outlineOf(path) === outlineOf(outer.path))) continue;
    outer.partOf = { resource, at };
    twoPart.set(Object.keys(shapes.fieldsOf(item)).join(), resource);
  }

  /** The resource that a link leads to from a success, and where its id is. */
  function linkOf(operation: HttpOperation): [Resource, Path] | undefined {
    for (const { operation: name, parameters } of successOf(operation)?.links ?? []) {
      const target = api.operations.find((it) => it.name === name && outlineOf(it.path).endsWith("{}"));
      const last = target && variables.get(target)?.at(-1);
      const [, pointer] =
        /^\$response\.body#\/(.+)/.exec(String(last && (parameters[last.name] ?? parameters[`path.${last.name}`]))) ??
        [];
      const isOwnId = pointer !== undefined && !variables.get(operation)?.some((it) => it.resource === last?.resource);
      if (last && isOwnId && !/[a-z]_id$/.test(snake(pointer.split("/").at(-1) ?? "").replace(last.resource.noun, "")))
        return [last.resource, pointer.split("/")];
    }
    return undefined;
  }

  /** The resource of a collection: that of the path below it, or one of the same name or schema elsewhere. */
  function memberOf(operation: HttpOperation, schema: Schema | undefined): Resource | undefined {
    const outline = outlineOf(operation.path);
    const known = resources.get(`${outline.replace(/\/$/, "")}/{}`) ?? resources.get(outline);
    if (known) return known;
    const scope = variables.get(operation)?.map(({ resource }) => resource) ?? [];
    const fields = Object.keys(shapes.fieldsOf(schema)).join();
    const namesake = api.operations.find((other) => {
      const resource = resources.get(outlineOf(other.path));
      if (other.method !== "GET" || resource?.noun !== nounOf(outline) || !resource.variable) return false;
      if (scope.includes(resource) || !resource.scope.every((it) => scope.includes(it))) return false;
      // A create may answer with the id alone, under the name that the item's path has for it.
      if (fields === resource.variable && fields !== "id") return true;
      const body = successSchema(shapes, other);
      const item = shapes.at(body, envelopeOf(shapes, body, resource.noun, resource.variable));
      return fields !== "" && Object.keys(shapes.fieldsOf(item)).join() === fields;
    });
    return namesake && resources.get(outlineOf(namesake.path));
  }

  function roleOf(operation: HttpOperation): [Role, Resource?, Path?] {
    const { method, path, name, summary, description, body } = operation;
    const outline = outlineOf(path);
    const scope = variables.get(operation)?.map(({ resource }) => resource) ?? [];
    const schema = successSchema(shapes, operation);
    const items = itemsPathOf(shapes, schema, nounOf(outline));
    const otherwise: [Role, Resource?] = scope.length > 0 ? ["action", scope.at(-1)] : ["foreign"];
    // What follows a # is not sent, so on the wire this is another operation.
    if (path.includes("#")) return ["foreign"];
    if (["HEAD", "OPTIONS", "TRACE", "QUERY"].includes(method)) return ["query"];
    if (outline.endsWith("{}")) {
      const isSoft = method === "DELETE" && KEEPS_ITEM.test(`${snake(name)} ${summary} ${description?.split(".")[0]}`);
      const role = ({ GET: "read", PUT: "replace", PATCH: "patch", DELETE: "delete" } as const)[method as "GET"];
      return role && !isSoft ? [role, scope.at(-1)] : otherwise;
    }
    if (method === "GET") {
      if (!items) return ["query"];
      return ["list", memberOf(operation, shapes.at(schema, [...items, 0])) ?? resourceAt(path, scope), items];
    }
    if (method !== "POST") return otherwise;
    const isCreated = operation.responses.some(({ status }) => status === "201");
    const item = shapes.at(schema, envelopeOf(shapes, schema, nounOf(outline)));
    const whole = twoPart.get(Object.keys(shapes.fieldsOf(item)).join());
    if (whole && (isCreated || outlines.has(`GET ${outline}`))) return ["create", whole];
    const member = memberOf(operation, item) ?? (isCreated ? linkOf(operation)?.[0] : undefined);
    const isBulk = shapes.of(shapes.named(preferred(body?.content)?.schema)).type === "array";
    if (!isCreated && !member?.variable && isHarmless(outline.split("/").at(-1) ?? "")) return ["query"];
    // Some reads have a POST form too, for input that is too long for a URL.
    const isRead = outlines.has(`GET ${outline}`) && /^(get|list|retrieve)\b(?!.*creat)/i.test(summary ?? "");
    if (!isCreated && isRead) return ["query"];
    if (member && !isBulk) return ["create", member];
    const isCollection = body && !isBulk && (isCreated || (outlines.has(`GET ${outline}`) && outline.endsWith("s")));
    return isCollection ? ["create", resourceAt(path, scope)] : otherwise;
  }

  function routeOf(operation: HttpOperation): Route {
    const [role, resource, items] = roleOf(operation);
    const content = preferred(operation.body?.content);
    const [request, response] = [shapes.named(content?.schema), successSchema(shapes, operation)];
    const envelope = (schema: Schema): Path =>
      resource ? envelopeOf(shapes, schema, resource.noun, resource.variable) : [];
    const shownAt = items ? [...items, 0] : envelope(response);
    const shown = shapes.fieldsOf(shapes.at(response, shownAt));
    const sentAt = envelope(request).filter((key) => shown[key] === undefined);
    const header = (pattern: RegExp): HttpParameter | undefined =>
      operation.parameters.find((it) => it.in === "header" && pattern.test(it.name));
    const link = role === "create" ? linkOf(operation) : undefined;
    const { security } = operation;
    return {
      name: operation.name,
      operation,
      role,
      resource,
      variables: variables.get(operation) ?? [],
      content,
      sentAt,
      shownAt,
      sent: shapes.fieldsOf(shapes.at(request, sentAt)),
      shown,
      linkedId: link && link[0] === resource ? link[1] : undefined,
      upserts: false,
      paging: items && pagingOf(shapes, operation, items),
      isSecured: security.length > 0 && security.every((requirement) => Object.keys(requirement).length > 0),
      ifMatch: header(/^if-match$/i),
      ifNoneMatch: header(/^if-none-match$/i),
      idempotencyKey: header(/^(x-)?idempotency-key$/i),
      off: off[operation.name] ?? {},
    };
  }

  function complete(resource: Resource): void {
    const { routes, fields } = resource;
    for (const role of ["list", "create", "read"])
      for (const route of routes) if (route.role === role) Object.assign(fields, route.shown);
    const linked = routes.find(({ linkedId }) => linkedId)?.linkedId?.at(-1);
    const makers = routes.filter(({ role }) => role === "create");
    const shown = routes.filter(({ role }) => role === "read" || role === "list").map((route) => route.shown);
    // A name that the client chose is known even if no response has it.
    const chosen = makers
      .flatMap(({ sent }) => Object.keys(sent))
      .find((key) => key === resource.variable && !isIdName(key));
    const inferred = idFieldOf(shapes, resource, Object.assign({}, ...shown)) ?? idFieldOf(shapes, resource, fields);
    resource.idField = linked === undefined ? (inferred ?? chosen) : String(linked);
    for (const route of makers.filter((it) => !it.linkedId && !it.shown[resource.idField ?? ""])) {
      const field = idFieldOf(shapes, resource, route.shown);
      if (field) route.linkedId = [...route.shownAt, field];
    }
    const creators = routes.filter((route) => {
      const isScoped = resource.scope.every((outer) =>
        // A fork or an import makes one too, but only from another.
        outer.partOf?.resource === resource
          ? nounOf(outlineOf(route.operation.path)) === resource.noun
          : route.variables.some((it) => it.resource === outer),
      );
      return route.role === "create" && isScoped;
    });
    for (const route of routes.filter(({ role }) => role === "replace")) {
      const prose = `${route.name} ${route.operation.summary} ${route.operation.description}`;
      route.upserts = documents(route, 201) || /upsert|creat\w* or|or creat/i.test(prose);
      if (route.upserts) creators.push(route);
    }
    const { idField = "" } = resource;
    const showsId = ({ upserts, shown, sent, linkedId, operation }: Route): boolean =>
      upserts ||
      !!(linkedId ?? shown[idField] ?? sent[idField]) ||
      !!successOf(operation)?.headers.some(({ name }) => /^location$/i.test(name));
    resource.creators = creators.filter(showsId);
    for (const route of routes.filter((it) => it.role === "create" || isUpdate(it))) {
      if (isJsonPatch(route.content?.mediaType)) route.sent = creators[0]?.sent ?? {};
      for (const [key, schema] of Object.entries(route.sent))
        if (schema !== false && !isServerSet(key) && !shapes.of(fields[key]).readOnly) resource.writable.add(key);
    }
    resource.unique = creators[0] ? uniqueFieldsOf(shapes, creators[0]) : [];
    resource.isActive =
      creators.some((route) => documents(route, 202)) ||
      Object.keys(fields).some(
        (key) => !resource.writable.has(key) && UNDER_WAY.test(`${shapes.of(fields[key]).enum}`),
      );
  }

  const routes = api.operations.map(routeOf);
  for (const route of routes) route.resource?.routes.push(route);
  const all = [...resources.values()];
  all.forEach(complete);

  /** Whether Assay can make an item and learn its id, so that it may write under it. */
  function isOwnable(resource: Resource, within: Resource[] = []): boolean {
    if (within.includes(resource)) return false;
    if (resource.partOf) return isOwnable(resource.partOf.resource, within);
    return resource.creators.some((route) => {
      const outer = route.variables.slice(0, route.upserts ? -1 : undefined);
      return outer.every((it) => isOwnable(it.resource, [...within, resource]));
    });
  }
  for (const route of routes.filter(isWrite))
    if (!route.variables.every(({ resource }) => isOwnable(resource))) route.role = "foreign";
  for (const resource of all) resource.creators = resource.creators.filter(({ role }) => role !== "foreign");

  const sources = all.filter((it) => it.idField && (it.creators.length > 0 || routeFor(it, "list")));
  sources.sort((a, b) => b.noun.length - a.noun.length || a.scope.length - b.scope.length);
  function referredBy(name: string, schema: Schema, route: Route): Resource | undefined {
    const { type, enum: listed, description = "" } = shapes.of(schema);
    if (listed || !/^(string|integer)$/.test(type ?? "")) return undefined;
    const word = singular(name);
    const named = sources.find(({ noun, idField = "" }) =>
      `_${word}`.endsWith(`_${noun}_${snake(idField).replace(`${noun}_`, "")}`),
    );
    if (named)
      return named === route.resource &&
        word === `${named.noun}_${snake(named.idField ?? "")}` &&
        route.sent[name] !== undefined
        ? undefined
        : named;
    const others = sources.filter((it) => it !== route.resource);
    const keyed = others.find(({ noun, idField }) => word === noun || (word === idField && /^(sku|isbn)$/.test(word)));
    if (keyed || !isIdName(name) || /^u?u?id$/.test(word)) return keyed;
    if (word.startsWith("parent_")) return sources.find((it) => it === route.resource);
    const isPerson = /^(owner|author|assignee|creator)_/.test(word);
    return (
      sources.find(({ noun }) => `_${snake(description)}_`.includes(`_${noun}_`) && noun !== route.resource?.noun) ??
      others.find(({ noun }) => isPerson && /^(user|member|account)$/.test(noun))
    );
  }

  return { api, shapes, routes: new Map(routes.map((route) => [route.name, route])), resources: all, referredBy };
}
