import { workerData } from "node:worker_threads";
import type { BuiltContract } from "../contract/built.js";
import { openContract } from "../contract/contract.js";
import type { Model } from "../model/model.js";
import { createMonitor, type Heartbeat, type RecordedHang } from "../targets/heartbeat.js";
import { importFactory } from "../targets/import.js";
import { isLive } from "../targets/mode.js";
import type { TargetOptions } from "../targets/options.js";
import { answerParent } from "../targets/thread.js";
import { type Executor, factoryExecutor, referenceExecutor } from "./executor.js";
import { maskError } from "./mask.js";
import type { Unit } from "./unit.js";

export interface WorkerData {
  built: BuiltContract;
  options: TargetOptions;
  scratch: string;
  heartbeat: Heartbeat;
}

export type ToWorker = { unit: Unit; hangs: RecordedHang[] } | "close";

const LIVE_BEAT_MS = 20;

const { built, options, scratch, heartbeat } = workerData as WorkerData;
const { module } = options;
const monitor = createMonitor(heartbeat);
let executor: Executor;

/** Each step of the reference is a sign of life, so that a long search for an order is not taken for a loop. */
const beating = (model: Model): Model => ({
  ...model,
  stepPrepared(state, prepared, now, choices, onClock, onRow) {
    monitor.beat();
    return model.stepPrepared(state, prepared, now, choices, onClock, onRow);
  },
});

async function start(): Promise<unknown> {
  const opened = await openContract(built);
  const contract = { ...opened, model: beating(opened.model), fastModel: beating(opened.fastModel) };
  // Once the module's loader is in place, every import is a slow trip to another thread.
  if (module !== undefined) await Promise.all([import("./batch.js"), import("../contract/instrument.js")]);
  executor =
    module === undefined
      ? referenceExecutor(contract, scratch)
      : await factoryExecutor(contract, await importFactory(module), module, scratch, options, monitor.watch);
  // Live calls have deadlines of their own, so the watchdog is left with a thread that loops.
  if (isLive(executor.mode)) setInterval(monitor.beat, LIVE_BEAT_MS).unref();
  return executor.hello;
}

await answerParent<ToWorker>(
  // A module may have loaded secrets into this thread's environment, which the parent cannot see.
  () => start().catch((error: unknown) => maskError(error, {})),
  async (message) => {
    if (message === "close") return executor.close();
    monitor.beginUnit(message.hangs);
    return executor.run(message.unit);
  },
);
