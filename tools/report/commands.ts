import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";
import { openCaseFile } from "../cases/file.js";
import { loadContract } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import { writeFiles } from "../io/write.js";
import { baselineOf, readBaseline } from "../run/baseline.js";
import { conduct } from "../run/conduct.js";
import type { CertifyOptions, RunOptions } from "../run/options.js";
import { movedRepros, prettyJson, reproFiles } from "./repros.js";
import { shardRecord } from "./shard.js";
import { writeReports } from "./write.js";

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

export async function certify(
  contract: string,
  options: CertifyOptions & ReportOptions & BaselineOptions = {},
): Promise<Certificate> {
  const { out = "reports", writeBaseline } = options;
  const baseline =
    options.baseline ?? (writeBaseline !== undefined && existsSync(writeBaseline) ? writeBaseline : undefined);
  const loaded = await loadContract(contract);
  const entries = baseline === undefined ? undefined : readBaseline(baseline, loaded.name);
  if (writeBaseline !== undefined && existsSync(writeBaseline) && resolve(writeBaseline) !== resolve(baseline ?? ""))
    throw new AssayError(
      `--write-baseline would replace ${writeBaseline}, and lose its reasons. Drop --baseline to update it.`,
    );
  const conducted = await conduct(loaded, { ...options, baseline, jobs: 1, exhaustive: writeBaseline !== undefined });
  const { certificate } = conducted;
  if (options.shard) certificate.shard = shardRecord(certificate, options.shard, options, entries);
  writeReports(certificate, out, reproFiles(conducted, out));
  if (writeBaseline !== undefined && !certificate.interrupted)
    writeFiles([[writeBaseline, prettyJson(baselineOf(certificate, entries ?? []))]]);
  return certificate;
}

/** Renders one certificate again, or merges all the shards of a run and renders that. */
export async function report(files: readonly string[], { out = "reports" }: ReportOptions = {}): Promise<Certificate> {
  const [{ readCertificate }, { mergeShards }] = await Promise.all([import("./read.js"), import("./merge.js")]);
  const stored = files.map(readCertificate);
  const [first, second] = stored;
  if (!first) throw new AssayError("Give a certificate, or all the shards of one run.");
  const repros = stored.flatMap((each) => movedRepros(each, out));
  const certificate = second || first.certificate.shard ? mergeShards(stored) : first.certificate;
  writeReports(certificate, out, repros);
  return certificate;
}

export async function fuzz(contract: string, options: FuzzOptions = {}): Promise<Certificate> {
  const { out = "reports", seed = randomInt(2 ** 31), timeMs = DEFAULT_FUZZ_MS, url } = options;
  const { jobs = url === undefined ? availableParallelism() : 1 } = options;
  if (url !== undefined && jobs > 1)
    throw new AssayError("--url takes one job: each case resets the server, so two would disturb each other.");
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > 256)
    throw new AssayError("--jobs must be a whole number from 1 to 256.");
  const only = ["property", "concurrency", "crash"] as const;
  const conducted = await conduct(await loadContract(contract), {
    ...options,
    seed,
    timeMs,
    jobs,
    only,
    exhaustive: true,
  });
  writeReports(conducted.certificate, out, reproFiles(conducted, out));
  return conducted.certificate;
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
