// Small inputs of kinds that users of other tools have reported, each through the command line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { typeErrors } from "../../tools/codegen/testing/typecheck.js";

interface Case {
  about: string;
  runs: { args: string[]; exit: number; outputIncludes?: string[] }[];
  /** A file that must compile against what was generated. */
  typeCheck?: string;
}

const CASES = "../shared/data/reported";
const scratch = mkdtempSync(join(tmpdir(), "assay-reported-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const names = readdirSync(CASES);
assert.ok(names.length >= 14);
const typed: Record<string, string> = {};
const faults: string[] = [];
for (const name of names) {
  const cwd = join(scratch, name);
  const read = (file: string): string => readFileSync(join(cwd, file), "utf8");
  cpSync(join(CASES, name), cwd, { recursive: true });
  const { about, runs, typeCheck } = JSON.parse(read("case.json")) as Case;
  for (const { args, exit, outputIncludes = [] } of runs) {
    const run = spawnSync(process.execPath, [resolve("dist/cli/main.js"), ...args], { cwd, encoding: "utf8" });
    const output = run.stdout + run.stderr;
    if (run.status !== exit || !outputIncludes.every((text) => output.includes(text)))
      faults.push(`${name}: ${about}\nassay ${args.join(" ")} exited ${run.status}:\n${output}`);
  }
  if (typeCheck) for (const file of [typeCheck, "out/index.d.ts"]) typed[`${name}/${file}`] = read(file);
}
assert.deepEqual([...faults, ...typeErrors(typed)], []);
console.log(`reported: all ${names.length} cases hold`);
