import { AssayError } from "../io/error.js";
import type { UrlMap } from "../schema/files.js";

/** How to reach the implementation: at most one of `module`, `cmd` and `url`. With none, it is the reference. */
export interface TargetOptions {
  /** A JS or TS file whose default export is a `Factory`. It runs in a worker, under a watchdog. */
  module?: string;
  /** A shell command that speaks JSON-RPC on stdin and stdout. */
  cmd?: string;
  /** For a `cmd` such as `docker run` or `ssh`: a shell command that ends the implementation without warning. */
  kill?: string;
  /** A server that takes the same messages by POST. */
  url?: string;
  /** For `url`. Their values never reach a report. */
  headers?: Record<string, string>;
  /** The deadline of each call. */
  timeoutMs?: number;
  /** `own` if the implementation reads its own clock, so that waits are real. By default, what the contract says. */
  clock?: "own" | "virtual";
  /** How far its own clock may be from Assay's. */
  skewMs?: number;
  /** False if it is never to be emptied. Each case then has names that no other has used. */
  reset?: boolean;
  /** A JSON or YAML file of faults to inject, `{name: {start, stop}}`, each a shell command. */
  faults?: string;
  /** For an OpenAPI document: a shell command that prints a token. It runs again when the service answers 401. */
  tokenCommand?: string;
  /** For an OpenAPI document: the most requests to send in a second. */
  rate?: number;
  /** For an OpenAPI document: globs for the name, path or tag of the operations to call, and of those to leave out. */
  operations?: readonly string[];
  exclude?: readonly string[];
  /** For an OpenAPI document: send no request that writes. */
  readOnly?: boolean;
  /** For an OpenAPI document: the folder that stands for each URL prefix in a `$ref`. */
  map?: UrlMap;
}

/** The first flag among the options that only an OpenAPI document has a use for. */
export function restFlagIn({ tokenCommand, rate, operations, exclude, readOnly }: TargetOptions): string | undefined {
  const given = { "token-command": tokenCommand, rate, operation: operations, exclude, "read-only": readOnly };
  return Object.entries(given).find(([, value]) => value !== undefined && value !== false)?.[0];
}

export function checkMode({ clock, skewMs, reset }: TargetOptions): void {
  if (![undefined, "own", "virtual"].includes(clock)) throw new AssayError("--clock is own or virtual.");
  if (skewMs !== undefined && !(skewMs >= 0 && skewMs < Infinity))
    throw new AssayError("--skew must be a time from zero.");
  if (reset !== undefined && typeof reset !== "boolean") throw new AssayError("reset is true or false.");
}

export function checkTarget(options: TargetOptions): void {
  const { module, cmd, kill, url, headers = {}, timeoutMs, faults } = options;
  checkMode(options);
  const given = Object.entries({ module, cmd, url }).filter(([, value]) => value !== undefined);
  if (given.length > 1) throw new AssayError("Give only one of --module, --cmd and --url.");
  if (given.length === 0 && faults !== undefined)
    throw new AssayError("--faults needs an implementation: give --module, --cmd or --url.");
  for (const [flag, value] of [...given, ["kill", kill], ["faults", faults]])
    if (value?.trim() === "") throw new AssayError(`--${flag} was given an empty value.`);
  if (url === undefined && Object.keys(headers).length > 0) throw new AssayError("--header goes with --url.");
  if (cmd === undefined && kill !== undefined) throw new AssayError("--kill goes with --cmd.");
  if (url !== undefined && !(URL.canParse(url) && /^https?:$/.test(new URL(url).protocol)))
    throw new AssayError("--url must start with http:// or https://, as in http://127.0.0.1:8080/.");
  if (options.rate !== undefined && !(options.rate > 0)) throw new AssayError("--rate must be more than zero.");
  if (timeoutMs !== undefined && !(timeoutMs > 0)) throw new AssayError("--timeout must be more than zero.");
}
