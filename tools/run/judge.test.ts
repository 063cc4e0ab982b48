import { expect, test } from "vitest";
import { loadContract } from "../contract/load.js";
import { moduleTarget } from "../targets/module.js";
import { Gate } from "./gate.js";
import { PUT_OFF } from "./judge.js";
import { Session } from "./session.js";
import { kvStore } from "./testing/kv.js";

const contract = await loadContract("kv");

/** Six appends overlap, among other cases, and a read then gives `value`. */
async function readingAfterAppends(value) {
  const target = await moduleTarget(
    kvStore((name, go) => (name === "get" ? value : go())),
    "it",
    () => "",
  );
  const harness = { contract, target, nextDataDir: () => () => "", gate: new Gate(32) };
  const session = await Session.open(harness, 0);
  await session.race([..."abcdef"].map((letter) => [{ operation: "append", args: ["k", letter] }]));
  await session.call({ operation: "get", args: ["k"] });
  return session;
}

test("a case among others is explained in any order, not only that of sending", async () => {
  for (const value of ["abcdef", "fedcba"]) {
    const session = await readingAfterAppends(value);
    session.catchUp();
    expect(session.log.at(-1).effect.outcome.rule.id).toBe("get.value");
  }
});

test("a wrong reply whose search is too long for a case among others is found afterwards", async () => {
  const session = await readingAfterAppends("abcde");
  expect(session.stop).toBe(PUT_OFF);
  session.catchUp();
  expect(session.stop).toMatchObject({ kind: "violation", rule: "get.value" });
});
