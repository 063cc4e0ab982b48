import { loadCases } from "../cases/load.js";
import type { Contract } from "../contract/contract.js";
import { memoised } from "../json/memo.js";
import type { Executor } from "./executor.js";
import type { Sharing } from "./session.js";

export const sharingOf: (contract: Contract) => Promise<Sharing> = memoised(async (contract: Contract) => {
  const { written, ownWorld } = loadCases(contract);
  return (await import("./sharing.js")).surveySharing(contract, written, ownWorld());
});

/** Executors whose units know how cases can share the implementation. */
export function liveExecutors(executors: readonly Executor[], sharing: Sharing): [Executor, ...Executor[]] {
  return executors.map((executor): Executor => ({
    ...executor,
    run: (unit) => executor.run({ ...unit, sharing }),
  })) as [Executor];
}
