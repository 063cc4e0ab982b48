import type { Paging, Resource, Route, Service } from "./route.js";

function pagingWords({ limit, offset, page, cursor, hasLinkHeader, nextLink, filters }: Paging): string {
  const by = (cursor ?? offset ?? page)?.name ?? (hasLinkHeader || nextLink ? "links" : undefined);
  const words = [
    by && `by ${by}`,
    limit && `up to ${limit.name}`,
    filters.length > 0 && `filters ${filters.map(({ parameter }) => parameter.name).join(", ")}`,
  ];
  return words.some(Boolean) ? ` (${words.filter(Boolean).join("; ")})` : "";
}

function routeWords({ name, role, paging, upserts, ifMatch, idempotencyKey }: Route): string {
  const marks = [ifMatch, idempotencyKey].flatMap((header) => (header ? [` with ${header.name}`] : []));
  return `${upserts ? "create or replace" : role} ${name}${paging ? pagingWords(paging) : ""}${marks.join("")}`;
}

function resourceWords({ path, idField, unique, routes }: Resource): string {
  const facts = [idField && `id in ${idField}`, unique.length > 0 && `unique ${unique.join(" and ")}`].filter(Boolean);
  const own = routes.filter(({ role }) => role !== "foreign").map(routeWords);
  return `${path}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}: ${own.join(", ")}`;
}

/** A line for each resource whose life is judged. */
export const inferredLines = ({ resources }: Service, picked: readonly string[]): string[] =>
  resources.filter(({ creators }) => creators.some(({ name }) => picked.includes(name))).map(resourceWords);

export const offLines = ({ routes }: Service): string[] =>
  [...routes.values()].flatMap(({ name, off }) =>
    Object.entries(off).map(([rule, reason]) => `${rule} in ${name}: ${reason}`),
  );
