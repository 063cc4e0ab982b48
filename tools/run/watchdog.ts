import { createRequire } from "node:module";
import type { Hello } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { builtOf } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import { createHeartbeat, INTERRUPTED, LAST_ENTRY, OPEN_ENTRY, type RecordedHang } from "../targets/heartbeat.js";
import { isLive, modeOf } from "../targets/mode.js";
import type { TargetOptions } from "../targets/options.js";
import { DEFAULT_TIMEOUT_MS, NoReply, settlesInTime, startTimeout } from "../targets/target.js";
import { startThread, type Thread } from "../targets/thread.js";
import type { Executor } from "./executor.js";
import type { Unit, UnitResult } from "./unit.js";
import type { ToWorker, WorkerData } from "./worker.js";

/** Outside the module it is Assay or the reference that is working, and a long search is no hang. */
const OWN_WORK_MS = 60_000;
const CLOSE_MS = 1000;
/** After an interruption, closing must leave time to write the reports. */
const HASTY_CLOSE_MS = 200;
const MOST_HANGS = 40;

/** Runs a module, or else the reference, in a worker with its checker, so that a loop can be ended from outside. */
export async function workerExecutor(
  contract: Contract,
  options: TargetOptions & { signal?: AbortSignal },
  scratch: string,
): Promise<Executor> {
  const { module, timeoutMs = DEFAULT_TIMEOUT_MS, clock, skewMs, reset, faults, signal } = options;
  const mode = module === undefined ? undefined : modeOf(contract, options);
  let heartbeat = createHeartbeat();
  let thread: Thread<ToWorker>;
  let closed = false;
  const interrupt = (): void => void Atomics.store(heartbeat, INTERRUPTED, 1);
  signal?.addEventListener("abort", interrupt);

  async function start(): Promise<Hello> {
    heartbeat = createHeartbeat();
    if (signal?.aborted) interrupt();
    const data: WorkerData = {
      built: builtOf(contract),
      options: { module, timeoutMs, clock, skewMs, reset, faults },
      scratch,
      heartbeat,
    };
    thread = startThread(createRequire(import.meta.url).resolve("#worker"), data);
    return await thread
      .ask<Hello>(undefined, () => (signal?.aborted ? 0 : startTimeout(timeoutMs)))
      .catch((error: unknown) => {
        thread.end();
        if (!(error instanceof NoReply)) throw error;
        throw new AssayError(
          `${module ?? "The reference"} did not start. ${error.message}${error.stderr && `\n${error.stderr}`}`,
        );
      });
  }

  async function run(unit: Unit, hangs: RecordedHang[] = []): Promise<UnitResult> {
    heartbeat[LAST_ENTRY] = 0;
    // A batch begins with a search of the reference, before it first enters the module.
    const isOwnWork = (): boolean => !heartbeat[OPEN_ENTRY] && (heartbeat[LAST_ENTRY] !== 0 || "batch" in unit);
    // Live calls have deadlines of their own, and some are always open while the checker works on another case.
    const callMs = isLive(mode) ? Math.max(timeoutMs, OWN_WORK_MS) : timeoutMs;
    const limitMs = (): number =>
      isOwnWork() ? OWN_WORK_MS : heartbeat[OPEN_ENTRY] ? callMs : startTimeout(timeoutMs);
    try {
      return await thread.ask<UnitResult>({ unit, hangs }, limitMs);
    } catch (error) {
      if (!(error instanceof NoReply) || closed) throw error;
      const { message, stuck, stderr } = error;
      if (module === undefined || (stuck && isOwnWork())) {
        throw contract.model.fault(`it seems to loop for ever. ${message}`);
      }
      // A round of a fault is never the same twice, so there is nothing to recover.
      if ("batch" in unit && unit.batch.property.kind === "fault" && !signal?.aborted)
        throw new AssayError(`${module} ended during ${unit.batch.property.id}. ${message}${stderr && `\n${stderr}`}`);
      if (hangs.length >= MOST_HANGS) throw new AssayError(`${module} keeps ending at a different call. ${message}`);
      const hang = { entry: heartbeat[OPEN_ENTRY] || heartbeat[LAST_ENTRY] || 1, message, stuck, output: stderr };
      await start();
      // With a time budget, the second go might stop short of the hang.
      return run("batch" in unit && !isLive(mode) ? { ...unit, batch: { ...unit.batch, budgetMs: undefined } } : unit, [
        ...hangs,
        hang,
      ]);
    }
  }

  return {
    hello: await start(),
    mode,
    run,
    async close() {
      closed = true;
      signal?.removeEventListener("abort", interrupt);
      await settlesInTime(
        thread.ask("close", () => Infinity),
        signal?.aborted ? HASTY_CLOSE_MS : CLOSE_MS,
      );
      thread.end();
    },
  };
}
