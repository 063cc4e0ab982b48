import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { CaseFile } from "../../../generated/assay/index.js";
import { readText } from "../../io/text.js";
import { writeFiles } from "../../io/write.js";
import { jsonText } from "../../json/text.js";
import { beginsWith } from "./folder.js";
import type { SuiteResult } from "../suite.js";
import type { Finding } from "../../run/finding.js";
import type { Stored } from "../../certificate/read.js";

export type File = [path: string, text: string];

export const prettyJson = (value: unknown): string => `${jsonText(value, 2)}\n`;

/** Enough to show every fault of a run that is killed, and too few to slow one in which everything fails. */
const MOST_EARLY = 100;

const HISTORY = /^\{"event":"(call|crash|clock|fault)"/;

/** Where a file can go without replacing a user's, such as a repro that they have edited: here, or under a number. */
function placed(path: string, text: string): File {
  const [, stem, ending] = /^(.*?)((?:\.history)?\.jsonl?)$/s.exec(path) ?? [];
  const isFree = (at: string): boolean => {
    if (!existsSync(at)) return true;
    if (ending === ".history.jsonl") return beginsWith(at, HISTORY);
    return statSync(at).isFile() && readFileSync(at, "utf8").replaceAll("\r\n", "\n") === text;
  };
  let free = path;
  for (let copy = 2; !isFree(free); copy++) free = `${stem}-${copy}${ending}`;
  return [free, text];
}

/** A case file in `out`. Names follow content, so no run overwrites another's. */
export function reproFile(repro: CaseFile, id: string, out: string): File {
  const text = prettyJson(repro);
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 6);
  return placed(join(out, "repro", `${id.replace(/[^\w.-]+|^\.+/g, "_").slice(0, 80)}.${digest}.json`), text);
}

/** A finding's case file, then its history if it has one. */
function filesOf({ repro, history, failure }: Finding, out: string): File[] {
  const { id = failure.rule } =
    [repro.shapeCases, repro.stateCases, repro.sequences].flat().find((each) => typeof each === "object") ?? {};
  const file = reproFile(repro, id, out);
  const events = history?.map((event) => `${jsonText(event)}\n`).join("");
  return events === undefined ? [file] : [file, placed(file[0].replace(/\.json$/, ".history.jsonl"), events)];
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
      const copy = placed(join(out, "repro", name), readText(source, "json").replaceAll("\r\n", "\n"));
      result[key] = copy[0];
      return [copy];
    }),
  );
}
