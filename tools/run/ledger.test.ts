import { expect, test } from "vitest";
import { createLedger } from "./ledger.js";

const contract = { operations: new Map([["get", { profile: "store" }]]) };
const exit = { failure: { rule: "assay.no-reply" }, stuck: false };
const hang = { ...exit, stuck: true };
const wrong = { failure: { rule: "get.found" }, stuck: false };
const times = (count, ...findings) => Array(count).fill(findings).flat();

test.each([
  ["19 exits", times(19, exit), undefined],
  ["20 exits in a row", times(20, exit), 'the profile "store" keeps exiting'],
  ["exits between wrong replies", times(30, exit, wrong), undefined],
  ["5 hangs, apart", times(5, hang, wrong), undefined],
  ["6 hangs, apart", times(6, hang, wrong), 'the profile "store" keeps hanging'],
])("whether a profile is given up after %s", (_, findings, reason) => {
  const ledger = createLedger(contract);
  for (const finding of findings) ledger.noteLosses(["get"], [finding]);
  expect(ledger.givenUp(["get"])).toBe(reason);
});
