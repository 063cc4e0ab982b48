import { AssayError } from "../io/error.js";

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
}

export function checkTarget({ module, cmd, kill, url, headers = {}, timeoutMs }: TargetOptions): void {
  const given = Object.entries({ module, cmd, url }).filter(([, value]) => value !== undefined);
  if (given.length > 1) throw new AssayError("Give only one of --module, --cmd and --url.");
  for (const [flag, value] of [...given, ["kill", kill]])
    if (value?.trim() === "") throw new AssayError(`--${flag} was given an empty value.`);
  if (url === undefined && Object.keys(headers).length > 0) throw new AssayError("--header goes with --url.");
  if (cmd === undefined && kill !== undefined) throw new AssayError("--kill goes with --cmd.");
  if (url !== undefined && !(URL.canParse(url) && /^https?:$/.test(new URL(url).protocol)))
    throw new AssayError("--url must start with http:// or https://, as in http://127.0.0.1:8080/.");
  if (timeoutMs !== undefined && !(timeoutMs > 0)) throw new AssayError("--timeout must be more than zero.");
}
