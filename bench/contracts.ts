// How many planted faults the default `certify` catches in contracts that have no hints and no written cases.
// Run: npx tsx bench/contracts.ts [contract...] [--seed N] [--faults a,b | --faults none] [--build path/to/assay]
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import type { Certificate } from "assay-contracts";
import { type FaultKind, type Faults, KINDS } from "./contracts/planted.js";
import { scratch } from "./process.js";

type Step = { call?: string; parallel?: Step[][]; repeat?: number; steps?: Step[]; during?: Step };
type Measurement = { certificate: Certificate; failures: Certificate["results"]; time: string };
type Finding = { kind: FaultKind; caught: boolean };

const ROOT = fileURLToPath(new URL("contracts", import.meta.url));
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, faults: { type: "string" }, build: { type: "string" } },
});

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

const all = readdirSync(ROOT).filter((name) => existsSync(join(ROOT, name, "schemas")));
const contracts = new Map<string, Faults>();
for (const name of positionals.length > 0 ? positionals : all) {
  if (!all.includes(name)) stop(`There is no contract "${name}". Choose from: ${all.join(", ")}.`);
  contracts.set(name, (await import(pathToFileURL(join(ROOT, name, "faults.ts")).href)).faults);
}
const chosen = options.faults === "none" ? [] : options.faults?.split(",");
for (const fault of chosen ?? []) {
  if (![...contracts.values()].some((faults) => Object.hasOwn(faults, fault))) stop(`There is no fault "${fault}".`);
}
if (!/^\d+$/.test(options.seed)) stop(`--seed takes a whole number, not "${options.seed}".`);

const dist = resolve(options.build ?? join(ROOT, "../.."), "dist");
if (!existsSync(dist)) stop(`There is no ${dist}. Run "npm run build" beside it.`);
const { certify }: typeof import("assay-contracts") = await import(pathToFileURL(join(dist, "index.js")).href);

async function measure(contract: string, fault?: string): Promise<Measurement> {
  const module = join(scratch, `${contract}.${fault ?? "correct"}.mts`);
  const source = JSON.stringify(join(ROOT, contract, "implementation.ts"));
  writeFileSync(module, `import { create } from ${source};\nexport default create(${JSON.stringify(fault) ?? ""});\n`);
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  // One failure is enough to call a fault caught.
  const found = new AbortController();
  const certificate = await certify(contract, {
    module,
    seed: Number(options.seed),
    out: join(scratch, "reports"),
    signal: found.signal,
    onProgress: ({ failures }) => failures > 0 && found.abort(),
  });
  const { user, system } = process.cpuUsage(cpuBefore);
  return {
    certificate,
    failures: certificate.results.filter(({ status }) => status === "fail"),
    time: `${((performance.now() - started) / 1e3).toFixed(1)} s, ${((user + system) / 1e6).toFixed(1)} s CPU`,
  };
}

function countCalls(steps: Step[]): number {
  const inStep = ({ call, during, parallel = [], repeat = 0, steps = [] }: Step): number =>
    (call || during ? 1 : 0) + countCalls(parallel.flat()) + repeat * countCalls(steps);
  return steps.reduce((sum, step) => sum + inStep(step), 0);
}

function shortestRepro({ failures }: Measurement): string {
  const lengths = failures.flatMap(({ repro }) =>
    repro ? countCalls(JSON.parse(readFileSync(repro, "utf8")).sequences[0].steps) : [],
  );
  return lengths.length > 0 ? `repro of ${Math.min(...lengths)} calls` : "";
}

function totals(findings: Finding[]): string {
  const share = (some: Finding[]): string => `${some.filter(({ caught }) => caught).length}/${some.length}`;
  const byKind = KINDS.map((kind) => `${kind} ${share(findings.filter((each) => each.kind === kind))}`);
  return `caught ${share(findings)} (${byKind.join(", ")})`;
}

const overall: Finding[] = [];
for (const [contract, faults] of contracts) {
  process.chdir(join(ROOT, contract));
  execFileSync(process.execPath, [join(dist, "cli/main.js"), "gen"], { stdio: ["ignore", "ignore", "inherit"] });

  const { certificate, failures, time } = await measure(contract);
  const { verdict, calls, rules } = certificate;
  const reached = `${rules.filter((each) => each.reached > 0).length}/${rules.length} rules reached`;
  console.log(`${contract}: the correct implementation: ${verdict}, ${calls} calls, ${reached}, ${time}`);
  if (failures.length > 0) {
    // Every fault would then look caught.
    console.log(`  FALSE ALARM, so no fault is measured: ${JSON.stringify(failures.map(({ failure }) => failure))}`);
    process.exitCode = 1;
    continue;
  }

  const findings: Finding[] = [];
  for (const [fault, [kind]] of Object.entries(faults)) {
    if (chosen && !chosen.includes(fault)) continue;
    const measured = await measure(contract, fault);
    const caught = measured.failures.length > 0;
    findings.push({ kind, caught });
    const columns = [
      caught ? "caught" : "MISSED",
      kind.padEnd(8),
      fault.padEnd(36),
      `${measured.time}, ${measured.certificate.calls} calls`.padEnd(34),
    ];
    console.log(`  ${columns.join("  ")}  ${shortestRepro(measured)}`.trimEnd());
  }
  if (findings.length > 0) console.log(`${contract}: ${totals(findings)}`);
  overall.push(...findings);
}
if (contracts.size > 1 && overall.length > 0) console.log(`all: ${totals(overall)}`);
