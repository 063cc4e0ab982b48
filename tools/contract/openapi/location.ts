import { type Json, valueAt } from "../../json/value.js";
import type { Resource } from "./route.js";
import { isSameId } from "./state.js";
import { described, type Trial } from "./trial.js";

const segmentsOf = (path: string): string[] =>
  path
    .replace(/[?#].*/, "")
    .split("/")
    .filter(Boolean);

/** The `Location` of a 201 ends in the new item's id, and is a path that the document has. */
export function checkLocation({ service, route, reply, check }: Trial, id: Json): void {
  const { path, variable } = route.resource as Resource;
  const { location, headers, status, body } = reply;
  if (location === undefined || !variable || !path.endsWith("}") || status !== 201) return;
  // It may name the item by another field, such as a slug.
  const isNamed = isSameId(id, location) || Object.values(valueAt(body, route.shownAt) ?? {}).includes(location);
  const given = segmentsOf(headers.location ?? "");
  const endsWith = (template: string[]): boolean =>
    template.length > 1 && template.every((part, i) => part.includes("{") || part === given.at(i - template.length));
  const isRelative = !/^(\/|https?:)/.test(headers.location ?? "");
  const isKnown =
    isRelative ||
    segmentsOf(path).length === 1 ||
    [...service.routes.values()].some((it) => endsWith(segmentsOf(it.operation.path)));
  check("create.location", isNamed && isKnown, ["headers", "location"], described(`${path} for the id ${String(id)}`));
}
