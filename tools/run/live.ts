import { setTimeout as sleep } from "node:timers/promises";
import { loadCases } from "../cases/load.js";
import type { Contract } from "../contract/contract.js";
import { memoised } from "../json/memo.js";
import { Random } from "../json/random.js";
import type { Executor } from "./executor.js";
import { createFaultTimes, type FaultTimes, mark, timeOf } from "./fault-times.js";
import { type InjectedFault, withFault } from "./faults.js";
import type { Sharing } from "./others.js";
import type { Batch, UnitResult } from "./unit.js";

/** Clients work this long before a fault, so that there is something to lose. */
const CALM_MS = 400;
/** A fault lasts long enough for a cluster to elect another leader. */
const FAULT_MS = [1800, 2800] as const;
const POLL_MS = 10;

export const sharingOf: (contract: Contract) => Promise<Sharing> = memoised(async (contract: Contract) => {
  const { written, ownWorld } = loadCases(contract);
  return (await import("./sharing.js")).surveySharing(contract, written, ownWorld());
});

export interface LiveExecutor extends Executor {
  /** Settles once no fault is in force. */
  healed(): Promise<void>;
}

/** Tells each unit how cases can share the implementation, and injects the fault of one that has it. */
export function liveExecutor(
  executor: Executor,
  sharing: Sharing,
  faults: readonly InjectedFault[],
  signal?: AbortSignal,
): LiveExecutor {
  let injecting: Promise<void> = Promise.resolve();

  async function inject(fault: InjectedFault, times: FaultTimes, ms: number, over: AbortSignal): Promise<void> {
    const pause = (time: number): Promise<void> => sleep(time, undefined, { signal: over }).catch(() => {});
    async function hold(): Promise<void> {
      await pause(ms);
      while (timeOf(times, "exercised") === Infinity && !over.aborted) await pause(POLL_MS);
    }
    try {
      while (timeOf(times, "working") === Infinity && !over.aborted) await pause(POLL_MS);
      await pause(CALM_MS);
      if (over.aborted) return;
      mark(times, "started");
      await withFault(fault, hold);
    } finally {
      mark(times, "healed");
    }
  }

  async function runUnder(fault: InjectedFault, batch: Batch): Promise<UnitResult> {
    const times = createFaultTimes(fault.name);
    const ended = new AbortController();
    const ms = new Random(batch.seed, `${fault.name} ${batch.first}`).integer(...FAULT_MS);
    injecting = inject(fault, times, ms, AbortSignal.any([ended.signal, signal ?? ended.signal]));
    const running = executor.run({ batch: { ...batch, fault: times }, sharing }).finally(() => ended.abort());
    await Promise.allSettled([injecting, running]);
    // What clients saw of a fault that may never have been stopped says nothing.
    await injecting;
    return running;
  }

  return {
    ...executor,
    run(unit) {
      const fault = "batch" in unit && faults.find(({ name }) => name === unit.batch.property.fault);
      return fault ? runUnder(fault, unit.batch) : executor.run({ ...unit, sharing });
    },
    healed: () => injecting,
  };
}
