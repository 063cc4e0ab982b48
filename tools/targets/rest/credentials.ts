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

export interface Credentials {
  /** The request with the run's headers and query, less the credentials if `kind` says so. */
  apply(route: Route, request: HttpRequest, kind: RestRequest["credentials"]): HttpRequest;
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
  { api }: Service,
  options: TargetOptions,
  secrets: string[],
): Promise<Credentials> {
  const { username, password, search } = new URL(options.url as string);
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
  const isCredential = (name: string): boolean => names.has(name) || isSecretName(name);
  const schemesOf = ({ operation }: Route): SecurityScheme[] =>
    Object.keys(operation.security.find((it) => Object.keys(it).length > 0) ?? {}).flatMap(
      (name) => api.securitySchemes[name] ?? [],
    );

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
    apply(route, request, kind) {
      const headers = { ...request.headers };
      for (const [name, value] of given) {
        if (kind && isCredential(name)) continue;
        headers[name] = name === "cookie" && headers.cookie ? `${value}; ${headers.cookie}` : value;
      }
      const query = pairs.filter((pair) => !kind || !isCredential(unescape(pair.split("=", 1).join())));
      const plain = { ...request, headers, path: withQuery(request.path, query.join("&")) };
      const secret = kind ? kind === "wrong" && WRONG_CREDENTIAL : (token ?? (isMock && "any"));
      if (!secret) return plain;
      const schemes = schemesOf(route);
      const usable = schemes.length > 0 || kind ? schemes : [{ type: "http", scheme: "bearer", at: "" } as const];
      return (kind || isMock ? usable : usable.slice(0, 1)).reduce(
        (so, scheme) => withCredential(so, scheme, secret),
        plain,
      );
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
