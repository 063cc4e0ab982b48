import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { parentPort, workerData } from "node:worker_threads";
import type { Hello } from "../../generated/assay/index.js";
import { importFactory } from "../targets/import.js";
import type { BuiltContract } from "../contract/built.js";
import { openContract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { type Executor, factoryExecutor, referenceExecutor } from "./executor.js";
import { createMonitor, type Heartbeat, type RecordedHang } from "../targets/heartbeat.js";
import type { Unit, UnitResult } from "./unit.js";

export interface WorkerData {
  built: BuiltContract;
  module: string | undefined;
  scratch: string;
  heartbeat: Heartbeat;
}

export type ToWorker = { unit: Unit; hangs: RecordedHang[] } | "close";
export type Reply = Hello | UnitResult | null;
export type FromWorker = { reply: Reply } | { error: string; expected: boolean } | { child: number; running: boolean };

const { built, module, scratch, heartbeat } = workerData as WorkerData;
const post = (message: FromWorker): void => parentPort?.postMessage(message);
const monitor = createMonitor(heartbeat);
let executor: Executor;

async function answer(work: () => Promise<Reply>): Promise<void> {
  try {
    post({ reply: await work() });
  } catch (error) {
    const expected = error instanceof AssayError;
    post({ error: expected ? error.message : String((error as Error).stack), expected });
  }
}

// Ending a thread does not end the processes that the module started, so the watchdog is told of them.
subscribe("child_process", (message) => {
  const child = (message as { process: ChildProcess }).process;
  child.once("spawn", () => post({ child: child.pid as number, running: true }));
  child.once("exit", () => post({ child: child.pid as number, running: false }));
});

parentPort?.on("message", (message: ToWorker) =>
  answer(async () => {
    if (message === "close") return executor.close().then(() => null);
    monitor.beginUnit(message.hangs);
    return executor.run(message.unit);
  }),
);

await answer(async () => {
  const contract = await openContract(built);
  executor =
    module === undefined
      ? referenceExecutor(contract, scratch)
      : await factoryExecutor(contract, await importFactory(module), module, scratch, monitor.watch);
  return executor.hello;
});
