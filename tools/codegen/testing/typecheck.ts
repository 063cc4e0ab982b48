import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFiles } from "../../io/write.js";
import type { Bundle } from "../../schema/bundle.js";
import { declarationsOf } from "../declarations.js";

const TSC = fileURLToPath(new URL("../../../node_modules/typescript/bin/tsc", import.meta.url));
const OPTIONS = { strict: true, noEmit: true, module: "nodenext", lib: ["es2023"], types: [] };

/** What `tsc --strict` says of these files: a line for each error. */
export function typeErrors(files: Record<string, string>, options: object = {}): string[] {
  const folder = mkdtempSync(join(tmpdir(), "assay-types-"));
  try {
    const config = JSON.stringify({ compilerOptions: { ...OPTIONS, ...options }, files: Object.keys(files) });
    writeFiles(Object.entries({ ...files, "tsconfig.json": config }).map(([name, text]) => [join(folder, name), text]));
    const run = spawnSync(process.execPath, [TSC, "--pretty", "false"], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    const errors = run.stdout.replace(/\n +/g, " ").split("\n").filter(Boolean);
    if (run.status !== 0 && errors.length === 0) throw new Error(`tsc did not run: ${run.stderr}`);
    return errors;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A value as TypeScript. */
export function sourceOf(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(sourceOf)}]`;
  return `{${Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${sourceOf(part)}`)}}`;
}

export interface Subject {
  name: string;
  bundle: Bundle;
  valid: unknown[];
  /** Documents that the root's type must reject. */
  invalid?: unknown[];
}

/** Writes each document as a literal of its root's type, and gives a line for each wrong verdict or other error. */
export async function wrongTypeVerdicts(subjects: Subject[]): Promise<string[]> {
  const files: Record<string, string> = {};
  for (const [index, { bundle, valid, invalid = [] }] of subjects.entries()) {
    const lines = [...valid, ...invalid].map((value, at) => `export const v${at}: T = ${sourceOf(value)};`);
    files[`types${index}.d.ts`] = declarationsOf(bundle);
    files[`use${index}.ts`] = [`import type { ${bundle.root} as T } from "./types${index}.js";`, ...lines].join("\n");
  }
  const rejections = new Map<string, string>();
  const wrong: string[] = [];
  for (const error of typeErrors(files)) {
    const [, file, index, line] = /^(use|types)(\d+)\.[\w.]+\((\d+),/.exec(error) ?? [];
    if (file === "use" && line !== "1") rejections.set(`${index}:${Number(line) - 2}`, error);
    else wrong.push(`${subjects[Number(index)]?.name}: ${error}`);
  }
  for (const [index, { name, valid, invalid = [] }] of subjects.entries())
    for (const [at, value] of [...valid, ...invalid].entries()) {
      const error = rejections.get(`${index}:${at}`);
      if (error && at < valid.length) wrong.push(`${name}: rejects ${sourceOf(value)}: ${error}`);
      if (!error && at >= valid.length) wrong.push(`${name}: accepts ${sourceOf(value)}`);
    }
  return wrong;
}
