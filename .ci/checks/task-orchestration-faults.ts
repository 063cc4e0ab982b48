import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Certificate } from "../../generated/assay/index.js";

const RULE_FOR_FAULT = { resend: "send.outcome-unknown", "stale-review": "review.stale", revive: "result.late" };
const NODE_TYPES = "start end skill condition delegate_task wait_input human_review".split(" ");
const STATES =
  "RECEIVED ROUTED PLANNED RUNNING WAITING_INPUT WAITING_REVIEW RETRY_WAIT SUCCEEDED FAILED CANCELLED".split(" ");

const out = mkdtempSync(join(tmpdir(), "assay-tasks-"));
process.on("exit", () => rmSync(out, { recursive: true }));

/** The default run's histories alone: the written sequences were made to catch these faults, and prove nothing here. */
function histories(env: Record<string, string>): Certificate["results"][number] {
  const target = ["--module", ".ci/checks/task-orchestration-faulty.ts"];
  const flags = ["--only", "property", "--case", "histories", "--out", out, "--json", ...process.argv.slice(2)];
  const { stdout, stderr } = spawnSync(
    "node",
    ["dist/cli/main.js", "certify", "task-orchestration", ...target, ...flags],
    {
      env: { ...process.env, ...env },
      encoding: "utf8",
    },
  );
  assert(stdout, stderr);
  return (JSON.parse(stdout) as Certificate).results[0]!;
}

const reachedFile = join(out, "reached.txt");
assert.equal(histories({ REACHED: reachedFile }).status, "pass", "Without a fault the module must pass.");
assert.deepEqual(new Set(readFileSync(reachedFile, "utf8").trim().split("\n")), new Set([...NODE_TYPES, ...STATES]));
console.log("Tasks entered all seven types of node, and rested in all ten states.");

for (const [fault, rule] of Object.entries(RULE_FOR_FAULT)) {
  const { failure } = histories({ FAULT: fault });
  assert(failure, `${fault} was not caught.`);
  console.log(`${fault}: ${failure.rule} in ${failure.steps.length} steps`);
  assert.equal(failure.rule, rule);
  assert(failure.steps.length <= 8, `${fault} did not shrink to eight steps.`);
}
