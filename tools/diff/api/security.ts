import type { Api, SecurityRequirement, SecurityScheme } from "../../schema/openapi/api.js";
import { code } from "../changes/place.js";
import { listOf } from "../changes/words.js";
import { requestOf } from "./example.js";
import { AGES, both, otherThan, type Age, type Effect, type Exchange } from "./exchange.js";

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
export function compareSecurity(exchange: Exchange): void {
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
  const meets = (age: Age, held: SecurityRequirement, asked: SecurityRequirement): boolean =>
    Object.entries(asked).every(([name, scopes]) =>
      Object.entries(held).some(
        ([own, granted]) => isSame(age, own, name) && scopes.every((scope) => granted.includes(scope)),
      ),
    );
  const effects = AGES.flatMap((age): Effect[] => {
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
  for (const name of new Set(choices[0].flatMap(Object.keys))) compareFlows(exchange, name);
}

/** A client gets its token by one flow of the scheme. */
function compareFlows(exchange: Exchange, name: string): void {
  const [old, now] = exchange.endpoints.map(({ api }) => schemeIn(api, name));
  if (old?.type !== "oauth2" || now?.type !== "oauth2") return;
  const flows = [old.flows, now.flows] as const;
  const say = (predicate: string, effects: Effect[] = []): void =>
    exchange.report({ message: `The security scheme ${code(name)} ${predicate}.`, where: [1, now.at], effects });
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
