import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createModel } from "../model/model.js";
import { may, refuse, rule } from "../model/rule.js";
import { createChecker } from "./checker.js";

const hash = (text) => createHash("sha1").update(text).digest("hex");

const reference = {
  initial: { log: [], token: null },
  operations: {
    append: [rule("append", "", ({ state, reply }, item) => reply("ok", { ...state, log: [...state.log, item] }))],
    appendAndShow: [
      rule("show", "", ({ state, reply }, item) =>
        reply((later) => later.log, { ...state, log: [...state.log, item] }),
      ),
    ],
    read: [rule("read", "", ({ state, reply }) => reply(state.log))],
    issue: [
      rule("issue", "", ({ state, fresh, reply }) => {
        const token = fresh("token");
        return [reply({ token, digest: hash(token) }, { ...state, token }), reply("hidden", { ...state, token })];
      }),
    ],
    token: [rule("token", "", ({ state, free, reply }) => reply({ token: state.token, note: free("x") }))],
    refused: [
      may("may-throw", "", ({ throws }) => throws()),
      [
        refuse("a", "", ({ reply }) => reply("a")),
        refuse("b", "", () => false),
        refuse("c", "", ({ reply }) => reply("c")),
      ],
      refuse("d", "", ({ reply }) => reply("d")),
    ],
  },
  restart: (state) => [{ ...state, token: null }],
};

function history() {
  const checker = createChecker(
    createModel({ reference, isWellFormed: () => true, isReply: () => true, placeOf: () => "test" }),
  );
  let id = 0;
  const open = (operation, args, value) => {
    const response = value instanceof Error ? { kind: "throw", message: "" } : { kind: "reply", value };
    const entry = { id: ++id, operation, args, now: 0, response: value === undefined ? undefined : response };
    checker.open(entry);
    return () => checker.close(entry).kind;
  };
  return { checker, open, call: (...args) => open(...args)() };
}

describe("permitted outcomes", () => {
  test.each([
    ["a", "explained"],
    ["c", "explained"],
    [new Error(), "explained"],
    ["b", "unexplained"],
    ["d", "unexplained"],
  ])("any rule of the first tier that holds may decide, or an optional one: %s", (reply, judgement) => {
    expect(history().call("refused", [], reply)).toBe(judgement);
  });

  test("a free part may be anything or absent, but an unknown key is wrong", () => {
    expect(history().call("token", [], { token: null, note: [1] })).toBe("explained");
    expect(history().call("token", [], { token: null })).toBe("explained");
    expect(history().call("token", [], { token: null, other: 1 })).toBe("unexplained");
  });
});

describe("values that the implementation chooses", () => {
  const issued = (token) => ({ token, digest: hash(token) });

  test("are bound before anything is derived from them", () => {
    expect(history().call("issue", [], issued("k"))).toBe("explained");
    expect(history().call("issue", [], { token: "k", digest: hash("j") })).toBe("unexplained");
  });

  test("must be new", () => {
    const { call } = history();
    expect([call("issue", [], issued("k")), call("issue", [], issued("j")), call("issue", [], issued("k"))]).toEqual([
      "explained",
      "explained",
      "unexplained",
    ]);
  });

  test("are bound by the first reply that shows them, for good", () => {
    const { call } = history();
    call("issue", [], "hidden");
    expect([call("token", [], { token: "k" }), call("token", [], { token: "j" })]).toEqual([
      "explained",
      "unexplained",
    ]);
  });

  test("cannot be null", () => {
    const { call } = history();
    call("issue", [], "hidden");
    expect(call("token", [], { token: null })).toBe("unexplained");
  });
});

