import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Certificate } from "../../../generated/assay/index.js";
import { writeFiles } from "../../io/write.js";
import type { SuiteResult } from "../suite.js";
import { junitXml } from "../../report/junit.js";
import { markdownSummary } from "../../report/markdown.js";
import { htmlPage } from "../../report/page/page.js";
import { type File, prettyJson, reproFiles } from "./repros.js";

/** By file extension. The certificate is last, so whoever finds a new one finds its reports too. */
const FORMATS = { xml: junitXml, md: markdownSummary, html: htmlPage, json: prettyJson };

/** Shards and interrupted runs have names of their own, so that neither replaces a whole run's report. */
export function certificatePath(
  { contract, shard, interrupted }: Certificate,
  out: string,
  extension = "json",
): string {
  const parts = [
    contract.replace(/[\\/:\p{Cc}]|^\./gu, "_"),
    shard && `shard-${shard.index}-of-${shard.count}`,
    interrupted && "interrupted",
    extension,
  ];
  return join(out, parts.filter(Boolean).join("."));
}

export function writeRepros(suite: SuiteResult, out: string): void {
  writeFiles(reproFiles(suite, out));
}

/** Writes the repros and every format, all or none. */
export function writeReports(certificate: Certificate, out: string, repros: readonly File[]): void {
  const reports = Object.entries(FORMATS).map(([extension, render]): File => [
    certificatePath(certificate, out, extension),
    render(certificate),
  ]);
  writeFiles([...repros, ...reports]);
}

/** A run that ends supersedes an interrupted one, whose reports a pattern such as *.xml would sweep up with its own. */
export function removeInterrupted(certificate: Certificate, out: string): void {
  for (const extension of Object.keys(FORMATS))
    rmSync(certificatePath({ ...certificate, interrupted: true }, out, extension), { force: true });
}
