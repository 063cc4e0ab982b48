import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { COUNTER, edited } from "../../run/testing/counter.js";
import { assay, folderWith } from "../../testing/assay.js";

const LATE_EXPIRY = ["clock() < lease", "clock() <= lease"];
const source = (...edits) => `export default ${edited(COUNTER, ...edits)};`;
const certify = (cwd, ...args) => assay(cwd, "certify", "counter", "--module", "c.mjs", "--only", "sequence", ...args);
const filesIn = (...path) => readdirSync(join(...path)).sort();
const formats = (stem) => ["html", "json", "md", "xml"].map((extension) => `${stem}.${extension}`);

test("shards share a folder, and merge elsewhere with their repros", async () => {
  const cwd = folderWith({ "c.mjs": source(LATE_EXPIRY) });
  await Promise.all(["1/2", "2/2"].map((shard) => certify(cwd, "--shard", shard)));
  renameSync(join(cwd, "reports"), join(cwd, "downloaded"));
  const shards = [1, 2].map((index) => `downloaded/counter.shard-${index}-of-2.json`);
  const { code, stdout } = await assay(cwd, "report", ...shards, "--out", "merged", "--json");
  expect([code, filesIn(cwd, "merged")]).toEqual([1, [...formats("counter"), "repro"]]);
  const { repro } = JSON.parse(stdout).results[0];
  expect([dirname(repro), readFileSync(join(cwd, repro), "utf8")]).toEqual([
    join("merged", "repro"),
    expect.stringContaining("lease-ends"),
  ]);
});

test("a baseline that was written is tolerated", async () => {
  const cwd = folderWith({ "c.mjs": source(LATE_EXPIRY) });
  expect((await certify(cwd, "--write-baseline", "known.yaml")).code).toBe(1);
  expect(readFileSync(join(cwd, "known.yaml"), "utf8")).toMatch(/^format: 1\n/);
  const { code, stdout } = await certify(cwd, "--baseline", "known.yaml");
  expect([code, stdout]).toEqual([0, expect.stringContaining("counter fails: 2 known failures")]);
  expect(stdout).not.toContain("conforms");
});

test.each([
  ["SIGINT", [...formats("counter.interrupted"), "repro"]],
  ["SIGKILL", ["repro"]],
])("after %s the last report is gone, and the failure found so far is kept", async (signal, expected) => {
  // Only the second case asks for a lease of 1 ms, and by then the first has failed.
  const stop = `if (ms === 1 && !globalThis.sent) { globalThis.sent = process.kill(process.pid, "${signal}"); await new Promise((done) => setTimeout(done, 300)); }`;
  const cwd = folderWith({ "c.mjs": source() });
  await certify(cwd);
  writeFileSync(join(cwd, "c.mjs"), source(LATE_EXPIRY, ["/* between check and write */", stop]));
  await certify(cwd);
  expect(filesIn(cwd, "reports")).toEqual(expected);
  expect(filesIn(cwd, "reports/repro")[0]).toMatch(/^lease-ends-at-its-deadline\./);

  if (signal === "SIGKILL") return;
  writeFileSync(join(cwd, "c.mjs"), source());
  await certify(cwd);
  expect(filesIn(cwd, "reports")).toEqual([...formats("counter"), "repro"]);
});
