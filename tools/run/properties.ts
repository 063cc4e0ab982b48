import type { Layer } from "../../generated/assay/index.js";
import type { Contract } from "../contract/contract.js";
import { CALLS_A_PURE_SEARCH, HISTORIES_A_PLAN, HISTORIES_A_SEARCH } from "../fuzz/shares.js";
import type { Operation } from "../schema/manifest.js";
import type { Call } from "../model/model.js";

/** A kind of generated case. */
export interface Property {
  layer: Layer;
  id: string;
  kind: "valid" | "near-miss" | "pure" | "samples" | "history" | "race" | "crash" | "workload" | "fault" | "requests";
  operations: string[];
  /** The operations of its search, where they are more than those. */
  searched?: string[];
  /** For `samples`, the call of each run. */
  calls?: Call[];
  /** Its cases run at the same time, in long batches. */
  sideBySide?: boolean;
  /** For `fault`, its name, and whether clients play the written sequences in place of generated ones. */
  fault?: string;
  replays?: boolean;
  /** For `requests`: how many scenarios it has, how many of the first must run for a verdict, and the parameters that the user gives. */
  scenarios?: number;
  essential?: number;
  /** How many of the first are essential, or else find the most for their requests. */
  telling?: number;
  supplied?: string[];
}

export const DEFAULT_RUNS = 600;

/** A property's runs as a multiple of `--runs`, its share of `--time`, and the runs in a batch. */
interface Effort {
  runs: number;
  time: number;
  batch: number;
}

const EFFORT: Record<Property["kind"], Effort> = {
  valid: { runs: 1, time: 1, batch: 100 },
  "near-miss": { runs: 2, time: 1, batch: 100 },
  pure: { runs: 3, time: 3, batch: 100 },
  samples: { runs: 0, time: 1, batch: 100 },
  history: { runs: 1, time: 8, batch: 50 },
  race: { runs: 1 / HISTORIES_A_PLAN.race, time: 4, batch: 20 },
  crash: { runs: 1 / HISTORIES_A_PLAN.crash, time: 6, batch: 6 },
  workload: { runs: 2, time: 30, batch: 1_000_000 },
  // Its runs are for each of its scenarios.
  requests: { runs: 1 / 200, time: 1, batch: 1 },
  // A run of a fault is one round.
  fault: { runs: 1 / 300, time: 12, batch: 1 },
};

/** How many runs of a property one search gives. It is a whole number of batches. */
export const runsASearch = ({ kind }: Property): number =>
  kind === "pure" ? CALLS_A_PURE_SEARCH : Math.round(HISTORIES_A_SEARCH * EFFORT[kind].runs);

/** Cases that run side by side wait for each other at the end of a batch, so theirs lasts for a whole search. */
export function effortOf(property: Property): Effort {
  const effort = EFFORT[property.kind];
  return property.sideBySide && property.kind !== "workload" ? { ...effort, batch: runsASearch(property) } : effort;
}

/** How the properties of a live implementation differ. */
export interface LiveProperties {
  /** Cases can run at the same time, and have real waits to overlap. */
  sideBySide: boolean;
  /** The names of the faults to inject. */
  faults: readonly string[];
  /** Under them, the written sequences are played. */
  replays?: boolean;
}

/** The properties of a contract, over these of its operations. */
export function propertiesOf(
  contract: Contract,
  operations: readonly Operation[],
  sampleLists: Record<string, unknown[]>[],
  { sideBySide, faults, replays }: LiveProperties = { sideBySide: false, faults: [] },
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
  for (const each of properties) if (each.kind === "race") each.searched = stateful.map(({ name }) => name);
  add("crash", "crashes", "crash", stateful);
  if (sideBySide) add("concurrency", "workload", "workload", stateful);
  for (const each of sideBySide ? properties : [])
    each.sideBySide = ["history", "race", "workload"].includes(each.kind);
  const names = stateful.map(({ name }) => name);
  for (const fault of names.length > 0 ? faults : []) {
    const layer = replays ? "sequence" : "concurrency";
    properties.push({ layer, id: `fault ${fault}`, kind: "fault", operations: names, fault, replays });
  }
  return properties;
}
