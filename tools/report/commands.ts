import { randomInt } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, resolve } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";
import { loadContract } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import type { ConductOptions } from "../run/conduct.js";
import type { CertifyOptions, RunOptions } from "../run/options.js";
import type { BaselineOptions } from "./run.js";

export interface ReportOptions {
  /** Where the reports and the repros go. By default, `reports`. */
  out?: string;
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

async function run(name: string, options: ConductOptions & ReportOptions & BaselineOptions): Promise<Certificate> {
  const { out = "reports" } = options;
  checkOut(out);
  // The runner and the renderers load while another process bundles the reference.
  const [contract, { runAndWrite }] = await Promise.all([loadContract(name), import("./run.js")]);
  return runAndWrite(contract, out, options);
}

export function certify(
  contract: string,
  options: CertifyOptions & ReportOptions & BaselineOptions = {},
): Promise<Certificate> {
  return run(contract, { ...options, jobs: 1, exhaustive: options.writeBaseline !== undefined });
}

/** Renders one certificate again, or merges all the shards of a run and renders that. */
export async function report(files: readonly string[], { out = "reports" }: ReportOptions = {}): Promise<Certificate> {
  checkOut(out);
  const [{ readCertificate }, { mergeShards }, { movedRepros }, { writeReports }] = await Promise.all([
    import("./read.js"),
    import("./merge.js"),
    import("./repros.js"),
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
  return run(contract, { ...options, seed, timeMs, jobs, only, narrowedBy: "assay fuzz", exhaustive: true });
}

/** Runs the written cases of one file, and writes nothing. */
export async function replay(file: string, options: ReplayOptions = {}): Promise<Certificate> {
  const [{ openCaseFile }, { conduct }] = await Promise.all([import("../cases/file.js"), import("../run/conduct.js")]);
  const folder = /[\\/]cases[\\/]([^\\/]+)[\\/][^\\/]+$/.exec(resolve(file))?.[1];
  const name = options.contract ?? openCaseFile(file).content.contract ?? folder;
  if (name === undefined)
    throw new AssayError(`${file} does not say whose cases these are. Give it a "contract" key, or pass --contract.`);
  const { certificate } = await conduct(await loadContract(name), {
    ...options,
    cases: [file],
    only: ["shape", "state", "sequence"],
    narrowedBy: "assay replay",
  });
  for (const result of certificate.results) if (result.status === "fail") result.repro = file;
  return certificate;
}
