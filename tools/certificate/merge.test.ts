import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { folderWith } from "../testing/assay.js";
import { isWritten } from "./baseline.js";
import { counterWith } from "../run/testing/counter.js";
import { conclude, exitCodeOf } from "./verdict.js";
import { report } from "../commands/report.js";
import { factsOf } from "./read.js";
import { certified, CORRECT, fileWith, LATE_EXPIRY, RACY, shardsOf } from "../report/testing/runs.js";

const merged = (shards, out = folderWith()) =>
  report(
    shards.map((shard) => fileWith(shard)),
    { out },
  );
const baselineWith = (...entries) =>
  fileWith({ format: 1, entries: entries.map((each) => ({ reason: "r", ...each })) });

describe("merged shards", () => {
  test.each([3, 9])("of a correct implementation are one run's certificate, from %i", async (count) => {
    const whole = await certified(CORRECT);
    const shards = await shardsOf(CORRECT, {}, count);
    expect(shards.map((shard) => shard.runtimeEnforcementProven)).not.toContain(true);
    expect(await merged(shards.reverse())).toEqual({ ...whole, mergedShards: count, runtimeEnforcementProven: true });
  });

  test.each([LATE_EXPIRY, RACY])("of a faulty one have its written results and its verdict: %#", async (factory) => {
    const [whole, parts] = [await certified(factory), await merged(await shardsOf(factory))];
    const failing = ({ results }) => [...new Set(results.filter((each) => each.status === "fail").map(({ id }) => id))];
    expect(parts.results.filter(isWritten)).toEqual(whole.results.filter(isWritten));
    expect([parts.verdict, failing(parts)]).toEqual(["fails", failing(whole)]);
    expect(parts.results.filter(({ id, status }) => status === "pass" && failing(parts).includes(id))).toEqual([]);
  });

  test("stay narrowed by other flags", async () => {
    expect(await merged(await shardsOf(CORRECT, { only: ["sequence"] }))).toMatchObject({
      verdict: "conforms",
      narrowed: ["--only sequence"],
      runtimeEnforcementProven: false,
    });
  });

  test("are inconclusive if an operation succeeded in none, though each conforms", async () => {
    const shards = await shardsOf(CORRECT, {}, 2);
    for (const { operations } of shards) operations.find(({ name }) => name === "add").succeeded = 0;
    expect((await merged(shards)).reasons).toEqual(["The operation add never succeeded."]);
  });

  test("leave a property undecided if one shard did", async () => {
    const shards = await shardsOf(CORRECT, {}, 2);
    const property = shards[1].results.find(({ id }) => id === "histories");
    Object.assign(property, { status: "skip", undecided: true, reason: "too many orders" });
    expect((await merged([shards[0], conclude(factsOf(shards[1]))])).verdict).toBe("inconclusive");
  });

  test("show that a property's baseline entry is stale, which no shard can", async () => {
    const baseline = baselineWith({ id: "histories", signature: "read.count" });
    const shards = await shardsOf(CORRECT, { baseline }, 2);
    expect([...shards, await merged(shards)].map(exitCodeOf)).toEqual([0, 0, 1]);
  });

  test("judge a baseline as one run does where an id repeats", async () => {
    const adds = (amount) => [
      { call: "acquire", args: [9], as: "lease" },
      { call: "add", args: [{ $from: "lease.token" }, amount] },
      { call: "read" },
    ];
    const cases = [fileWith({ sequences: [1, 2].map((amount) => ({ id: "twin", steps: adds(amount) })) })];
    const options = {
      cases,
      only: ["sequence"],
      baseline: baselineWith({ id: "twin", signature: "read.count, in step 3" }),
    };
    const faulty = await shardsOf(counterWith(["count += amount", "count += 1"]), options, 2);
    expect([...faulty, await merged(faulty)].map(exitCodeOf)).toEqual([0, 0, 0]);
    expect(exitCodeOf(await merged(await shardsOf(CORRECT, options, 2)))).toBe(1);
  });
});

