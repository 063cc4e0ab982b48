import type { Api, HttpParameter, SecurityRequirement, SecurityScheme } from "../../schema/openapi/api.js";
import { code } from "../changes/place.js";
import { listOf } from "../changes/words.js";
import { requestOf } from "./example.js";
import {
  AGES,
  both,
  otherThan,
  type Age,
  type Incompatibility,
  type Endpoint,
  type OperationPair,
} from "./exchange.js";

const schemeIn = ({ securitySchemes }: Api, name: string): SecurityScheme | undefined =>
  Object.hasOwn(securitySchemes, name) ? securitySchemes[name] : undefined;

/** What a scheme puts on the wire. Its name in the document does not go there. */
function wireText(api: Api, name: string): string {
  const scheme = schemeIn(api, name);
  if (scheme === undefined) return code(name);
  if (scheme.type === "apiKey")
    return `a key in the ${scheme.in} ${code(scheme.in === "header" ? scheme.name.toLowerCase() : scheme.name)}`;
  if (scheme.type === "mutualTLS") return "a client certificate";
  return scheme.type === "http" && scheme.scheme !== "bearer"
    ? `${code(scheme.scheme)} authentication`
    : "a bearer token";
}

/** A caller is taken to hold what one of its version's requirements asks for, and no more. */
export function compareSecurity(exchange: OperationPair): void {
  const { endpoints, caller: sender } = exchange;
  const apis = both((age) => endpoints[age].api);
  const choices = both((age): SecurityRequirement[] =>
    endpoints[age].operation.security.length > 0 ? endpoints[age].operation.security : [{}],
  );

  /** Two schemes that stand side by side in a document are different credentials, however alike they look. */
  function isSame(age: Age, held: string, asked: string): boolean {
    if (wireText(apis[age], held) !== wireText(apis[otherThan(age)], asked)) return false;
    return held === asked || !apis.some((api) => schemeIn(api, held) && schemeIn(api, asked));
  }
  /** One version may describe as a required parameter what the other calls a scheme. */
  const sendsAnyway = (age: Age, name: string): boolean =>
    endpoints[age].operation.parameters.some((it) => it.required && carries(schemeIn(apis[otherThan(age)], name), it));
  const meets = (age: Age, held: SecurityRequirement, asked: SecurityRequirement): boolean =>
    Object.entries(asked).every(
      ([name, scopes]) =>
        (scopes.length === 0 && sendsAnyway(age, name)) ||
        Object.entries(held).some(
          ([own, granted]) => isSame(age, own, name) && scopes.every((scope) => granted.includes(scope)),
        ),
    );
  const effects = AGES.flatMap((age): Incompatibility[] => {
    const security = choices[age].find((held) => !choices[otherThan(age)].some((asked) => meets(age, held, asked)));
    return security ? [{ sender, age, witness: () => requestOf(exchange, age, { security }) }] : [];
  });

  function text(age: Age): string {
    const one = ([name, scopes]: [string, string[]]): string =>
      `${wireText(apis[age], name)} (${code(name)})${scopes.length > 0 ? ` with ${listOf(scopes.map(code), "and")}` : ""}`;
    return choices[age]
      .map((choice) => Object.entries(choice).map(one).join(" and ") || "no credentials")
      .join(", or ");
  }
  if (effects.length > 0)
    exchange.report({
      message: `The request now needs ${text(1)}. It needed ${text(0)}.`,
      where: [1, endpoints[1].operation.at],
      effects,
      in: "request",
    });
  const [olds, news] = both((age) => [...new Set(choices[age].flatMap(Object.keys))]);
  for (const name of olds) {
    const partner = news.includes(name) ? name : news.find((it) => !olds.includes(it) && isSame(0, name, it));
    const [old, now] = [schemeIn(apis[0], name), schemeIn(apis[1], partner ?? "")];
    if (old && now && isSame(0, name, partner!)) compareSchemes(exchange, partner!, old, now);
  }
}

function carries(scheme: SecurityScheme | undefined, { in: place, name }: HttpParameter): boolean {
  if (scheme === undefined || scheme.type === "mutualTLS") return false;
  const key = scheme.type === "apiKey" ? scheme : { in: "header", name: "Authorization" };
  return key.in === place && (place === "header" ? key.name.toLowerCase() === name.toLowerCase() : key.name === name);
}

/** Whether every request of the operation has this parameter among its credentials. */
export function isCredential({ api, operation: { security } }: Endpoint, parameter: HttpParameter): boolean {
  const hasIt = (choice: SecurityRequirement): boolean =>
    Object.keys(choice).some((name) => carries(schemeIn(api, name), parameter));
  return security.length > 0 && security.every(hasIt);
}

/** Two schemes that look alike on the wire may differ in how a client gets its token. */
function compareSchemes(exchange: OperationPair, name: string, old: SecurityScheme, now: SecurityScheme): void {
  const say = (predicate: string, effects: Incompatibility[] = []): void =>
    exchange.report({ message: `The security scheme ${code(name)} ${predicate}.`, where: [1, now.at], effects });
  const detailOf = (scheme: SecurityScheme): string =>
    code((scheme.type === "http" ? scheme.bearerFormat : scheme.type === "openIdConnect" && scheme.url) || "none");
  if (old.type !== now.type) {
    const doubt = "a token that was got in the other way may be refused";
    const effects = AGES.map((age) => ({ sender: exchange.caller, age, doubt }));
    return say(`is now of the type ${code(now.type)} (was ${code(old.type)})`, effects);
  }
  if (detailOf(old) !== detailOf(now))
    say(
      `now has the ${now.type === "http" ? "bearerFormat" : "openIdConnectUrl"} ${detailOf(now)} (was ${detailOf(old)})`,
    );
  if (old.type !== "oauth2" || now.type !== "oauth2") return;
  const flows = [old.flows, now.flows] as const;
  for (const age of AGES)
    for (const [kind, flow] of Object.entries(flows[age])) {
      const other = flows[otherThan(age)][kind];
      const request =
        flow.tokenUrl === undefined
          ? { method: "GET", url: flow.authorizationUrl ?? "" }
          : { method: "POST", url: flow.tokenUrl };
      if (!other)
        say(`${age === 0 ? "no longer" : "now"} has the flow ${code(kind)}`, [
          { sender: "client", age, witness: () => request },
        ]);
      for (const field of ["authorizationUrl", "tokenUrl", "refreshUrl"] as const)
        if (age === 1 && other && other[field] !== flow[field])
          say(`now has the ${field} ${code(flow[field] ?? "none")} (was ${code(other[field] ?? "none")})`);
    }
}
