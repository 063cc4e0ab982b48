import { setImmediate as nextTurn } from "node:timers/promises";
import type { Hello } from "../../generated/assay/index.js";
import { createDataDirs } from "../adapters/data-dirs.js";
import { type Factory, moduleTarget } from "../adapters/module.js";
import { referenceTarget } from "../adapters/reference.js";
import { DEFAULT_TIMEOUT_MS, NoReply, type Target } from "../adapters/target.js";
import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { runUnit, type Unit, type UnitResult } from "./unit.js";

/** How to reach the implementation: at most one of `module`, `cmd` and `url`. With none, it is the reference. */
export interface TargetOptions {
  /** A JS or TS file whose default export is a `Factory`. It runs in a worker, under a watchdog. */
  module?: string;
  /** A shell command that speaks JSON-RPC on stdin and stdout. */
  cmd?: string;
  /** A server that takes the same messages by POST. */
  url?: string;
  /** For `url`. They never reach a report. */
  headers?: Record<string, string>;
  /** The deadline of each call. */
  timeoutMs?: number;
}

/** Runs units against one copy of the implementation, one at a time. */
export interface Executor {
  readonly hello: Hello;
  run(unit: Unit): Promise<UnitResult>;
  close(): Promise<void>;
}

/** `nextDataDir` comes from `createDataDirs`. */
function localExecutor(contract: Contract, target: Target, nextDataDir: () => () => string): Executor {
  return {
    hello: target.hello,
    async run(unit) {
      // An implementation in this thread never lets signals and timers in.
      await nextTurn();
      return runUnit({ contract, target, nextDataDir }, unit);
    },
    close: () => target.close(),
  };
}

/** `watch` may wrap the target, to tell a watchdog what it is doing. */
export async function factoryExecutor(
  contract: Contract,
  factory: Factory,
  name: string,
  scratch: string,
  watch: (target: Target) => Target = (target) => target,
): Promise<Executor> {
  const nextDataDir = createDataDirs(scratch);
  const target = await moduleTarget(factory, name, nextDataDir(), [...contract.operations.keys()]).catch(
    (error: unknown) => {
      throw error instanceof NoReply ? new AssayError(`${name} did not start. ${error.message}`) : error;
    },
  );
  return localExecutor(contract, watch(target), nextDataDir);
}

export function referenceExecutor(contract: Contract, scratch: string): Executor {
  return localExecutor(contract, referenceTarget(contract), createDataDirs(scratch));
}

/** `threaded` gives the reference a thread of its own too, so that several executors use several cores. */
export async function openExecutor(
  contract: Contract,
  options: TargetOptions,
  scratch: string,
  threaded: boolean,
): Promise<Executor> {
  const { module, cmd, url, headers = {}, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const given = [module, cmd, url].filter((each) => each !== undefined);
  if (given.length > 1) throw new AssayError("Give only one of --module, --cmd and --url.");
  if (given.some((each) => each.trim() === ""))
    throw new AssayError("--module, --cmd or --url was given an empty value.");
  if (url === undefined && Object.keys(headers).length > 0) throw new AssayError("--header goes with --url.");
  if (cmd === undefined && url === undefined) {
    if (module === undefined && !threaded) return referenceExecutor(contract, scratch);
    return (await import("./watchdog.js")).workerExecutor(contract, module, scratch, timeoutMs);
  }
  const { rpcTarget } = await import("../adapters/rpc.js");
  const transport =
    url === undefined
      ? (await import("../adapters/stdio.js")).stdioTransport(cmd as string)
      : (await import("../adapters/http.js")).httpTransport(url, headers);
  return localExecutor(contract, await rpcTarget(transport, timeoutMs), createDataDirs(scratch));
}
