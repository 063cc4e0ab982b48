import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../contract/locate.js";
import { summaryText } from "../report/terminal.js";
import { edited } from "../run/testing/counter.js";
import { folderWith } from "../testing/assay.js";
import { runOn } from "../testing/board.js";
import { gapLines, gapsIn } from "./gaps.js";
import { factsOf } from "./read.js";
import { conclude } from "./verdict.js";

const counter =
  () =>
  ({ clock }) => {
    let [count, serial, lease] = [0, 0, { token: "", expiresAt: 0 }];
    return {
      acquire: (ms) =>
        clock() < lease.expiresAt ? null : { ...(lease = { token: `t${++serial}`, expiresAt: clock() + ms }) },
      add: (token, amount) =>
        clock() >= lease.expiresAt || token !== lease.token ? "no-lease" : ((count += amount), "added"),
      read: () => count,
    };
  };

async function certify(factory, ...edits) {
  const reference = readFileSync(join(packageRoot, "reference/counter/index.ts"), "utf8");
  const workspace = folderWith({ "reference/counter/index.ts": edited(reference, ...edits) });
  for (const part of ["schemas", "generated"])
    cpSync(join(packageRoot, part, "counter"), join(workspace, part, "counter"), { recursive: true });
  return (await runOn("counter", workspace, factory)).certificate;
}

let whole;
const factsOfWhole = async () => factsOf(await (whole ??= certify(counter())));

const neverHolds = (kind) => [
  ["refuse, rule }", "may, refuse, rule }"],
  ['      rule("add.added"', `      ${kind}("add.never", "It never holds.", () => false),\n      rule("add.added"`],
];

test("a rule that nothing reached withholds the proof, and is listed with what blocked it and a remedy", async () => {
  const certificate = await certify(counter(), ...neverHolds("refuse"));
  expect([certificate.verdict, certificate.runtimeEnforcementProven]).toEqual(["conforms", false]);
  expect(summaryText(certificate)).toMatch(
    /The rule add\.never was not reached; add\.no-lease refused most often, in \d+ calls\. In [\d,]+ calls that got as far, a later rule held\.\n +Write a sequence/,
  );
  const ruleOf = (id) => certificate.rules.find((rule) => rule.id === id);
  expect(ruleOf("add.never").passedOver).toBe(certificate.operations.find(({ name }) => name === "add").generated);
});

test("a case that was left undecided is shown and withholds the proof, and more than one in a hundred the verdict", async () => {
  const facts = await factsOfWhole();
  const [one, many] = [1, 100].map((undecidedCases) => conclude({ ...facts, undecidedCases }));
  expect([one.verdict, one.runtimeEnforcementProven, many.verdict]).toEqual(["conforms", false, "inconclusive"]);
  expect(summaryText(one)).toMatch(/undecided +1 generated case ended at a call/);
});

test("a rule that only permits need not be reached", async () => {
  expect((await certify(counter(), ...neverHolds("may"))).runtimeEnforcementProven).toBe(true);
});

test("an operation on which only written calls succeeded is a gap", async () => {
  const facts = await factsOfWhole();
  const operations = facts.operations.map((each) => (each.name === "add" ? { ...each, generated: 0 } : each));
  expect(gapsIn({ ...facts, operations })).toEqual(["No generated call of add succeeded."]);
  expect([conclude(facts), conclude({ ...facts, operations })].map((each) => each.runtimeEnforcementProven)).toEqual([
    true,
    false,
  ]);
});

test("writing a sequence is not offered as the remedy for replies that were all lost", async () => {
  const facts = await factsOfWhole();
  const withAdd = (more) =>
    conclude({ ...facts, operations: [{ name: "add", calls: 9, succeeded: 0, wrote: 0, generated: 0, ...more }] });
  expect([{}, { unknown: 9 }].map((more) => gapLines(withAdd(more)).length)).toEqual([2, 0]);
});

test("a certificate that does not count generated calls keeps the proof that it had", async () => {
  const facts = factsOf(await certify(counter(), ...neverHolds("refuse")));
  const operations = facts.operations.map(({ generated: _, ...each }) => each);
  expect(conclude({ ...facts, operations }).runtimeEnforcementProven).toBe(true);
});
