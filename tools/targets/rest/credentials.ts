import { exec } from "node:child_process";
import { unescape } from "node:querystring";
import { promisify } from "node:util";
import type { RestRequest } from "../../contract/openapi/message.js";
import type { Route, Service } from "../../contract/openapi/route.js";
import { AssayError } from "../../io/error.js";
import type { SecurityScheme } from "../../schema/openapi/api.js";
import type { HttpRequest, HttpResponse } from "../http-client.js";
import type { TargetOptions } from "../options.js";
import { isSecretName } from "../secret-text.js";

/** No service takes this one, and nor does the mock. */
export const WRONG_CREDENTIAL = "assay-wrong-credential";
/** How the mock says that any other will do. */
export const MOCK_CHALLENGE = 'Bearer realm="assay mock"';
const TOKEN_TIMEOUT_MS = 60_000;

type Asked = Pick<RestRequest, "credentials" | "scheme">;

export interface Credentials {
  /** The request with the run's headers and query, less the credentials that `asked` withholds. */
  apply(route: Route, request: HttpRequest, asked: Asked): HttpRequest;
  /** The options with only the headers and the query that such a request has. */
  optionsFor(asked: Asked): TargetOptions;
  /** If the response refuses the credentials, tries to get other credentials, and says whether it has. */
  renew(route: Route, response: HttpResponse): Promise<boolean>;
}

/** The keys and tokens that a JSON body shows, as a list of API keys does. A page's token opens nothing. */
export function credentialsIn(body: string): string[] {
  return [...body.matchAll(/"([\w-]{1,40})":\s*"([\w+/=.~-]{24,})"/g)]
    .filter(([, name = ""]) => isSecretName(name) && !/page|next|prev|cursor|continu|idempoten/i.test(name))
    .flatMap(([, , value = ""]) => (/zq[a-z\d]{7}|^a55a/.test(value) ? [] : [value]));
}

export function placeOfScheme(scheme: SecurityScheme): [place: "header" | "query" | "cookie", name: string] {
  return scheme.type === "apiKey"
    ? [scheme.in, scheme.in === "header" ? scheme.name.toLowerCase() : scheme.name]
    : ["header", "authorization"];
}

function withCredential(request: HttpRequest, scheme: SecurityScheme, secret: string): HttpRequest {
  const [[place, name], { path, headers }] = [placeOfScheme(scheme), request];
  if (place === "query")
    return { ...request, path: withQuery(path, `${encodeURIComponent(name)}=${encodeURIComponent(secret)}`) };
  if (place === "cookie")
    return {
      ...request,
      headers: { ...headers, cookie: [headers.cookie, `${name}=${secret}`].filter(Boolean).join("; ") },
    };
  const isBasic = scheme.type === "http" && scheme.scheme === "basic";
  const value = isBasic
    ? `Basic ${Buffer.from(secret.includes(":") ? secret : `${secret}:${secret}`).toString("base64")}`
    : `Bearer ${secret}`;
  return { ...request, headers: { ...headers, [name]: scheme.type === "apiKey" ? secret : value } };
}

const withQuery = (path: string, query: string): string =>
  query === "" ? path : `${path}${path.includes("?") ? "&" : "?"}${query}`;

const schemesOf = ({ api }: Service, { operation }: Route): SecurityScheme[] =>
  Object.keys(operation.security.find((it) => Object.keys(it).length > 0) ?? {}).flatMap(
    (name) => api.securitySchemes[name] ?? [],
  );

/** The schemes whose credentials a request withholds. */
function withheldBy(service: Service, route: Route, { credentials, scheme = "" }: Asked): SecurityScheme[] {
  return credentials
    ? schemesOf(service, route).filter((it) => it === (service.api.securitySchemes[scheme] ?? it))
    : [];
}

export const withWrongCredentials = (service: Service, route: Route, request: HttpRequest, asked: Asked): HttpRequest =>
  withheldBy(service, route, asked).reduce((so, scheme) => withCredential(so, scheme, WRONG_CREDENTIAL), request);

