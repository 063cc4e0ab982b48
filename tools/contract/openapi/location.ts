import { unescape } from "node:querystring";
import { type Json, type JsonObject, valueAt } from "../../json/value.js";
import { outlineOf, type Resource, type Route } from "./route.js";
import { isSameId } from "./state.js";
import { described, type Trial } from "./trial.js";

const segmentsOf = (path: string): string[] =>
  path
    .replace(/[?#].*/, "")
    .split("/")
    .filter(Boolean);

/** The `Location` of a 201 ends in the new item's id, and is a path that the document has for such an item. */
export function checkLocation({ service, route, reply, check }: Trial, id: Json, parents: JsonObject): void {
  const resource = route.resource as Resource;
  const { path, variable, noun } = resource;
  const { location, headers, status, body } = reply;
  if (location === undefined || !variable || status !== 201) return;
  // It may name the item by another field, such as a slug.
  const isNamed = isSameId(id, location) || Object.values(valueAt(body, route.shownAt) ?? {}).includes(location);
  const given = segmentsOf(headers.location ?? "").map((segment) => unescape(segment));
  function leadsTo({ operation, variables, resource: other }: Route): boolean {
    const fits = (part: string, i: number, template: string[]): boolean => {
      const parent = parents[variables.find(({ name }) => part === `{${name}}`)?.resource.path ?? ""];
      const segment = given.at(i - template.length);
      return part.includes("{") ? !isSameId(id, location) || isSameId(parent ?? segment, segment) : part === segment;
    };
    return other?.noun === noun && outlineOf(operation.path).endsWith("{}") && segmentsOf(operation.path).every(fits);
  }
  const isRelative = !/^(\/|https?:)/.test(headers.location ?? "");
  const isDescribed = resource.routes.some(({ operation }) => outlineOf(operation.path).endsWith("{}"));
  const isKnown = isRelative || [...service.routes.values()].some(leadsTo);
  check(
    "create.location",
    !isDescribed || (isNamed && isKnown),
    ["headers", "location"],
    described(`${path} for the id ${String(id)}`),
  );
}
