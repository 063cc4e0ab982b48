import type { Layer } from "../../generated/assay/index.js";
import { AssayError } from "../io/error.js";
import { shellWord } from "../io/shell.js";
import { suggest } from "../io/suggest.js";
import type { Shard } from "./campaign.js";
import type { TargetOptions } from "../targets/options.js";

export const LAYERS: readonly Layer[] = ["shape", "state", "sequence", "property", "concurrency", "crash"];

export interface Progress {
  stage: "written cases" | "generated cases";
  /** From 0 to 1, within the stage. */
  done: number;
  calls: number;
  failures: number;
}

export interface RunOptions extends TargetOptions {
  seed?: number;
  /** The total time for generated cases, shrinking aside, in place of a number of runs. */
  timeMs?: number;
  /** Ends the run early. What it has found is kept. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface CertifyOptions extends RunOptions {
  /** Case files to run in place of the contract's own. */
  cases?: readonly string[];
  /** A glob that the id of a case or property must match. */
  case?: string;
  only?: readonly Layer[];
  /** Profiles that fail the run if they are not covered. */
  require?: readonly string[];
  /** How many histories to generate. The other properties scale with it. */
  runs?: number;
  /** A file of known failures. */
  baseline?: string;
  shard?: Shard;
}

export function checkOptions({ only = [], runs, timeMs, shard, seed }: CertifyOptions): void {
  const unknown = only.find((layer) => !LAYERS.includes(layer));
  if (unknown !== undefined) throw new AssayError(`--only: there is no layer "${unknown}".${suggest(unknown, LAYERS)}`);
  if (runs !== undefined && timeMs !== undefined) throw new AssayError("Give either --runs or --time, not both.");
  if (runs !== undefined && !(Number.isSafeInteger(runs) && runs > 0))
    throw new AssayError("--runs must be a whole number from 1.");
  if (timeMs !== undefined && !(timeMs > 0)) throw new AssayError("--time must be more than zero.");
  if (seed !== undefined && !Number.isSafeInteger(seed)) throw new AssayError("--seed must be a whole number.");
  if (shard && !(shard.index >= 1 && shard.index <= shard.count))
    throw new AssayError("--shard I/N needs I from 1 to N.");
}

/** The flags that make a run less than whole. */
export function narrowingOf(options: CertifyOptions): string[] {
  const { cases = [], case: glob, only, shard, operations = [], exclude = [], readOnly } = options;
  return [
    ...cases.map((file) => `--cases ${shellWord(file)}`),
    ...(glob === undefined ? [] : [`--case ${shellWord(glob)}`]),
    ...(only ? [`--only ${only.join()}`] : []),
    ...operations.map((each) => `--operation ${shellWord(each)}`),
    ...exclude.map((each) => `--exclude ${shellWord(each)}`),
    ...(readOnly ? ["--read-only"] : []),
    ...(shard ? [`--shard ${shard.index}/${shard.count}`] : []),
  ];
}
