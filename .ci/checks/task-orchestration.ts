import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { sample } from "fast-check";
import { nearMissOf } from "../../tools/sample/testing/near-miss.js";
import { arbitraryOf } from "../../tools/sample/valid.js";
import { readDocument } from "../../tools/io/document.js";
import { preview } from "../../tools/json/value.js";
import type { Bundle } from "../../tools/schema/bundle.js";
import { loadSchemas } from "../../tools/schema/load.js";

const SOURCE = "../shared/sources/logisa-2.0.schema.json";
const OURS = "schemas/task-orchestration";
const ROOT = "Message";
const DRAWS = { numRuns: 1000, seed: 1 };

interface Side {
  name: string;
  bundle: Bundle;
  /** Stock Ajv on the files as they are written, so that Assay's own validators judge nothing here. */
  judges: Map<string, (value: unknown) => boolean>;
}

function sideOf(name: string, files: string[], rootName?: string): Side {
  const ajv = addFormats(new Ajv2020({ strictTypes: false }));
  const references = files.flatMap((file) => {
    const schema = readDocument(file).value as { $defs: object };
    ajv.addSchema(schema, basename(file));
    const defined = Object.keys(schema.$defs).map((key) => [key, `${basename(file)}#/$defs/${key}`]);
    return rootName ? [...defined, [rootName, basename(file)]] : defined;
  });
  const judges = new Map(references.map(([key, $ref]) => [key, ajv.compile({ $ref })]));
  return { name, bundle: loadSchemas(files, { name: rootName }).bundle, judges };
}

const ourFiles = readdirSync(OURS).flatMap((name) => (name.endsWith(".schema.json") ? [join(OURS, name)] : []));
const source = sideOf("the source", [SOURCE], ROOT);
const ours = sideOf("our schema", ourFiles);
assert.equal(source.judges.size, 26 + 1);

for (const definition of source.judges.keys()) {
  assert(ours.judges.has(definition), `We have no definition ${definition}.`);
  for (const from of [source, ours]) {
    const is = from.judges.get(definition)!;
    const drawn = [
      { valid: true, values: sample(arbitraryOf(from.bundle, definition, is), DRAWS) },
      { valid: false, values: sample(nearMissOf(from.bundle, definition, is), DRAWS).map(({ value }) => value) },
    ];
    for (const { valid, values } of drawn) {
      for (const judge of [source, ours]) {
        const wrong = values.findIndex((value) => judge.judges.get(definition)!(value) !== valid);
        const verdict = `${judge.name} ${valid ? "rejects a sample" : "accepts a near miss"} of ${from.name}`;
        assert(wrong === -1, `${definition}: ${verdict}: ${preview(values[wrong], 2000)}`);
      }
    }
  }
}
console.log(`26 definitions and the root agree on ${DRAWS.numRuns} samples and as many near misses from each side.`);
