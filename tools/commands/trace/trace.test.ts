import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assay, folderWith, MAIN } from "../../testing/assay.js";
import { counterWith } from "../../run/testing/counter.js";
import { record } from "./record.js";
import { trace } from "./trace.js";

const call = (id, operation, args = [], now = 0) => ({ event: "call", id, operation, args, now });
const back = (id, reply) => ({ event: "return", id, reply });
const both = (id, operation, args, reply, now) => [call(id, operation, args, now), back(id, reply)];
const lease = both(0, "acquire", [1000], { token: "a", expiresAt: 1000 });
const textOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const judgeText = (text, contract = "counter") => trace(contract, `${folderWith({ "h.jsonl": text })}/h.jsonl`);
const judge = (...events) => judgeText(textOf(events.flat()));

test("overlapping calls may take effect in either order, and calls in turn may not", async () => {
  const [add, read] = [both(1, "add", ["a", 2], "added"), both(2, "read", [], 0)];
  expect(await judge(lease, add[0], read, add[1])).toMatchObject({ verdict: "conforms", calls: 3 });
  expect(await judge(lease, add[0], both(2, "read", [], 2), add[1])).toMatchObject({ verdict: "conforms" });
  expect(await judge(lease, add, read, read)).toMatchObject({ verdict: "fails", line: 6, stepLines: [1, 3, 5] });
});

test("a call with no reply may happen once, at any later time, or never", async () => {
  const reading = (...counts) => judge(lease, call(1, "add", ["a", 2]), ...counts.map((n) => both(2, "read", [], n)));
  expect(await reading(0, 0)).toMatchObject({ verdict: "conforms", lost: 1 });
  expect(await reading(0, 2, 2)).toMatchObject({ verdict: "conforms" });
  expect(await reading(2, 0)).toMatchObject({ verdict: "fails", line: 7 });
  expect(await reading(2, 4)).toMatchObject({ verdict: "fails", line: 7 });
});

test("two lost calls may both be needed, and neither happens after a crash", async () => {
  const lost = [call(1, "add", ["a", 2]), call(2, "add", ["a", 3])];
  expect((await judge(lease, lost, both(3, "read", [], 5))).verdict).toBe("conforms");
  const crash = { event: "crash", now: 0 };
  expect((await judge(lease, lost, crash, both(3, "read", [], 3))).verdict).toBe("conforms");
  expect((await judge(lease, lost, crash, both(3, "read", [], 3), both(3, "read", [], 5))).line).toBe(9);
});

test("lost writes that nothing depends on do not multiply the candidates", async () => {
  const lost = Array.from({ length: 30 }, (_, i) => call(`lost ${i}`, "add", ["a", 1 + i]));
  const adds = Array.from({ length: 20 }, () => both(1, "add", ["a", 1], "added"));
  expect(await judge(lease, lost, ...adds)).toMatchObject({ verdict: "conforms", lost: 30 });
});

test("a lost write is still allowed for after many lines", async () => {
  const reads = Array.from({ length: 6000 }, () => both(2, "read", [], 0)).flat();
  expect((await judge(lease, call(1, "add", ["a", 2]), reads, both(2, "read", [], 2))).verdict).toBe("conforms");
});

test("a byte-order mark, CRLF and blank lines change only the line numbers", async () => {
  const text = textOf([...lease, ...both(1, "read", [], 1)]).replaceAll("\n", "\r\n\r\n");
  expect(await judgeText(`\ufeff${text}`)).toMatchObject({ verdict: "fails", line: 7 });
});

test.each([
  ["", "nothing to judge"],
  [textOf([call(1, "read")]), "nothing to judge"],
  [`${textOf(lease)}{"event":"ca`, "h.jsonl:3:10: not valid JSON"],
  [textOf([{ ...call(1, "read"), now: "noon" }]), "h.jsonl:1:59: not an event of a history: now"],
  [textOf([call(1, "raed")]), /h.jsonl:1: counter has no operation "raed".*read/],
  [textOf([call(1, "add", [7, 1])]), "h.jsonl:1: the contract says nothing of a call that breaks its schemas"],
  [textOf([call(1, "read"), call(1, "read")]), "h.jsonl:2: the call at line 1 has the id 1 too"],
  [textOf([back(1, 0)]), "h.jsonl:1: no open call has the id 1"],
])("a history that cannot be judged says why (%#)", async (text, message) => {
  await expect(judgeText(text)).rejects.toThrow(message);
});

