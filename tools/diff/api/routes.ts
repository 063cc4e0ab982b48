/** Which operation of the new version is which of the old, and whether it is still at the same URL. */
import { remembered } from "../../json/memo.js";
import type { HttpOperation, Server } from "../../schema/openapi/api.js";
import { variablesOf } from "../../schema/openapi/operation.js";
import { childSite, type Site } from "../../schema/site.js";
import { code } from "../changes/place.js";
import { listOf } from "../changes/words.js";
import { requestOf } from "./example.js";
import {
  AGES,
  both,
  otherThan,
  type OldAndNew,
  type Incompatibility,
  type Endpoint,
  type OperationPair,
} from "./exchange.js";

const MOST_BASE_PATHS = 64;

/** The names of a path's variables are not on the wire. */
export const shapeOf = (path: string): string => path.replace(/\{[^{}]*\}/g, "{}").replace(/^$/, "/");
const originOf = ({ url }: Server): string => /^([^/]*:)?\/\/[^/]*/.exec(url)?.[0].toLowerCase() ?? "";

/** One for each choice among the values of the server's variables, the default first. */
function basePathsOf({ basePath, template, variables }: Server): string[] {
  const written = template.replace(/^([^/]*:)?\/\/[^/]*/, "").replace(/\/+$/, "");
  const fill = (paths: string[], [name, variable]: [string, Server["variables"][string]]): string[] =>
    paths
      .flatMap((path) =>
        [...new Set([variable.default, ...(variable.enum ?? [])])].map((value) =>
          path.replaceAll(`{${name}}`, () => value),
        ),
      )
      .slice(0, MOST_BASE_PATHS);
  const used = Object.entries(variables).filter(([name]) => written.includes(`{${name}}`));
  return [...new Set([basePath, ...(written.startsWith("/") ? used.reduce(fill, [written]) : [])])];
}

function routesOf({ servers, path }: HttpOperation): string[] {
  return servers.flatMap(basePathsOf).map((base) => shapeOf(base + path));
}

export type Identity = (operation: HttpOperation) => string[];

/** From the surest to the loosest. */
export const ROUTE_IDENTITIES: Identity[] = [
  ({ method, servers, path }) => [`${method} ${servers[0]!.basePath}${path}`],
  (operation) => routesOf(operation).map((route) => `${operation.method} ${route}`),
  ({ method, path }) => [`${method} ${shapeOf(path)}`],
  ({ operationId }) => (operationId === undefined ? [] : [operationId]),
];

/** Each endpoint with its counterpart, if it has one: those of the old version, and then the new ones. */
export function paired(endpoints: OldAndNew<Endpoint[]>, identities: Identity[]): OldAndNew<Endpoint | undefined>[] {
  const partners = new Map<Endpoint, Endpoint>();
  const free = new Set(endpoints[1]);
  for (const identity of identities) {
    const index = new Map<string, Endpoint[]>();
    for (const now of free) for (const key of identity(now.operation)) remembered(index, key, () => []).push(now);
    for (const old of endpoints[0].filter((it) => !partners.has(it))) {
      const now = identity(old.operation)
        .flatMap((key) => index.get(key) ?? [])
        .find((it) => free.has(it));
      if (now && free.delete(now)) partners.set(old, now);
    }
  }
  return [
    ...endpoints[0].map((old) => [old, partners.get(old)] as const),
    ...[...free].map((now) => [undefined, now] as const),
  ];
}

function serversSiteOf({ sides, endpoints: [, { api, operation }] }: OperationPair): Site {
  const holders = [operation.at, api.at].map(sides[1].siteAt);
  const written = holders.flatMap((holder) => ["servers", "basePath", "host"].map((key) => childSite(holder, key)));
  return written.find(({ value }) => value !== undefined) ?? holders[1]!;
}

/**
 * A client is told its host when it is deployed, so a host that changes is only listed. It breaks if its path is gone:
 * that under the first server, or under a host that is still listed.
 */
export function compareRoutes(exchange: OperationPair): void {
  const operations = both((age) => exchange.endpoints[age].operation);
  const [old, now] = operations;
  const effects = AGES.flatMap((age): Incompatibility[] => {
    const [own, other] = [operations[age], operations[otherThan(age)]];
    const servers = own.servers.filter(
      (server, index) => index === 0 || other.servers.some((it) => originOf(it) === originOf(server)),
    );
    const served = own.method === other.method ? routesOf(other) : [];
    const basePath = servers.flatMap(basePathsOf).find((base) => !served.includes(shapeOf(base + own.path)));
    return basePath === undefined
      ? []
      : [{ sender: "client", age, witness: () => requestOf(exchange, age, { basePath }) }];
  });
  const texts = (of: (operation: HttpOperation) => string[]): string[] =>
    operations.map((operation) => listOf([...new Set(of(operation))].sort().map(code), "and"));
  const report = (what: string, [was, is]: string[]): void =>
    exchange.report({ message: `${what} ${is} (was ${was}).`, where: [1, serversSiteOf(exchange)], effects });

  if (effects.length > 0 && (old.method !== now.method || shapeOf(old.path) !== shapeOf(now.path))) {
    const [was, is] = texts(({ method, servers, path }) => [`${method} ${servers[0]!.basePath}${path}`]);
    return exchange.report({ message: `${was} has moved to ${is}.`, where: [1, now.at], effects });
  }
  const [before, after] = both((age) => variablesOf(operations[age].path));
  if (before.length === after.length && before.join() !== after.join() && before.every((name) => after.includes(name)))
    exchange.report({
      message: `The variables of ${code(now.path)} have changed places (was ${code(old.path)}).`,
      where: [1, now.at],
      effects: AGES.map((age) => ({ sender: "client", age, doubt: "the same URL may now mean something else" })),
    });
  if (effects.length > 0)
    return report(
      "The base path is now",
      texts(({ servers }) => servers.flatMap(basePathsOf).map((base) => base || "/")),
    );
  const origins = texts(({ servers }) => servers.map((server) => originOf(server) || "the document's own host"));
  if (origins[0] !== origins[1]) report("The API is now served from", origins);
}
