// Does each correct kv store conform on every seed, while the machine is busy?
// Run: npx tsx bench/kv-seeds.ts [STORE]... [--seeds 50] [--seconds 2] [--at-once 3]
// A run mostly waits, so several of each store share this thread. Each stalls the others, as a busy machine would.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadCases } from "../tools/cases/load.js";
import { runSuiteOn } from "../tools/commands/suite.js";
import { loadContract } from "../tools/contract/load.js";
import { shellWord } from "../tools/io/shell.js";
import { factoryExecutor } from "../tools/run/executor.js";
import { type Name, VARIANTS } from "./kv/planted.js";
import { createStore } from "./kv/store.js";
import { scratch } from "./process.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "50" },
    seconds: { type: "string", default: "2" },
    "at-once": { type: "string", default: "3" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(VARIANTS).filter((name) => name !== "plain");
for (const name of names) if (!Object.hasOwn(VARIANTS, name)) throw new Error(`There is no correct store "${name}".`);

/** A file for --faults, whose one fault is in force while `marker` exists. */
function faultsFor(marker: string): string {
  const partition = { start: `touch ${shellWord(marker)}`, stop: `rm ${shellWord(marker)}` };
  writeFileSync(`${marker}.json`, JSON.stringify({ partition }));
  return `${marker}.json`;
}

async function tryStore(name: Name): Promise<void> {
  const seeds = Array.from({ length: Number(flags.seeds) }, (_, index) => index + 1).values();
  const total = { runs: 0, conform: 0, calls: 0, undecided: 0 };
  async function work(): Promise<void> {
    const contract = await loadContract("kv");
    for (const seed of seeds) {
      const marker = join(scratch, `${name}-${seed}`);
      const kept = name === "shared" ? createStore(name) : undefined;
      const faults = name === "partitioned" ? faultsFor(marker) : undefined;
      const options = { seed, timeMs: Number(flags.seconds) * 1000, reset: !kept, faults };
      const executor = await factoryExecutor(contract, () => kept ?? createStore(name, marker), name, scratch, options);
      const { certificate } = await runSuiteOn(contract, loadCases(contract), [executor], options);
      const { verdict, calls, undecidedCases = 0, reasons, results } = certificate;
      total.runs++;
      total.conform += Number(verdict === "conforms");
      total.calls += calls;
      total.undecided += undecidedCases;
      console.log(
        `${verdict.padEnd(13)}${name.padEnd(14)}seed ${seed}, ${calls} calls, ${undecidedCases} cases undecided`,
        ...reasons,
      );
      for (const { failure } of results) if (failure) console.log(JSON.stringify(failure));
    }
  }
  await Promise.all(Array.from({ length: Number(flags["at-once"]) }, work));
  console.log(
    `${name}: ${total.conform} of ${total.runs} conform, in ${total.calls} calls; ${total.undecided} cases undecided`,
  );
  if (total.conform < total.runs) process.exitCode = 1;
}

await Promise.all(names.map((name) => tryStore(name as Name)));
