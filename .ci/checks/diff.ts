// Stock Ajv judges every document against the real schemas. Only the mutants are judged by Assay's own validators.
// `--whole` compares every mutant from its root, which takes minutes, and `--seed` draws other mutations.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { Random } from "../../tools/json/random.js";
import { remembered } from "../../tools/json/memo.js";
import { invalidSamples, validSamples } from "../../tools/sample/sample.js";
import { compileSchema } from "../../tools/codegen/validators/compile.js";
import { diffOf } from "../../tools/commands/diff/diff.js";
import type { Diff } from "../../tools/diff/result.js";
import { disguised, mutated } from "../../tools/diff/testing/mutate.js";
import { faultsIn, type Accepts } from "../../tools/diff/testing/verify.js";
import type { Json } from "../../tools/json/value.js";
import { bundleOf } from "../../tools/schema/load.js";

type Schema = { $defs: Record<string, object> };

const FRAMES = "../shared/data/conversation-frame";
const LOGISA = "../shared/sources/logisa-2.0.schema.json";
const CONVERSATION = "node_modules/@mhome/conversation-protocol/schema/conversation-frame.v2.schema.json";
const ACP = "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json";
const MOST_UNKNOWN = 0.05;

const read = (file: string): Schema => JSON.parse(readFileSync(file, "utf8"));
const stockAjv = (): Ajv2020 =>
  addFormats.default(
    new Ajv2020({ strict: false, logger: false, inlineRefs: false, code: { optimize: false } }),
  ) as Ajv2020;
const { seed, whole: isWhole } = parseArgs({
  options: { seed: { type: "string", default: "1" }, whole: { type: "boolean" } },
}).values;
const random = new Random(Number(seed));

function assertUnchanged({ backward, forward, changes }: Diff, what: string): void {
  assert.deepEqual([backward, forward, changes], ["compatible", "compatible", []], what);
}

const frames = [`${FRAMES}/old.schema.json`, `${FRAMES}/new.schema.json`] as const;
const release = diffOf(...frames);
assert.deepEqual(release.changes.map(({ message, breaks }) => `${message} ${breaks}`).sort(), [
  "`assistantPreviewEvent.data.text` must now have at most 8,192 characters. backward",
  "`assistantPreviewEvent.data` no longer has the required property `append`. backward,forward",
  "`assistantPreviewEvent` now has the required property `sequence` in place of `offset`. backward,forward",
  '`enqueueResponse.body.disposition` may now also be `"scheduled"`. forward',
  "`loadResponse` no longer has the required property `live`. backward,forward",
  "`runProgressEvent` now has the required property `sequence` in place of `offset`. backward,forward",
  "`runSystemFailedEvent` now has the required property `sequence` in place of `offset`. backward,forward",
  '`turnSubmitResponse.body.disposition` may now also be `"scheduled"`. forward',
]);
assert.deepEqual([release.backward, release.forward, release.bump], ["breaking", "breaking", "major"]);
const [byOld, byNew] = frames.map((file): Accepts => stockAjv().compile(read(file)));
assert.deepEqual(faultsIn(release, byOld!, byNew!, []), []);
console.log("the release has its eight changes, and no other");

for (const file of [LOGISA, CONVERSATION, ACP]) {
  assertUnchanged(diffOf(file, file), `${file} against itself`);
  assertUnchanged(diffOf(read(file), disguised(read(file), random)), `${file} against a renamed and reordered copy`);
}
assertUnchanged(diffOf(".", "."), "this workspace against itself");
for (const ours of ["schemas/task-orchestration", "schemas/task-orchestration/common.schema.json#Message"]) {
  assertUnchanged(diffOf(LOGISA, ours), `logiSA against ${ours}`);
  assertUnchanged(diffOf(ours, LOGISA), `${ours} against logiSA`);
}
console.log("copies, and our task-orchestration schemas, are compatible both ways");

/** One definition as the root, with those that it needs. */
function rootedAt({ $defs }: Schema, name: string): Schema {
  const names = new Set([name]);
  for (const it of names)
    for (const [, used] of JSON.stringify($defs[it]).matchAll(/"#\/\$defs\/([^"/]+)/g)) names.add(used!);
  return { $ref: `#/$defs/${name}`, $defs: Object.fromEntries([...names].map((it) => [it, $defs[it]!])) } as Schema;
}

/** Valid values and near misses: one that a mutant judges otherwise contradicts a direction. */
function samplesOf(schema: Schema, count: number): Json[] {
  const loaded = bundleOf(schema);
  const samples = [...validSamples(loaded, count, 1)];
  const isFree = diffOf(true, schema).backward === "compatible";
  return isFree ? samples : [...samples, ...invalidSamples(loaded, count, 1)];
}

// A root can hide a mutation behind a wider branch, and costs more, so most are compared at their own definition.
const answers = { compatible: 0, breaking: 0, unknown: 0 };
for (const [file, mutations] of Object.entries({ [LOGISA]: 200, [CONVERSATION]: 200, [ACP]: 100 })) {
  const schema = read(file);
  const ajv = stockAjv().addSchema(schema, "real");
  const pools = new Map<string, Json[]>();
  for (let count = 0; count < mutations; count++) {
    const { schema: mutant, path } = mutated(schema, random, ["$defs"]);
    const name = isWhole || (file !== ACP && count % 100 === 0) ? "" : String(path[1]);
    const [before, after] = [schema, mutant as Schema].map((it) => (name === "" ? it : rootedAt(it, name)));
    const diff = diffOf(before!, after!);
    answers[diff.backward]++;
    answers[diff.forward]++;
    const isProved = diff.backward === "compatible" || diff.forward === "compatible";
    const samples = isProved ? remembered(pools, name, () => samplesOf(before!, name === "" ? 40 : 8)) : [];
    const judge = ajv.getSchema(name === "" ? "real" : `real#/$defs/${name}`) as Accepts;
    const [fault] = faultsIn(diff, judge, compileSchema(after).is, samples);
    assert.equal(fault, undefined, `${file}, mutated at ${path.join("/")}: ${fault}`);
  }
}
const total = answers.compatible + answers.breaking + answers.unknown;
console.log(`${total / 2} mutations:`, answers);
assert(answers.unknown <= MOST_UNKNOWN * total, "Too many answers are unknown.");
