// `gen` on the OpenAPI documents and SchemaStore's schemas.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineParameters, bodyKeys } from "../../tools/codegen/parameters.js";
import { sourceOf, typeErrors } from "../../tools/codegen/testing/typecheck.js";
import { generate } from "../../tools/commands/gen.js";
import { preview } from "../../tools/json/value.js";
import { validSamples } from "../../tools/sample/sample.js";
import { loadApi } from "../../tools/schema/load.js";

const DATA = "../shared/data";
const scratch = mkdtempSync(join(tmpdir(), "assay-gen-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

function report(subject: string, errors: string[]): void {
  for (const error of errors) console.error(`✗ ${subject}: ${error.slice(0, 200)} … ${error.slice(-400)}`);
  if (errors.length > 0) process.exitCode = 1;
}

/** Generates a module, and loads it. */
async function generated(
  file: string,
): Promise<{ types: string; exports: Record<string, (value: unknown) => boolean> }> {
  const out = mkdtempSync(join(scratch, "out"));
  await generate(file, { out });
  const code = Buffer.from(read(out, "index.js")).toString("base64");
  return { types: read(out, "index.d.ts"), exports: await import(`data:text/javascript;base64,${code}`) };
}

/** A sample of each group of parameters and of each body must pass its generated guard, and have its type. */
async function openApi(file: string): Promise<void> {
  const { types, exports } = await generated(file);
  const loaded = loadApi(file);
  const groups = [...defineParameters(loaded.apis, loaded.bundle).values()].flatMap((keys) => [...keys.values()]);
  const lines = [...new Set([...groups, ...bodyKeys(loaded.api)])].flatMap((root) =>
    [...validSamples({ ...loaded, bundle: { ...loaded.bundle, root } }, 2, 1)].map((value, index) => {
      assert.ok(exports[`is${root}`]!(value), `${file}: is${root} refuses ${preview(value, 400)}`);
      // Through a function, since a sample may have keys that its open object does not name.
      return `export const sample${index}${root}: api.${root} = same(${sourceOf(value)});`;
    }),
  );
  assert.ok(lines.length >= loaded.api.operations.length);
  const use = `import type * as api from "./api.js";
    type Writable<T> = { -readonly [K in keyof T]: Writable<T[K]> };
    declare function same<const T>(value: T): Writable<T>;\n${lines.join("\n")}`;
  // TypeScript refuses an object that shares no key with a type whose keys are all optional.
  const errors = typeErrors({ "api.d.ts": types, "use.ts": use }).filter(
    (error) => !error.includes("no properties in common"),
  );
  report(file, errors);
  console.log(`${file}: ${loaded.api.operations.length} operations, ${lines.length} samples`);
}

async function schemaStore(): Promise<void> {
  const folder = `${DATA}/schemastore/schemas/json`;
  const files: Record<string, string> = {};
  const refused: string[] = [];
  for (const name of readdirSync(folder)) {
    try {
      files[`${name.replaceAll(".", "-")}.d.ts`] = (await generated(join(folder, name))).types;
    } catch (error) {
      if ((error as Error).name !== "AssayError") throw error;
      refused.push((error as Error).message.split("\n")[0]!);
    }
  }
  assert.ok(refused.length <= 5 && Object.keys(files).length >= 70, refused.join("\n"));
  report("SchemaStore", typeErrors(files));
  console.log(`SchemaStore: ${Object.keys(files).length} schemas, ${refused.length} are refused`);
}

const documents = readdirSync(`${DATA}/openapi`, { recursive: true, encoding: "utf8" }).filter((name) =>
  /(old|new)\./.test(name),
);
assert.equal(documents.length, 8);
for (const name of documents) await openApi(`${DATA}/openapi/${name}`);
await schemaStore();
