import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Conducted } from "../run/conduct.js";
import type { Stored } from "./read.js";

export type File = [path: string, text: string];

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Gives each failed result its files. Their names follow their content, so no run overwrites another's. */
export function reproFiles({ findings }: Conducted, out: string): File[] {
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

/**
 * Points a stored certificate's results at copies in `out` of the repros that came with it. They are looked for beside
 * the certificate, since the paths in it are those of the machine that ran it.
 */
export function movedRepros({ file, certificate }: Stored, out: string): File[] {
  return certificate.results.flatMap((result) =>
    (["repro", "history"] as const).flatMap((key): File[] => {
      const name = /(?:^|[\\/])([\w.-]{1,200}\.jsonl?)$/.exec(result[key]?.slice(-256) ?? "")?.[1];
      if (name === undefined) return [];
      const source = join(dirname(file), "repro", name);
      if (!lstatSync(source, { throwIfNoEntry: false })?.isFile()) return [];
      result[key] = join(out, "repro", name);
      return [[result[key], readFileSync(source, "utf8")]];
    }),
  );
}