test("a violation above a broken line is reported", async () => {
  expect(await judgeText(`${textOf(both(1, "read", [], 1))}{"ev`)).toMatchObject({ verdict: "fails", line: 2 });
});

test("a call that never returned does not hide a violation above a cut-off line", async () => {
  const text = `${textOf([call(0, "read"), ...both(1, "read", [], 1)])}{"ev`;
  expect(await judgeText(text)).toMatchObject({ verdict: "fails", line: 3 });
});

test.each([0, 497, 600])("a wrong reply is blamed, not a read that saw its write (after %i reads)", async (n) => {
  const reads = (count, times) => Array.from({ length: times }, () => both(2, "read", [], count)).flat();
  const history = [lease, reads(0, n), call(1, "add", ["a", 2]), reads(0, n), reads(2, 3), back(1, "no-lease")];
  expect(await judge(...history, reads(2, 3))).toMatchObject({
    line: history.flat().length,
    calls: 2 * n + 5,
    failure: { rule: "add.added" },
  });
});

test("a stale read is shown with the open write, and the read that had already seen it", async () => {
  const reads = [...both(2, "read", [], 2), ...both(2, "read", [], 0)];
  const result = await judge(lease, call(1, "add", ["a", 2]), reads, both(3, "read", [], 2), back(1, "added"));
  expect(result).toMatchObject({ line: 7, calls: 4, lost: 0, stepLines: [1, 3, 4, 6] });
});

async function recordedRace(factory) {
  let [text, now] = ["", 0];
  const counter = await record(factory, { write: (line) => (text += line) })({ clock: () => now++ });
  const [first] = await Promise.all([counter.acquire(1000), counter.acquire(1000)]);
  await counter.add(first.token, 2);
  expect(counter.read()).toBeTypeOf("number");
  return judgeText(text);
}

test("what is recorded from a live implementation is judged, though its clock moves during a call", async () => {
  expect(await recordedRace(counterWith())).toMatchObject({ verdict: "conforms", calls: 4 });
  const racy = counterWith(["/* between check and write */", "await null;"]);
  expect(await recordedRace(racy)).toMatchObject({ verdict: "fails", line: 4, failure: { rule: "acquire.held" } });
});

test("the recorder passes a throw on, and leaves other methods out", async () => {
  const lines = [];
  const factory = () => Object.freeze({ read: () => Promise.reject(new Error("down")), close: () => "closed" });
  const wrapped = await record(factory, { write: (line) => lines.push(JSON.parse(line)), operations: ["read"] })({
    clock: () => 5,
  });
  await expect(wrapped.read(undefined)).rejects.toThrow("down");
  expect(wrapped.close()).toBe("closed");
  expect(lines).toEqual([call(1, "read", [], 5), { event: "return", id: 1, threw: "down" }]);
});

test("the command names the line and the rule, and exits 1", async () => {
  const folder = folderWith({ "h.jsonl": textOf([...lease, ...both(1, "add", ["a", 1], "added", 1000)]) });
  const { code, stdout } = await assay(folder, "trace", "counter", "h.jsonl");
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ add\.no-lease.*line 1 +acquire.*\+1000 ms.*line 3 +add.*expected "no-lease".*h\.jsonl:4/s);
});

const judgeKv = (...events) => judgeText(textOf(events.flat(3)), "kv");
const atOnce = (calls) => [calls.map(([sent]) => sent), calls.map(([, returned]) => returned)];

test("sixteen appends at once are explained in the order that a read shows", async () => {
  const letters = [..."abcdefghijklmnop"];
  const appends = atOnce(letters.map((letter, i) => both(i, "append", ["k", letter], null)));
  expect((await judgeKv(appends, both(0, "get", ["k"], "pkcagmeoibnfdlhj"))).verdict).toBe("conforms");
  const seven = appends.map((events) => events.slice(0, 7));
  expect((await judgeKv(seven, both(0, "get", ["k"], "abcdef"))).stepLines).toEqual([1, 2, 3, 4, 5, 6, 7, 15]);
});

