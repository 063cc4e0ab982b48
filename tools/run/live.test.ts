import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadCases } from "../cases/load.js";
import { exitCodeOf } from "../certificate/verdict.js";
import { runSuiteOn } from "../commands/suite.js";
import { trace } from "../commands/trace/trace.js";
import { loadContract } from "../contract/load.js";
import { memoised } from "../json/memo.js";
import { folderWith } from "../testing/assay.js";
import { factoryExecutor } from "./executor.js";
import { readFaults, withFault } from "./faults.js";
import { Names } from "./names.js";
import { counterWith } from "./testing/counter.js";
import { kvStore, lose } from "./testing/kv.js";

const contractNamed = memoised((name: string) => loadContract(name));

async function run(name, factory, { steps, ...options }) {
  const contract = await contractNamed(name);
  const folder = folderWith({ "cases.json": { sequences: [{ id: "it", steps }] } });
  const executor = await factoryExecutor(contract, factory, name, folder, options);
  const cases = loadCases(contract, steps && [join(folder, "cases.json")]);
  const only = steps && ["sequence"];
  const { certificate, findings } = await runSuiteOn(contract, cases, [executor], { runs: 12, only, ...options });
  return { ...certificate, finding: [...findings.values()][0] };
}

const call = (name, ...args) => ({ call: name, args });
const shared = { clock: "virtual", reset: false };

describe("on its own clock", () => {
  const counter =
    (...edits) =>
    () =>
      counterWith(...edits)({ clock: Date.now, dataDir: "" });
  const steps = [{ ...call("acquire", 30), as: "lease" }, { advance: 150 }, call("add", { $from: "lease.token" }, 1)];

  test("a counter that stamps its leases conforms", async () => {
    const { verdict, clock, target } = await run("counter", counter(), { clock: "own", steps });
    expect([verdict, clock, target]).toEqual(["conforms", { skewMs: 20 }, "--clock own"]);
  });

  test.each([
    ["never ends", ["clock() < lease.expiresAt", "true"], "add.no-lease"],
    ["is stamped an hour off", ["clock() + ms", "clock() + ms + 3600000"], "acquire.granted"],
  ])("a lease that %s is caught", async (_, edit, rule) => {
    expect((await run("counter", counter(edit), { clock: "own", steps })).finding.failure.rule).toBe(rule);
  });

  test.each([
    [/exact instant/, [call("acquire", 1000), { advance: 999 }, { ...call("acquire", 1), expect: null }]],
    [/waits for more than 5 s/, [call("acquire", 1000), { advance: 60_000 }, call("read")]],
  ])("a written case is skipped with the reason %s", async (reason, skipped) => {
    const { results, calls } = await run("counter", counter(), { clock: "own", steps: skipped });
    expect([results[0].status, results[0].reason, calls]).toEqual(["skip", expect.stringMatching(reason), 0]);
  });

  test("under a virtual clock, its failure names the flag", async () => {
    const offset = () => counterWith()({ clock: Date.now, dataDir: "" });
    expect((await run("counter", offset, { steps })).finding.failure.notes.join()).toContain("--clock own");
  });
});

describe("with no reset", () => {
  test("two runs conform on one store, and leave alone what was there", async () => {
    const rows = new Map(["k", "key1", "", "ab", "other"].map((key) => [key, "theirs"]));
    const before = [...rows];
    for (const _ of [1, 2]) expect((await run("kv", kvStore(undefined, rows), shared)).verdict).toBe("conforms");
    expect([...rows].slice(0, before.length)).toEqual(before);
  });

  test("names are new, fit their schema, and stay easy to confuse", async () => {
    const contract = await contractNamed("kv");
    const [one, other] = [new Names(contract, "keys"), new Names(contract, "keys")];
    const put = (names, key) => names.apply({ operation: "put", args: [key, ""] });
    const [lower, upper, padded] = ["ab", "AB", " ab"].map((key) => put(one, key).args[0]);
    expect([upper.toLowerCase(), padded.trim(), new Set([lower, upper, padded]).size]).toEqual([lower, lower, 3]);
    expect(put(other, "ab").args).toEqual([expect.not.stringContaining(one.tag), ""]);
    const longest = put(one, "x".repeat(64));
    expect([contract.isWellFormed(longest), longest.args[0].includes(one.tag)]).toEqual([true, true]);
    expect(one.apply(longest)).toBe(longest);
  });

  test("a repro has the case's own names", async () => {
    const steps = [call("put", "k", "one"), call("get", "k")];
    const { finding } = await run(
      "kv",
      kvStore((name, go) => (name === "put" ? null : go())),
      { ...shared, steps },
    );
    expect(finding.failure.steps.map(({ text }) => text)).toEqual(["k one", "k"]);
  });

  test("operations that reach other cases' data are left out, and said", async () => {
    const { verdict, unjudged } = await run("counter", counterWith(), shared);
    expect([verdict, unjudged.toSorted()]).toEqual(["inconclusive", ["acquire", "read"]]);
  });

  test("without the flag, leftover state names it", async () => {
    const store = kvStore(undefined, new Map([["k", "old"]]));
    const { finding } = await run("kv", store, { clock: "virtual", steps: [call("get", "k")] });
    expect(finding.failure.notes.join()).toContain("--no-reset");
  });

  test("a profile is refused without the one that it needs", async () => {
    await expect(run("kv", () => ({ append() {} }), shared)).rejects.toThrow('"append", which needs "register"');
  });
});

