import { basename } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";
import { mergeShards } from "../certificate/merge.js";
import { readCertificate, type Stored } from "../certificate/read.js";
import { AssayError } from "../io/error.js";
import { removeReports, type ReportOptions } from "./output/folder.js";
import { movedRepros } from "./output/repros.js";
import { writeReports } from "./output/write.js";

const contractInName = (file: string): string => basename(file).replace(/(\.shard-.*|\.interrupted\.json|\.json)$/, "");

/** Renders one certificate again, or merges all the shards of a run and renders that. */
export async function report(files: readonly string[], { out = "reports" }: ReportOptions = {}): Promise<Certificate> {
  const stored: Stored[] = [];
  try {
    for (const file of files) stored.push(readCertificate(file));
    const [first, second] = stored;
    if (!first) throw new AssayError("Give a certificate, or all the shards of one run.");
    const repros = stored.flatMap((each) => movedRepros(each, out));
    const certificate = second || first.certificate.shard ? mergeShards(stored) : first.certificate;
    if (certificate.interrupted) removeReports(certificate, out, files);
    writeReports(certificate, out, repros);
    return certificate;
  } catch (error) {
    const contracts = [...stored.map(({ certificate }) => certificate.contract), ...files.map(contractInName)];
    for (const contract of new Set(contracts)) removeReports({ contract }, out, files);
    throw error;
  }
}
