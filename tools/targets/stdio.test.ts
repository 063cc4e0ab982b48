import { expect, test } from "vitest";
import { moduleTarget } from "./module.js";
import { adapterRunning, runSteps } from "./testing/adapters.js";

const READ = [{ call: "read" }];

test("a deadline of a thousand hours does not fall at once", async () => {
  const cmd = adapterRunning("setTimeout(() => console.log(JSON.stringify({ id, result: 0 })), 20);");
  expect((await runSteps(READ, { cmd, timeoutMs: 1000 * 3_600_000 })).result.status).toBe("pass");
});

test("a reply counts though the adapter exits right behind it", async () => {
  const cmd = adapterRunning("require('node:fs').writeSync(1, JSON.stringify({ id, result: 0 })); process.exit(0);");
  expect((await runSteps(READ, { cmd })).result.status).toBe("pass");
});

test("an interruption ends a call in flight, and blames nobody", async () => {
  const interruption = new AbortController();
  process.once("SIGWINCH", () => interruption.abort());
  const cmd = adapterRunning(`process.kill(${process.pid}, "SIGWINCH");`);
  const { result } = await runSteps(READ, { cmd, timeoutMs: 3_600_000, signal: interruption.signal });
  expect(result).toMatchObject({ status: "skip", reason: "it was interrupted" });
});

test.each([300, 100_000])("a module's reply nested %i deep is refused by its limit", async (depth) => {
  const reply = Array.from({ length: depth }).reduce((inner) => [inner], 0);
  const target = await moduleTarget(
    () => ({ read: () => reply }),
    "deep",
    () => "",
  );
  await expect(target.call({ operation: "read", args: [] })).rejects.toThrow("limit of 256 levels");
});

test.each([
  [{ kill: "true" }, "--kill goes with --cmd"],
  [{ url: "ftp://ada:hush@127.0.0.1" }, "--url must start with http://"],
  [{ cmd: "true", timeoutMs: Number.NaN }, "--timeout must be more than zero"],
])("the options %j are refused", async (options, message) => {
  await expect(runSteps(READ, options)).rejects.toThrow(message);
});
