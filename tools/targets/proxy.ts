import { isIPv4 } from "node:net";
import { AssayError } from "../io/error.js";

type Variables = Record<string, string | undefined>;

const numberOf = (address: string): number => address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);

/** Whether one entry of `NO_PROXY` covers a URL. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, "");
  if (["*", host, hostname, `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`].includes(entry)) return true;
  if (entry.startsWith("*.")) return host.endsWith(entry.slice(1));
  if (entry.startsWith(".")) return `.${host}`.endsWith(entry);
  const [first = "", last = ""] = entry.split("-");
  return [first, last, host].every(isIPv4) && numberOf(first) <= numberOf(host) && numberOf(host) <= numberOf(last);
}

/** The proxy for a URL, by the rules that Node has from 22.21 on. Node 20 has none of its own. */
export function proxyFor(url: URL, env: Variables = process.env, flags = process.execArgv): URL | undefined {
  const flag = [...(env.NODE_OPTIONS ?? "").split(/\s+/), ...flags].findLast((each) => each.endsWith("use-env-proxy"));
  if (flag === undefined ? env.NODE_USE_ENV_PROXY !== "1" : flag.startsWith("--no-")) return undefined;
  const setting = (name: string): string => env[name.toLowerCase()] || env[name] || "";
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const [proxy, exempt] = [setting(name), setting("NO_PROXY").toLowerCase().split(",")];
  if (proxy === "" || exempt.some((entry) => covers(entry.trim(), url))) return undefined;
  if (/^https?:\/\//i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  throw new AssayError(`${name} must be a URL that starts with http:// or https://.`);
}
