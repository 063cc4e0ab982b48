// Does `certify kv --time 10s` pass each correct store, and catch each planted fault?
// Run: npx tsx bench/kv.ts [NAME | KIND | variants | faults | second]... [--seed 1] [--seeds 1] [--seconds 10] [--shared] [--out DIR]
// `faults` is the first set of planted faults, and `second` the second.
// --shared runs every store as a server is run: never emptied, and with --faults.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { type Certificate, certify } from "assay-contracts";
import { FAULTS, KINDS, VARIANTS } from "./kv/planted.js";
import { SECOND } from "./kv/second/index.js";
import { scratch } from "./process.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    seeds: { type: "string", default: "1" },
    seconds: { type: "string", default: "10" },
    shared: { type: "boolean", default: false },
    out: { type: "string", default: scratch },
  },
});
const seeds = Array.from({ length: Number(flags.seeds) }, (_, index) => Number(flags.seed) + index);
if (seeds.length === 0) throw new Error("--seeds must be a whole number from 1.");
const stores = [
  ...Object.entries(VARIANTS).map(([name, about]) => ({ name, kind: "correct", about, group: "variants" })),
  ...Object.entries(FAULTS).map(([name, [kind, about]]) => ({ name, kind, about, group: "faults" })),
  ...[...SECOND].map(([name, { kind, about }]) => ({ name, kind, about, group: "second" })),
];
const named = (word: string) => stores.filter(({ name, kind, group }) => [name, kind, group].includes(word));
for (const word of positionals) if (named(word).length === 0) throw new Error(`There is no store "${word}".`);
const beside = (file: string): string => fileURLToPath(new URL(`kv/${file}`, import.meta.url));

/** Stops at the first failure. */
function run(name: string, kind: string, seed: number): Promise<Certificate> {
  const shared = flags.shared || name === "shared";
  process.env.KV_STORE = name;
  process.env.KV_MARKER = join(scratch, `${name}-${seed}.marker`);
  process.env.KV_SHARED = shared ? "1" : "";
  const stop = new AbortController();
  const options = {
    module: beside("store.ts"),
    timeMs: Number(flags.seconds) * 1000,
    seed,
    faults: flags.shared || kind === "heal" || name === "partitioned" ? beside("faults.yaml") : undefined,
    reset: !shared,
    out: join(flags.out, `${name}-${seed}`),
    signal: stop.signal,
    onProgress: ({ failures }: { failures: number }) => failures > 0 && stop.abort(),
  };
  return certify("kv", options);
}

const trials: { kind: string; right: boolean }[] = [];
for (const { name, kind, about } of positionals.length > 0 ? new Set(positionals.flatMap(named)) : stores) {
  for (const seed of seeds) {
    const { verdict, calls, results, reasons } = await run(name, kind, seed);
    const failure = results.find(({ status }) => status === "fail")?.failure?.signature;
    const words =
      kind === "correct"
        ? { conforms: "conforms", fails: "FALSE ALARM", inconclusive: "INCONCLUSIVE" }
        : { conforms: "MISSED", fails: "caught", inconclusive: "MISSED" };
    const right = verdict === (kind === "correct" ? "conforms" : "fails");
    trials.push({ kind, right });
    const detail = failure ?? (right ? "" : [about, ...reasons].join(" "));
    console.log(
      `${words[verdict].padEnd(13)}${kind.padEnd(8)}${name.padEnd(30)}seed ${seed}, ${calls} calls  ${detail}`,
    );
  }
}

function share(...kinds: string[]): string {
  const some = trials.filter(({ kind }) => kinds.includes(kind));
  return `${some.filter(({ right }) => right).length}/${some.length}`;
}
console.log(`correct stores that conform: ${share("correct")}`);
console.log(`faults caught: ${share(...KINDS)} (${KINDS.map((kind) => `${kind} ${share(kind)}`).join(", ")})`);
process.exitCode = trials.some(({ kind, right }) => kind === "correct" && !right) ? 1 : 0;
