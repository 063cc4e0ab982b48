import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";
import { writeFiles } from "../io/write.js";
import type { Conducted } from "../run/conduct.js";

type File = [path: string, text: string];

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Gives each failed result its files. Their names follow their content, so no run overwrites another's. */
function reproFiles({ findings }: Conducted, out: string): File[] {
  return [...findings].flatMap(([result, { repro, history }]): File[] => {
    const text = prettyJson(repro);
    const { id = result.id } =
      [repro.shapeCases, repro.stateCases, repro.sequences].flat().find((each) => typeof each === "object") ?? {};
    const name = `${id.replace(/[^\w.-]+|^\.+/g, "_").slice(0, 80)}.${createHash("sha256").update(text).digest("hex").slice(0, 6)}`;
    result.repro = join(out, "repro", `${name}.json`);
    if (!history) return [[result.repro, text]];
    result.history = join(out, "repro", `${name}.history.jsonl`);
    return [
      [result.repro, text],
      [result.history, history.map((event) => `${JSON.stringify(event)}\n`).join("")],
    ];
  });
}

export function certificatePath({ contract }: Certificate, out: string): string {
  return join(out, `${contract}.json`);
}

export function writeRepros(conducted: Conducted, out: string): void {
  writeFiles(reproFiles(conducted, out));
}

/** Writes the repros and the certificate, all or none. */
export function writeReports(conducted: Conducted, out: string): void {
  const repros = reproFiles(conducted, out);
  writeFiles([...repros, [certificatePath(conducted.certificate, out), prettyJson(conducted.certificate)]]);
}
