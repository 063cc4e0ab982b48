import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Certificate } from "../../../generated/assay/index.js";
import type { Contract } from "../../contract/contract.js";
import { syntaxOf } from "../../io/document.js";
import { AssayError } from "../../io/error.js";
import { writeFiles } from "../../io/write.js";
import { baselineOf, readBaseline } from "../../certificate/baseline.js";
import { runSuite, type SuiteOptions, type SuiteResult } from "../suite.js";
import type { CertifyOptions } from "../../run/options.js";
import { baselineText } from "./baseline.js";
import { checkFolder, reportPaths } from "./folder.js";
import { earlyRepros, reproFiles } from "./repros.js";
import { shardRecord } from "../../certificate/shard.js";
import { writeReports } from "./write.js";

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
  if (writeBaseline !== undefined) {
    if (syntaxOf(writeBaseline) === "toml")
      throw new AssayError(`--write-baseline ${writeBaseline}: a baseline is written as JSON or YAML.`);
    checkFolder(dirname(writeBaseline), `--write-baseline ${writeBaseline}`);
    if (
      reportPaths({ contract: contract.name, shard }, out).some(({ path }) => resolve(path) === resolve(writeBaseline))
    )
      throw new AssayError(`--write-baseline ${writeBaseline}: a report goes there. Give the baseline another name.`);
  }
  const early = earlyRepros(out);

  function write(suite: SuiteResult): Certificate {
    const { certificate } = suite;
    if (shard) certificate.shard = shardRecord(certificate, shard, options, entries);
    const repros = reproFiles(suite, out);
    writeReports(certificate, out, repros);
    early.keepOnly(repros);
    return certificate;
  }

  const certificate = write(
    await runSuite(contract, { ...options, entries, onFinding: early.write, onUnfinished: write }),
  );
  if (writeBaseline !== undefined && !certificate.interrupted) {
    const text = await baselineText(writeBaseline, baselineOf(certificate, entries ?? []), entries ?? []);
    writeFiles([[writeBaseline, text]]);
  }
  return certificate;
}
