import { describe, expect, test } from "vitest";
import { createModel } from "../model/model.js";
import { rule } from "../model/rule.js";
import { createChecker } from "./checker.js";
import { FIRST_PASS } from "./log-checker.js";
import { indexFrom, indexFromLog } from "./testing/permutations.js";

const modelOf = ({ operations, ...rest }) => {
  const rules = Object.entries(operations).map(([name, answer]) => [name, [rule(name, "", answer)]]);
  const reference = { ...rest, operations: Object.fromEntries(rules) };
  return createModel({ reference, isWellFormed: () => true, isReply: () => true, placeOf: () => "" });
};

let lastId = 0;
/** The sending and the return of a call. */
function call(operation, args, value = null) {
  const entry = { id: ++lastId, operation, args, now: 0, response: { kind: "reply", value } };
  return ["call", "return"].map((kind) => ({ kind, entry }));
}

/** Whether the history is explained as a case, and as a log. */
function holds(model, ...calls) {
  const events = calls.flat();
  return [indexFrom(createChecker(model), events), indexFromLog(model, events, FIRST_PASS)].map(
    (index) => index === events.length,
  );
}

describe("an increasing value is compared only within its own key", () => {
  const revised = ({ state, fresh }, key) => ({ ...state, [key]: fresh("revision", { increasing: true }) });
  const model = modelOf({
    initial: { x: 0, y: 0 },
    partition: ({ args }) => args,
    operations: {
      show: (context, key) => ((next) => context.reply(next[key], next))(revised(context, key)),
      hide: (context, key) => context.reply(null, revised(context, key)),
      list: ({ state, reply }) => reply([state.x, state.y]),
    },
  });

  test("though one list is the first to show those of several keys", () => {
    const writes = [call("show", ["x"], 4), call("hide", ["x"]), call("hide", ["y"])];
    expect(holds(model, ...writes, call("list", [], [5, 1]))).toEqual([true, true]);
    expect(holds(model, ...writes, call("list", [], [3, 6]))).toEqual([false, false]);
  });

  test("though a later call joins the keys", () => {
    const writes = [call("show", ["x"], 4), call("show", ["y"], 1), call("list", ["x", "y"], [4, 1])];
    expect(holds(model, ...writes, call("show", ["y"], 2))).toEqual([true, true]);
    expect(holds(model, ...writes, call("show", ["y"], 1))).toEqual([false, false]);
  });
});

test("a key that is first used after a crash has been through that restart too", () => {
  const model = modelOf({
    initial: { epoch: 0 },
    partition: ({ args }) => args,
    restart: ({ epoch }) => [{ epoch: epoch + 1 }, { epoch: epoch + 2 }],
    operations: { epoch: ({ state, reply }) => reply(state.epoch) },
  });
  const after = (epoch) => holds(model, { kind: "crash" }, call("epoch", ["x"], epoch));
  expect([0, 1, 2].map(after)).toEqual([
    [false, false],
    [true, true],
    [true, true],
  ]);
});

test("a log is not failed for an order of keys that was forgotten, and that an earlier write looked at", () => {
  const model = modelOf({
    initial: {},
    operations: {
      put: ({ state, reply }, key) => reply(null, { ...state, [key]: 1 }),
      evict: ({ state, reply }) => reply(null, Object.fromEntries(Object.entries(state).slice(1))),
      has: ({ state, reply }, key) => reply(key in state),
    },
  });
  for (const evicted of "abc") {
    const puts = [..."abc"].map((key) => call("put", [key]));
    const reads = [call("has", ["d"], false), call("has", ["d"], false)];
    const [sent, returned] = [0, 1].map((end) => puts.map((put) => put[end]));
    const events = [sent, returned, ...reads, call("evict", []), call("has", [evicted], false)].flat();
    const end = indexFromLog(model, events, FIRST_PASS, { calls: 1, returns: 0 });
    expect([events.length, "undecided"]).toContain(end.kind ?? end);
  }
});
