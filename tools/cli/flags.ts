import { type Command, InvalidArgumentError, Option } from "commander";
import { AssayError } from "../io/error.js";
import type { TargetOptions } from "../targets/options.js";
import { mapOption } from "./map-option.js";

const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export function wholeNumber(text: string): number {
  if (/^-?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}

export function duration(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)(ms|s|m|h)$/.exec(text) ?? [];
  const ms = Number(amount) * (UNITS_MS[unit] ?? Number.NaN);
  if (ms > 0) return ms;
  throw new InvalidArgumentError("Give a time with its unit, such as 500ms, 10s, 5m or 1h.");
}

const durationFromZero = (text: string): number => (/^0(ms|s)?$/.test(text) ? 0 : duration(text));

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const commaList = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((each) => each.trim()),
];

export interface TargetFlags {
  module?: string;
  cmd?: string;
  kill?: string;
  url?: string;
  header?: string[];
  timeout?: number;
  clock?: "own" | "virtual";
  skew?: number;
  reset?: boolean;
  faults?: string;
  tokenCommand?: string;
  rate?: number;
  operation?: string[];
  exclude?: string[];
  readOnly?: boolean;
  map?: Record<string, string>;
}

export function withTargetFlags(command: Command): Command {
  return command
    .option("--module <file>", "a JS or TS module whose default export makes the implementation")
    .option("--cmd <command>", "a program that speaks JSON-RPC on stdin and stdout")
    .option("--kill <command>", "for crash tests of a --cmd such as docker run or ssh: what kills the implementation")
    .option("--url <url>", "the base URL of a REST service, or a server that takes JSON-RPC by POST")
    .option("--header <name: value>", "a header for --url, whose value never reaches a report; may repeat", repeated)
    .option("--timeout <time>", "the deadline of each call (default: 5s)", duration)
    .addOption(
      new Option("--clock <clock>", "own, if it reads the time itself (default: what the contract says)").choices([
        "own",
        "virtual",
      ]),
    )
    .option("--skew <time>", "how far its own clock may be from this machine's (default: 20ms)", durationFromZero)
    .option("--no-reset", "never empty it: each case gets names that no other has used")
    .option("--faults <file>", "shell commands that start and stop faults while clients work")
    .option("--token-command <command>", "OpenAPI: prints a token, and runs again when the service answers 401")
    .option("--rate <n>", "OpenAPI: send at most this many requests a second", wholeNumber)
    .option("--operation <glob>", "OpenAPI: call the operations of this name, path or tag; may repeat", repeated)
    .option("--exclude <glob>", "OpenAPI: never call these; may repeat", repeated)
    .option("--read-only", "OpenAPI: send no request that writes")
    .addOption(mapOption());
}

export function targetOf(flags: TargetFlags): TargetOptions {
  const { module, cmd, kill, url, header = [], timeout, clock, skew, reset, faults } = flags;
  const headers = new Map<string, string>();
  for (const line of header) {
    const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+):\s*([\t -~]*)$/.exec(line) ?? [];
    // Not a parser of the flag, since Commander would print the value, which may be a secret.
    if (name === undefined) throw new AssayError('--header takes "Name: value", in printable ASCII.');
    const key = name.toLowerCase();
    headers.set(key, headers.has(key) ? `${headers.get(key)}${key === "cookie" ? ";" : ","} ${value}` : value);
  }
  return {
    module,
    cmd,
    kill,
    url,
    headers: Object.fromEntries(headers),
    timeoutMs: timeout,
    clock,
    skewMs: skew,
    reset,
    faults,
    tokenCommand: flags.tokenCommand,
    rate: flags.rate,
    operations: flags.operation,
    exclude: flags.exclude,
    readOnly: flags.readOnly,
    map: flags.map,
  };
}
