import { randomInt } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";
import { openCaseFile } from "../cases/file.js";
import { loadContract } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import { writeFiles } from "../io/write.js";
import { baselineOf, readBaseline } from "../run/baseline.js";
import { conduct, type ConductOptions } from "../run/conduct.js";
import type { CertifyOptions, RunOptions } from "../run/options.js";
import { earlyRepros, movedRepros, prettyJson, reproFiles } from "./repros.js";
import { shardRecord } from "./shard.js";

export interface ReportOptions {
  /** Where the reports and the repros go. By default, `reports`. */
  out?: string;
}

export interface BaselineOptions {
  /** Write every failure to this file, as a baseline. Reasons that it already gives are kept. */
  writeBaseline?: string;
}

export interface FuzzOptions extends RunOptions, ReportOptions {
  /** By default, one for each core. */
  jobs?: number;
}

export interface ReplayOptions extends Omit<RunOptions, "seed" | "timeMs"> {
  /** For a file that does not name its contract. */
  contract?: string;
}

const DEFAULT_FUZZ_MS = 10 * 60_000;

/** A long run must not end by finding that it has nowhere to write. */
function checkOut(out: string): void {
  let nearest = resolve(out);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new AssayError(`--out ${out}: ${nearest} is a file, not a folder.`);
}

/** The baseline to run with. One that is being written again is also the one to start from. */
function baselineFile({ baseline, writeBaseline }: CertifyOptions & BaselineOptions): string | undefined {
  if (writeBaseline === undefined || !existsSync(writeBaseline)) return baseline;
  if (baseline === undefined || resolve(baseline) === resolve(writeBaseline)) return writeBaseline;
  throw new AssayError(
    `--write-baseline would replace ${writeBaseline} and lose its reasons. Drop --baseline to update it.`,
  );
}

async function runAndWrite(
  name: string,
  options: ConductOptions & ReportOptions & BaselineOptions,
): Promise<Certificate> {
  const { out = "reports", shard, writeBaseline } = options;
  checkOut(out);
  // The renderers load while another process bundles the reference.
  const [contract, { removeInterrupted, writeReports }] = await Promise.all([loadContract(name), import("./write.js")]);
  const baseline = baselineFile(options);
  const entries = baseline === undefined ? undefined : readBaseline(baseline, contract.name);
  const early = earlyRepros(out);
  const conducted = await conduct(contract, { ...options, baseline, onFinding: early.write });
  const { certificate } = conducted;
  if (shard) certificate.shard = shardRecord(certificate, shard, options, entries);
  const repros = reproFiles(conducted, out);
  writeReports(certificate, out, repros);
  early.keepOnly(repros);
  if (certificate.interrupted) return certificate;
  removeInterrupted(certificate, out);
  if (writeBaseline !== undefined) writeFiles([[writeBaseline, prettyJson(baselineOf(certificate, entries ?? []))]]);
  return certificate;
}

export function certify(
  contract: string,
  options: CertifyOptions & ReportOptions & BaselineOptions = {},
): Promise<Certificate> {
  return runAndWrite(contract, { ...options, jobs: 1, exhaustive: options.writeBaseline !== undefined });
}

/** Renders one certificate again, or merges all the shards of a run and renders that. */
export async function report(files: readonly string[], { out = "reports" }: ReportOptions = {}): Promise<Certificate> {
  checkOut(out);
  const [{ readCertificate }, { mergeShards }, { writeReports }] = await Promise.all([
    import("./read.js"),
    import("./merge.js"),
    import("./write.js"),
  ]);
  const stored = files.map(readCertificate);
  const [first, second] = stored;
  if (!first) throw new AssayError("Give a certificate, or all the shards of one run.");
  const repros = stored.flatMap((each) => movedRepros(each, out));
  const certificate = second || first.certificate.shard ? mergeShards(stored) : first.certificate;
  writeReports(certificate, out, repros);
  return certificate;
}

export async function fuzz(contract: string, options: FuzzOptions = {}): Promise<Certificate> {
  const { seed = randomInt(2 ** 31), timeMs = DEFAULT_FUZZ_MS, url } = options;
  const { jobs = url === undefined ? availableParallelism() : 1 } = options;
  if (url !== undefined && jobs > 1)
    throw new AssayError("--url takes one job: each case resets the server, so two would disturb each other.");
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > 256)
    throw new AssayError("--jobs must be a whole number from 1 to 256.");
  const only = ["property", "concurrency", "crash"] as const;
  return runAndWrite(contract, { ...options, seed, timeMs, jobs, only, exhaustive: true });
}

/** Runs the written cases of one file, and writes nothing. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<Certificate> {
  const folder = /[\\/]cases[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(resolve(file))?.[1];
  const name = options.contract ?? openCaseFile(file).content.contract ?? folder;
  if (name === undefined)
    throw new AssayError(`${file} does not say whose cases these are. Give it a "contract" key, or pass --contract.`);
  const { certificate } = await conduct(await loadContract(name), {
    ...options,
    cases: [file],
    only: ["shape", "state", "sequence"],
  });
  for (const result of certificate.results) if (result.status === "fail") result.repro = file;
  return certificate;
}
