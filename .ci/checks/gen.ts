// `gen` on the OpenAPI documents and SchemaStore's schemas.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineParameters, bodyKeys } from "../../tools/codegen/parameters.js";
import { sourceOf, typeErrors } from "../../tools/codegen/testing/typecheck.js";
import { generate } from "../../tools/commands/gen.js";
import { jsonText } from "../../tools/json/text.js";
import { isObject, preview } from "../../tools/json/value.js";
import { validSamples } from "../../tools/sample/sample.js";
import { loadApi } from "../../tools/schema/load.js";
import { subschemasOf } from "../../tools/schema/parts.js";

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

/** TypeScript refuses an object that has keys, and none of those of a type whose keys are all optional. */
function withoutStrangers(value: unknown, named: Set<string>): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutStrangers(item, named));
  if (!isObject(value) || !Object.keys(value).some((key) => named.has(key))) return isObject(value) ? {} : value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withoutStrangers(part, named)]));
}

/** A sample of each group of parameters and of each body must pass its generated guard, and have its type. */
async function openApi(file: string): Promise<void> {
  const { types, exports } = await generated(file);
  const loaded = loadApi(file);
  const groups = [...defineParameters(loaded.apis, loaded.bundle).values()].flatMap((keys) => [...keys.values()]);
  const parts = Object.values(loaded.bundle.definitions).flatMap((schema) => subschemasOf(schema));
  const named = new Set(
    parts.flatMap(({ properties = {}, required = [] }) => [...Object.keys(properties), ...required]),
  );
  const lines = [...new Set([...groups, ...bodyKeys(loaded.api)])].flatMap((root) =>
    [...validSamples({ ...loaded, bundle: { ...loaded.bundle, root } }, 2, 1)].map((value, index) => {
      assert.ok(exports[`is${root}`]!(value), `${file}: is${root} refuses ${preview(value, 400)}`);
      assert.ok(jsonText(value).length < 32_000, `${file}: a sample of ${root} is large`);
      // Through a function, since a sample may have keys that its open object does not name.
      return `export const sample${index}${root}: api.${root} = same(${sourceOf(withoutStrangers(value, named))});`;
    }),
  );
  assert.ok(lines.length >= loaded.api.operations.length);
  const use = `import type * as api from "./api.js";
    type Writable<T> = { -readonly [K in keyof T]: Writable<T[K]> };
    declare function same<const T>(value: T): Writable<T>;\n${lines.join("\n")}`;
  report(file, typeErrors({ "api.d.ts": types, "use.ts": use }));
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
