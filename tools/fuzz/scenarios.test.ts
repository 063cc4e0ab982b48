import { beforeAll, describe, expect, test } from "vitest";
import { DEFAULT_START } from "../cases/case.js";
import { loadContract } from "../contract/load.js";
import { Random } from "../json/random.js";
import { withTwin } from "./moves/copies.js";
import { withExtreme } from "./moves/extremes.js";
import { toBoundary } from "./moves/to-boundary.js";
import { changesOf } from "./search/changes.js";
import { Coverage } from "./search/coverage.js";
import { Knowledge } from "./search/knowledge.js";
import { lastOf, replay, withCall } from "./search/scenario.js";
import { Search } from "./search/search.js";
import { minimise } from "./search/simplify.js";
import { FIRST_SERIAL, simulatorOf } from "./search/simulator.js";
import { quantityAt } from "./search/solve.js";
import { Walk } from "./search/walk.js";
import { HORIZON_MS } from "./values/instants.js";
import { libraryWorkspace } from "./testing/library.js";

const FORTNIGHT = 14 * 86_400_000;
const random = new Random(1);
let simulator, operations, start;

beforeAll(async () => {
  const { folder, remove } = await libraryWorkspace();
  simulator = await simulatorOf(await loadContract("library", folder));
  operations = [...simulator.contract.operations.values()];
  start = { state: simulator.model.initial, now: DEFAULT_START, serial: FIRST_SERIAL };
  return remove;
}, 60_000);

/** Each step is a wait, or an operation and its arguments. */
function scenarioOf(...steps) {
  let [snapshot, waitMs] = [start, 0];
  return steps.flatMap((step) => {
    if (typeof step === "number") return ((waitMs += step), []);
    const trial = simulator.try(
      { ...snapshot, now: snapshot.now + waitMs },
      { operation: step[0], args: step.slice(1) },
    );
    const made = { waitMs, trial };
    [snapshot, waitMs] = [trial.after, 0];
    return made;
  });
}
const [card, slip] = ["card", "slip"].map((kind) => (n) => `${kind}-${FIRST_SERIAL + n}`);
const rulesOf = (scenario) => scenario.map(({ trial }) => trial.rule.id);

function newWalk() {
  const prefix = { snapshot: start, depth: 0, confusing: false, hidden: [] };
  return new Walk(
    new Knowledge(simulator, operations, undefined, HORIZON_MS),
    new Coverage(),
    new Random(1),
    prefix,
    false,
  );
}

const lateLoan = () =>
  scenarioOf(
    ["join", "ada"],
    ["borrow", card(1), "a"],
    FORTNIGHT + 5000,
    ["giveBack", slip(2)],
    ["pay", card(1), 162],
    ["owed", card(1)],
  );

describe("a scenario that is tried again", () => {
  test("takes the ids that it is now given", () => {
    const [other] = scenarioOf(["join", "bo"]);
    const tried = replay(simulator, random, other.trial.after, lateLoan());
    expect(rulesOf(tried)).toEqual(["joined", "borrowed", "returned", "paid", "owed"]);
    expect(tried[2].trial.call.args).toEqual([slip(3)]);
  });

  test("gives the sum that an earlier edit has changed", () => {
    const punctual = lateLoan().map((step) => ({ ...step, waitMs: 0 }));
    expect(replay(simulator, random, start, punctual)[3].trial.call.args).toEqual([card(1), 25]);
  });

  test("ends at a step that is now refused", () => {
    const [join, borrow, ...rest] = lateLoan();
    const stranger = withCall(borrow, { operation: "borrow", args: ["nobody", "a"] });
    expect(rulesOf(replay(simulator, random, start, [join, stranger, ...rest]))).toEqual(["joined", "unknown-card"]);
  });
});