async function tokenFrom(command: string): Promise<string> {
  // What it printed is not shown, as it may hold a secret.
  const { stdout } = await promisify(exec)(command, { timeout: TOKEN_TIMEOUT_MS }).catch(({ code }) => {
    throw new AssayError(
      `--token-command failed${typeof code === "number" ? ` with exit code ${code}` : ""}. Run it in a shell to see why.`,
    );
  });
  const token = stdout.trim().replace(/^Bearer /i, "");
  if (!/^[!-~]+$/.test(token)) throw new AssayError("--token-command must print the token and nothing else.");
  return token;
}

/** Each token that the command gives is added to `secrets`. */
export async function createCredentials(
  service: Service,
  options: TargetOptions,
  secrets: string[],
): Promise<Credentials> {
  const { api } = service;
  const { username, password, search, origin, pathname } = new URL(options.url as string);
  const login = username && {
    authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`,
  };
  const given = Object.entries({ ...login, ...options.headers }).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  const pairs = search.slice(1).split("&").filter(Boolean);
  const names = new Set([
    "authorization",
    "cookie",
    ...Object.values(api.securitySchemes).map((it) => placeOfScheme(it)[1]),
  ]);
  function isWithheld({ credentials, scheme }: Asked, name: string): boolean {
    const only = api.securitySchemes[scheme ?? ""];
    if (!credentials || !only) return !!credentials && (names.has(name) || isSecretName(name));
    const [place, own] = placeOfScheme(only);
    return name === (place === "cookie" ? "cookie" : own);
  }
  const queryFor = (asked: Asked): string =>
    pairs.filter((pair) => !isWithheld(asked, unescape(pair.split("=", 1).join()))).join("&");

  let [token, isMock] = [undefined as string | undefined, false];
  let renewal: Promise<void> | undefined;
  const fetchToken = (command: string): Promise<void> =>
    (renewal ??= tokenFrom(command)
      .then((value) => void secrets.push((token = value)))
      .finally(() => (renewal = undefined)));
  if (options.tokenCommand !== undefined) await fetchToken(options.tokenCommand);
  /** The operations that a new token did not help. It is not asked for on their account again until a while has passed. */
  const refused = new Map<Route, number>();

  return {
    apply(route, request, asked) {
      const [headers, kind] = [{ ...request.headers }, asked.credentials];
      for (const [name, value] of given.filter(([each]) => !isWithheld(asked, each)))
        headers[name] = name === "cookie" && headers.cookie ? `${value}; ${headers.cookie}` : value;
      const plain = { ...request, headers, path: withQuery(request.path, queryFor(asked)) };
      const [schemes, withheld] = [schemesOf(service, route), withheldBy(service, route, asked)];
      const usable = schemes.length > 0 || kind ? schemes : [{ type: "http", scheme: "bearer", at: "" } as const];
      const whole = usable.reduce((so, scheme, i) => {
        const secret = !withheld.includes(scheme) && ((i === 0 && token) || (isMock && "any"));
        return secret ? withCredential(so, scheme, secret) : so;
      }, plain);
      return kind === "wrong" ? withWrongCredentials(service, route, whole, asked) : whole;
    },
    optionsFor(asked) {
      if (!asked.credentials) return options;
      const headers = Object.entries(options.headers ?? {}).filter(([name]) => !isWithheld(asked, name.toLowerCase()));
      return { url: withQuery(origin + pathname, queryFor(asked)), headers: Object.fromEntries(headers) };
    },
    async renew(route, { status, headers }) {
      if (headers["www-authenticate"] === MOCK_CHALLENGE && !isMock) return (isMock = true);
      if (status !== 401 || options.tokenCommand === undefined || performance.now() < (refused.get(route) ?? 0))
        return false;
      const before = token;
      await fetchToken(options.tokenCommand);
      if (token === before) refused.set(route, performance.now() + 1000);
      return true;
    },
  };
}