describe("calls that overlap", () => {
  test.each([
    [[1, 2], "explained"],
    [[2, 1], "explained"],
    [[1], "unexplained"],
  ])("may take effect in either order, but both must: %j", (log, judgement) => {
    const { open, call } = history();
    for (const close of [open("append", [1], "ok"), open("append", [2], "ok")]) close();
    expect(call("read", [], log)).toBe(judgement);
  });

  test("a call that returned comes before one sent after it", () => {
    const { open, call } = history();
    open("append", [3], "ok");
    call("append", [1], "ok");
    call("append", [2], "ok");
    expect(call("read", [], [2, 3, 1])).toBe("unexplained");
  });

  test("a reply read at a later moment may be ahead, but never behind", () => {
    const ahead = history();
    const closes = [ahead.open("appendAndShow", [1], [1, 2]), ahead.open("appendAndShow", [2], [1, 2])];
    expect(closes.map((close) => close())).toEqual(["explained", "explained"]);
    const behind = history();
    const others = [behind.open("appendAndShow", [1], [1]), behind.open("appendAndShow", [2], [2])];
    expect(others.map((close) => close())).toEqual(["explained", "unexplained"]);
  });

  test("seven appends at once are decided, whichever order a read shows", () => {
    const judge = (log) => {
      const { open, call } = history();
      for (const close of [1, 2, 3, 4, 5, 6, 7].map((n) => open("append", [n], "ok"))) close();
      return call("read", [], log);
    };
    expect([judge([7, 6, 5, 4, 3, 2, 1]), judge([1, 2, 3, 4, 5, 6])]).toEqual(["explained", "unexplained"]);
  });
});

function judgeOn(reference, ...calls) {
  const checker = createChecker(
    createModel({ reference, isWellFormed: () => true, isReply: () => true, placeOf: () => "" }),
  );
  return calls
    .map(([operation, value], id) => {
      const entry = {
        id,
        operation,
        args: [],
        now: 0,
        response: value === undefined ? undefined : { kind: "reply", value },
      };
      checker.open(entry);
      return entry.response && checker.close(entry).kind;
    })
    .at(-1);
}

test("two lost calls may matter together, though neither does alone", () => {
  const operations = {
    add: [rule("add", "", ({ state, reply }) => reply(null, state + 1))],
    sweep: [rule("sweep", "", ({ state, reply }) => reply(null, state >= 2 ? 100 : state))],
    read: [rule("read", "", ({ state, reply }) => reply(state))],
  };
  const reading = (n) => judgeOn({ initial: 0, operations }, ["add"], ["add"], ["sweep", null], ["read", n]);
  expect([100, 2, 101].map(reading)).toEqual(["explained", "explained", "unexplained"]);
});

test.each([false, true])(
  "equal states differ by what has been issued, in either order of outcomes (%s)",
  (isReversed) => {
    const show = ({ fresh, reply }) => [reply(fresh("id")), reply("k")];
    const operations = {
      show: [rule("show", "", (context) => (isReversed ? show(context).reverse() : show(context)))],
      issue: [rule("issue", "", ({ fresh, reply }) => reply(fresh("id")))],
    };
    expect(judgeOn({ initial: 0, operations }, ["show", "k"], ["issue", "k"])).toBe("explained");
    expect(judgeOn({ initial: 0, operations }, ["show", "j"], ["issue", "j"])).toBe("unexplained");
  },
);

describe("a crash", () => {
  test.each([[[]], [[1]]])("leaves a lost call done or not, until a read decides: %j", (log) => {
    const { checker, open, call } = history();
    open("append", [1], undefined);
    checker.crash(0);
    expect(call("read", [], log)).toBe("explained");
    expect(call("read", [], log.length === 0 ? [1] : [])).toBe("unexplained");
  });

  test("keeps what was acknowledged, and applies the restart rule", () => {
    const { checker, call } = history();
    call("append", [1], "ok");
    call("issue", [], "hidden");
    checker.crash(0);
    expect([call("token", [], { token: null }), call("read", [], [])]).toEqual(["explained", "unexplained"]);
  });
});

test("ids past 2^53 are bound exactly, and a number equals the same integer read as a bigint", () => {
  const operations = {
    issue: [rule("issue", "", ({ fresh, reply }) => reply(fresh("id")))],
    large: [rule("large", "", ({ reply }) => reply(2 ** 53))],
  };
  const issuing = (second) => judgeOn({ initial: 0, operations }, ["issue", 2n ** 60n], ["issue", second]);
  expect([issuing(2n ** 60n + 1n), issuing(2n ** 60n)]).toEqual(["explained", "unexplained"]);
  expect(judgeOn({ initial: 0, operations }, ["large", 2n ** 53n])).toBe("explained");
});
