// Are faults in leases, paging and races still caught when the implementation reads its own clock?
// Run: npx tsx bench/own-clock.ts [NAME | leases | paging | races | correct]... [--seed 1] [--seconds 8]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { certify } from "assay-contracts";
import { buildSync } from "esbuild";
import { faults } from "./faults/store.js";
import { scratch } from "./process.js";

/** The faults of bench/faults/ that need no exact instant and no wait of minutes. */
const KINDS: Record<string, string[]> = {
  correct: [""],
  leases: [
    "late-settlement-requeues",
    "token-comes-back",
    "five-attempts",
    "own-lease-reclaimed",
    "lease-clamped-to-int",
    "extension-adds-to-deadline",
    "lease-expiry-before-fence",
    "settle-reads-first-deadline",
    "list-cache-misses-extension",
  ],
  paging: [
    "order-by-utf8",
    "cursor-follows-row",
    "later-pages-unlimited",
    "replacing-sees-one-page",
    "cursor-columns-apart",
    "filter-lost-with-cursor",
  ],
  races: faults.filter(({ race }) => race).map(({ name }) => name),
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, seconds: { type: "string", default: "8" } },
});

for (const [kind, all] of Object.entries(KINDS)) {
  const names = all.filter(
    (name) => positionals.length === 0 || [kind, name].some((word) => positionals.includes(word)),
  );
  let right = 0;
  for (const name of names) {
    const module = join(scratch, `${name}-store.mjs`);
    const define = { "process.env.FAULT": JSON.stringify(name) };
    buildSync({
      entryPoints: ["bench/faults/store.ts"],
      outfile: module,
      define,
      bundle: true,
      format: "esm",
      platform: "node",
    });
    const stop = new AbortController();
    const {
      verdict,
      calls,
      results,
      reasons,
      undecidedCases = 0,
    } = await certify("action-proposals", {
      module,
      clock: "own",
      timeMs: Number(flags.seconds) * 1000,
      seed: Number(flags.seed),
      out: scratch,
      signal: stop.signal,
      onProgress: ({ failures }) => failures > 0 && stop.abort(),
    });
    right += Number(verdict === (name ? "fails" : "conforms"));
    const detail = results.find(({ status }) => status === "fail")?.failure?.signature ?? reasons.join(" ");
    console.log(
      `${verdict.padEnd(13)}${(name || kind).padEnd(34)}${calls} calls, ${undecidedCases} cases undecided  ${detail}`,
    );
  }
  if (names.length > 0) console.log(`${kind}: ${right} of ${names.length}`);
  if (kind === "correct" && right < names.length) process.exitCode = 1;
}
