import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { certify } from "../../dist/index.js";
import { editedCopy, pythonCommand, replacing, scratch } from "./example-copies.js";

const EXAMPLE = "examples/decisions-python";

function assay(folder: string, status: number, ...flags: string[]): string {
  const words = ["certify", "chat-control", "--cmd", pythonCommand(folder), "--out", scratch, ...flags];
  const run = spawnSync("node", ["dist/cli/main.js", ...words], { encoding: "utf8" });
  assert.equal(run.status, status, run.stdout + run.stderr);
  return run.stdout + run.stderr;
}

assert.match(assay(EXAMPLE, 0, "--require", "decisions"), /chat-control conforms: no violation/);
assay(EXAMPLE, 0, "--cases", "../shared/sources/chat-control.fixtures.json", "--only", "state");
console.log("The example conforms, also on the source's state cases.");

const stubborn = editedCopy(EXAMPLE, "decisions.py", replacing("next(answers, None)", '"refused:channel"'));
assert.match(assay(stubborn, 1, "--only", "state"), /expected "queued", got "refused:channel"/);
const idle = editedCopy(EXAMPLE, "adapter.py", replacing('{"decide": decide}', "{}"));
assert.match(assay(idle, 2), /offers no operations/);
const unfenced = editedCopy(EXAMPLE, "decisions.py", replacing('yield "refused:fenced"', "pass"));
assert.match(assay(unfenced, 1, "--only", "state"), /✗ fenced +Admission is closed/);

console.log("One that always refuses fails, and one with no operations is not run.");

for (const file of ["decisions.py", "operations.py"]) {
  const source = readFileSync(join(EXAMPLE, file), "utf8");
  const refusals = [...source.matchAll(/yield "refused:([a-z-]+)"/g)];
  assert(refusals.length > 0 && refusals.length === source.split("refused:").length - 1, `Refusals hide in ${file}.`);
  for (const { 0: statement, 1: code, index } of refusals) {
    const [before, after] = [source.slice(0, index), source.slice(index + statement.length)];
    const copy = editedCopy(EXAMPLE, file, () => `${before}yield from ()${after}`);
    const { results } = await certify("chat-control", { cmd: pythonCommand(copy), only: ["state"], out: copy });
    const rules = new Set(results.flatMap(({ failure }) => failure?.rule ?? []));
    console.log(`Without ${file}:${before.split("\n").length}: ${[...rules].join(", ")}`);
    // A rule's id starts with its code. Every failure must name that code, and there must be one.
    assert.deepEqual(new Set([...rules].map((rule) => rule.split(".")[0])), new Set([code]));
  }
}
