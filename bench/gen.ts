// How the time of `gen` grows with the schema, beside the stock tools. Run: npx tsx bench/gen.ts
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import { compileFromFile } from "json-schema-to-typescript";
import { generate } from "../tools/commands/gen.js";

const ROUNDS = 3;
const logisa = readFileSync("../shared/sources/logisa-2.0.schema.json", "utf8");
const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));

function copiesOfLogisa(count: number): object {
  const copies = times(count, (copy) => {
    const { $defs } = JSON.parse(logisa.replaceAll("#/$defs/", `#/$defs/C${copy}`));
    return Object.entries($defs).map(([name, schema]) => [`C${copy}${name}`, schema]);
  });
  const $defs = Object.fromEntries(copies.flat());
  return {
    type: "object",
    properties: Object.fromEntries(Object.keys($defs).map((name) => [name, { $ref: `#/$defs/${name}` }])),
    $defs,
  };
}

function wideObject(count: number): object {
  return {
    type: "object",
    properties: Object.fromEntries(times(count, (i) => [`key${i}`, { type: "string", maxLength: i }])),
  };
}

function taggedUnion(count: number): object {
  const branch = (i: number): object => ({
    type: "object",
    properties: { tag: { const: `t${i}` }, [`key${i}`]: { type: "string" } },
    required: ["tag"],
  });
  return { oneOf: times(count, branch) };
}

const folder = mkdtempSync(join(tmpdir(), "assay-bench-"));
const contenders: Record<string, (file: string) => Promise<unknown>> = {
  Assay: (file) => generate([file], { out: join(folder, "out") }),
  "Ajv and json-schema-to-typescript": (file) => {
    const ajv = addFormats.default(new Ajv2020({ strict: false, code: { source: true } }));
    standalone.default(ajv, ajv.compile(JSON.parse(readFileSync(file, "utf8"))));
    return compileFromFile(file);
  },
};

const SCHEMAS: [name: string, schemaOf: (size: number) => object, size: number][] = [
  ["copies of logiSA", copiesOfLogisa, 2],
  ["keys of one object", wideObject, 100],
  ["branches of one union", taggedUnion, 50],
];

// Both run in this process, so start-up is not counted, and the best round is a warm one.
for (const [name, schemaOf, size] of SCHEMAS) {
  const files = [size, size * 10].map((count) => {
    const file = join(folder, `size${count}.json`);
    writeFileSync(file, JSON.stringify(schemaOf(count)));
    return file;
  });
  const best = Object.entries(contenders).map(([who, run]) => ({ who, run, ms: [Infinity, Infinity] }));
  for (let round = 0; round < ROUNDS; round++)
    for (const { run, ms } of best)
      for (const [index, file] of files.entries()) {
        const start = performance.now();
        await run(file);
        ms[index] = Math.min(ms[index]!, performance.now() - start);
      }
  console.log(`${size} and ${size * 10} ${name}`);
  for (const { who, ms } of best)
    console.log(`  ${who}: ${ms.map(Math.round).join(" and ")} ms, ${(ms[1]! / ms[0]!).toFixed(1)} times as long`);
}
rmSync(folder, { recursive: true });
