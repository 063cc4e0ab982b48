import type { Certificate } from "../../generated/assay/index.js";
import { loadContract } from "../contract/load.js";
import type { CertifyOptions } from "../run/options.js";
import { checkOut, contractNameOf, removeReports, type ReportOptions } from "./output/folder.js";
import type { BaselineOptions } from "./output/run.js";
import type { SuiteOptions } from "./suite.js";

export async function runAndReport(
  name: string,
  options: SuiteOptions & ReportOptions & BaselineOptions,
): Promise<Certificate> {
  const { out = "reports" } = options;
  const reportName = { contract: contractNameOf(name), shard: options.shard };
  removeReports(reportName, out);
  checkOut(out, reportName);
  // The runner and the renderers load while another process bundles the reference.
  const [contract, { runAndWrite }] = await Promise.all([
    loadContract(name, undefined, options.map),
    import("./output/run.js"),
  ]);
  return runAndWrite(contract, out, options);
}

export function certify(
  contract: string,
  options: CertifyOptions & ReportOptions & BaselineOptions = {},
): Promise<Certificate> {
  return runAndReport(contract, { ...options, jobs: 1, exhaustive: options.writeBaseline !== undefined });
}
