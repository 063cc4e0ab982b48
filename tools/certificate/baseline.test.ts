import { expect, test } from "vitest";
import { certified, CORRECT, fileWith, LATE_EXPIRY } from "../report/testing/runs.js";
import { baselineOf } from "./baseline.js";
import { counterWith } from "../run/testing/counter.js";
import { exitCodeOf } from "./verdict.js";

const CASE = "lease-ends-at-its-deadline";
const ENTRY = { id: CASE, signature: "add.no-lease in add, got added, in step 4", reason: "The store rounds up." };
const baselineWith = (...entries) => fileWith({ format: 1, entries });
const written = (factory, ...entries) =>
  certified(factory, { only: ["sequence"], case: CASE, baseline: baselineWith(...entries) });
const outcome = (certificate) => [exitCodeOf(certificate), certificate.verdict, certificate.results[0].status];

test("a baselined failure exits 0, and does not conform", async () => {
  expect(outcome(await written(LATE_EXPIRY, ENTRY))).toEqual([0, "fails", "known"]);
});

test.each([
  ["another rule", counterWith(["count += amount", "count += 1"])],
  ["the same rule at another step", counterWith(["clock() < lease.expiresAt", "clock() < lease.expiresAt - 1"])],
  ["another wrong reply", counterWith(['return "no-lease"', 'throw new Error("no")'])],
])("a new failure in the same case exits 1: %s", async (_, factory) => {
  expect(outcome(await written(factory, ENTRY))).toEqual([1, "fails", "fail"]);
});

test("a second wrong field in a baselined reply exits 1", async () => {
  const late = ["return { ...lease }", "return { ...lease, expiresAt: 5 }"];
  const { entries } = baselineOf(await written(counterWith(late)), []);
  expect(outcome(await written(counterWith(late), ...entries))).toEqual([0, "fails", "known"]);
  const worse = counterWith(late, ["expiresAt: 5", "expiresAt: 5, stray: true"]);
  expect(outcome(await written(worse, ...entries))).toEqual([1, "fails", "fail"]);
});

test("an entry whose case now passes, or is gone, is stale and fails", async () => {
  const gone = { ...ENTRY, id: "renamed" };
  const certificate = await written(CORRECT, ENTRY, gone);
  expect([outcome(certificate), certificate.staleBaseline]).toEqual([
    [1, "fails", "pass"],
    [ENTRY, gone],
  ]);
});

test("an entry whose case did not run is not stale", async () => {
  const baseline = baselineWith(ENTRY, { ...ENTRY, id: "histories" });
  expect(exitCodeOf(await certified(CORRECT, { case: "new-lease*", baseline }))).toBe(0);
});

test("a written baseline holds, lets no other fault through, and is all stale after the fix", async () => {
  const { entries } = baselineOf(await certified(LATE_EXPIRY, { exhaustive: true }), []);
  const baseline = baselineWith(...entries);
  const certificate = await certified(LATE_EXPIRY, { baseline });
  expect([exitCodeOf(certificate), certificate.runtimeEnforcementProven]).toEqual([0, false]);
  const worse = counterWith(
    ["clock() < lease", "clock() <= lease"],
    ["count += amount", "count += Math.min(amount, 50)"],
  );
  const { results } = await certified(worse, { baseline });
  expect(results.find(({ status }) => status === "fail")).toMatchObject({
    id: "histories",
    failure: { rule: "read.count" },
  });
  expect((await certified(CORRECT, { baseline })).staleBaseline).toEqual(entries);
});

test("writing again keeps reasons and what did not run, and drops what is stale", async () => {
  const [unrun, stale] = [
    { ...ENTRY, id: "histories" },
    { ...ENTRY, id: "renamed" },
  ];
  const earlier = [ENTRY, unrun, stale];
  expect(baselineOf(await written(LATE_EXPIRY, ...earlier), earlier).entries).toEqual([ENTRY, unrun]);
});

test("a whole property cannot be baselined", async () => {
  await expect(written(LATE_EXPIRY, { id: "histories", reason: "flaky" })).rejects.toThrow("cannot be baselined");
  const baseline = baselineWith({ id: "histories", signature: "*", reason: "flaky" });
  expect(exitCodeOf(await certified(LATE_EXPIRY, { only: ["property"], baseline }))).toBe(1);
});

test.each([
  [{ format: 1, entries: [{ ...ENTRY, reason: "" }] }, /file.json:\d+:\d+: not a baseline: .*reason/],
  [{ format: 1, contract: "other", entries: [] }, "this baseline is for other, not counter"],
])("a bad baseline is refused: %#", async (content, message) => {
  await expect(certified(CORRECT, { baseline: fileWith(content) })).rejects.toThrow(message);
});
