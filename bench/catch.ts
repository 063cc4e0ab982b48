// The CPU time and calls until each sequential fault of a contract first shows, beside fc.commands. One checker judges both.
// Run: npx tsx bench/catch.ts [--contract NAME] [--seeds 5] [--seconds 20] [--kind deep]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { DEFAULT_START } from "../dist/cases/case.js";
import { loadContract } from "../dist/contract/load.js";
import { playPlan } from "../dist/fuzz/play.js";
import { Search } from "../dist/fuzz/search/search.js";
import { simulatorOf } from "../dist/fuzz/search/simulator.js";
import { Random } from "../dist/json/random.js";
import { type Harness, Session } from "../dist/run/session.js";
import { type Factory, moduleTarget } from "../dist/targets/module.js";
import type { Faults } from "./contracts/planted.js";
import type { sequencesOf } from "./fuzz/peer.js";
import { scratch } from "./process.js";

const WITH_A_PEER = ["ledger", "shop", "helpdesk", "loyalty"];
const { values: flags } = parseArgs({
  options: {
    contract: { type: "string", default: "ledger" },
    seeds: { type: "string", default: "5" },
    seconds: { type: "string", default: "20" },
    kind: { type: "string" },
  },
});
const name = flags.contract;
if (!WITH_A_PEER.includes(name)) throw new Error(`--contract must be one that has a peer: ${WITH_A_PEER.join(", ")}.`);
const workspace = fileURLToPath(new URL(`contracts/${name}`, import.meta.url));
execFileSync(process.execPath, [fileURLToPath(new URL("../dist/cli/main.js", import.meta.url)), "gen"], {
  cwd: workspace,
});
const { faults }: { faults: Faults } = await import(`./contracts/${name}/faults.js`);
const { create }: { create(fault?: string): Factory } = await import(`./contracts/${name}/implementation.js`);
const { commands }: { commands: ReturnType<typeof sequencesOf> } = await import(`./fuzz/${name}-commands.js`);
const loaded = await loadContract(name, workspace);
const contract = { ...loaded, model: loaded.fastModel };
const simulator = await simulatorOf(loaded);
const operations = [...contract.operations.values()];

/** Gives a function that plays the next run. */
type Generator = (harness: Harness, seed: number) => (run: number) => Promise<Session>;

const assay: Generator = (harness, seed) => {
  const search = new Search(simulator, { seed, label: "", operations, world: undefined, written: [] });
  return async (run) => {
    const plan = search.next("history");
    const session = await Session.open(harness, plan.start);
    await playPlan(simulator, plan, session, new Random(run));
    return session;
  };
};

const peer: Generator = (harness, seed) => async (run) => {
  const [drawn = []] = fc.sample(commands, { seed: seed * 1e6 + run, numRuns: 1, unbiased: true });
  const session = await Session.open(harness, DEFAULT_START);
  await fc.asyncModelRun(() => ({ model: {}, real: session }), drawn);
  return session;
};

type Cost = { ms: number; calls: number };
const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] as number;
const medianOf = (costs: Cost[]): Cost => ({
  ms: median(costs.map(({ ms }) => ms)),
  calls: median(costs.map(({ calls }) => calls)),
});
const shown = ({ ms, calls }: Cost): string =>
  (ms === Infinity ? "not caught" : `${ms.toFixed(0)} ms, ${calls} calls`).padStart(24);

async function costOf(generator: Generator, fault: string): Promise<Cost> {
  const target = await moduleTarget(create(fault), fault, () => scratch, [...contract.operations.keys()]);
  const costs: Cost[] = [];
  for (let seed = 1; seed <= Number(flags.seeds); seed++) {
    const started = process.cpuUsage();
    const next = generator({ contract, target, nextDataDir: () => () => scratch }, seed);
    let [ms, calls, caught] = [0, 0, false];
    for (let run = 0; !caught && ms < 1000 * Number(flags.seconds); run++) {
      const { entries, stop } = await next(run);
      [ms, calls, caught] = [process.cpuUsage(started).user / 1000, calls + entries.length, stop?.kind === "violation"];
    }
    costs.push(caught ? { ms, calls } : { ms: Infinity, calls: Infinity });
  }
  return medianOf(costs);
}

console.log(`${"".padEnd(40)}${"Assay".padStart(24)}${"fc.commands".padStart(24)}`);
const rows: { kind: string; ours: Cost; peers: Cost }[] = [];
for (const [fault, [kind]] of Object.entries(faults)) {
  if (kind === "race" || kind !== (flags.kind ?? kind)) continue;
  const row = { kind, ours: await costOf(assay, fault), peers: await costOf(peer, fault) };
  rows.push(row);
  console.log(`${kind} ${fault}`.padEnd(40) + shown(row.ours) + shown(row.peers));
}
for (const kind of new Set(rows.map((row) => row.kind))) {
  const same = rows.filter((row) => row.kind === kind);
  console.log(
    `median of ${kind}`.padEnd(40) +
      shown(medianOf(same.map(({ ours }) => ours))) +
      shown(medianOf(same.map(({ peers }) => peers))),
  );
}
