// `isX` from the module that `gen` writes, beside stock Ajv, TypeBox and schemasafe. Run: npx tsx bench/validators.ts
import { readFileSync } from "node:fs";
import { validator as schemasafe } from "@exodus/schemasafe";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Compile } from "typebox/schema";
import { validatorModule } from "../tools/codegen/validators/module.js";
import { valueAt, withValueAt, type Path } from "../tools/json/value.js";
import { loadSchemaArgument } from "../tools/schema/load.js";
import { reachableFrom } from "../tools/schema/parts.js";
import type { Bundle } from "../tools/schema/bundle.js";
import { validSamples } from "../tools/sample/sample.js";
import { simplify } from "../tools/codegen/validators/simplify.js";
import { WORKLOADS, type Workload } from "./validator-documents.js";

type Check = (value: unknown) => boolean;

const BOX = "../shared/data/openapi/box/new.json#FileFull";
// Many short rounds, so that on a busy machine some run without a pause.
const ROUNDS = 100;
const ROUND_MS = 2;

async function contenders(argument: string): Promise<Record<string, Check>> {
  const { bundle } = loadSchemaArgument(argument);
  const code = validatorModule(bundle);
  const generated = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const [file, pointer] = argument.split("#");
  // schemasafe refuses these annotations. They check nothing for Assay either.
  const isRefused = (key: string, value: unknown): boolean =>
    key === "discriminator" || (key === "format" && /int\d|double/.test(`${value}`));
  const whole = JSON.parse(readFileSync(file!, "utf8"), (key, value) => (isRefused(key, value) ? undefined : value));
  const part = pointer && { $schema: whole.$schema, $defs: whole.$defs, $ref: `#${pointer}` };
  const schema = whole.openapi ? asJsonSchema(bundle) : part || whole;
  const typebox = Compile(schema);
  console.log(`module: ${Math.round(code.length / 1000)} KB`);
  return {
    Assay: generated[`is${bundle.root}`],
    Ajv: addFormats.default(new Ajv2020({ strict: false })).compile(schema),
    TypeBox: (value) => typebox.Check(value),
    schemasafe: schemasafe(schema, { mode: "spec", formatAssertion: true, isJSON: true }) as Check,
  };
}

/** No peer reads OpenAPI 3.0, so they get the same schemas as 2020-12, without annotations. */
function asJsonSchema({ definitions, root }: Bundle): object {
  const $defs = Object.fromEntries(
    [...reachableFrom([root!], definitions)].map((key) => [key, simplify(definitions[key]!)]),
  );
  const text = JSON.stringify({ $schema: "https://json-schema.org/draft/2020-12/schema", $ref: root, $defs });
  return JSON.parse(text.replaceAll('"$ref":"', '"$ref":"#/$defs/'));
}

/** The shortest and the longest of some samples. */
function sampled(name: string, file: string): Workload {
  const values = [...validSamples(loadSchemaArgument(file), 60, 1)].filter((value) => value !== null);
  values.sort((a, b) => JSON.stringify(a).length - JSON.stringify(b).length);
  return { name, file, small: values.slice(0, 10), large: values.slice(-10) };
}

function leavesOf(value: unknown, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [path];
  return Object.entries(value).flatMap(([key, part]) => leavesOf(part, [...path, key]));
}

/** Copies with one value of the wrong type, at places spread evenly through the document. */
function spoil(document: unknown, isValid: Check): unknown[] {
  const spoilt = leavesOf(document)
    .map((path) => withValueAt(document, path, typeof valueAt(document, path) === "string" ? 7 : "7"))
    .filter((copy) => !isValid(copy));
  return spoilt.filter((_, index) => index % Math.ceil(spoilt.length / 12) === 0);
}

/** Nanoseconds for each document. */
function timeRound(check: Check, documents: unknown[], expected: boolean): number {
  const start = performance.now();
  let calls = 0;
  for (let batch = 1; performance.now() - start < ROUND_MS; calls += batch * documents.length, batch *= 2)
    for (let repeat = 0; repeat < batch; repeat++)
      for (const document of documents)
        if (check(document) !== expected) throw new Error(`Not ${expected}: ${JSON.stringify(document).slice(0, 200)}`);
  return ((performance.now() - start) * 1e6) / calls;
}

for (const { name, file, small, large } of [...WORKLOADS, sampled("Box, a file", BOX)]) {
  console.log(`\n${name}`);
  const checks = await contenders(file);
  const rows: Record<string, Record<string, number>> = {};
  for (const [size, valid] of Object.entries({ small, large }))
    for (const expected of [true, false]) {
      const drawn = expected ? valid : valid.flatMap((document) => spoil(document, checks.Ajv!));
      const documents: unknown[] = JSON.parse(JSON.stringify(drawn));
      const best: Record<string, number> = {};
      for (let round = 0; round < ROUNDS; round++)
        for (const [who, check] of Object.entries(checks))
          best[who] = Math.min(best[who] ?? Infinity, Math.round(timeRound(check, documents, expected)));
      const { Assay, ...peers } = best;
      const ratio = Number((Math.min(...Object.values(peers)) / Assay!).toFixed(1));
      rows[`${size} ${expected ? "valid" : "invalid"} (ns)`] = { ...best, "fastest peer / Assay": ratio };
    }
  console.table(rows);
}
