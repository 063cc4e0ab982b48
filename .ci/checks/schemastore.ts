// SchemaStore's schemas load with no flag, and judge its own valid and invalid documents as it does.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { compileBundle } from "../../tools/codegen/validators/compile.js";
import { readDocument } from "../../tools/io/document.js";
import { AssayError } from "../../tools/io/error.js";
import type { Bundle } from "../../tools/schema/bundle.js";
import { loadSchemas } from "../../tools/schema/load.js";

const STORE = process.argv[2] ?? "../shared/data/schemastore";
const names = readdirSync(join(STORE, "schemas/json"));
const [refused, misjudged]: [string[], string[]] = [[], []];
let judged = 0;

function judge(bundle: Bundle, folder: string, isValid: boolean): void {
  if (!existsSync(folder)) return;
  const validate = compileBundle(bundle).validate(bundle.root!);
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    const [issue] = validate(readDocument(file).value).issues ?? [];
    if (isValid !== !issue)
      misjudged.push(`${file}: ${issue ? `${issue.path.join(".")}: ${issue.message}` : "accepted"}`);
    judged++;
  }
}

for (const name of names)
  try {
    const { bundle } = loadSchemas([join(STORE, "schemas/json", name)]);
    judge(bundle, join(STORE, "test", name.replace(/\.json$/, "")), true);
    judge(bundle, join(STORE, "negative_test", name.replace(/\.json$/, "")), false);
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    refused.push(error.message);
  }

for (const line of [...refused, ...misjudged]) console.log(line);
console.log(
  `SchemaStore: ${names.length - refused.length} of ${names.length} load, ${misjudged.length} of ${judged} documents misjudged`,
);
assert.ok(judged > 100 && misjudged.length === 0);
assert.ok(refused.length <= 2 && refused.every((message) => message.includes("never fetches")));
