// No false alarms: certifies the example stores and the correct variants in stores/, each on many seeds.
//   npx tsx bench/conformance.ts [--seeds 20] [--runs N] [store…]
// The PostgreSQL store needs Debian's server, and `npm ci` in its folder.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { FICKLE, VARIANTS } from "./stores/choices.js";
import { certify, MEMORY, POSTGRES_FOLDER, shortfalls, sqlite, withPostgres } from "./stores/targets.js";

const { values, positionals } = parseArgs({
  options: { seeds: { type: "string", default: "20" }, runs: { type: "string" } },
  allowPositionals: true,
});
const seeds = Number(values.seeds);
assert(Number.isInteger(seeds) && seeds > 0, "--seeds takes a count, such as 20.");
const variants = [...Object.keys(VARIANTS), FICKLE];
const stores = ["memory", ...variants, "sqlite", "postgres"];
const chosen = positionals.length ? positionals.flatMap((name) => (name === "variants" ? variants : name)) : stores;
for (const name of chosen) assert(stores.includes(name), `${name} is none of: variants, ${stores.join(", ")}.`);

function certifyOnEachSeed(store: string, target: string[]): void {
  const total = { conforming: 0, calls: 0, overlapping: 0, kills: 0 };
  for (let seed = 1; seed <= seeds; seed++) {
    const flags = [...target, "--seed", `${seed}`, ...(values.runs ? ["--runs", values.runs] : [])];
    const out = join("reports", "conformance", store);
    const certificate = certify(flags, { env: { VARIANT: store, SEED: `${seed}` }, out });
    const problems = shortfalls(certificate, { durable: store === "sqlite" });
    if (problems.length === 0) total.conforming++;
    else {
      console.error(`✗ ${store}, seed ${seed}; repros are in ${out}\n${problems.join("\n")}`);
      process.exitCode = 1;
    }
    total.calls += certificate.calls;
    total.overlapping += certificate.overlappingCalls;
    total.kills += certificate.crashes;
  }
  const counts = [total.calls, total.overlapping, total.kills].map((count) => count.toLocaleString("en"));
  console.log(`| ${store} | ${total.conforming} of ${seeds} | ${counts.join(" | ")} |`);
}

console.log("| Store | Seeds that conform | Calls | Overlapping calls | Kills |\n| --- | --- | --- | --- | --- |");
for (const store of chosen) {
  if (store === "postgres") await withPostgres(POSTGRES_FOLDER, (target) => certifyOnEachSeed(store, target));
  else if (store === "sqlite") certifyOnEachSeed(store, sqlite());
  else certifyOnEachSeed(store, store === "memory" ? MEMORY : ["--module", "bench/stores/variant.ts"]);
}
