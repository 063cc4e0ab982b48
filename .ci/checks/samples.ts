// Stock Ajv judges the samples of the real schemas. It gets some of the other schemas wrong, so `compile` judges those.
import { readdirSync, readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { invalidSamples, validSamples } from "../../tools/sample/sample.js";
import { compileBundle, compileSchema } from "../../tools/codegen/validators/compile.js";
import { messageOf } from "../../tools/io/error.js";
import { jsonText } from "../../tools/json/text.js";
import { preview } from "../../tools/json/value.js";
import { bundleOf, type LoadedBundle, loadSchemas } from "../../tools/schema/load.js";

const SUITE = "../shared/data/json-schema-test-suite";
const STORE = "../shared/data/schemastore/schemas/json";
/** In characters of JSON. */
const LARGEST = 32_000;
const REAL = [
  "../shared/sources/logisa-2.0.schema.json",
  "node_modules/@mhome/conversation-protocol/schema/conversation-frame.v2.schema.json",
  "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json",
];
const DIALECTS = {
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
  draft7: "http://json-schema.org/draft-07/schema#",
};

const read = <T>(file: string): T => JSON.parse(readFileSync(file, "utf8"));
const filesIn = (folder: string, recursive: boolean): string[] =>
  readdirSync(folder, { recursive, encoding: "utf8" }).filter((file) => file.endsWith(".json"));

function check(
  name: string,
  loaded: LoadedBundle,
  is: (value: unknown) => boolean,
  count: number,
  verdicts = [true, false],
): void {
  for (const valid of verdicts) {
    try {
      const values = [...(valid ? validSamples : invalidSamples)(loaded, count, 1)];
      const wrong = values.filter((value) => is(value) !== valid);
      if (wrong.length > 0 || values.length !== count)
        throw new Error(`${wrong.length} wrong, as ${preview(wrong[0], 200)}`);
      const largest = Math.max(...values.map((value) => jsonText(value).length));
      if (largest > LARGEST) throw new Error(`one has ${largest} characters`);
    } catch (error) {
      console.error(`${name}, ${valid ? "samples" : "near misses"}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

for (const { id, schema } of read<{ id: string; schema: object }[]>("../shared/data/hard-schemas.json"))
  check(id, bundleOf(schema), compileSchema(schema).is, 100);

const references = Object.fromEntries(
  filesIn(`${SUITE}/remotes`, true).map((file) => [`http://localhost:1234/${file}`, read(`${SUITE}/remotes/${file}`)]),
);
type Group = { description: string; schema: object | boolean; tests: { valid: boolean }[] };
let suiteSchemas = 0;
for (const [draft, $schema] of Object.entries(DIALECTS))
  for (const file of filesIn(`${SUITE}/tests/${draft}`, false))
    for (const group of read<Group[]>(`${SUITE}/tests/${draft}/${file}`)) {
      const schema = typeof group.schema === "object" ? { $schema, ...group.schema } : group.schema;
      // Common validators find `toString` on any object, so its absence is no fault that they agree on.
      const disputed = group.description.startsWith("required properties whose names are Javascript");
      const verdicts = disputed ? [true] : [...new Set(group.tests.map((test) => test.valid))];
      const { is } = compileSchema(schema, { references });
      check(`${draft}/${file}: ${group.description}`, bundleOf(schema, { references }), is, 30, verdicts);
      suiteSchemas++;
    }
console.log(`sampled ${suiteSchemas} schemas of the official suite`);

for (const file of REAL) {
  const ajv = new Ajv2020({ strict: false, logger: false });
  addFormats.default(ajv);
  check(file, bundleOf(read(file)), ajv.compile(read<object>(file)), 1000);
  console.log(`sampled ${file}`);
}

let stored = 0;
for (const file of filesIn(STORE, false)) {
  let loaded: LoadedBundle;
  try {
    loaded = loadSchemas([`${STORE}/${file}`]);
  } catch (error) {
    // Some refer to schemas that are not in the collection.
    if (messageOf(error).includes("cannot resolve")) continue;
    throw error;
  }
  const root = loaded.bundle.root ?? loaded.bundle.exported[0]!;
  check(file, { ...loaded, bundle: { ...loaded.bundle, root } }, compileBundle(loaded.bundle).is(root), 10);
  stored++;
}
console.log(`sampled ${stored} schemas of SchemaStore`);
if (stored < 70) process.exitCode = 1;
