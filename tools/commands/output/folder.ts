import { accessSync, closeSync, constants, existsSync, openSync, readSync, rmSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { isDocumentPath, locateContract } from "../../contract/locate.js";
import { AssayError } from "../../io/error.js";

export interface ReportOptions {
  /** Where the reports and the repros go. By default, `reports`. */
  out?: string;
}

/** What a run's reports are named after. */
export interface ReportName {
  contract: string;
  shard?: { index: number; count: number };
  interrupted?: boolean;
}

/** How each report begins, in every release so far. */
const OPENINGS = {
  xml: /^<\?xml [^>]*>\s*<testsuites name=[^]*?<property name="verdict" [^>]*>\s*<property name="implementation"/,
  md: /^## [✓✗?] `.*\s+Implementation `.* · contract version `.* · seed /,
  html: /^<!doctype html>[^]*?content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-[^]*?<title>[✓✗?] /,
  json: /^\{\s*"format": ?1,\s*"contract": ?".*?",\s*"contractVersion":/,
};

export type Extension = keyof typeof OPENINGS;
const EXTENSIONS = Object.keys(OPENINGS) as Extension[];

/** Shards and interrupted runs have names of their own, so that neither is taken for a whole run. */
export function certificatePath({ contract, shard, interrupted }: ReportName, out: string, extension = "json"): string {
  const parts = [
    contract.replace(/[\\/:\p{Cc}]|^\./gu, "_"),
    shard && `shard-${shard.index}-of-${shard.count}`,
    interrupted && "interrupted",
    extension,
  ];
  return join(out, parts.filter(Boolean).join("."));
}

/** Whether this is a file that begins so, or an empty one. */
export function beginsWith(path: string, opening: RegExp): boolean {
  if (!statSync(path).isFile()) return false;
  const [descriptor, head] = [openSync(path, "r"), Buffer.alloc(8192)];
  const length = readSync(descriptor, head);
  closeSync(descriptor);
  return length === 0 || opening.test(new TextDecoder().decode(head.subarray(0, length)));
}

/** Every path that a run of this name may write a report to, and whether a file there is the user's own. */
export function reportPaths(name: ReportName, out: string): { path: string; foreign: boolean }[] {
  return [false, true].flatMap((interrupted) =>
    EXTENSIONS.map((extension) => {
      const path = certificatePath({ ...name, interrupted }, out, extension);
      return { path, foreign: existsSync(path) && !beginsWith(path, OPENINGS[extension]) };
    }),
  );
}

/** Removes the last run's reports, but for `spared`, so that they cannot be taken for those of a run that wrote none. */
export function removeReports(name: ReportName, out: string, spared: readonly string[] = []): void {
  for (const { path, foreign } of reportPaths(name, out))
    if (!foreign && existsSync(path) && !spared.some((file) => resolve(file) === resolve(path))) rmSync(path);
}

/** The name in a contract's reports, as far as it can be told without loading the contract. */
export function contractNameOf(given: string): string {
  if (isDocumentPath(given, ".")) return basename(given, extname(given));
  try {
    return locateContract(given, process.cwd()).name;
  } catch {
    return given.slice(given.lastIndexOf("/") + 1);
  }
}

/** A long run must not end by finding that it has nowhere to write. */
export function checkFolder(folder: string, flag: string): void {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) throw new AssayError(`${flag}: ${nearest} is a file, not a folder.`);
  try {
    accessSync(nearest, constants.W_OK);
  } catch {
    throw new AssayError(`${flag}: there is no permission to write in ${nearest}.`);
  }
}

/** Checks that repros can be written in `out`, and that the reports of `name` would replace only Assay's own files. */
export function checkOut(out: string, name?: ReportName): void {
  for (const folder of [out, join(out, "repro")]) checkFolder(folder, `--out ${out}`);
  const taken = name && reportPaths(name, out).find(({ foreign }) => foreign);
  if (taken)
    throw new AssayError(
      `${taken.path} was not written by Assay, so it is left alone. Move it, or give another --out.`,
    );
}
