import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFiles } from "../../io/write.js";
import type { SuiteResult } from "../suite.js";
import type { Finding } from "../../run/finding.js";
import type { Stored } from "../../certificate/read.js";

export type File = [path: string, text: string];

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Enough to show every fault of a run that is killed, and too few to slow one in which everything fails. */
const MOST_EARLY = 100;

/** A finding's case file, then its history if it has one. Names follow content, so no run overwrites another's. */
function filesOf({ repro, history, failure }: Finding, out: string): File[] {
  const text = prettyJson(repro);
  const { id = failure.rule } =
    [repro.shapeCases, repro.stateCases, repro.sequences].flat().find((each) => typeof each === "object") ?? {};
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 6);
  const stem = join(out, "repro", `${id.replace(/[^\w.-]+|^\.+/g, "_").slice(0, 80)}.${digest}`);
  const events = history?.map((event) => `${JSON.stringify(event)}\n`).join("");
  const file: File = [`${stem}.json`, text];
  return events === undefined ? [file] : [file, [`${stem}.history.jsonl`, events]];
}

/** Gives each failed result its files. */
export function reproFiles({ findings }: SuiteResult, out: string): File[] {
  return [...findings].flatMap(([result, finding]) => {
    const files = filesOf(finding, out);
    result.repro = files[0]?.[0];
    if (files[1]) result.history = files[1][0];
    return files;
  });
}

export interface EarlyRepros {
  write(finding: Finding): void;
  /** Removes those that a shorter case has replaced. */
  keepOnly(files: readonly File[]): void;
}

/** Writes the first case of each failure when it is found, so that even `kill -9` does not lose it. */
export function earlyRepros(out: string): EarlyRepros {
  const signatures = new Set<string>();
  const created = new Set<string>();
  return {
    write(finding) {
      if (signatures.has(finding.failure.signature) || signatures.size >= MOST_EARLY) return;
      signatures.add(finding.failure.signature);
      const files = filesOf(finding, out).filter(([path]) => !existsSync(path));
      writeFiles(files);
      for (const [path] of files) created.add(path);
    },
    keepOnly(files) {
      for (const [path] of files) created.delete(path);
      for (const path of created) rmSync(path, { force: true });
    },
  };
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
