// Given only a service's OpenAPI document, does `certify --time 8s` catch each planted fault, pass the clean service and
// its legal variants, and leave the data that was there before as it was?
// Run: npx tsx bench/rest.ts [SERVICE]... [--only NAME,KIND,clean,variants,faults] [--seed 1] [--seeds 1] [--seconds 8] [--runs N] [--spread] [--out DIR]
// --runs is in place of --seconds. With --spread, each seed goes to one subject in turn, and not to all.
// --out keeps the documents, reports and repros.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { certify } from "assay-contracts";
import { scratch } from "./process.js";
import { billing } from "./rest/billing/service.js";
import { clinic } from "./rest/clinic/service.js";
import { courses } from "./rest/courses/service.js";
import { hosting } from "./rest/hosting/service.js";
import { library } from "./rest/library/service.js";
import { KINDS, type Service } from "./rest/service.js";
import { telemetry } from "./rest/telemetry/service.js";
import { tracker } from "./rest/tracker/service.js";

type Subject = { name: string; kind: string; about: string; group: "clean" | "variants" | "faults" };
type Trial = { kind: string; verdict: string; changed: number; left: number };

const SERVICES: Record<string, Service> = { library, tracker, hosting, telemetry, billing, clinic, courses };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "clean,variants,faults" },
    seed: { type: "string", default: "1" },
    seeds: { type: "string", default: "1" },
    seconds: { type: "string", default: "8" },
    runs: { type: "string" },
    spread: { type: "boolean" },
    out: { type: "string", default: scratch },
  },
});
const seeds = Array.from({ length: Number(flags.seeds) }, (_, index) => Number(flags.seed) + index);
if (seeds.length === 0) throw new Error("--seeds must be a whole number from 1.");
const chosen = positionals.length > 0 ? positionals : Object.keys(SERVICES);
for (const name of chosen)
  if (!Object.hasOwn(SERVICES, name))
    throw new Error(`There is no service "${name}". Choose from: ${Object.keys(SERVICES).join(", ")}.`);

const subjectsOf = ({ variants, faults }: Service): Subject[] => [
  { name: "clean", kind: "correct", about: "", group: "clean" },
  ...Object.entries(variants).map(([name, about]): Subject => ({ name, kind: "correct", about, group: "variants" })),
  ...Object.entries(faults).map(([name, [kind, about]]): Subject => ({ name, kind, about, group: "faults" })),
];
const words = flags.only.split(",");
const matches = ({ name, kind, group }: Subject, word: string): boolean => [name, kind, group].includes(word);
for (const word of words)
  if (!chosen.some((name) => subjectsOf(SERVICES[name]!).some((subject) => matches(subject, word))))
    throw new Error(`--only: nothing is named "${word}".`);

async function trial(
  service: Service,
  documentPath: string,
  { name, kind, about, group }: Subject,
  seed: number,
): Promise<Trial> {
  const { url, snapshot, close } = await service.start(group === "clean" ? undefined : name);
  const before = snapshot();
  // One finding is all that is asked of a run.
  const stop = new AbortController();
  const options = {
    signal: stop.signal,
    onProgress: ({ failures }: { failures: number }) => void (failures > 0 && stop.abort()),
    url,
    headers: service.headers,
    ...(flags.runs === undefined ? { timeMs: Number(flags.seconds) * 1000 } : { runs: Number(flags.runs) }),
    seed,
    out: join(documentPath, "..", `${name}-${seed}`),
  };
  const { verdict, calls, results, reasons } = await certify(documentPath, options).finally(close);
  const after = snapshot();
  const changed = Object.keys(before).filter((path) => !isDeepStrictEqual(before[path], after[path]));
  const left = Object.keys(after).filter((path) => !(path in before));
  const outcomes =
    kind === "correct"
      ? { conforms: "conforms", fails: "FALSE ALARM", inconclusive: "INCONCLUSIVE" }
      : { conforms: "MISSED", fails: "caught", inconclusive: "MISSED" };
  const signatures = new Set(
    results.filter(({ status }) => status === "fail").map(({ failure }) => failure?.signature),
  );
  const detail =
    verdict === "fails"
      ? [...signatures].join("; ")
      : outcomes[verdict] === "conforms"
        ? ""
        : [about, ...reasons].join(" ");
  console.log(
    `  ${outcomes[verdict].padEnd(13)}${kind.padEnd(12)}${name.padEnd(29)}seed ${seed}, ${calls} calls  ${detail}`,
  );
  if (changed.length > 0) console.log(`    CHANGED ${changed.length} that were there before, such as ${changed[0]}`);
  if (left.length > 0) console.log(`    left ${left.length} behind, such as ${left[0]}`);
  return { kind, verdict, changed: changed.length, left: left.length };
}

/** Data counts on correct services only, since a faulty one may damage its own. */
function printTotals(title: string, trials: Trial[]): void {
  const correct = trials.filter(({ kind }) => kind === "correct");
  const count = (test: (one: Trial) => boolean): number => correct.filter(test).length;
  const caught = (...kinds: string[]): string => {
    const some = trials.filter(({ kind }) => kinds.includes(kind));
    return `${some.filter(({ verdict }) => verdict === "fails").length}/${some.length}`;
  };
  console.log(`${title}: caught ${caught(...KINDS)} (${KINDS.map((kind) => `${kind} ${caught(kind)}`).join(", ")})`);
  console.log(
    `${title}: of ${correct.length} correct runs, ${count(({ verdict }) => verdict === "conforms")} conform, ${count(({ verdict }) => verdict === "fails")} are false alarms, ` +
      `${count(({ changed }) => changed > 0)} changed data and ${count(({ left }) => left > 0)} left some behind`,
  );
}

const all: Trial[] = [];
for (const name of chosen) {
  const service = SERVICES[name]!;
  const documentPath = join(flags.out, name, "openapi.json");
  mkdirSync(join(flags.out, name), { recursive: true });
  writeFileSync(documentPath, JSON.stringify(service.document, null, 2));
  console.log(name);
  const trials: Trial[] = [];
  const subjects = subjectsOf(service).filter((each) => words.some((word) => matches(each, word)));
  for (const [index, subject] of subjects.entries())
    for (const seed of seeds.filter((each) => !flags.spread || (each - 1) % subjects.length === index))
      trials.push(await trial(service, documentPath, subject, seed));
  printTotals(name, trials);
  all.push(...trials);
}
if (chosen.length > 1) printTotals("all", all);
process.exitCode = all.some(
  ({ kind, verdict, changed }) => kind === "correct" && (verdict !== "conforms" || changed > 0),
)
  ? 1
  : 0;
