import { expect, test } from "vitest";
import { loadContract } from "../contract/load.js";
import { createChecker } from "./checker.js";
import { FIRST_PASS } from "./log-checker.js";
import { indexFrom, indexFromLog } from "./testing/permutations.js";
import { counterService, kvService, proposalService } from "./testing/services.js";
import { simulate } from "./testing/simulation.js";

const seeds = (count) => [...Array(count).keys()];

/** Even seeds are judged as a case, and odd ones as a log. */
async function verdictsOf(contract, service, chosen, settings) {
  const { fastModel } = await loadContract(contract);
  return chosen.map((seed) => {
    const events = simulate(seed, service, settings);
    const end = seed % 2 ? indexFromLog(fastModel, events, FIRST_PASS) : indexFrom(createChecker(fastModel), events);
    return { seed, verdict: end.kind ?? (end === events.length ? "explained" : "unexplained") };
  });
}

test.each([
  ["kv, with expiry and watches", "kv", kvService(), seeds(100), 24],
  ["the counter", "counter", counterService(), seeds(80), 24],
  ["proposals that replies show", "action-proposals", proposalService(true), seeds(40), 15],
  ["proposals that replies leave out", "action-proposals", proposalService(false), seeds(30), 7],
])("a correct service on its own clock is never failed: %s", async (_, contract, service, chosen, calls) => {
  const verdicts = await verdictsOf(contract, service, chosen, { calls });
  expect(verdicts.filter(({ verdict }) => verdict === "unexplained")).toEqual([]);
  expect(verdicts.filter(({ verdict }) => verdict === "explained").length).toBeGreaterThan(0.9 * chosen.length);
});

test("a read that a write overtook may be the first to show an earlier call's stamp", async () => {
  const { fastModel } = await loadContract("action-proposals");
  for (const seed of [33, 94]) {
    const events = simulate(seed, proposalService(false), { calls: 20 }).slice(0, 9);
    expect(indexFrom(createChecker(fastModel), events)).toBe(events.length);
  }
});

test("a lost write may be shown, with its stamps, by a repeat that is unchanged", async () => {
  const { fastModel } = await loadContract("action-proposals");
  for (const seed of [798, 821]) {
    const events = simulate(seed, proposalService(true), { calls: 60 }).slice(0, 18);
    expect(indexFrom(createChecker(fastModel), events)).toBe(events.length);
  }
});

test.each([
  ["a store that expires keys and delivers changes late", "kv", kvService(4000)],
  ["a counter that honours a lease after its end", "counter", counterService(400)],
])("%s is failed", async (_, contract, service) => {
  const verdicts = await verdictsOf(contract, service, seeds(20), { clients: 1, pause: 400, losses: 0 });
  expect(verdicts.filter(({ verdict }) => verdict === "unexplained").length).toBeGreaterThan(10);
});
