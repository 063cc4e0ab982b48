import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import type { Certificate } from "../../generated/assay/index.js";
import type { RunOptions } from "../run/options.js";
import { runAndReport } from "./certify.js";
import type { ReportOptions } from "./output/folder.js";

export interface FuzzOptions extends RunOptions, ReportOptions {
  /** By default, one for each core. */
  jobs?: number;
  /** A file in which the ways to rare states are kept, for the next run to go on from. */
  corpus?: string;
}

const DEFAULT_FUZZ_MS = 10 * 60_000;

export async function fuzz(contract: string, options: FuzzOptions = {}): Promise<Certificate> {
  const { seed = randomInt(2 ** 31), timeMs = DEFAULT_FUZZ_MS, url } = options;
  // Each job's reset would empty a server under the others.
  const { jobs = url === undefined && options.faults === undefined ? availableParallelism() : 1 } = options;
  const only = ["property", "concurrency", "crash"] as const;
  return runAndReport(contract, {
    ...options,
    seed,
    timeMs,
    jobs,
    only,
    narrowedBy: "assay fuzz",
    exhaustive: true,
    inherits: true,
  });
}
