import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assay } from "../../testing/assay.js";

export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const object = (properties, optional = []) => ({
  type: "object",
  properties,
  required: Object.keys(properties).filter((key) => !optional.includes(key)),
  additionalProperties: false,
});
export const result = (properties) => ({ anyOf: [object(properties), object({ error: { type: "string" } })] });
export const method = (name, params, schema, optional = []) => ({
  name,
  params: Object.entries(params).map(([param, each]) => ({
    name: param,
    required: !optional.includes(param),
    schema: each,
  })),
  result: { name: "reply", schema },
});

/** A folder with one contract, of an OpenRPC document and the text of a reference. */
export async function workspaceOf(document, reference) {
  const { title } = document.info;
  const folder = mkdtempSync(join(tmpdir(), "assay test "));
  for (const part of ["schemas", "reference"]) mkdirSync(join(folder, part, title), { recursive: true });
  writeFileSync(join(folder, "schemas", title, "openrpc.json"), JSON.stringify(document));
  writeFileSync(join(folder, "reference", title, "index.js"), reference);
  await assay(folder, "gen");
  return { folder, remove: () => rmSync(folder, { recursive: true }) };
}
