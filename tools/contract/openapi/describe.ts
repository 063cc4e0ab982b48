import { isUpdate, type Paging, type Resource, type Route, type Service } from "./route.js";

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

function resourceWords({ path, idField, isSingleton, unique }: Resource, routes: Route[]): string {
  const keys = unique.map(({ fields }) => `unique ${fields.join(" and ")}`);
  const facts = [isSingleton ? "one for each parent" : idField && `id in ${idField}`, ...keys].filter(Boolean);
  return `${path}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}: ${routes.map(routeWords).join(", ")}`;
}

/** A line for each resource whose life is judged, with those of its operations that are picked. */
export const inferredLines = ({ resources }: Service, picked: readonly string[]): string[] =>
  resources.flatMap((resource) => {
    const routes = resource.routes.filter(({ name }) => picked.includes(name));
    const isWritten = routes.some((it) => (resource.isSingleton ? isUpdate(it) : resource.creators.includes(it)));
    return isWritten ? [resourceWords(resource, routes)] : [];
  });

export const offLines = ({ routes }: Service): string[] =>
  [...routes.values()].flatMap(({ name, off }) =>
    Object.entries(off).map(([rule, reason]) => `${rule} in ${name}: ${reason}`),
  );
