import { isJsonPatch } from "../../contract/openapi/content.js";
import type { RestRequest } from "../../contract/openapi/message.js";
import type { Resource, Route, Service } from "../../contract/openapi/route.js";
import { isObject, type Json, type JsonObject, valueAt, withValueAt } from "../../json/value.js";
import type { HttpParameter } from "../../schema/openapi/api.js";

/** The id of one item of each resource, by the resource's path. Whatever a request needs is made and added. */
export type Ids = JsonObject;

/** The ids without the one that names an item of the resource. A singleton is named by its parent. */
export function without(ids: Ids, { path, scope, isSingleton }: Resource): Ids {
  const outer = scope.at(-1);
  return withValueAt(outer && (outer.partOf || isSingleton) ? without(ids, outer) : ids, [path], undefined) as Ids;
}

export const hasItem = (ids: Ids, { path, scope, isSingleton }: Resource): boolean =>
  ids[isSingleton ? (scope.at(-1) as Resource).path : path] !== undefined;

export const withHeader = (request: RestRequest, { name }: HttpParameter, value: Json | undefined): RestRequest =>
  withValueAt(request, ["headers", name], value) as RestRequest;

export const asJsonPatch = (fields: JsonObject): Json =>
  Object.entries(fields).map(([key, value]) => ({ op: "replace", path: `/${key}`, value }));

export const requiredFields = ({ shapes }: Service, { content, sentAt }: Route): string[] =>
  shapes.of(shapes.at(shapes.named(content?.schema), sentAt)).required;

/** The request with a mask of these fields. By default they are all of its body, if the operation requires a mask. */
export function withMask(route: Route, request: RestRequest, fields?: string[]): RestRequest {
  const { mask, sentAt } = route;
  const all = Object.keys(valueAt(request.body, sentAt) ?? {});
  if (!mask || (!fields && !mask.required)) return request;
  return withValueAt(request, ["query", mask.name], (fields ?? all).join()) as RestRequest;
}

/** The request with these fields in its item. */
export function withFields(route: Route, request: RestRequest, fields: JsonObject): RestRequest {
  if (isJsonPatch(route.content?.mediaType)) return { ...request, body: asJsonPatch(fields) };
  const item = valueAt(request.body, route.sentAt);
  const body = withValueAt(request.body, route.sentAt, { ...(isObject(item) && item), ...fields }) as Json;
  return withMask(route, { ...request, body });
}
