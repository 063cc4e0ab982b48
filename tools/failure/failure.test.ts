import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { baselineOf } from "../certificate/baseline.js";
import { exitCodeOf } from "../certificate/verdict.js";
import { markdownSummary } from "../report/markdown.js";
import { htmlPage } from "../report/page/page.js";
import { terminalText } from "../report/terminal.js";
import { certified, CORRECT, fileWith, LATE_EXPIRY } from "../report/testing/runs.js";
import { certifyCounter, counterWith } from "../run/testing/counter.js";
import { runOn } from "../testing/board.js";
import { boardWith } from "../testing/release-0.1/board.mjs";
import { stepLines } from "./table.js";

const BOARD = fileURLToPath(new URL("../testing/release-0.1", import.meta.url));
const sequence = (...steps) => ({ cases: [fileWith({ sequences: [{ id: "s", steps }] })], only: ["sequence"] });
const reads = (repeat) => ({ repeat, steps: [{ call: "read" }] });

test("a failure that does not recur is flaky, keeps its history, and does not go stale in a baseline", async () => {
  let calls = 0;
  const once = (environment) => ({ ...CORRECT(environment), read: () => (++calls === 1 ? 7 : 0) });
  const options = sequence({ call: "read" });
  const { certificate, findings } = await certifyCounter(once, options);
  expect(terminalText(certificate, false)).toMatch(/✗ read.count .*\(flaky\)[^]*did not always fail/);
  expect(findings[0]).toMatchObject({
    history: [{ event: "call" }, { reply: 7 }],
    repro: { sequences: [{ attempts: 25 }] },
  });
  const baseline = fileWith(baselineOf(certificate, []));
  expect(exitCodeOf(await certified(once, { ...options, baseline }))).toBe(0);
});

test("a failure that recurs is not flaky", async () => {
  const { failed } = await certifyCounter(LATE_EXPIRY, { only: ["sequence"] });
  expect(failed.map(({ failure }) => failure.flaky)).toEqual([undefined, undefined]);
});

test("no format leaves out the only clock advance of a long case", async () => {
  const acquire = { call: "acquire", args: [77] };
  const certificate = await certified(LATE_EXPIRY, sequence(acquire, reads(150), { advance: 77 }, reads(150), acquire));
  for (const text of [terminalText(certificate, false), htmlPage(certificate)])
    expect(text).toMatch(/more steps[^]*\+77 ms[^]*more steps/);
  const { failure } = certificate.results[0];
  for (const step of failure.steps) if (step.kind === "call") step.text = "x".repeat(150);
  failure.notes.push("y".repeat(3000));
  expect(markdownSummary(certificate)).toMatch(/\+77 ms[^]*\^ expected/);
});

test("steps that are left out hide no crash, race or wrong call, and a gap counts those past its room", () => {
  const call = { kind: "call", operation: "read", text: "", reply: "0" };
  const calls = Array.from({ length: 20 }, () => ({ ...call }));
  const middle = [
    { ...call, unexplained: true },
    { kind: "crash", text: "kill -9" },
    { ...call, client: 1 },
  ];
  const text = stepLines([...calls, ...middle, ...structuredClone(calls)], [{ path: "", expected: "1", actual: "0" }]);
  expect(text.join("\n")).toMatch(
    /15 more steps\n21 .*\n +\^ expected 1.*\n +kill -9\n22 {2}│ client 1.*\n.*5 more steps/,
  );
  const waits = Array.from({ length: 100 }, () => ({ kind: "advance", text: "+2 ms" }));
  expect(stepLines(waits).join("\n")).toContain("… 65 more steps, with 65 clock advances (130 ms in all)");
});

test("a hint names the write that the wrong part came from, not a later one", async () => {
  const shouting = (environment) => {
    const { post, ...rest } = boardWith()(environment);
    return { ...rest, post: (key, text) => post(key, text === "first" ? "FIRST" : text) };
  };
  const post = (text) => ({ call: "post", args: ["good", text] });
  const steps = [post("first"), post("second"), { call: "remove", args: ["good", "none"] }, { call: "read" }];
  const { findings } = await runOn("board", BOARD, shouting, sequence(...steps));
  expect(findings[0].failure.notes.join().match(/Step \d fell under [\w.]+/g)).toEqual([
    "Step 1 fell under post.pinned",
  ]);
});

test("a hint names a refusal that wrote, and none where no call bears on the reply", async () => {
  const hints = async (edit, ...steps) =>
    (await certifyCounter(counterWith(edit), sequence(...steps, { call: "read" }))).failed[0].failure.notes.join();
  expect(await hints(['return "no-lease"', 'return count++, "no-lease"'], { call: "add", args: ["t", 1] })).toContain(
    "Step 1 fell under add.no-lease",
  );
  expect(await hints(["() => count", "() => 5"], { call: "acquire", args: [5] })).not.toContain("Step");
});

test.each([
  ["a word", '"x".repeat(2e6)'],
  ["a key", '({ ["k".repeat(2e6)]: 1 })'],
  ["a throw", '{ throw new Error("e".repeat(2e6)); }'],
])("a huge reply, as %s, leaves a small finding", async (_, reply) => {
  const huge = counterWith(["return { ...lease };", `return (() => ${reply})();`]);
  const { findings } = await certifyCounter(
    huge,
    sequence({ parallel: [[{ call: "acquire", args: [5] }], [{ call: "read" }]] }),
  );
  expect(JSON.stringify(findings[0]).length).toBeLessThan(20_000);
});

test("a failure shows an integer past 2^53 exactly", async () => {
  const { failed } = await certifyCounter(
    counterWith(["() => count", "() => [2n ** 63n - 1n]"]),
    sequence({ call: "read" }),
  );
  expect(failed[0].failure.differences[0].actual).toBe("[9223372036854775807]");
});
