import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import type { Certificate } from "../../generated/assay/index.js";
import { AssayError } from "../io/error.js";
import type { RunOptions } from "../run/options.js";
import { runAndReport } from "./certify.js";
import type { ReportOptions } from "./output/folder.js";

export interface FuzzOptions extends RunOptions, ReportOptions {
  /** By default, one for each core. */
  jobs?: number;
}

const DEFAULT_FUZZ_MS = 10 * 60_000;

export async function fuzz(contract: string, options: FuzzOptions = {}): Promise<Certificate> {
  const { seed = randomInt(2 ** 31), timeMs = DEFAULT_FUZZ_MS, url } = options;
  const { jobs = url === undefined ? availableParallelism() : 1 } = options;
  if (url !== undefined && jobs > 1)
    throw new AssayError("--url takes one job: each case resets the server, so two would disturb each other.");
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > 256)
    throw new AssayError("--jobs must be a whole number from 1 to 256.");
  const only = ["property", "concurrency", "crash"] as const;
  return runAndReport(contract, { ...options, seed, timeMs, jobs, only, narrowedBy: "assay fuzz", exhaustive: true });
}