test("a scenario is cut to the writes and waits that its last call needs", () => {
  const noisy = scenarioOf(
    ["join", "bo"],
    7,
    ["join", "ada"],
    ["borrow", card(1), "b"],
    ["borrow", card(2), "a"],
    FORTNIGHT + 1,
    ["giveBack", slip(4)],
    9,
    ["borrow", card(2), "c"],
  );
  const cut = minimise(simulator, random, noisy, (steps) => lastOf(steps).rule.id === "in-debt", HORIZON_MS, false);
  expect(cut.map(({ waitMs, trial }) => [waitMs, trial.rule.id])).toEqual([
    [0, "joined"],
    [0, "borrowed"],
    [FORTNIGHT + 1, "returned"],
    [0, "in-debt"],
  ]);
});

test("a thorough cut lets one thing do for two", () => {
  const wasteful = scenarioOf(["join", "bo"], ["borrow", card(1), "a"], ["join", "ada"], ["borrow", card(3), "a"]);
  const isLent = (steps) => lastOf(steps).rule.id === "lent";
  expect(rulesOf(minimise(simulator, random, wasteful, isLent, HORIZON_MS, false))).toHaveLength(4);
  expect(rulesOf(minimise(simulator, random, wasteful, isLent, HORIZON_MS, true))).toEqual([
    "joined",
    "borrowed",
    "lent",
  ]);
});

test("a write's changes tell a field that is raised from one that is left alone", () => {
  const loan = (...wait) =>
    lastOf(scenarioOf(["join", "ada"], ["borrow", card(1), "a"], ...wait, ["giveBack", slip(2)]));
  const [punctual, late] = [changesOf(loan()), changesOf(loan(FORTNIGHT + 1))];
  expect(changesOf(loan(5))).toEqual(punctual);
  expect(late).toEqual(expect.arrayContaining(punctual));
  expect(late).toHaveLength(punctual.length + 1);
});

describe("the last call is brought to a boundary", () => {
  function boundariesOf(scenario) {
    const walk = newWalk();
    return Array.from({ length: 40 }, () => toBoundary(walk, scenario)).filter(Boolean);
  }

  test("by an earlier wait, at equality and one past it", () => {
    const renewals = boundariesOf(scenarioOf(["join", "ada"], ["borrow", card(1), "a"], ["renew", slip(2), 0]));
    const ends = renewals.map(
      (each) => `${lastOf(each).before.now - each[1].trial.before.now - FORTNIGHT} ${lastOf(each).rule.id}`,
    );
    expect(ends).toEqual(expect.arrayContaining(["0 renewed", "1 overdue"]));
  });

  test("by repeating steps, with the versions that they then need", () => {
    const renewals = boundariesOf(scenarioOf(["join", "ada"], ["borrow", card(1), "a"], ["renew", slip(2), 0]));
    expect(renewals.map(rulesOf)).toContainEqual([
      "joined",
      "borrowed",
      "renewed",
      "renewed",
      "renewed",
      "renewed-out",
    ]);
  });
});

test("a twin goes through what its original does", () => {
  const walk = newWalk();
  const twins = Array.from({ length: 40 }, () => rulesOf(withTwin(walk, lateLoan()) ?? []).join());
  expect(twins).toContain("joined,joined,borrowed,borrowed,returned,returned,paid,paid,owed");
});

test("each free text of a write is once long, once empty and once padded", () => {
  const walk = newWalk();
  const { trial } = scenarioOf(["join", "ada"], ["borrow", card(1), "a"])[1];
  const [long, empty, padded] = [1, 2, 3].map(() => withExtreme(walk, trial).call.args[1]);
  expect([long.length > 9000, empty, padded.trim() === padded]).toEqual([true, "", false]);
});

test("a search gives the same plans for a seed, and others for another", () => {
  function plansOf(seed) {
    const search = new Search(simulator, { seed, label: "", operations, world: undefined, written: [] });
    return JSON.stringify(Array.from({ length: 18 }, () => search.next("history")));
  }
  const [first, again, other] = [1, 1, 2].map(plansOf);
  expect([again === first, other === first]).toEqual([true, false]);
});

test("a number is never moved past the safe integers", () => {
  const trial = lastOf(scenarioOf(["join", "ada"], ["pay", card(1), 5]));
  const { at } = quantityAt(simulator, trial, { path: [1], value: 5 });
  expect([at(2 ** 53 - 1).call.args[1], at(2 ** 53)]).toEqual([2 ** 53 - 1, undefined]);
});
