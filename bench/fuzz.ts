// The fuzzer on the in-memory example, beside fc.commands. Run: npx tsx bench/fuzz.ts [minutes for memory, default 10]
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Certificate } from "assay-contracts";
import createStore from "../examples/proposals-memory/store.js";
import { runCommands } from "./fuzz/commands.js";
import { sharesOf } from "./fuzz/profile.js";
import { ASSAY, measure, scratch } from "./process.js";

const SECONDS = 10;
const ROUNDS = 3;
const minutes = Number(process.argv[2] ?? 10);
const STORE = "examples/proposals-memory/store.ts";
const target = (module: string): string[] => ["action-proposals", "--module", module, "--out", scratch, "--json"];
const histories = (module: string): string[] => [
  ASSAY,
  "certify",
  ...target(module),
  "--case",
  "histories",
  "--time",
  `${SECONDS}s`,
];
const run = (args: string[]): Certificate => JSON.parse(measure(args).stdout);
const whole = (count: number): string => Math.round(count).toLocaleString("en");

/** A write succeeds when it changes the state. */
function writesOf({ operations }: Certificate): { writes: number; succeeded: number } {
  const writing = operations.filter(({ name }) => !/^(get|list)/.test(name));
  const total = (key: "calls" | "wrote"): number => writing.reduce((sum, each) => sum + each[key], 0);
  return { writes: total("calls"), succeeded: total("wrote") };
}

const rounds = { assay: [], "fc.commands": [] } as Record<string, { writes: number; succeeded: number }[]>;
for (let seed = 1; seed <= ROUNDS; seed++) {
  rounds.assay!.push(writesOf(run([...histories(STORE), "--seed", `${seed}`])));
  rounds["fc.commands"]!.push(await runCommands(createStore, SECONDS * 1000, seed));
}
const [ours, peers] = Object.entries(rounds).map(([name, counts]) => {
  const [{ writes, succeeded }] = counts.sort((a, b) => b.succeeded - a.succeeded) as [(typeof counts)[number]];
  console.log(
    `${name}: ${((100 * succeeded) / writes).toFixed(0)}% of writes succeed, ${whole(succeeded / SECONDS)} a second`,
  );
  return succeeded;
});
console.log(`  ratio ${(ours! / peers!).toFixed(1)}`);

const profile = join(scratch, "worker.cpuprofile");
Object.assign(process.env, { PROFILE_FILE: profile, PROFILE_MS: `${(SECONDS - 1) * 1000}` });
const perCall = (SECONDS * 1e6) / run(histories("bench/fuzz/profiled-store.ts")).calls;
console.log(`one call, under the profiler: ${perCall.toFixed(0)} µs`);
for (const [part, share] of sharesOf(profile)) console.log(`  ${part}: ${(share * perCall).toFixed(1)} µs`);

const fuzz = (time: string, jobs: number): string[] => [
  ASSAY,
  "fuzz",
  ...target(STORE),
  "--seed",
  "1",
  "--time",
  time,
  "--jobs",
  `${jobs}`,
];
const [one, two] = [1, 2].map((jobs) => run(fuzz("40s", jobs)).calls) as [number, number];
console.log(`calls in 40 s: one job ${whole(one)}, two jobs ${whole(two)}`);
console.log(`  ratio ${(two / one).toFixed(2)}`);

const child = spawn(process.execPath, fuzz(`${minutes}m`, 1), { stdio: "ignore" });
const ended = new Promise((resolve) => child.on("exit", resolve));
const peaks: number[] = [];
for (let fifth = 0; fifth < 5; fifth++) {
  const samples: number[] = [];
  for (let i = 0; i < 60; i++) {
    await sleep(minutes * 199);
    samples.push(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024);
  }
  peaks.push(Math.max(...samples));
}
if ((await ended) !== 0) throw new Error("assay fuzz did not pass");
console.log(`peak memory in each fifth of ${minutes} minutes: ${peaks.map(whole).join(", ")} MB`);
console.log(`  last against second ${(peaks[4]! / peaks[1]!).toFixed(2)}`);