describe("an unknown outcome", () => {
  test("is no failure, whether or not the call took effect", async () => {
    let calls = 0;
    const store = kvStore((_, go) => (++calls % 23 === 0 ? lose() : calls % 19 === 0 ? (go(), lose()) : go()));
    const { verdict, operations } = await run("kv", store, shared);
    expect([verdict, operations.some(({ unknown }) => unknown > 0)]).toEqual(["conforms", true]);
  });

  test.each([
    ["call", () => false],
    ["write", (name) => name === "get"],
  ])("of every %s is no success, even in a narrowed run, and exits 2", async (_, isAnswered) => {
    const store = kvStore((name, go) => (isAnswered(name) ? go() : (go(), lose())));
    const certificate = await run("kv", store, { ...shared, only: ["property"] });
    expect([exitCodeOf(certificate), certificate.reasons.join()]).toEqual([
      2,
      expect.stringContaining("put never succeeded"),
    ]);
  });

  test("may take effect once, and not twice", async () => {
    const steps = [{ ...call("append", "k", "a"), unknown: true }, call("get", "k")];
    const times = (count) => kvStore((name, go) => (name === "get" ? go() : void Array.from({ length: count }, go)));
    const runs = await Promise.all([0, 1, 2].map((count) => run("kv", times(count), { ...shared, steps })));
    expect(runs.map(({ verdict }) => verdict)).toEqual(["conforms", "conforms", "fails"]);
  });
});

test("a failure that will not recur is cut down to the calls that matter, which fail in a trace too", async () => {
  let reads = 0;
  const store = kvStore((name, go) => (name === "get" && ++reads === 3 ? "one" : go()));
  const steps = [
    call("put", "k", "zero"),
    call("put", "other", "x"),
    call("put", "k", "one"),
    call("get", "k"),
    call("put", "k", "two"),
    call("get", "other"),
    call("get", "k"),
  ];
  const { failure, history } = (await run("kv", store, { reset: false, steps })).finding;
  const calls = failure.steps.filter(({ kind }) => kind === "call");
  expect([failure.flaky, calls.map(({ text }) => text)]).toEqual([true, ["k one", "k two", "k"]]);
  const file = join(folderWith({ log: history.map((event) => JSON.stringify(event)).join("\n") }), "log");
  expect((await trace("kv", file)).verdict).toBe("fails");
});

test("a history that is cut down keeps the call that issued a token", async () => {
  const counter = () => counterWith(["clock() < lease.expiresAt", "true"])({ clock: Date.now, dataDir: "" });
  const steps = [{ ...call("acquire", 30), as: "lease" }, { advance: 150 }, call("add", { $from: "lease.token" }, 1)];
  const { history } = (await run("counter", counter, { clock: "own", steps })).finding;
  expect(history.flatMap(({ operation }) => operation ?? [])).toEqual(["acquire", "add"]);
});

describe("a fault", () => {
  function refuse() {
    throw new Error("connect ECONNREFUSED 127.0.0.1:6379");
  }

  function marking(start = "") {
    const marker = join(folderWith(), "in-force");
    return { marker, fault: { name: "it", start: `touch '${marker}'${start}`, stop: `rm '${marker}'` } };
  }

  test("that loses acknowledged writes is caught by the reads after it", async () => {
    const { marker, fault } = marking();
    const rows = new Map();
    const file = join(folderWith({ "faults.json": { wipe: { start: fault.start, stop: fault.stop } } }), "faults.json");
    const store = kvStore((_, go) => (existsSync(marker) ? (rows.clear(), lose()) : go()), rows);
    const { finding } = await run("kv", store, { ...shared, faults: file, case: "fault wipe", runs: 3000 });
    expect(finding.failure.steps.filter(({ kind }) => kind === "fault")[0].text).toBe("fault wipe starts");
    expect([finding.history.some(({ event }) => event === "fault"), existsSync(marker)]).toEqual([true, false]);
  }, 120_000);

  test.each([
    ["that leaves a store read-only is not a pass", "inconclusive", (name, go) => (name === "get" ? go() : lose())],
    ["excuses a broken connection", "conforms", (_, go, isInForce) => (isInForce ? refuse() : go())],
  ])("%s", async (_, expected, onceStarted) => {
    const { marker, fault } = marking();
    const faults = join(folderWith({ "faults.json": { it: { start: fault.start, stop: fault.stop } } }), "faults.json");
    let hasStarted = false;
    const store = kvStore((name, go) => {
      const isInForce = existsSync(marker);
      hasStarted ||= isInForce;
      return hasStarted ? onceStarted(name, go, isInForce) : go();
    }, new Map());
    expect((await run("kv", store, { ...shared, faults, case: "fault it" })).verdict).toBe(expected);
  });

  test("is stopped after an error, and after its own start has failed", async () => {
    const [first, second] = [marking(), marking("; echo broken; exit 3")];
    await expect(withFault(first.fault, () => Promise.reject(new Error("during")))).rejects.toThrow("during");
    await expect(withFault(second.fault, async () => {})).rejects.toThrow(
      /start command of "it" ended with code 3.\nbroken/,
    );
    expect([first, second].map(({ marker }) => existsSync(marker))).toEqual([false, false]);
  });

  test("that cannot be stopped is an error", async () => {
    await expect(withFault({ name: "it", start: "true", stop: "false" }, async () => {})).rejects.toThrow(
      "still be in force",
    );
  });

  test("with no stop is refused at its line", () => {
    const file = join(folderWith({ "faults.yaml": "pause:\n  start: a\n  stpo: b\n" }), "faults.yaml");
    expect(() => readFaults(file)).toThrow(/faults\.yaml:3:\d+: a fault has no key "stpo"/);
  });
});
