import { describe, expect, test } from "vitest";
import { BrokenInvariant, ReferenceFault } from "./fault.js";
import { createModel, replyOf } from "./model.js";
import { placeholders } from "./placeholder.js";
import { may, refuse, rule } from "./rule.js";

const modelOf = (rules, more = {}, freezes = true) =>
  createModel(
    {
      reference: { initial: { items: [] }, operations: { go: rules }, ...more },
      isWellFormed: ({ args }) => args[0] !== "malformed",
      isReply: (_, value) => value !== "misshapen",
      placeOf: () => "index.ts",
    },
    freezes,
  );
const call = (...args) => ({ operation: "go", args });
const step = (model, args = [], seen?) => model.step(model.initial, call(...args), 7, placeholders(1), seen);
const idsOf = (outcomes) => outcomes.map(({ rule }) => rule.id);
const holding = (kind, id, holds = true) => kind(id, "", ({ reply }) => holds && reply(id));

describe("a step", () => {
  test("is decided by the first rule that holds", () => {
    expect(idsOf(step(modelOf([holding(rule, "a", false), holding(rule, "b"), holding(rule, "c")])))).toEqual(["b"]);
  });

  test("permits every rule of a tier that holds, and then the optional ones above it", () => {
    const tier = [holding(refuse, "b"), holding(refuse, "c", false), holding(rule, "d")];
    expect(idsOf(step(modelOf([holding(may, "a"), tier, holding(may, "e")])))).toEqual(["b", "d", "a"]);
  });

  test("of a malformed call is decided by the rule for those, and has no key", () => {
    const model = modelOf([holding(rule, "a")], { malformed: holding(refuse, "bad"), partition: () => "key" });
    expect(idsOf(step(model, ["malformed"]))).toEqual(["bad"]);
    expect(model.keysOf(model.prepare(call("malformed")), 0)).toEqual([]);
  });

  test("shows a rule the reply only if its schema accepts it", () => {
    const model = modelOf([rule("a", "", ({ observed, reply }) => reply(observed))]);
    expect(["fine", "misshapen"].map((seen) => replyOf(step(model, [], seen)[0]))).toEqual(["fine", null]);
  });

  test("says whether a rule read the clock", () => {
    const model = modelOf([rule("a", "", (context, reads) => context.reply(reads && context.now))]);
    const readings = [false, true].map((reads) => {
      let count = 0;
      model.stepPrepared(model.initial, model.prepare(call(reads)), 7, placeholders(1), () => count++);
      return count;
    });
    expect(readings).toEqual([0, 1]);
  });
});

describe("the reference is blamed, by its file", () => {
  test.each([
    ["no rule of go holds", holding(may, "a")],
    ["rule a threw (no)", rule("a", "", () => assertNot())],
    ["rule a threw (no)", rule("a", "", ({ reply }) => reply(() => assertNot()))],
    ["rule a must answer with reply()", rule("a", "", () => ({ status: "ok" }))],
    ["rule a changed its state or arguments in place", rule("a", "", ({ state }) => state.items.push(1))],
    ["rule a changed its state or arguments in place", rule("a", "", (_, argument) => argument.push(1))],
    ["rule a puts a Map in the state", rule("a", "", ({ reply }) => reply(null, { items: new Map() }))],
    ["refusal a changes the state", refuse("a", "", ({ reply }) => reply(null, { items: [1] }))],
  ])("%s (%#)", (problem, only) => {
    const run = () => replyOf(step(modelOf([only]), [[]])[0]);
    expect(run).toThrow(ReferenceFault);
    expect(run).toThrow(`index.ts: the reference is at fault: ${problem}`);
  });

  function assertNot() {
    throw new Error("no");
  }

  test("for a restart that gives no state, or breaks an invariant", () => {
    const invariants = { "items stay": (before, after) => after.items.length >= before.items.length };
    const restart = (states) => () => modelOf([], { invariants, restart: () => states }).restart({ items: [1] }, 0);
    expect(restart([])).toThrow("restart gives no state");
    expect(restart([{ items: [] }])).toThrow(BrokenInvariant);
    expect(restart([{ items: [2] }])()).toEqual([{ items: [2] }]);
  });

  test("for a key that is neither text nor a number", () => {
    const model = modelOf([], { partition: ({ args }) => args[0] });
    const keysOf = (given) => model.keysOf(model.prepare(call(given)), 0);
    expect(["a", ["a", 1], undefined].map(keysOf)).toEqual([["a"], ["a", 1], []]);
    expect(() => keysOf({ id: 1 })).toThrow("partition must give go a string");
  });
});

test("only a model that freezes does so to the states that it gives", () => {
  const adding = [rule("a", "", ({ reply }) => reply(null, { items: [1] }))];
  const isFrozen = (freezes) => Object.isFrozen(step(modelOf(adding, {}, freezes))[0].next.items);
  expect([true, false].map(isFrozen)).toEqual([true, false]);
});
