import type { Bundle, Schema } from "../schema/bundle.js";
import { pascalCase } from "../schema/names.js";
import { everyOperation, type Api, type HttpOperation, type HttpParameter } from "../schema/openapi/api.js";
import { define } from "./define.js";

export const PLACES = ["path", "query", "header", "cookie"] as const;

/** The keys of the objects that hold an operation's parameters, by place, and its responses' headers, by status. */
export type ParameterKeys = Map<HttpOperation, Map<string, string>>;

/** The definitions that the operations name. */
export function schemaKeys(api: Api): string[] {
  const operations = everyOperation(api);
  const parameters = operations.flatMap((it) => [...it.parameters, ...it.responses.flatMap(({ headers }) => headers)]);
  return [...parameters.flatMap(({ schema }) => schema ?? []), ...bodyKeys(api)];
}

/** The definitions of the bodies of requests and responses. */
export function bodyKeys(api: Api): string[] {
  const bodies = everyOperation(api).flatMap(({ body, responses }) => [...(body ? [body] : []), ...responses]);
  return bodies.flatMap(({ content }) =>
    content.flatMap(({ schema, itemSchema }) => [schema ?? [], itemSchema ?? []].flat()),
  );
}

export function parametersIn({ parameters }: HttpOperation, place: (typeof PLACES)[number]): HttpParameter[] {
  return parameters.filter((parameter) => place === (parameter.in === "querystring" ? "query" : parameter.in));
}

/** Adds an object to the bundle for each group of parameters. */
export function defineParameters(apis: Api[], bundle: Bundle): ParameterKeys {
  const isExported = new Set(bundle.exported);
  function schemaOf({ schema: key, description, deprecated }: HttpParameter): Schema {
    // A schema with no name of its own is written in place, where its constraints show in the property's comment.
    const own = key === undefined ? true : isExported.has(key) ? { $ref: key } : bundle.definitions[key]!;
    return own !== false && { ...Object(own), ...(description && { description }), ...(deprecated && { deprecated }) };
  }
  function objectOf(group: HttpParameter[]): Schema {
    if (group[0]!.in === "querystring") return schemaOf(group[0]!);
    const properties = Object.fromEntries(group.map((parameter) => [parameter.name, schemaOf(parameter)]));
    return { type: ["object"], properties, required: group.filter(({ required }) => required).map(({ name }) => name) };
  }
  function keysOf(operation: HttpOperation): Map<string, string> {
    const keys = new Map<string, string>();
    function add(part: string, suffix: string, group: HttpParameter[]): void {
      if (group.length > 0) keys.set(part, define(bundle, pascalCase(`${operation.name} ${suffix}`), objectOf(group)));
    }
    for (const place of PLACES) add(place, `${place} params`, parametersIn(operation, place));
    for (const { status, headers } of operation.responses) add(status, `response ${status} headers`, headers);
    return keys;
  }
  return new Map(apis.flatMap(everyOperation).map((operation) => [operation, keysOf(operation)]));
}
