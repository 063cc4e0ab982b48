// How many calls a second does Assay make and judge on Valkey, beside a bare loop of as many clients? Is its memory flat?
// Run: npx tsx bench/valkey.ts [--seconds 60] [--minutes 10]     It needs valkey-server on the PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { certify } from "assay-contracts";
import { scratch } from "./process.js";

/** As many calls as the workload keeps in flight. */
const CLIENTS = 32;
const SAMPLES = 10;

const { values: flags } = parseArgs({
  options: { seconds: { type: "string", default: "60" }, minutes: { type: "string", default: "10" } },
});
const module = resolve("examples/valkey/store.mjs");
if (!existsSync("examples/valkey/node_modules")) execFileSync("npm", ["ci", "--silent", "--prefix", "examples/valkey"]);

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const port = (process.env.VALKEY_PORT = String((probe.address() as AddressInfo).port));
await once(probe.close(), "close");
const server = spawn("valkey-server", ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", scratch], {
  stdio: "ignore",
});
process.on("exit", () => server.kill("SIGKILL"));
server.unref();
await sleep(1000);

/** Calls a second of real time, and a second of this process's CPU time. */
async function rateOf(run: () => Promise<number>): Promise<[real: number, cpu: number]> {
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const calls = await run();
  const { user, system } = process.cpuUsage(cpu);
  return [calls / ((performance.now() - started) / 1000), calls / ((user + system) / 1e6)];
}

async function bareLoop(ms: number): Promise<number> {
  const store = (await import(module)).default();
  const until = performance.now() + ms;
  let calls = 0;
  async function client(id: number): Promise<void> {
    for (let round = 0; performance.now() < until; round++, calls += 5) {
      const key = `bare-${id}-${round % 1000}`;
      await store.put(key, "one");
      await store.cas(key, "one", "two");
      await store.append(key, "three");
      await store.get(key);
      await store.delete(key);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, (_, id) => client(id)));
  store[Symbol.dispose]();
  return calls;
}

async function workload(timeMs: number): Promise<number> {
  const { verdict, calls } = await certify("kv", {
    module,
    reset: false,
    case: "workload",
    timeMs,
    timeoutMs: 60_000,
    out: scratch,
  });
  if (verdict !== "conforms") throw new Error(`Valkey's verdict is ${verdict}.`);
  return calls;
}

const ms = Number(flags.seconds) * 1000;
if (ms > 0) {
  // The bare loop runs before and after, since the machine's speed may drift.
  const before = await rateOf(() => bareLoop(ms / 4));
  const assay = await rateOf(() => workload(ms));
  const after = await rateOf(() => bareLoop(ms / 4));
  const bare = before.map((rate, i) => (rate + (after[i] as number)) / 2);
  for (const [i, unit] of ["second", "CPU second"].entries()) {
    const [ours = 0, theirs = 0] = [assay[i], bare[i]];
    console.log(`calls a ${unit}: ${ours.toFixed(0)}, bare ${theirs.toFixed(0)}, ratio ${(ours / theirs).toFixed(2)}`);
  }
}

const longMs = Number(flags.minutes) * 60_000;
if (longMs > 0) {
  const sizes: number[] = [];
  const sampler = setInterval(() => sizes.push(Math.round(process.memoryUsage.rss() / 2 ** 20)), longMs / SAMPLES);
  const calls = await workload(longMs).finally(() => clearInterval(sampler));
  console.log(`resident MB over ${flags.minutes} minutes and ${calls} calls: ${sizes.join(", ")}`);
}
