import type { Layer } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import type { Operation } from "../schema/manifest.js";
import type { Call } from "../model/model.js";

/** A kind of generated case. */
export interface Property {
  layer: Layer;
  id: string;
  kind: "valid" | "near-miss" | "pure" | "samples" | "history" | "race" | "crash";
  operations: string[];
  /** For `samples`, the call of each run. */
  calls?: Call[];
}

export const DEFAULT_RUNS = 300;

/** For each kind: its runs as a multiple of `--runs`, its share of `--time`, and the runs in a batch. */
export const EFFORT: Record<Property["kind"], { runs: number; time: number; batch: number }> = {
  valid: { runs: 2, time: 1, batch: 100 },
  "near-miss": { runs: 4, time: 1, batch: 100 },
  pure: { runs: 6, time: 3, batch: 100 },
  samples: { runs: 0, time: 1, batch: 100 },
  history: { runs: 1, time: 8, batch: 25 },
  race: { runs: 0.25, time: 4, batch: 15 },
  crash: { runs: 0.08, time: 6, batch: 8 },
};

/** The properties of a contract, over these of its operations. */
export function propertiesOf(
  contract: Contract,
  operations: readonly Operation[],
  sampleLists: Record<string, unknown[]>[],
): Property[] {
  const { model } = contract;
  const properties: Property[] = [];
  const add = (layer: Layer, id: string, kind: Property["kind"], over: readonly Operation[], calls?: Call[]): void => {
    if (over.length > 0) properties.push({ layer, id, kind, operations: over.map(({ name }) => name), calls });
  };
  for (const operation of operations.filter(contract.isPure)) {
    if (operation.answers === "shapeCases") {
      add("property", "valid-values", "valid", [operation]);
      add("property", "near-misses", "near-miss", [operation]);
    } else add("property", operation.name, "pure", [operation]);
  }
  const sampleCalls = sampleLists
    .flatMap((lists) => model.guard("sampleCalls", () => model.reference.sampleCalls?.(lists) ?? []))
    .filter((call) => operations.some(({ name }) => name === call.operation) && contract.isWellFormed(call));
  if (sampleCalls.length > 0) add("property", "samples", "samples", operations, sampleCalls);
  const stateful = operations.filter((operation) => !contract.isPure(operation));
  add("property", "histories", "history", stateful);
  add(
    "concurrency",
    "races",
    "race",
    stateful.filter(({ profile }) => model.reference.profiles?.[profile] !== "sequential"),
  );
  add("crash", "crashes", "crash", stateful);
  return properties;
}
