// Verdicts and messages on the hard schemas, and one issue for one wrong field in documents of the real ones.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { WORKLOADS } from "../../bench/validator-documents.js";
import { compileBundle, compileSchema } from "../../tools/codegen/validators/compile.js";
import { isObject, valueAt, withValueAt, type Path } from "../../tools/json/value.js";
import { loadSchemaArgument } from "../../tools/schema/load.js";

interface Entry {
  id: string;
  area: string;
  schema: unknown;
  valid: unknown[];
  invalid: unknown[];
}

const ISSUES: Record<string, unknown> = {
  "oneof-errors-from-wrong-branches": [{ path: ["ms"], message: 'expected an integer, found "5"' }],
  "extra-key-not-named-in-message": [{ path: ["colur"], message: 'unexpected key "colur". Did you mean "colour"?' }],
};

const entries: Entry[] = JSON.parse(readFileSync("../shared/data/hard-schemas.json", "utf8"));
for (const { id, area, schema, valid, invalid } of entries) {
  const { is, validate } = compileSchema(schema);
  for (const value of valid) assert.ok(is(value) && !validate(value).issues, `${id}: ${JSON.stringify(value)}`);
  for (const value of invalid) assert.ok(!is(value) && validate(value).issues, `${id}: ${JSON.stringify(value)}`);
  if (area === "errors") assert.deepEqual(validate(invalid[0]).issues, ISSUES[id]);
}
console.log(`${entries.length} hard schemas: right`);

function pathsIn(value: unknown, path: Path = []): Path[] {
  const parts = Array.isArray(value) ? [...value.entries()].slice(0, 5) : isObject(value) ? Object.entries(value) : [];
  return parts.flatMap(([key, part]) => [[...path, key], ...pathsIn(part, [...path, key])]);
}

/** The field given another type, a slip in its text, no value at all, and a neighbour that does not belong. */
function slipsAt(document: unknown, path: Path): [Path, unknown][] {
  const value = valueAt(document, path);
  const others = [typeof value === "string" ? 7 : "7", ...(typeof value === "string" ? [`${value}q`] : [])];
  const slips = others.map((other): [Path, unknown] => [path, other]);
  if (typeof path.at(-1) === "string") slips.push([path, undefined], [[...path.slice(0, -1), "stray"], 1]);
  return slips;
}

for (const { name, file, small, large } of WORKLOADS) {
  const { bundle } = loadSchemaArgument(file);
  const validate = compileBundle(bundle).validate(bundle.root!);
  let [refused, named] = [0, 0];
  for (const document of [...small, ...large])
    for (const [path, value] of pathsIn(document).flatMap((at) => slipsAt(document, at))) {
      const { issues } = validate(withValueAt(document, path, value));
      if (!issues) continue;
      refused++;
      if (issues.length === 1 && issues[0]!.path.join() === path.join()) named++;
      else console.error(`✗ ${name}: ${path.join(".")} = ${JSON.stringify(value)} gave ${JSON.stringify(issues)}`);
    }
  console.log(`${name}: ${named} of ${refused} wrong fields gave one issue, at that field`);
  if (refused === 0 || named < refused) process.exitCode = 1;
}
