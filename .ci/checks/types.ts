// Generated types under `tsc --strict`: the hard schemas, the official suite's valid documents, and the real schemas.
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { WORKLOADS } from "../../bench/validator-documents.js";
import { arbitraryOf } from "../../tools/sample/valid.js";
import { wrongTypeVerdicts, type Subject } from "../../tools/codegen/testing/typecheck.js";
import type { Schema } from "../../tools/schema/bundle.js";
import { bundleOf, loadSchemaArgument } from "../../tools/schema/load.js";

const SUITE = "../shared/data/json-schema-test-suite";
const read = <T>(file: string): T => JSON.parse(readFileSync(file, "utf8"));

function hardSchemas(): Subject[] {
  type Entry = { id: string; schema: unknown; valid: unknown[]; typeInvalid: unknown[] };
  return read<Entry[]>("../shared/data/hard-schemas.json").map(({ id, schema, valid, typeInvalid }) => {
    return { name: id, bundle: bundleOf(schema).bundle, valid, invalid: typeInvalid };
  });
}

function officialSuite(): Subject[] {
  type Group = { description: string; schema: unknown; tests: { data: unknown; valid: boolean }[] };
  const isJson = (file: string): boolean => file.endsWith(".json");
  const remotes = readdirSync(`${SUITE}/remotes`, { recursive: true, encoding: "utf8" }).filter(isJson);
  const references = Object.fromEntries(
    remotes.map((file) => [`http://localhost:1234/${file}`, read(`${SUITE}/remotes/${file}`)]),
  );
  const files = readdirSync(`${SUITE}/tests/draft2020-12`).filter(isJson);
  return files.flatMap((file) =>
    read<Group[]>(`${SUITE}/tests/draft2020-12/${file}`).map(({ description, schema, tests }) => ({
      name: `${file}: ${description}`,
      bundle: bundleOf(schema, { references, assertFormats: false }).bundle,
      valid: tests.filter(({ valid }) => valid).map(({ data }) => data),
    })),
  );
}

/** A thousand samples of the root, and since a root may hide them behind a catch-all, some of each definition. */
function realSchemas(): Subject[] {
  const files = new Set(WORKLOADS.map(({ file }) => file.split("#")[0]!));
  return [...files].map((file) => {
    const { definitions, exported, root } = loadSchemaArgument(file).bundle;
    const bundle = { definitions, exported };
    const valid = exported.flatMap((key) =>
      fc
        .sample(arbitraryOf(bundle, key), { seed: 1, numRuns: key === root ? 1000 : 20 })
        .map((value) => ({ [key]: value })),
    );
    const properties = Object.fromEntries(exported.map((key) => [key, { $ref: key }]));
    const ByName: Schema = { type: ["object"], properties, additionalProperties: false };
    return {
      name: file,
      valid,
      bundle: { definitions: { ...definitions, ByName }, exported: [...exported, "ByName"], root: "ByName" },
    };
  });
}

const groups = { "hard schemas": hardSchemas, "official suite": officialSuite, "real schemas": realSchemas };
for (const [group, subjectsOf] of Object.entries(groups)) {
  const subjects = subjectsOf();
  const wrong = await wrongTypeVerdicts(subjects);
  for (const line of wrong) console.error(`✗ ${line.slice(0, 600)}`);
  const count = subjects.flatMap(({ valid, invalid = [] }) => [...valid, ...invalid]).length;
  console.log(`${group}: ${subjects.length} schemas, ${count} documents, ${wrong.length} wrong`);
  if (count === 0 || wrong.length > 0) process.exitCode = 1;
}
