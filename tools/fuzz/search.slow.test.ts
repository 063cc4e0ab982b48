import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { folderWith } from "../testing/assay.js";
import { runOn } from "../testing/board.js";
import { library, libraryWorkspace } from "./testing/library.js";

vi.setConfig({ testTimeout: 120_000 });

let workspace;
beforeAll(async () => {
  workspace = await libraryWorkspace();
  return workspace.remove;
}, 60_000);

const run = (factory, options = {}) => runOn("library", workspace.folder, factory, { runs: 600, ...options });

describe("with no hints and no cases, the generator", () => {
  test("reaches every rule of a correct implementation, and accuses it of nothing", async () => {
    const { certificate } = await run(library(), { runs: 150 });
    expect(certificate.rules.filter(({ reached }) => reached === 0)).toEqual([]);
    expect([certificate.verdict, certificate.runtimeEnforcementProven]).toEqual(["conforms", true]);
  });

  test.each([
    ["long-name", "a string one past its maxLength", 1],
    ["one-loan-more", "a count at its limit", 8],
    ["due-early-once-renewed", "an instant that no field holds", 4],
    ["fines-do-not-add-up", "an effect that adds up, and the read that shows it", 6],
    ["only-last-refund-counts", "a computed sum, eight calls deep", 7],
    ["pages-by-offset", "a write between two pages", 7],
  ])("catches %s by %s, and shrinks it to %i calls", async (fault, _, calls) => {
    const { findings } = await run(library(fault), { only: ["property"] });
    expect(findings.map(({ repro }) => repro.sequences[0].steps.filter(({ call }) => call).length)).toEqual([calls]);
  });

  test("races two calls that conflict in a deep state", async () => {
    const { findings } = await run(library("refund-race"), { only: ["concurrency"] });
    const raced = findings[0].repro.sequences[0].steps.flatMap(({ parallel = [] }) => parallel.flat());
    expect(raced.map(({ call }) => call)).toEqual(["refund", "refund"]);
  });

  test("keeps a corpus that the next run goes on from, and overwrites no other file", async () => {
    const corpus = join(folderWith(), "corpus.json");
    await run(library(), { runs: 300, only: ["property"], inherits: true, corpus });
    const { sequences } = JSON.parse(readFileSync(corpus, "utf8"));
    expect(sequences.some(({ steps }) => steps.some(({ call }) => call === "refund"))).toBe(true);
    const { certificate } = await run(library(), { runs: 25, only: ["property"], inherits: true, corpus });
    expect(certificate.rules.find(({ id }) => id === "refunded").reached).toBeGreaterThan(0);
    writeFileSync(
      corpus,
      JSON.stringify({ contract: "library", sequences: [{ id: "mine", steps: [{ advance: 1 }] }] }),
    );
    await expect(run(library(), { inherits: true, corpus })).rejects.toThrow("is not a corpus");
  });

  test("makes the same calls in two shards as in one run", async () => {
    async function callsOf(shard) {
      const calls = [];
      await run(
        library(undefined, (...call) => calls.push(JSON.stringify(call))),
        { runs: 80, shard },
      );
      return calls;
    }
    const shards = [...(await callsOf({ index: 2, count: 2 })), ...(await callsOf({ index: 1, count: 2 }))];
    expect(shards.sort()).toEqual((await callsOf(undefined)).sort());
  });
});
