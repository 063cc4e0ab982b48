import { describe, expect, test } from "vitest";
import { loadContract } from "../contract/load.js";
import { createModel } from "../model/model.js";
import { rule } from "../model/rule.js";
import { createChecker } from "./checker.js";

const T = Date.UTC(2026, 0);
const SKEW = 10;
const [kv, counter] = [(await loadContract("kv")).model, (await loadContract("counter")).model];
const modelOf = (initial, operations) =>
  createModel({ reference: { initial, operations }, isWellFormed: () => true, isReply: () => true, placeOf: () => "" });

/** Each call is [sent, replied, operation, args, reply, healedAt], in ms from T. One with no reply time is lost. */
function judge(model, ...calls) {
  const checker = createChecker(model);
  for (const [id, [sent, replied, operation, args, value, healedAt]] of calls.entries()) {
    const span = { from: T + sent - SKEW, to: replied === null ? Infinity : T + replied + SKEW };
    const response = replied === null ? undefined : { kind: "reply", value };
    const entry = { id, operation, args, now: T + sent, span, response, healedAt: healedAt && T + healedAt };
    checker.open(entry);
    const kind = response ? checker.close(entry).kind : "explained";
    if (kind !== "explained") return `${kind} at ${id}`;
  }
  return "explained";
}

describe("a reply that shows its instant", () => {
  const lease = (expiresAt) => [0, 40, "acquire", [200], { token: "a", expiresAt: T + expiresAt }];
  const add = (at, reply) => [at, at + 1, "add", ["a", 1], reply];

  test.each([
    [190, "explained"],
    [233, "explained"],
    [250, "explained"],
    [251, "unexplained at 0"],
    [3_600_200, "unexplained at 0"],
  ])("must be of the call's span: a lease until %i", (until, verdict) => {
    expect(judge(counter, lease(until))).toBe(verdict);
  });

  test("holds the implementation to that instant", () => {
    expect(judge(counter, lease(200), add(195, "no-lease"))).toBe("explained");
    expect(judge(counter, lease(200), add(205, "added"))).toBe("explained");
    expect(judge(counter, lease(200), add(215, "added"))).toBe("unexplained at 1");
    expect(judge(counter, lease(240), add(215, "no-lease"))).toBe("unexplained at 1");
  });
});

describe("stamps", () => {
  const iso = (ms) => new Date(ms).toISOString();
  const byTime = (a, b) => a.at.localeCompare(b.at) || a.id - b.id;
  const rows = modelOf([], {
    add: [rule("add", "", ({ state, now, reply }, id) => reply(null, [...state, { id, at: iso(now) }].sort(byTime)))],
    show: [rule("show", "", ({ now, reply }) => reply({ made: now, seen: now }, [{ made: now, seen: now }]))],
    seconds: [rule("seconds", "", ({ now, reply }) => reply(Math.floor(now / 1000)))],
    touch: [
      rule("touch", "", ({ state, now, reply }) =>
        reply(
          now,
          state.map(({ id }) => ({ id, at: iso(now) })),
        ),
      ),
    ],
    list: [rule("list", "", ({ state, reply }) => reply(state))],
  });
  const list = (at, ...pairs) => [at, at, "list", [], pairs.map(([id, ms]) => ({ id, at: iso(T + ms) }))];

  test("that a reply hid are settled by the first read, for good", () => {
    const add = [0, 30, "add", [1], null];
    expect(judge(rows, add, list(40, [1, 3]), list(41, [1, 3]))).toBe("explained");
    expect(judge(rows, add, list(40, [1, 3]), list(41, [1, 4]))).toBe("unexplained at 2");
    expect(judge(rows, add, list(40, [1, 41]))).toBe("unexplained at 1");
  });

  test("of several calls are settled by one read, with the order that follows from them", () => {
    const adds = [3, 2, 1].map((id, i) => [i, i + 1, "add", [id], null]);
    expect(judge(rows, ...adds, list(9, [3, 0], [1, 2], [2, 2]))).toBe("explained");
  });

  test("of a lost call may be of any time before the read", () => {
    expect(judge(rows, [0, null, "add", [1]], list(900, [1, 700]))).toBe("explained");
    expect(judge(rows, [0, null, "add", [1]], list(900, [1, 950]))).toBe("unexplained at 1");
  });

  test("in one reply may come from two readings of the clock", () => {
    const row = { made: T + 1, seen: T + 2 };
    expect(judge(rows, [0, 5, "show", [], row], [9, 9, "list", [], [row]])).toBe("explained");
    expect(judge(rows, [0, 5, "show", [], { ...row, seen: T + 16 }])).toBe("unexplained at 0");
  });

  test("that one call gave to several rows may each come from a reading of their own, which then stays", () => {
    const touched = [
      [0, 0, "add", [1], null],
      [20, 20, "add", [2], null],
      [50, 55, "touch", [], T + 52],
    ];
    const shown = list(90, [1, 51], [2, 53]);
    expect(judge(rows, ...touched, shown, shown)).toBe("explained");
    expect(judge(rows, ...touched, shown, list(91, [1, 51], [2, 54]))).toBe("unexplained at 4");
    expect(judge(rows, ...touched, list(90, [1, 51], [2, 70]))).toBe("unexplained at 3");
  });

  test("of many calls are settled, however long ago those were", () => {
    const ids = [...Array(40).keys()];
    const adds = ids.map((id) => [50 * id, 50 * id + 9, "add", [id], null]);
    expect(judge(rows, ...adds, list(3000, ...ids.map((id) => [id, 50 * id + (id % 7)])))).toBe("explained");
  });

  test("may be in seconds", () => {
    const verdicts = [0, 1, 4, 5].map((s) => judge(rows, [20, 4500, "seconds", [], T / 1000 + s]));
    expect(verdicts).toEqual(["explained", "explained", "explained", "unexplained at 0"]);
  });
});

