import { memoised, remembered } from "../../json/memo.js";
import type { Path } from "../../json/value.js";
import type { Bundle, Schema } from "../../schema/bundle.js";
import type { Api, HttpOperation, HttpParameter } from "../../schema/openapi/api.js";
import { variablesOf } from "../../schema/openapi/operation.js";
import { envelopeOf, preferred, successOf, successSchema } from "./content.js";
import { placeOfVariable } from "./id-field.js";
import { itemsPathOf, pagingOf } from "./paging.js";
import { proseOf, traitsOf } from "./prose.js";
import { referencesAmong } from "./references.js";
import { completeResource, nounOf } from "./resource.js";
import { isWrite, outlineOf, type Resource, type Role, type Route, type Service } from "./route.js";
import { shapesOf } from "./shape.js";
import { hasWord, snake } from "./words.js";

/** By operation, the rules that are turned off, each with its reason. */
export type RulesOff = Record<string, Record<string, string>>;

const isHarmless = hasWord("search query validate preview calculate render lookup quote estimate convert echo");
const KEEPS_ITEM = /\bsoft|archiv|cancel|trash|deactivat|disabl|marks?\b|revok|\bvoid/i;

export function inferService(api: Api, bundle: Bundle, off: RulesOff = {}): Service {
  const shapes = shapesOf(bundle);
  const resources = new Map<string, Resource>();
  const outlines = new Map(api.operations.map((it) => [`${it.method} ${outlineOf(it.path)}`, it]));

  const resourceAt = (path: string, scope: Resource[], variable?: string): Resource =>
    remembered(resources, outlineOf(path), (outline) => {
      const empty = { fields: Object.create(null), writable: new Set<string>(), unique: [], routes: [], creators: [] };
      const resource: Resource = {
        ...empty,
        path,
        noun: nounOf(outline),
        variable,
        scope,
        isActive: false,
        isSingleton: false,
        traitsOf: memoised((field: string) => traitsOf(api, shapes, resource, field)),
      };
      return resource;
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

  /** Whether a write sends fields that the GET of the same path shows. */
  function writesWhatIsRead(write: HttpOperation | undefined, outline: string): boolean {
    const read = outlines.get(`GET ${outline}`);
    const namesIn = (schema: Schema): string[] =>
      Object.keys(shapes.fieldsOf(shapes.at(schema, envelopeOf(shapes, schema, nounOf(outline)))));
    const shown = read ? namesIn(successSchema(shapes, read)) : [];
    return namesIn(shapes.named(preferred(write?.body?.content)?.schema)).some((field) => shown.includes(field));
  }

  const isSingleton = (outline: string): boolean =>
    /\{\}\/[^{}]+$/.test(outline) &&
    !resources.has(`${outline}/{}`) &&
    !outlines.has(`POST ${outline}`) &&
    ["PUT", "PATCH"].some((method) => writesWhatIsRead(outlines.get(`${method} ${outline}`), outline));

  /** Whether a DELETE is described as archiving or cancelling, and not as making the item unreadable. */
  function keepsItem(operation: HttpOperation): boolean {
    const { name, summary, description, path } = operation;
    const isGone =
      outlines.get(`GET ${outlineOf(path)}`)?.responses.some(({ status }) => status === "410") &&
      /soft|\b410\b|\bgone\b/i.test(proseOf(operation));
    return !isGone && KEEPS_ITEM.test(`${snake(name)} ${summary} ${description?.split(".")[0]}`);
  }

  function roleOf(operation: HttpOperation): [Role, Resource?, Path?] {
    const { method, path, summary, body } = operation;
    const outline = outlineOf(path);
    const scope = variables.get(operation)?.map(({ resource }) => resource) ?? [];
    const schema = successSchema(shapes, operation);
    const items = itemsPathOf(shapes, schema, nounOf(outline));
    const otherwise: [Role, Resource?] = scope.length > 0 ? ["action", scope.at(-1)] : ["foreign"];
    // What follows a # is not sent, so on the wire this is another operation.
    if (path.includes("#")) return ["foreign"];
    if (["HEAD", "OPTIONS", "TRACE", "QUERY"].includes(method)) return ["query"];
    const role = ({ GET: "read", PUT: "replace", PATCH: "patch", DELETE: "delete" } as const)[method as "GET"];
    if (outline.endsWith("{}")) {
      const isEdit =
        method === "POST" &&
        /(^|_)(update|modify|modifie|edit|change)s?_/.test(`${snake(`${operation.name} ${summary}`)}_`);
      if (isEdit && writesWhatIsRead(operation, outline)) return ["patch", scope.at(-1)];
      return role && !(method === "DELETE" && keepsItem(operation)) ? [role, scope.at(-1)] : otherwise;
    }
    if (role && isSingleton(outline)) return [role, Object.assign(resourceAt(path, scope), { isSingleton: true })];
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
    const attributesOf = (item: Schema | undefined): Record<string, Schema> =>
      shapes.fieldsOf(item).type ? shapes.fieldsOf(shapes.at(item, ["attributes"])) : {};
    const attributes = attributesOf(shapes.at(response, shownAt));
    const shown = Object.assign(Object.create(null), shapes.fieldsOf(shapes.at(response, shownAt)), attributes);
    if (Object.keys(attributes).length > 0) delete shown.attributes;
    const isWrappedAlike = shownAt.length === 1 && Object.keys(shapes.fieldsOf(request)).join() === shownAt[0];
    const sentAt = (isWrappedAlike ? shownAt : envelope(request)).filter((key) => shown[key] === undefined);
    if (Object.keys(attributesOf(shapes.at(request, sentAt))).length > 0) sentAt.push("attributes");
    const header = (pattern: RegExp): HttpParameter | undefined =>
      operation.parameters.find((it) => it.in === "header" && pattern.test(it.name));
    const link = role === "create" ? linkOf(operation) : undefined;
    const { security } = operation;
    const ifMatch = header(/^if-match$/i);
    const { description: demand = "" } = ifMatch ?? {};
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
      attributes: Object.keys(attributes),
      linkedId: link && link[0] === resource ? link[1] : undefined,
      upserts: false,
      paging: items && pagingOf(shapes, operation, items, shown),
      isSecured: security.length > 0 && security.every((requirement) => Object.keys(requirement).length > 0),
      ifMatch,
      needsIfMatch:
        ifMatch?.required === true ||
        (operation.responses.some(({ status }) => status === "428") &&
          /\brequired\b|mandatory/i.test(demand) &&
          !/\b(may|might|optional|if|when|unless|not|some|only)\b(?!-)/i.test(demand)),
      mask: operation.parameters.find(
        (it) => it.in === "query" && role === "patch" && snake(it.name).endsWith("_mask"),
      ),
      ifNoneMatch: header(/^if-none-match$/i),
      idempotencyKey: header(/^(x-)?idempotency-(key|token)$/i),
      off: off[operation.name] ?? {},
      ownRules: [],
    };
  }

  const routes = api.operations.map(routeOf);
  for (const route of routes) route.resource?.routes.push(route);
  const all = [...resources.values()];
  for (const resource of all) completeResource({ api, shapes, resources: all, routes }, resource);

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

  const referredBy = referencesAmong(shapes, all);
  return { api, shapes, routes: new Map(routes.map((route) => [route.name, route])), resources: all, referredBy };
}
