import { createRequire } from "node:module";
import { type Case, unroll } from "../cases/case.js";
import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { createDataDirs } from "../targets/data-dirs.js";
import { publicCommand } from "../targets/flags.js";
import { modeOf } from "../targets/mode.js";
import { checkTarget, restFlagIn, type TargetOptions } from "../targets/options.js";
import type { Transport } from "../targets/rpc.js";
import { DEFAULT_TIMEOUT_MS, IDLE_CLOSE } from "../targets/target.js";
import { type Executor, localExecutor, referenceExecutor } from "./executor.js";
import { maskError } from "./mask.js";
import type { Unit, UnitResult } from "./unit.js";

type OpenOptions = TargetOptions & { signal?: AbortSignal };

async function rpcExecutor(
  contract: Contract,
  transport: Transport,
  options: OpenOptions,
  scratch: string,
): Promise<Executor> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  // Every call then fails at once, so the unit in hand ends with what it has found.
  const stop = (): void => void transport.close();
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  const { rpcTarget } = await import("../targets/rpc.js");
  // A module's functions take lists, in a process of its own too.
  const operations = options.module === undefined ? contract.manifest.operations : [];
  const target = await rpcTarget(transport, timeoutMs, modeOf(contract, options), operations);
  const executor = localExecutor(contract, target, createDataDirs(scratch), options);
  return {
    ...executor,
    async run(unit) {
      const result = await executor.run(unit);
      // From a reset, and on new connections, the unit meets no such doubt again.
      return result.undecided === IDLE_CLOSE && result.findings.length === 0 ? executor.run(unit) : result;
    },
    close() {
      signal?.removeEventListener("abort", stop);
      return executor.close();
    },
  };
}

const crashes = (unit: Unit): boolean =>
  "batch" in unit
    ? unit.batch.property.kind === "crash"
    : "written" in unit &&
      unit.written.layer === "sequence" &&
      unroll(unit.written.steps).some(({ step }) => step.crash);

/**
 * A module runs in a worker. A durable one gets a process for its crashes, since its timers and globals would outlive
 * anything less. Only one of the two is open at a time, as they may want the same port or lock.
 */
async function moduleExecutor(contract: Contract, options: OpenOptions, scratch: string): Promise<Executor> {
  const { module } = options;
  const { workerExecutor } = await import("./watchdog.js");
  const inWorker = (): Promise<Executor> => workerExecutor(contract, options, scratch);
  let current = await inWorker();
  const { hello, mode } = current;
  if (module === undefined || !hello.durable) return current;
  const { stdioTransport } = await import("../targets/stdio.js");
  const program = createRequire(import.meta.url).resolve("#module-process");
  const inProcess = (): Promise<Executor> => {
    const transport = stdioTransport([process.execPath, program, module, ...hello.operations], `--module ${module}`);
    return rpcExecutor(contract, transport, options, scratch);
  };
  let isInProcess = false;
  return {
    hello,
    mode,
    async run(unit) {
      if (crashes(unit) !== isInProcess) {
        await current.close();
        isInProcess = !isInProcess;
        current = await (isInProcess ? inProcess() : inWorker());
      }
      return current.run(unit);
    },
    close: () => current.close(),
  };
}

async function open(contract: Contract, options: OpenOptions, scratch: string, threaded: boolean): Promise<Executor> {
  const { module, cmd, kill, url, headers = {} } = options;
  const { service, name } = contract;
  if (service) return (await import("./rest/executor.js")).restExecutor(contract, service, options, scratch);
  const flag = restFlagIn(options);
  if (flag !== undefined) throw new AssayError(`--${flag} goes with an OpenAPI document, and ${name} is not one.`);
  if (url !== undefined)
    return rpcExecutor(
      contract,
      await (await import("../targets/http.js")).httpTransport(url, headers),
      options,
      scratch,
    );
  if (cmd === undefined)
    return module === undefined && !threaded
      ? referenceExecutor(contract, scratch)
      : moduleExecutor(contract, options, scratch);
  const { stdioTransport } = await import("../targets/stdio.js");
  return rpcExecutor(
    contract,
    stdioTransport(cmd, `--cmd ${JSON.stringify(publicCommand(cmd))}`, kill),
    options,
    scratch,
  );
}

/** Once a run is interrupted, a call that gets no reply says nothing about the implementation. */
function withoutLosses(result: UnitResult, unit: Unit): UnitResult {
  if ("together" in unit)
    return { ...result, each: result.each?.map((one, i) => withoutLosses(one, { written: unit.together[i] as Case })) };
  const findings = result.findings.filter(({ failure }) => failure.rule !== "assay.no-reply");
  if (findings.length === result.findings.length) return result;
  return { ...result, findings, runs: result.runs - 1, ...("written" in unit && { undecided: "it was interrupted" }) };
}

/** `threaded` gives the reference a thread of its own too, so that several executors use several cores. */
export async function openExecutor(
  contract: Contract,
  options: OpenOptions,
  scratch: string,
  threaded: boolean,
): Promise<Executor> {
  checkTarget(options);
  // Its mistakes are told before anything is started.
  modeOf(contract, options);
  const { signal } = options;
  const executor = await open(contract, options, scratch, threaded).catch((error: unknown) => {
    if (signal?.aborted) throw new AssayError("The run was interrupted before the implementation had started.");
    return maskError(error, options);
  });
  return {
    ...executor,
    async run(unit) {
      const result = await executor.run(unit).catch((error: unknown) => maskError(error, options));
      return signal?.aborted ? withoutLosses(result, unit) : result;
    },
  };
}