describe("report refuses, and writes nothing, for", () => {
  let shards;
  beforeAll(async () => void (shards = await shardsOf(LATE_EXPIRY)));
  const changed = (change) => [shards[0], shards[1], { ...shards[2], ...change }];
  const third = (options) => certified(LATE_EXPIRY, { shard: { index: 3, count: 3 }, ...options });
  const withThird = async (options) => [shards[0], shards[1], await third(options)];
  const failing = () => shards.find(({ verdict }) => verdict === "fails");

  test.each([
    ["a missing shard", () => [shards[0], shards[2]], "Shard 2/3 is missing."],
    ["one shard alone", () => [shards[1]], "Shards 1/3, 3/3 are missing."],
    ["a repeated shard", () => [...shards, shards[1]], "Shard 2/3 is given twice"],
    [
      "a file cut short",
      () => [shards[0], shards[1], JSON.stringify(shards[2]).slice(0, 900)],
      /:1:\d+: not valid JSON/,
    ],
    ["an empty file", () => [shards[0], shards[1], ""], "not valid JSON"],
    ["a lost result", () => changed({ results: shards[2].results.slice(1) }), /wrote \d results, but holds/],
    ["an interrupted shard", () => withThird({ signal: AbortSignal.abort() }), "3/3 was interrupted"],
    ["a whole run among shards", async () => [...shards, await certified(CORRECT, { runs: 1 })], "is not a shard"],
    ["another file", () => [{ format: 1 }], "not a certificate"],
    ["another contract", () => changed({ contractDigest: "0" }), "differ in the contract's digest"],
    ["another implementation", () => changed({ implementation: "other" }), "differ in the implementation"],
    ["another seed", () => withThird({ seed: 2 }), /differ in the seed:\n.*: 1\n.*: 2/],
    ["another count", () => withThird({ shard: { index: 3, count: 4 } }), "differ in the number of shards"],
    ["other runs", () => withThird({ runs: 7 }), "differ in --runs"],
    ["other layers", () => withThird({ only: ["sequence"] }), "differ in the narrowing flags"],
    ["another baseline", () => withThird({ baseline: baselineWith() }), "differ in --baseline"],
    ["a renumbered shard", () => changed({ shard: { ...shards[2].shard, index: 2 } }), "disagree on which shard"],
    ["a verdict against its results", () => [{ ...failing(), verdict: "conforms" }], "verdict says conforms"],
    ["an unearned proof", () => changed({ runtimeEnforcementProven: true }), "runtimeEnforcementProven says true"],
    [
      "a failure called a pass",
      () => [
        { ...failing(), verdict: "conforms", results: failing().results.map((each) => ({ ...each, status: "pass" })) },
      ],
      'says "pass", but holds a failure',
    ],
  ])("%s", async (_, given, message) => {
    const out = join(folderWith(), "out");
    await expect(merged(await given(), out)).rejects.toThrow(message);
    expect(existsSync(out)).toBe(false);
  });
});

test("a certificate saved with a BOM and CRLF renders as it did", async () => {
  const certificate = await certified(CORRECT, { runs: 5 });
  const saved = `\ufeff${JSON.stringify(certificate, null, 2).replaceAll("\n", "\r\n")}`;
  expect(await merged([saved])).toEqual(certificate);
});

test("a certificate's paths lead neither reading nor writing out of their folders", async () => {
  const certificate = await certified(LATE_EXPIRY, { only: ["sequence"] });
  certificate.results[0].repro = "../secret.json";
  const home = folderWith({ "secret.json": "hush", "in/c.json": { ...certificate, contract: "../escaped" } });
  await report([join(home, "in/c.json")], { out: join(home, "out") });
  expect(["escaped.json", "out/repro"].filter((path) => existsSync(join(home, path)))).toEqual([]);
  expect(readFileSync(join(home, "out/_._escaped.json"), "utf8")).toContain("../secret.json");
});
