// `trace kv` gives Porcupine's verdict on each of its test histories.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { trace } from "assay-contracts";

const FOLDER = "../shared/data/histories";
const verdicts = Object.entries(JSON.parse(readFileSync(`${FOLDER}/linearizable.json`, "utf8")));
assert.equal(verdicts.length, 108);
for (const [name, isLinearizable] of verdicts)
  assert.equal((await trace("kv", `${FOLDER}/${name}.jsonl`)).verdict, isLinearizable ? "conforms" : "fails", name);
console.log(`${verdicts.length} histories have the expected verdict.`);
