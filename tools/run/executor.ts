import { setImmediate as nextTurn } from "node:timers/promises";
import type { Hello } from "../../generated/assay/index.js";
import { createDataDirs } from "../targets/data-dirs.js";
import { type Factory, moduleTarget } from "../targets/module.js";
import { referenceTarget } from "../targets/reference.js";
import { isLive, type Mode, modeOf } from "../targets/mode.js";
import { DEFAULT_TIMEOUT_MS, NoReply, type Target, withDeadline } from "../targets/target.js";
import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import type { TargetOptions } from "../targets/options.js";
import { createMask, secretsOf } from "../targets/secrets.js";
import { maskResult } from "./mask.js";
import { runUnit } from "./run-unit.js";
import type { Unit, UnitResult } from "./unit.js";

/** Runs units against one copy of the implementation, one at a time. */
export interface Executor {
  readonly hello: Hello;
  readonly mode?: Mode;
  run(unit: Unit): Promise<UnitResult>;
  /** For a REST service: deletes what the run made, and gives the paths of what it could not. */
  finish?(): Promise<string[]>;
  /** For a REST service: why no request got through, if none did. */
  mistake?(): string | undefined;
  close(): Promise<void>;
}

/** `nextDataDir` comes from `createDataDirs`. No secret of `options` or of the environment is in what it gives. */
export function localExecutor(
  contract: Contract,
  target: Target,
  nextDataDir: () => () => string,
  options: TargetOptions = {},
): Executor {
  const { hello } = target;
  return {
    hello: { ...hello, name: createMask(secretsOf(options))(hello.name) },
    mode: target.mode,
    async run(unit) {
      // An implementation in this thread never lets signals and timers in.
      await nextTurn();
      return maskResult(await runUnit({ contract, target, nextDataDir }, unit), unit, contract, options);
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
  options: TargetOptions = {},
  watch: (target: Target) => Target = (target) => target,
): Promise<Executor> {
  const mode = modeOf(contract, options);
  const nextDataDir = createDataDirs(scratch);
  const target = await moduleTarget(factory, name, nextDataDir(), [...contract.operations.keys()], mode).catch(
    (error: unknown) => {
      throw error instanceof NoReply ? new AssayError(`${name} did not start. ${error.message}`) : error;
    },
  );
  // The watchdog cannot tell which of many live calls hangs, and a case cannot be played the same way again.
  const timed: Target["call"] = (call) =>
    withDeadline(target.call(call), call.operation, options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  return localExecutor(contract, watch(isLive(mode) ? { ...target, call: timed } : target), nextDataDir);
}

export function referenceExecutor(contract: Contract, scratch: string): Executor {
  return localExecutor(contract, referenceTarget(contract), createDataDirs(scratch));
}
