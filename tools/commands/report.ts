import type { Certificate } from "../../generated/assay/index.js";
import { mergeShards } from "../certificate/merge.js";
import { readCertificate } from "../certificate/read.js";
import { AssayError } from "../io/error.js";
import { checkOut, type ReportOptions } from "./output/folder.js";
import { movedRepros } from "./output/repros.js";
import { writeReports } from "./output/write.js";

/** Renders one certificate again, or merges all the shards of a run and renders that. */
export async function report(files: readonly string[], { out = "reports" }: ReportOptions = {}): Promise<Certificate> {
  checkOut(out);
  const stored = files.map(readCertificate);
  const [first, second] = stored;
  if (!first) throw new AssayError("Give a certificate, or all the shards of one run.");
  const repros = stored.flatMap((each) => movedRepros(each, out));
  const certificate = second || first.certificate.shard ? mergeShards(stored) : first.certificate;
  writeReports(certificate, out, repros);
  return certificate;
}
