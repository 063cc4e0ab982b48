import { childOf } from "../../json/value.js";
import type { Bundler } from "../bundler.js";
import { pascalCase } from "../names.js";
import { fragmentOf, isReference, resolve } from "../resolve.js";
import { addressOf, childSite, childSites, keysOf, type Site } from "../site.js";
import { securitySchemesOf, serversOf } from "./access.js";
import type { Api, HttpOperation } from "./api.js";
import { entriesAt, isExtension, objectAt, textAt, type Reading } from "./fields.js";
import { operationAt, type Route } from "./operation.js";

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/** The keys in what it gives are those of the schemas as they are written. `applyForms` gives each its direction. */
export function readApi(bundler: Bundler, top: Site): Api {
  bundler.normaliseAll();
  const reading = { bundler, top, isSwagger: childOf(top.value, "openapi") === undefined };
  const routesAt = (key: string, isServed: boolean): Route[] =>
    entriesAt(reading, top, key)
      .filter(([path]) => !(isServed && isExtension(path)))
      .flatMap(([path, item]) => routesOf(reading, path, item, isServed));
  const [served, sent] = [routesAt("paths", true), [...routesAt("webhooks", false), ...routesAt("x-webhooks", false)]];
  const taken = new Set<string>();
  nameApart([...served, ...sent], taken);

  /** Through `$ref`, callbacks could go on for ever. So below the first level, one that was `seen` is left out. */
  function read(route: Route, seen?: Set<string>): HttpOperation {
    const operation = operationAt(reading, route);
    const below = seen ?? new Set<string>();
    const callbacks = entriesAt(reading, route.site, "callbacks").flatMap(([callback, written]) => {
      const items = childSites(objectAt(reading, written)).filter(([key]) => !isExtension(key));
      const routes = items
        .flatMap(([path, item]) => routesOf(reading, path, item, false, `${route.name} ${callback}`))
        .filter(({ site }) => !seen?.has(addressOf(site)));
      nameApart(routes, taken);
      for (const { site } of routes) below.add(addressOf(site));
      return routes.map((it) => ({ ...read(it, below), callback }));
    });
    return { ...operation, callbacks };
  }

  const info = objectAt(reading, childSite(top, "info"));
  const api = {
    file: top.source.file,
    at: addressOf(top),
    title: textAt(info, "title") ?? "",
    version: textAt(info, "version") ?? "",
    description: textAt(info, "description"),
    servers: serversOf(reading, [top]),
    operations: served.map((route) => read(route)),
    webhooks: sent.map((route) => read(route)),
    securitySchemes: securitySchemesOf(reading),
  };
  nameLinks(api.operations);
  return api;
}

/** A path item may have fields of its own beside its `$ref`. */
function routesOf(reading: Reading, path: string, item: Site, isServed: boolean, label = path): Route[] {
  const [last, items] = [objectAt(reading, item), [item]];
  while (addressOf(items.at(-1)!) !== addressOf(last) && isReference(items.at(-1)!))
    items.push(resolve(reading.bundler.registry, childSite(items.at(-1)!, "$ref")));
  const written = items
    .toReversed()
    .flatMap((holder): [string, Site][] => [
      ...childSites(holder).flatMap(([key, site]): [string, Site][] =>
        METHODS.includes(key) ? [[key.toUpperCase(), site]] : [],
      ),
      ...entriesAt(reading, holder, "additionalOperations"),
    ]);
  return [...new Map(written)].map(([method, at]) => {
    const site = objectAt(reading, at);
    return { name: textAt(site, "operationId") || derivedName(method, label), method, path, site, items, isServed };
  });
}

/** `GET /pets/{petId}` gives `getPetsByPetId`. */
function derivedName(method: string, path: string): string {
  const words = pascalCase(`x ${path.replaceAll("{", " by ")}`).slice(1);
  return method.toLowerCase() + (words || "Root");
}

/** Those that share a name each take that of their route, so their order does not count. */
function nameApart(routes: Route[], taken: Set<string>): void {
  const counts = new Map<string, number>();
  for (const { name } of routes) counts.set(pascalCase(name), (counts.get(pascalCase(name)) ?? 0) + 1);
  const isShared = ({ name }: Route): boolean => counts.get(pascalCase(name))! > 1;
  const byRoute = (a: Route, b: Route): number => (`${a.path} ${a.method}` < `${b.path} ${b.method}` ? -1 : 1);
  const shared = routes.filter(isShared).sort(byRoute);
  for (const route of [...routes.filter((it) => !isShared(it)), ...shared]) {
    const wanted = shared.includes(route) ? derivedName(route.method, route.path) : route.name;
    route.name = wanted;
    for (let copy = 2; taken.has(pascalCase(route.name)); copy++) route.name = `${wanted}_${copy}`;
    taken.add(pascalCase(route.name));
  }
}

/** Turns each link's `operationId` or `operationRef` into the name of its operation. */
function nameLinks(operations: HttpOperation[]): void {
  for (const link of operations.flatMap(({ responses }) => responses.flatMap(({ links }) => links))) {
    const written = link.operation ?? "";
    const [, path, method] = written.startsWith("#/paths/") ? keysOf(fragmentOf(written)) : [];
    const isMeant = (it: HttpOperation): boolean =>
      path === undefined ? it.operationId === written : it.path === path && it.method === method?.toUpperCase();
    link.operation = operations.find(isMeant)?.name;
  }
}
