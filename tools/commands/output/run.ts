import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Certificate } from "../../../generated/assay/index.js";
import type { Contract } from "../../contract/contract.js";
import { syntaxOf } from "../../io/document.js";
import { AssayError } from "../../io/error.js";
import { writeFiles } from "../../io/write.js";
import { baselineOf, readBaseline } from "../../certificate/baseline.js";
import { runSuite, type SuiteOptions } from "../suite.js";
import type { CertifyOptions } from "../../run/options.js";
import { earlyRepros, prettyJson, reproFiles } from "./repros.js";
import { shardRecord } from "../../certificate/shard.js";
import { removeInterrupted, writeReports } from "./write.js";

export interface BaselineOptions {
  /** Write every failure to this file, as a baseline. Reasons that it already gives are kept. */
  writeBaseline?: string;
}

/** The baseline to run with. One that is being written again is also the one to start from. */
function baselineFile({ baseline, writeBaseline }: CertifyOptions & BaselineOptions): string | undefined {
  if (writeBaseline === undefined || !existsSync(writeBaseline)) return baseline;
  if (baseline === undefined || resolve(baseline) === resolve(writeBaseline)) return writeBaseline;
  throw new AssayError(
    `--write-baseline would replace ${writeBaseline} and lose its reasons. Drop --baseline to update it.`,
  );
}

/** One run, with everything that it leaves in `out`. */
export async function runAndWrite(
  contract: Contract,
  out: string,
  options: SuiteOptions & BaselineOptions,
): Promise<Certificate> {
  const { shard, writeBaseline } = options;
  const baseline = baselineFile(options);
  const entries = baseline === undefined ? undefined : readBaseline(baseline, contract.name);
  const early = earlyRepros(out);
  const suite = await runSuite(contract, { ...options, baseline, onFinding: early.write });
  const { certificate } = suite;
  if (shard) certificate.shard = shardRecord(certificate, shard, options, entries);
  const repros = reproFiles(suite, out);
  writeReports(certificate, out, repros);
  early.keepOnly(repros);
  if (certificate.interrupted) return certificate;
  removeInterrupted(certificate, out);
  if (writeBaseline !== undefined) {
    const render = syntaxOf(writeBaseline) === "yaml" ? (await import("yaml")).stringify : prettyJson;
    writeFiles([[writeBaseline, render(baselineOf(certificate, entries ?? []))]]);
  }
  return certificate;
}