test("writes to different keys are judged apart, and a failure shows only its own key", async () => {
  const puts = atOnce(Array.from({ length: 40 }, (_, i) => both(i, "put", [`k${i}`, "v"], null)));
  expect((await judgeKv(puts, both(0, "get", ["k3"], "v"))).verdict).toBe("conforms");
  expect(await judgeKv(puts, both(0, "get", ["k3"], null))).toMatchObject({ line: 82, stepLines: [4, 81] });
});

test("a lost call that would change nothing for a long while may still take effect", async () => {
  const reads = Array.from({ length: 25_000 }, () => both(2, "get", ["k"], null));
  const start = [call(1, "cas", ["k", "a", "b"]), reads, both(2, "put", ["k", "a"], null)];
  expect((await judgeKv(start, both(2, "get", ["k"], "b"))).verdict).toBe("conforms");
  expect((await judgeKv(start, both(2, "get", ["k"], "c"))).verdict).toBe("fails");
});

test("a call that touches every key has a log read again, also from a pipe", () => {
  const scope = { tenantRef: null, actorRef: "a", threadId: "t" };
  const input = textOf([
    ...both(1, "getActionProposal", [scope, "p"], null),
    ...both(1, "listActionProposals", [scope], []),
  ]);
  const cwd = folderWith();
  const { stdout } = spawnSync(process.execPath, [MAIN, "trace", "action-proposals", "-"], {
    input,
    cwd,
    encoding: "utf8",
  });
  expect(stdout).toContain("no violation in 2 calls");
});

test("a failure's page has a timeline and the order that explains the rest, and goes when the log is mended", async () => {
  const put = both(1, "put", ["k", "<b>"], null);
  const sound = [put[0], ...both(2, "get", ["k"], "<b>")];
  const folder = folderWith({
    "good.jsonl": textOf(sound),
    "bad.jsonl": textOf([...sound, ...both(2, "get", ["k"], null), put[1]]),
  });
  const { page, failure } = await trace("kv", `${folder}/bad.jsonl`, { out: folder });
  expect(failure.notes[0]).toContain("explained down to line 4, with these calls in the order of lines 1, 2.");
  expect(readFileSync(page, "utf8")).toMatch(/class="timeline".*client 1.*client 2.*class="call wrong"/s);
  expect(readFileSync(page, "utf8")).not.toContain('"<b>');
  await trace("kv", `${folder}/good.jsonl`, { out: folder });
  expect(existsSync(page)).toBe(false);
});

test("on its own clock, a call happened between its two lines, and no bound counts during a fault", async () => {
  const T = Date.UTC(2026, 0);
  const start = [
    { event: "clock", skew: 0 },
    call(1, "putFor", ["k", "v", 100], T),
    { ...back(1, null), now: T + 500 },
  ];
  const reading = (ms) => both(2, "get", ["k"], "v", T + ms);
  const fault = (state, ms) => ({ event: "fault", name: "pause", state, now: T + ms });
  expect((await judgeKv(start, reading(1550))).verdict).toBe("conforms");
  expect((await judgeKv(start, both(2, "get", ["k"], null, T + 10))).verdict).toBe("conforms");
  expect((await judgeKv(start, reading(1900))).verdict).toBe("fails");
  const paused = [start, fault("start", 600), reading(5000), fault("stop", 6000), reading(6900)];
  expect((await judgeKv(paused)).verdict).toBe("conforms");
  expect(await judgeKv(paused, reading(7500))).toMatchObject({ verdict: "fails", line: 11 });
});

test("a call with an unknown outcome is lost, and its id is free again", async () => {
  const unknown = [call(1, "put", ["k", "v"]), { event: "return", id: 1, unknown: true }];
  expect(await judgeKv(unknown, both(1, "get", ["k"], null), both(1, "get", ["k"], "v"))).toMatchObject({
    verdict: "conforms",
    lost: 1,
  });
});
