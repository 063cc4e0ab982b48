// Runs the workflow's commands as they are written, in one folder that stands for its artifacts.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { COUNTER, edited } from "../../tools/run/testing/counter.js";

const { jobs } = parse(readFileSync("examples/github-actions/assay.yml", "utf8"));
const commandOf = (job: string, name: string): string =>
  jobs[job].steps.find((step: { name?: string }) => step.name === name).run;

function gate(name: string, source: string, shards: readonly number[]): [status: number | null, summary: string] {
  const cwd = join(process.argv[2]!, name);
  mkdirSync(join(cwd, "reports"), { recursive: true });
  writeFileSync(join(cwd, "reports", "counter.md"), "An old report that was committed.");
  writeFileSync(join(cwd, "counter.mjs"), `export default ${source};`);
  const env = { CONTRACT: "counter", MODULE: "counter.mjs", GITHUB_STEP_SUMMARY: "summary.md" };
  const run = (command: string, SHARD = ""): number | null =>
    spawnSync("bash", ["-ec", command.replace("npx assay", 'node "$ASSAY"').replace("--runs 3000", "--runs 90")], {
      cwd,
      env: { ...process.env, ...env, SHARD, ASSAY: resolve("dist/cli/main.js") },
    }).status;
  for (const index of shards) run(commandOf("shard", "Certify one shard"), `${index}/3`);
  const status = run(commandOf("verdict", "Merge the shards"));
  run(commandOf("verdict", "Show the summary"));
  return [status, readFileSync(join(cwd, "summary.md"), "utf8")];
}

const [passed, green] = gate("correct", COUNTER, [1, 2, 3]);
assert.equal(passed, 0);
assert.match(green, /conforms: no violation[^]*from 3 shards[^]*runtimeEnforcementProven: true/);
const [failed, red] = gate("faulty", edited(COUNTER, ["clock() < lease", "clock() <= lease"]), [1, 2, 3]);
assert.equal(failed, 1);
assert.match(red, /assay replay assay-report\/repro\//);
assert.deepEqual(gate("one lost", COUNTER, [1, 3]), [2, ""]);
assert.deepEqual(gate("all lost", COUNTER, []), [2, ""]);
console.log("The workflow's gate exits 0 for a correct counter, 1 for a faulty one, and 2 when a shard is lost.");
