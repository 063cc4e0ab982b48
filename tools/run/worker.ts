import { workerData } from "node:worker_threads";
import type { BuiltContract } from "../contract/built.js";
import { openContract } from "../contract/contract.js";
import { createMonitor, type Heartbeat, type RecordedHang } from "../targets/heartbeat.js";
import { importFactory } from "../targets/import.js";
import { answerParent } from "../targets/thread.js";
import { type Executor, factoryExecutor, referenceExecutor } from "./executor.js";
import { maskError } from "./mask.js";
import type { Unit } from "./unit.js";

export interface WorkerData {
  built: BuiltContract;
  module: string | undefined;
  scratch: string;
  heartbeat: Heartbeat;
}

export type ToWorker = { unit: Unit; hangs: RecordedHang[] } | "close";

const { built, module, scratch, heartbeat } = workerData as WorkerData;
const monitor = createMonitor(heartbeat);
let executor: Executor;

async function start(): Promise<unknown> {
  const contract = await openContract(built);
  executor =
    module === undefined
      ? referenceExecutor(contract, scratch)
      : await factoryExecutor(contract, await importFactory(module), module, scratch, monitor.watch);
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
