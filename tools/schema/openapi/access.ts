import { suggest } from "../../io/suggest.js";
import { childOf, preview } from "../../json/value.js";
import { childSite, childSites, type Site } from "../site.js";
import type { OAuthFlow, SecurityRequirement, SecurityScheme, Server } from "./api.js";
import { entriesAt, isExtension, itemsAt, objectAt, textAt, textsAt, writtenAt, type Reading } from "./fields.js";

function serverOf(template: string, variables: Server["variables"] = {}): Server {
  const filled = (whole: string, name: string): string =>
    Object.hasOwn(variables, name) ? variables[name]!.default : whole;
  const url = template.replace(/\{([^{}]*)\}/g, filled);
  // A URL that lacks its scheme, as in `api.example.com/v1`, still begins with its host.
  const path = url.replace(/^(([^/]*:)?\/\/[^/]*|[^/.]+[.:][^/]*|\{[^/]*)/, "").replace(/[?#].*/, "");
  return { url, basePath: path.replace(/^\.?\/*/, "/").replace(/\/+$/, ""), template, variables };
}

/** The servers of the innermost of `holders` that names any: an operation, its path, the document. */
export function serversOf(reading: Reading, holders: Site[]): Server[] {
  if (reading.isSwagger) {
    const [host, base = ""] = ["host", "basePath"].map((key) => textAt(reading.top, key));
    const path = base.replace(/^\/*/, "/");
    const schemes = holders.map((holder) => textsAt(holder, "schemes")).find((list) => list.length > 0);
    if (host === undefined) return [serverOf(path)];
    return (schemes?.map((scheme) => `${scheme}:`) ?? [""]).map((scheme) => serverOf(`${scheme}//${host}${path}`));
  }
  const sites = holders.map((holder) => itemsAt(holder, "servers", reading)).find((list) => list.length > 0);
  return sites?.map((site) => serverAt(reading, objectAt(reading, site))) ?? [serverOf("/")];
}

function serverAt(reading: Reading, site: Site): Server {
  const variables = entriesAt(reading, site, "variables").map(([name, variable]) => {
    const choices = textsAt(variable, "enum");
    return [
      name,
      { default: textAt(variable, "default") ?? choices[0] ?? "", ...(choices.length > 0 && { enum: choices }) },
    ];
  });
  return serverOf(textAt(site, "url") ?? "/", Object.fromEntries(variables));
}

export function securityOf({ top }: Reading, operation: Site): SecurityRequirement[] {
  return itemsAt(childOf(operation.value, "security") ? operation : top, "security").map((requirement) =>
    Object.fromEntries(childSites(requirement).map(([name]) => [name, textsAt(requirement, name)])),
  );
}

const TYPES = ["apiKey", "http", "oauth2", "openIdConnect", "mutualTLS"];
const SWAGGER_FLOWS = new Map([
  ["application", "clientCredentials"],
  ["accessCode", "authorizationCode"],
]);

export function securitySchemesOf(reading: Reading): Record<string, SecurityScheme> {
  const { top, isSwagger } = reading;
  const entries = isSwagger
    ? entriesAt(reading, top, "securityDefinitions")
    : entriesAt(reading, objectAt(reading, childSite(top, "components")), "securitySchemes");
  const schemes = entries.map(([name, site]) => [name, schemeAt(reading, objectAt(reading, site))] as const);
  return Object.fromEntries(schemes.flatMap(([name, scheme]) => (scheme ? [[name, scheme]] : [])));
}

function schemeAt(reading: Reading, site: Site): SecurityScheme | undefined {
  const [type = "", place, name] = ["type", "in", "name"].map((key) => textAt(site, key));
  const written = writtenAt(site);
  if (type === "apiKey" && name !== undefined && (place === "query" || place === "header" || place === "cookie"))
    return { ...written, type, in: place, name };
  if (type === "http" || type === "basic") {
    const scheme = textAt(site, "scheme")?.toLowerCase() ?? "basic";
    return { ...written, type: "http", scheme, bearerFormat: textAt(site, "bearerFormat") };
  }
  if (type === "openIdConnect") return { ...written, type, url: textAt(site, "openIdConnectUrl") ?? "" };
  if (type === "mutualTLS") return { ...written, type };
  if (type === "oauth2") {
    const flow = textAt(site, "flow");
    const flows =
      flow === undefined ? entriesAt(reading, site, "flows") : [[SWAGGER_FLOWS.get(flow) ?? flow, site] as const];
    const named = flows.filter(([key]) => !isExtension(key)).map(([key, at]) => [key, flowAt(at)]);
    return { ...written, type, flows: Object.fromEntries(named) };
  }
  const why = type === "apiKey" ? 'it needs "name" and "in".' : `its type is ${preview(type)}.${suggest(type, TYPES)}`;
  reading.bundler.registry.warnings.add(site, `this security scheme is left out: ${why}`);
  return undefined;
}

function flowAt(site: Site): OAuthFlow {
  const [authorizationUrl, tokenUrl, refreshUrl] = ["authorizationUrl", "tokenUrl", "refreshUrl"].map((key) =>
    textAt(site, key),
  );
  return {
    authorizationUrl,
    tokenUrl,
    refreshUrl,
    scopes: childSites(childSite(site, "scopes")).map(([scope]) => scope),
  };
}
