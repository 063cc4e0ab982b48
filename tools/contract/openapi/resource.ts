import type { Api } from "../../schema/openapi/api.js";
import { envelopeOf, isJsonPatch, preferred, responseFor, successOf } from "./content.js";
import { idFieldOf } from "./id-field.js";
import { hidingOf } from "./paging.js";
import { proseOf } from "./prose.js";
import { documents, isUpdate, isWrite, outlineOf, type Resource, type Route } from "./route.js";
import type { Shapes } from "./shape.js";
import { uniqueKeysOf } from "./unique.js";
import { isIdName, isServerSet, isState, singular, snake } from "./words.js";

// What is inferred of a resource once every operation has its role.

interface Whole {
  api: Api;
  shapes: Shapes;
  resources: readonly Resource[];
  routes: readonly Route[];
}

const UNDER_WAY = /queued|running|processing|provisioning|building|starting|creating/i;

export const nounOf = (outline: string): string =>
  singular(outline.split("/").findLast((segment) => segment !== "" && !segment.includes("{")) ?? "item");

function findIds(shapes: Shapes, resource: Resource): void {
  const { routes, fields } = resource;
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
}

/** A create may answer with a job, whose own id must not be taken for the item's: that would name someone else's. */
function seeThroughJobs(shapes: Shapes, { routes, noun, variable = "" }: Resource): void {
  const item = Object.assign(
    {},
    ...routes.flatMap((it) => (it.role === "read" || it.role === "list" ? [it.shown] : [])),
  );
  for (const route of routes.filter((it) => it.role === "create" && documents(it, 202) && !it.linkedId)) {
    const body = shapes.named(preferred(responseFor(route.operation, 202)?.content)?.schema);
    const at = envelopeOf(shapes, body, noun, variable);
    const shown = Object.keys(shapes.fieldsOf(shapes.at(body, at)));
    if (Object.keys(item).length === 0 || shown.every((field) => field in item)) continue;
    const names = [`${noun}_id`, snake(variable), "resource_id", "target_id"].filter((name) => name !== "id");
    const field = shown.find((it) => names.includes(snake(it)));
    route.jobShowsIdAt = field === undefined ? null : [...at, field];
    if (!documents(route, 200, 201)) route.shown = {};
  }
}

/** The resource whose items this one only attaches to its parent, as a team's members are users. */
function attachedBy({ resources }: Whole, resource: Resource): Resource | undefined {
  const { routes, scope, variable = "" } = resource;
  if (scope.length === 0 || routes.some(({ role }) => role === "create")) return undefined;
  return resources.find(
    (other) =>
      other.variable !== undefined &&
      !scope.includes(other) &&
      other.scope.length < scope.length + Number(other.noun !== resource.noun) &&
      other.scope.every((it) => scope.includes(it)) &&
      other.routes.some(({ role }) => role === "create") &&
      snake(variable).startsWith(other.noun),
  );
}

function creatorsOf(whole: Whole, resource: Resource): Route[] {
  const { routes, scope, idField = "" } = resource;
  const creators = routes.filter((route) => {
    const isScoped = scope.every((outer) =>
      // A fork or an import makes one too, but only from another.
      outer.partOf?.resource === resource
        ? nounOf(outlineOf(route.operation.path)) === resource.noun
        : route.variables.some((it) => it.resource === outer),
    );
    return route.role === "create" && isScoped;
  });
  for (const route of routes.filter(({ role }) => role === "replace")) {
    const [prose, attached] = [`${route.name} ${proseOf(route.operation)}`, attachedBy(whole, resource)];
    const makes = /upsert|creat\w* or|or creat|creat\w* it if/i.test(prose) && !/not creat|never creat/i.test(prose);
    const adds = !!attached && (!route.content || /^\W*(add|attach|assign|grant)/i.test(route.operation.summary ?? ""));
    route.upserts = documents(route, 201) || makes || adds;
    if (!route.upserts) continue;
    resource.sharesIdsWith = attached;
    creators.push(route);
  }
  const showsId = ({ upserts, shown, sent, linkedId, jobShowsIdAt, operation }: Route): boolean =>
    upserts ||
    !!(linkedId ?? jobShowsIdAt ?? shown[idField] ?? sent[idField]) ||
    !!successOf(operation)?.headers.some(({ name }) => /^location$/i.test(name));
  return creators.filter(showsId);
}

/** Whether its items move on by themselves. What is pending does, if no request can move it on. */
function isActive({ shapes, routes }: Whole, resource: Resource): boolean {
  const isMovedOn = routes.some(
    (it) => isWrite(it) && (it.role === "action" || it.role === "create") && it.variables.at(-1)?.resource === resource,
  );
  const moves = (field: string): boolean => {
    const states = String(shapes.of(resource.fields[field]).enum);
    const isSaid = isState(field) && resource.traitsOf(field).isVolatile;
    return UNDER_WAY.test(states) || (/pending/i.test(states) && !isMovedOn) || isSaid;
  };
  return (
    resource.creators.some((route) => documents(route, 202)) ||
    Object.keys(resource.fields).some((field) => !resource.writable.has(field) && moves(field))
  );
}

/** The fields that a JSON Patch may replace: those whose paths its schema lists, or else all. */
function patchable(shapes: Shapes, { content }: Route, fields: Route["sent"]): Route["sent"] {
  const step = shapes.of(shapes.named(content?.schema)).items;
  const paths = [step, ...shapes.of(step).branches].flatMap((each) => {
    const { const: only, enum: listed = only === undefined ? [] : [only] } = shapes.of(shapes.of(each).properties.path);
    return listed;
  });
  const entries = Object.entries(fields).filter(([field]) => paths.length === 0 || paths.includes(`/${field}`));
  return Object.assign(Object.create(null), Object.fromEntries(entries));
}

export function completeResource(whole: Whole, resource: Resource): void {
  const { api, shapes } = whole;
  const { routes, fields } = resource;
  seeThroughJobs(shapes, resource);
  for (const role of ["replace", "list", "create", "read"])
    for (const route of routes) if (route.role === role) Object.assign(fields, route.shown);
  if (!resource.isSingleton) {
    findIds(shapes, resource);
    resource.creators = creatorsOf(whole, resource);
  }
  const [creator] = resource.creators;
  for (const route of routes.filter((it) => it.role === "create" || isUpdate(it))) {
    if (isJsonPatch(route.content?.mediaType)) route.sent = patchable(shapes, route, creator?.sent ?? {});
    for (const [key, schema] of Object.entries(route.sent))
      if (schema !== false && !isServerSet(key) && !shapes.of(fields[key]).readOnly) resource.writable.add(key);
  }
  resource.unique = creator ? uniqueKeysOf(shapes, creator, whole.routes) : [];
  resource.isActive = isActive(whole, resource);
  for (const { paging, operation } of routes) {
    if (!paging) continue;
    const around = Object.values(fields).map((schema) => shapes.of(schema).description);
    const others = routes.filter((it) => it.role !== "delete").map((it) => proseOf(it.operation));
    paging.hiding = hidingOf(operation, paging, [api.description, ...around, ...others].join(". "));
  }
}
