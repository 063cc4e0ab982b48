import standalone from "ajv/dist/standalone/index.js";
import { buildSync } from "esbuild";
import { fileURLToPath } from "node:url";
import type { Bundle } from "../../schema/bundle.js";
import { ajvFor } from "./compile.js";

/** The text of index.js. */
export function validatorModule(bundle: Bundle): string {
  const checks = standalone.default(
    ajvFor(bundle),
    Object.fromEntries(bundle.exported.map((key) => [`is${key}`, key])),
  );
  const rest = bundle.exported.map(
    (key) => `
export const validate${key} = (value) => is${key}(value) ? { value } : { issues: is${key}.errors.map((e) => ({ message: e.message, path: e.instancePath.split("/").slice(1) })) };
export function parse${key}(value) { const { issues } = validate${key}(value); if (issues) throw new TypeError(issues[0].message); return value; }
const standard${key} = { "~standard": { version: 1, vendor: "assay", validate: validate${key} } };
export { standard${key} as ${key} };`,
  );
  const stdin = { contents: checks + rest.join(""), resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  return buildSync({ stdin, bundle: true, format: "esm", write: false, minify: true }).outputFiles[0]!.text;
}
