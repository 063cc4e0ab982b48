import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { certify, replay, report, trace } from "./api.js";
import { readCertificate } from "./certificate/read.js";
import { exitCodeOf } from "./certificate/verdict.js";
import { assay } from "./testing/assay.js";
import { enterBoard } from "./testing/board.js";

const stored = (file) => JSON.parse(readFileSync(file, "utf8"));
const reprosIn = (folder, ending) =>
  readdirSync(join(folder, "repro"))
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, "repro", name));

beforeEach(enterBoard);

test("its workspace certifies with no new gen, over its own old reports", async () => {
  const certificate = await certify("board", { module: "board.mjs", runs: 20, out: "green" });
  expect(certificate).toMatchObject({ verdict: "conforms", runtimeEnforcementProven: true });
  expect(certificate.rules.filter(({ reached }) => reached === 0)).toEqual([]);
});

test("gen replaces its generated code, and the workspace still certifies", async () => {
  expect(await assay(".", "gen")).toMatchObject({ code: 0 });
  expect((await certify("board", { runs: 5 })).verdict).toBe("conforms");
});

test("its baseline tolerates the failures that it named", async () => {
  const certificate = await certify("board", { module: "open-post.mjs", runs: 20, baseline: "baseline.json" });
  expect([exitCodeOf(certificate), certificate.verdict, certificate.staleBaseline]).toEqual([0, "fails", []]);
});

test("its baseline does not hide the same fault in another operation, and says how to rewrite it", async () => {
  const options = { module: "open-both.mjs", runs: 20 };
  const certificate = await certify("board", { ...options, baseline: "baseline.json" });
  expect(exitCodeOf(certificate)).toBe(1);
  expect(certificate.results.find(({ status }) => status === "fail").failure.notes.at(-1)).toMatch(
    /"auth at status" names no operation[^]*--write-baseline[^]*"auth in remove at status, got \d+"/,
  );
});

test("its baseline is rewritten with operations, keeping the reasons", async () => {
  const old = stored("baseline.json");
  writeFileSync(
    "baseline.json",
    JSON.stringify({ ...old, entries: old.entries.map((each) => ({ ...each, reason: "Ours." })) }),
  );
  await certify("board", { module: "open-post.mjs", runs: 20, writeBaseline: "baseline.json" });
  const { entries } = stored("baseline.json");
  expect(entries[0]).toMatchObject({ signature: "auth in post at status, got 201, also at id, in step 1" });
  expect(
    entries.filter(({ signature, reason }) => !signature.startsWith("auth in post") || reason !== "Ours."),
  ).toEqual([]);
});

test("its baseline of an operation that always fails is now enough for exit 0", async () => {
  const certificate = await certify("board", { module: "broken-read.mjs", runs: 20, baseline: "broken-baseline.json" });
  expect([exitCodeOf(certificate), certificate.verdict]).toEqual([0, "fails"]);
});

test("its baseline is stale once they are fixed", async () => {
  const certificate = await certify("board", { module: "board.mjs", runs: 20, baseline: "baseline.json" });
  expect(certificate.staleBaseline).toEqual(stored("baseline.json").entries);
});

test.each([
  ["failing", "open-post.mjs", "auth"],
  ["racing", "racing.mjs", "post.twice"],
])("its repros in %s/ fail on %s, and pass on a correct module", async (folder, module, rule) => {
  const repro = reprosIn(folder, ".json").at(-2) ?? reprosIn(folder, ".json")[0];
  expect((await replay(repro, { module })).results[0].failure.rule).toBe(rule);
  for (const each of reprosIn(folder, ".json")) expect((await replay(each)).verdict).toBe("conforms");
});

test.each([
  ["green", "conforms", 0],
  ["failing", "fails", 1],
  ["racing", "fails", 1],
  ["known", "fails", 0],
  ["broken", "inconclusive", 2],
])("its %s certificate opens whole, and still says %s", async (folder, verdict, code) => {
  const original = stored(`${folder}/board.json`);
  const certificate = await report([`${folder}/board.json`], { out: folder });
  expect([certificate.verdict, exitCodeOf(certificate)]).toEqual([verdict, code]);
  expect(stored(`${folder}/board.json`)).toEqual(original);
});

test("its certificate of a huge reply opens, though it is past the limit of other JSON files", () => {
  const original = stored("failing/board.json");
  original.results.find(({ failure }) => failure).failure.notes.push("x".repeat(65 * 2 ** 20));
  writeFileSync("huge.json", JSON.stringify(original));
  const { results } = readCertificate("huge.json").certificate;
  expect(results.find(({ failure }) => failure).failure.notes.at(-1).length).toBe(65 * 2 ** 20);
});

test("its shards merge into the certificate of the whole run", async () => {
  const merged = await report(["shards/board.shard-1-of-2.json", "shards/board.shard-2-of-2.json"]);
  expect(merged).toEqual({ ...stored("green/board.json"), mergedShards: 2 });
});

test("its histories get the same verdicts", async () => {
  expect(await trace("board", "history.jsonl")).toMatchObject({ verdict: "conforms", calls: 6 });
  expect(await trace("board", reprosIn("racing", ".jsonl")[0])).toMatchObject({ verdict: "fails" });
});
