// Does `certify --time 3s` catch each planted fault, how short is the counterexample, and does it replay?
// Run: npx tsx bench/faults.ts [--seeds 5] [--fault GLOB] [--seconds 3] [--quick] [--out DIR]
// --quick makes a whole run only where the generated layers miss. --out keeps the reports and repros.
import { join } from "node:path";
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

const { values: flags } = parseArgs({
  options: {
    seeds: { type: "string", default: "5" },
    fault: { type: "string", default: "*" },
    seconds: { type: "string", default: "3" },
    quick: { type: "boolean", default: false },
    out: { type: "string", default: scratch },
  },
});
if (!/^[1-9]\d*$/.test(flags.seeds)) throw new Error("--seeds must be a whole number from 1.");
const seeds = Array.from({ length: Number(flags.seeds) }, (_, index) => index + 1);
const chosen = faults.filter(({ name }) => picomatch.isMatch(name, flags.fault));
if (chosen.length === 0) throw new Error(`--fault: no fault matches "${flags.fault}".`);

// Every run loads the module afresh, so compile it once.
const module = join(flags.out, "store.mjs");
buildSync({ entryPoints: ["bench/faults/store.ts"], outfile: module, bundle: true, format: "esm", platform: "node" });

/** Stops at the first failure. */
function run(fault: string, seed: number, only?: Layer[]): Promise<Certificate> {
  process.env.FAULT = fault;
  const stop = new AbortController();
  return certify("action-proposals", {
    module,
    seed,
    only,
    timeMs: Number(flags.seconds) * 1000,
    out: join(flags.out, fault || "correct", `${seed}-${only ? "generated" : "whole"}`),
    signal: stop.signal,
    onProgress: ({ failures }) => failures > 0 && stop.abort(),
  });
}

const failureOf = ({ results }: Certificate): Result | undefined => results.find(({ status }) => status === "fail");

interface Trial {
  caught: boolean;
  generated: boolean;
  /** The calls of a generated counterexample that has no race in it. */
  steps?: number;
  /** Absent where nothing was caught. */
  replayed?: boolean;
  race: boolean;
}

async function trial({ name }: Fault, seed: number): Promise<Trial> {
  const generated = failureOf(await run(name, seed, GENERATED));
  const whole = flags.quick && generated ? generated : failureOf(await run(name, seed));
  const found = generated ?? whole;
  const calls = found?.failure?.steps.filter(({ kind }) => kind === "call") ?? [];
  const race = calls.some(({ client }) => client !== undefined);
  return {
    caught: whole !== undefined,
    generated: generated !== undefined,
    steps: generated && !race ? calls.length : undefined,
    replayed: found && found.repro !== undefined && (await replay(found.repro, { module })).verdict === "fails",
    race,
  };
}

function share(trials: Trial[], key: "caught" | "generated" | "replayed"): string {
  const judged = trials.filter((one) => one[key] !== undefined);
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
  const control = await run("", seed, flags.quick ? GENERATED : undefined);
  const failure = failureOf(control)?.failure;
  if (failure || (!flags.quick && control.verdict !== "conforms"))
    throw new Error(`The correct store does not conform on seed ${seed}: ${failure?.signature ?? control.reasons}`);
}

printRow("fault", "caught", "generated", "steps", "replayed");
const all: Trial[] = [];
const problems: string[] = [];
for (const fault of chosen) {
  const trials: Trial[] = [];
  for (const seed of seeds) {
    const one = await trial(fault, seed);
    trials.push(one);
    if (!one.caught) problems.push(`${fault.name} was missed on seed ${seed}. ${fault.breaks}`);
    // A race may not recur, so only a sequential repro must.
    if (one.replayed === false && !one.race) problems.push(`${fault.name} did not replay on seed ${seed}.`);
  }
  printTrials(fault.name, trials);
  all.push(...trials);
}
printTrials(`${chosen.length} faults, ${chosen.filter(({ race }) => race).length} of them races`, all);

if (chosen.length === faults.length && (medianSteps(all) ?? 0) > MOST_MEDIAN_STEPS)
  problems.push(`The median counterexample has more than ${MOST_MEDIAN_STEPS} steps.`);
for (const problem of problems) console.log(`✗ ${problem}`);
process.exitCode = problems.length > 0 ? 1 : 0;
