// Does the default `certify` catch each planted fault, how short is the counterexample, and does it replay?
// Run: npx tsx bench/faults.ts [--seeds 1] [--fault GLOB] [--quick] [--out DIR]
// --quick leaves out the runs of the generated layers alone, and tries two faults at once.
// --out keeps each fault's module, reports and repros.
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { type Certificate, certify, replay } from "assay-contracts";
import { buildSync } from "esbuild";
import picomatch from "picomatch";
import type { Layer, Result } from "../generated/assay/index.js";
import type { Fault } from "./faults/fault.js";
import { faults } from "./faults/store.js";
import { scratch } from "./process.js";

const GENERATED: Layer[] = ["property", "concurrency", "crash"];
const MOST_MEDIAN_STEPS = 5;
const MOST_EXCUSED = 2;

const { values: flags } = parseArgs({
  options: {
    seeds: { type: "string", default: "1" },
    fault: { type: "string", default: "*" },
    quick: { type: "boolean", default: false },
    out: { type: "string", default: scratch },
  },
});
if (!/^[1-9]\d*$/.test(flags.seeds)) throw new Error("--seeds must be a whole number from 1.");
const seeds = Array.from({ length: Number(flags.seeds) }, (_, index) => index + 1);
const chosen = faults.filter(({ name }) => picomatch.isMatch(name, flags.fault));
if (chosen.length === 0) throw new Error(`--fault: no fault matches "${flags.fault}".`);

/** Compiled, since every run loads it afresh. With no fault it is the correct store. */
function moduleWith(fault?: Fault): string {
  const outfile = join(flags.out, fault?.name ?? "correct", "store.mjs");
  const define = { "process.env.FAULT": JSON.stringify(fault?.name ?? "") };
  buildSync({ entryPoints: ["bench/faults/store.ts"], outfile, define, bundle: true, format: "esm", platform: "node" });
  return outfile;
}

/** Stops at the first failure. */
function run(module: string, seed: number, only?: Layer[]): Promise<Certificate> {
  const stop = new AbortController();
  return certify("action-proposals", {
    module,
    seed,
    only,
    out: join(dirname(module), `${seed}-${only ? "generated" : "whole"}`),
    signal: stop.signal,
    onProgress: ({ failures }) => failures > 0 && stop.abort(),
  });
}

const failureOf = ({ results }: Certificate): Result | undefined => results.find(({ status }) => status === "fail");

interface Trial {
  caught: boolean;
  /** Caught by the generated layers alone, if they were run alone. */
  generated?: boolean;
  /** The calls of a generated counterexample that has no race in it. */
  steps?: number;
  /** Absent where nothing was caught. */
  replayed?: boolean;
  race: boolean;
}

async function trial(module: string, seed: number): Promise<Trial> {
  const generated = flags.quick ? undefined : failureOf(await run(module, seed, GENERATED));
  // A whole run makes the same generated calls.
  const whole = generated ?? failureOf(await run(module, seed));
  const found = generated ?? whole;
  const calls = found?.failure?.steps.filter(({ kind }) => kind === "call") ?? [];
  const race = calls.some(({ client }) => client !== undefined);
  return {
    caught: whole !== undefined,
    generated: flags.quick ? undefined : generated !== undefined,
    steps: generated && !race ? calls.length : undefined,
    replayed: found && found.repro !== undefined && (await replay(found.repro, { module })).verdict === "fails",
    race,
  };
}

function share(trials: Trial[], key: "caught" | "generated" | "replayed"): string {
  const judged = trials.filter((one) => one[key] !== undefined);
  if (judged.length === 0) return "-";
  return `${judged.filter((one) => one[key]).length}/${judged.length}`;
}

function medianSteps(trials: Trial[]): number | undefined {
  const steps = trials.flatMap((one) => one.steps ?? []).sort((a, b) => a - b);
  if (steps.length === 0) return undefined;
  return (steps[Math.floor((steps.length - 1) / 2)]! + steps[Math.floor(steps.length / 2)]!) / 2;
}

function printRow(name: string, ...cells: string[]): void {
  console.log(name.padEnd(34) + cells.map((cell) => cell.padStart(11)).join(""));
}

function printTrials(name: string, trials: Trial[]): void {
  const steps = String(medianSteps(trials) ?? "-");
  printRow(name, share(trials, "caught"), share(trials, "generated"), steps, share(trials, "replayed"));
}

// A catch means nothing if the store fails with no fault in it.
for (const seed of seeds) {
  const control = await run(moduleWith(), seed);
  if (control.verdict !== "conforms") {
    const why = failureOf(control)?.failure?.signature ?? control.reasons.join(" ");
    throw new Error(`The correct store does not conform on seed ${seed}: ${why}`);
  }
}

const all: Trial[] = [];
const problems: string[] = [];

let excused = 0;

/** A few faults are found on most seeds and not on all, so any change to the generator would fail a strict check. */
async function noteMiss({ name, breaks }: Fault, module: string, seed: number): Promise<void> {
  for (const other of excused++ < MOST_EXCUSED ? [seed + 1, seed + 2] : [])
    if (failureOf(await run(module, other)))
      return console.log(`${name} was missed on seed ${seed}, and caught on seed ${other}.`);
  problems.push(`${name} was missed on seed ${seed}. ${breaks}`);
}

async function tryEach(queue: Iterable<Fault>): Promise<void> {
  for (const fault of queue) {
    const module = moduleWith(fault);
    const trials: Trial[] = [];
    for (const seed of seeds) {
      const one = await trial(module, seed);
      trials.push(one);
      if (!one.caught) await noteMiss(fault, module, seed);
      // A race may not recur, so only a sequential repro must.
      if (one.replayed === false && !one.race) problems.push(`${fault.name} did not replay on seed ${seed}.`);
    }
    printTrials(fault.name, trials);
    all.push(...trials);
  }
}

printRow("fault", "caught", "generated", "steps", "replayed");
const queue = chosen.values();
await Promise.all(Array.from({ length: flags.quick ? 2 : 1 }, () => tryEach(queue)));
printTrials(`${chosen.length} faults, ${chosen.filter(({ race }) => race).length} of them races`, all);

if (chosen.length === faults.length && (medianSteps(all) ?? 0) > MOST_MEDIAN_STEPS)
  problems.push(`The median counterexample has more than ${MOST_MEDIAN_STEPS} steps.`);
for (const problem of problems) console.log(`✗ ${problem}`);
process.exitCode = problems.length > 0 ? 1 : 0;
