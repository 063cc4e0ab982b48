import { preview } from "../../json/value.js";
import { childSite, refuse, type Site } from "../site.js";
import { securityOf, serversOf } from "./access.js";
import type { HttpOperation, HttpParameter, HttpResponse, RequestBody } from "./api.js";
import { entriesAt, flagAt, isExtension, itemsAt, neededTextAt, objectAt, sharedNameOf } from "./fields.js";
import { textAt, textsAt, writtenAt, type Reading } from "./fields.js";
import { bodyAt, parameterAt, placeAt, responseAt, withEnding } from "./messages.js";
import { formBodyAt, swaggerBodyAt, swaggerParameterAt, swaggerResponseAt } from "./swagger.js";

/** An operation that has been found and named, but not yet read. */
export interface Route {
  name: string;
  method: string;
  path: string;
  site: Site;
  /** Its path item, and those that a `$ref` there leads to. */
  items: Site[];
  /** False for a webhook or a callback, whose `path` is no template and whose servers and security are not the API's. */
  isServed: boolean;
}

interface Listed {
  site: Site;
  shared?: string;
}

export function operationAt(reading: Reading, route: Route): Omit<HttpOperation, "callbacks"> {
  const { name, method, path, site, items, isServed } = route;
  const listed = parametersOf(reading, route);
  const isIn =
    (place: string) =>
    (it: Listed): boolean =>
      reading.isSwagger && textAt(it.site, "in") === place;
  const [body, fields] = [listed.find(isIn("body")), listed.filter(isIn("formData"))];
  const parameters = listed
    .filter((it) => !isIn("body")(it) && !fields.includes(it))
    .map(({ site: at, shared }) => {
      const wireName = neededTextAt(at, "name");
      const key = shared ? `${shared} parameter` : `${name} ${wireName}`;
      return (reading.isSwagger ? swaggerParameterAt : parameterAt)(reading, at, placeAt(at), wireName, key);
    });

  function requestBody(): RequestBody | undefined {
    const key = withEnding(body?.shared ?? name, "body");
    if (body) return swaggerBodyAt(reading, site, body.site, key);
    if (fields.length > 0)
      return formBodyAt(
        reading,
        site,
        fields.map((field) => field.site),
        key,
      );
    return bodyAt(reading, childSite(site, "requestBody"), name);
  }

  return {
    ...writtenAt(site),
    name,
    operationId: textAt(site, "operationId"),
    method,
    path,
    summary: textAt(site, "summary"),
    tags: textsAt(site, "tags"),
    deprecated: flagAt(site, "deprecated") ?? false,
    sunset: textAt(site, "x-sunset"),
    servers: serversOf(reading, [site, ...items, ...(isServed ? [reading.top] : [])]),
    parameters: isServed ? fitToPath(reading, route, parameters) : parameters,
    body: requestBody(),
    responses: responsesOf(reading, route),
    security: securityOf(isServed ? reading : { ...reading, top: site }, site),
  };
}

/** An operation's parameter takes the place of its path's with the same name and place. */
function parametersOf(reading: Reading, { site, items }: Route): Listed[] {
  const byName = new Map<string, Listed>();
  for (const written of [...items.toReversed(), site].flatMap((holder) => itemsAt(holder, "parameters", reading))) {
    const target = objectAt(reading, written);
    const place = neededTextAt(target, "in");
    const name = place === "body" ? "" : neededTextAt(target, "name");
    const key = `${place} ${place === "header" ? name.toLowerCase() : name}`;
    byName.set(key, { site: target, shared: sharedNameOf(written, target) });
  }
  return [...byName.values()];
}

/** The names of the `{variables}` of a path, in order. */
export function variablesOf(path: string): string[] {
  return Array.from(path.matchAll(/\{([^{}]+)\}/g), ([, name]) => name!);
}

/** Gives every variable of the path a parameter, and drops a path parameter that has no variable. */
function fitToPath(
  { bundler }: Reading,
  { name: operation, path, site }: Route,
  parameters: HttpParameter[],
): HttpParameter[] {
  const variables = variablesOf(path);
  const fitting = parameters.filter((it) => it.in !== "path" || variables.includes(it.name));
  const { warnings } = bundler.registry;
  if (fitting.length < parameters.length) warnings.add(site, "a path parameter that is not in the path is left out.");
  const missing = [...new Set(variables)].filter((name) => !fitting.some((it) => it.in === "path" && it.name === name));
  if (missing.length > 0) warnings.add(site, "a variable of the path has no parameter, so it is read as any string.");
  const added = missing.map((name): HttpParameter => {
    const schema = bundler.define(site, `${operation} ${name}`, { schema: { type: ["string"] } });
    const plain = { deprecated: false, allowEmptyValue: false, explode: false, allowReserved: false, examples: [] };
    return { at: writtenAt(site).at, in: "path", name, required: true, style: "simple", schema, ...plain };
  });
  return [...added, ...fitting];
}

function responsesOf(reading: Reading, { name, site }: Route): HttpResponse[] {
  const entries = entriesAt(reading, site, "responses").filter(([key]) => !isExtension(key));
  return entries.map(([code, written]) => {
    if (!/^(\d(\d\d|xx)|default)$/i.test(code))
      refuse(written, `${preview(code)} is not a status. Write a code such as 200, a range such as 4XX, or default.`);
    const status = /^d/i.test(code) ? "default" : code.toUpperCase();
    const target = objectAt(reading, written);
    const shared = sharedNameOf(written, target);
    const key =
      shared === undefined
        ? `${name} response ${status}`
        : /^\d/.test(shared)
          ? `response ${shared}`
          : withEnding(shared, "response");
    return {
      status,
      ...(reading.isSwagger ? swaggerResponseAt(reading, site, target, key) : responseAt(reading, target, key)),
    };
  });
}
