import { beforeAll, expect, test, vi } from "vitest";
import { runOn } from "../testing/board.js";
import { depot, depotWorkspace } from "./testing/depot.js";

vi.setConfig({ testTimeout: 120_000 });

let workspace;
beforeAll(async () => {
  workspace = await depotWorkspace();
  return workspace.remove;
}, 60_000);

const run = (fault, runs) => runOn("depot", workspace.folder, depot(fault), { runs, only: ["property"] });

test("the generator gives a map the ids that an implementation issued, and a postcode the region that it needs", async () => {
  const { certificate } = await run(undefined, 150);
  expect(certificate.rules.filter(({ reached }) => reached === 0)).toEqual([]);
  expect(certificate.verdict).toBe("conforms");
});

test.each([
  ["case-counts", ["enrol", expect.any(String)]],
  ["three-levels", ["addBin", "addBin", "addBin", "addBin", "removeBin"]],
  ["first-bin-only", ["addBin", "addBin", "enrol", "send"]],
  ["years-of-366-days", ["addBin", "enrol", "send", "send"]],
])("the fault %s is caught and shrunk", async (fault, calls) => {
  const { findings } = await run(fault, 600);
  const made = findings[0].repro.sequences[0].steps.flatMap(({ call }) => call ?? []);
  expect([made.sort(), findings[0].failure.flaky]).toEqual([calls, undefined]);
});

test("a repro names the issued ids that are keys of a map, and so does its message", async () => {
  const [{ repro, failure }] = (await run("first-bin-only", 600)).findings;
  const entry = [{ $from: expect.stringMatching(/^reply\d+\.bin$/) }, expect.any(Number)];
  expect(repro.sequences[0].steps.at(-1).args[2]).toEqual({ $entries: [entry, entry] });
  expect(failure.steps.at(-1).text).toMatch(/bin [AB]"?: \d, "?bin [AB]/);
});