describe("kv", () => {
  const putFor = [0, 100, "putFor", ["k", "v", 500], null];
  const get = (at, reply, healedAt) => [at, at, "get", ["k"], reply, healedAt];

  test.each([
    [[get(485, null)], "explained"],
    [[get(445, null)], "unexplained at 1"],
    [[get(1615, "v")], "explained"],
    [[get(1655, "v")], "unexplained at 1"],
    [[get(700, null), get(701, "v")], "unexplained at 2"],
    [[get(9000, "v", Infinity), get(10_900, "v", 10_000)], "explained"],
    [[get(11_100, "v", 10_000)], "unexplained at 1"],
    [[[200, 200, "append", ["k", "w"], null], get(1700, "vw")], "unexplained at 2"],
    [[[200, 200, "put", ["k", "w"], null], get(1700, null)], "unexplained at 2"],
  ])("a key lasts its time from some instant of its write, and at most a second more (%#)", (calls, verdict) => {
    expect(judge(kv, putFor, ...calls)).toBe(verdict);
  });

  test("the doubt about when a lost write took effect ends once the key is written again", () => {
    const lost = [[0, null, "putFor", ["k", "old", 60_000]], get(9000, "old"), [9100, 9100, "put", ["k", "w"], null]];
    const timed = [9200, 9200, "putFor", ["k", "v", 500], null];
    expect(judge(kv, ...lost, timed, get(10_600, "v"))).toBe("explained");
    expect(judge(kv, ...lost, timed, get(10_900, "v"))).toBe("unexplained at 4");
    expect(judge(kv, ...lost.slice(0, 2), get(69_500, "old"))).toBe("explained");
  });

  const watched = [[0, 0, "watch", ["k"], "w"], ...["a", "b"].map((value) => [1, 1, "put", ["k", value], null])];
  const poll = (at, reply) => [at, reply === undefined ? null : at, "poll", ["w"], reply];

  test.each([
    [[poll(5, []), poll(6, ["a"]), poll(1000, []), poll(1100, ["b"])], "explained"],
    [[poll(1100, ["a"])], "unexplained at 3"],
    [[poll(5, ["b"])], "unexplained at 3"],
    [[poll(5, ["a"]), poll(6, ["a"])], "unexplained at 4"],
    [[poll(5), poll(1100, ["b"])], "explained"],
    [[[2, 2, "putFor", ["k", "c", 100], null], poll(2200, ["a", "b", "c", null])], "explained"],
    [[[2, 2, "putFor", ["k", "c", 100], null], poll(2200, ["a", "b", "c"])], "unexplained at 4"],
  ])("a poll gives a first part of what waits, with all that is a second old (%#)", (calls, verdict) => {
    expect(judge(kv, ...watched, ...calls)).toBe(verdict);
  });
});

describe("values that the server picks", () => {
  const picking = (pick) =>
    modelOf([], {
      show: [
        rule("show", "", (context) => ((value) => context.reply(value, [...context.state, value]))(pick(context))),
      ],
      hide: [rule("hide", "", (context) => context.reply(null, [...context.state, pick(context)]))],
      list: [rule("list", "", ({ state, reply }) => reply(state))],
    });
  const [show, list] = ["show", "list"].map((operation) => (reply) => [0, 0, operation, [], reply]);
  const hide = [0, 0, "hide", [], null];

  test("`chosen` may be anything and may repeat, but then stays", () => {
    const model = picking(({ chosen }) => chosen("colour", "red"));
    expect(judge(model, show(true), show(true), hide, list([true, true, null]))).toBe("explained");
    expect(judge(model, hide, list([{ a: 1 }]), list([{ a: 2 }]))).toBe("unexplained at 2");
  });

  test("`near` is within its tolerance and of the same type, and then stays", () => {
    const model = picking(({ near, now }) => near(now, 100));
    expect([T + 90, T + 200, new Date(T).toISOString()].map((at) => judge(model, show(at)))).toEqual([
      "explained",
      "unexplained at 0",
      "unexplained at 0",
    ]);
    expect(judge(model, hide, list([T - 50]), list([T - 51]))).toBe("unexplained at 2");
  });

  test("`near` the time of a lost call may be any later time", () => {
    const model = picking(({ near, now }) => near(now, 100));
    const shown = (at) => judge(model, [0, null, "hide", []], [5000, 5000, "list", [], [T + at]]);
    expect([4000, -200].map(shown)).toEqual(["explained", "unexplained at 1"]);
  });

  test("an increasing one is between those made before and after it, whenever it is shown", () => {
    const model = picking(({ fresh }) => fresh("revision", { increasing: true }));
    expect([10, 9].map((next) => judge(model, show(9), show(next)))).toEqual(["explained", "unexplained at 1"]);
    const between = (n) => judge(model, show(2), hide, show(5), list([2, n, 5]));
    expect([3, 1, 6].map(between)).toEqual(["explained", "unexplained at 3", "unexplained at 3"]);
    expect(judge(model, hide, hide, list([2, 1]))).toBe("unexplained at 2");
  });
});
