import type { Certificate } from "../../../generated/assay/index.js";
import { writeFiles } from "../../io/write.js";
import { junitXml } from "../../report/junit.js";
import { markdownSummary } from "../../report/markdown.js";
import { htmlPage } from "../../report/page/page.js";
import { certificatePath, checkOut, type Extension } from "./folder.js";
import { type File, prettyJson } from "./repros.js";

/** The certificate is last, so whoever finds a new one finds its reports too. */
const FORMATS: Record<Extension, (certificate: Certificate) => string> = {
  xml: junitXml,
  md: markdownSummary,
  html: htmlPage,
  json: prettyJson,
};

/** Writes the repros and every format, all or none. */
export function writeReports(certificate: Certificate, out: string, repros: readonly File[]): void {
  checkOut(out, certificate);
  const reports = Object.entries(FORMATS).map(([extension, render]): File => [
    certificatePath(certificate, out, extension),
    render(certificate),
  ]);
  writeFiles([...repros, ...reports]);
}
