// `assay diff` of two schemas of about 400 KB, beside stock Ajv compiling both. Run: npx tsx bench/diff.ts
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../tools/json/random.js";
import { disguised, mutated } from "../tools/diff/testing/mutate.js";
import { ASSAY, bestOf, measure, scratch } from "./process.js";

const ROUNDS = 3;
const MOST_TIMES_AJV = 3;
const MOST_MB = 500;
const ACP = "node_modules/@agentclientprotocol/sdk/schema";
const COMPILE = `const { Ajv2020 } = require("ajv/dist/2020.js");
  for (const file of process.argv.slice(1)) {
    const ajv = require("ajv-formats")(new Ajv2020({ strict: false, logger: false }));
    ajv.compile(JSON.parse(require("node:fs").readFileSync(file, "utf8")));
  }`;

const random = new Random(1);

function saved(name: string, schema: object): string {
  writeFileSync(join(scratch, name), JSON.stringify(schema, null, 2));
  return join(scratch, name);
}

/** Closed objects throughout, so that no change hides behind a wider branch. */
function copiesOfLogisa(count: number): object {
  const text = readFileSync("../shared/sources/logisa-2.0.schema.json", "utf8");
  const copies = Array.from({ length: count }, (_, i) => JSON.parse(text.replaceAll("#/$defs/", `#/$defs/C${i}`)));
  const $defs = copies.flatMap((copy, i) => Object.entries(copy.$defs).map(([name, it]) => [`C${i}${name}`, it]));
  const properties = Object.fromEntries(copies.map(({ oneOf }, i) => [`copy${i}`, { oneOf }]));
  return { type: "object", properties, $defs: Object.fromEntries($defs) };
}

const logisa = copiesOfLogisa(9);
let edited = logisa;
for (let count = 0; count < 50; count++) edited = mutated(edited, random, ["$defs"]).schema;

const PAIRS = {
  "Agent Client Protocol, 1 unstable to 2": [`${ACP}/v1/schema.unstable.json`, `${ACP}/v2/schema.json`],
  "Agent Client Protocol, 2 to 2 unstable": [`${ACP}/v2/schema.json`, `${ACP}/v2/schema.unstable.json`],
  "9 copies of logiSA, 50 edits": [saved("old.json", logisa), saved("edited.json", edited)],
  "the same, renamed and reordered": [join(scratch, "old.json"), saved("renamed.json", disguised(edited, random))],
};

// A finding is exit 1, and `measure` takes only 0.
const FINDING_IS_FINE = `data:text/javascript,process.on("exit", (code) => code === 1 && (process.exitCode = 0))`;

for (const [name, files] of Object.entries(PAIRS)) {
  const { assay, ajv } = bestOf(ROUNDS, {
    assay: () => measure(["--import", FINDING_IS_FINE, ASSAY, "diff", ...files, "--json"]),
    ajv: () => measure(["--eval", COMPILE, ...files]),
  });
  const { backward, forward, changes } = JSON.parse(assay.stdout);
  const sizes = files.map((file) => Math.round(statSync(file).size / 1000)).join(" and ");
  const ratio = assay.ms / ajv.ms;
  console.log(`${name} (${sizes} KB): ${changes.length} changes, backward ${backward}, forward ${forward}`);
  console.log(
    `  Assay ${Math.round(assay.ms)} ms and ${Math.round(assay.peakMb)} MB, Ajv ${Math.round(ajv.ms)} ms: ${ratio.toFixed(2)} times as long`,
  );
  if (ratio > MOST_TIMES_AJV || assay.peakMb > MOST_MB) process.exitCode = 1;
}
