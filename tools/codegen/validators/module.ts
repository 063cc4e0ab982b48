import { buildSync } from "esbuild";
import { fileURLToPath } from "node:url";
import type { Bundle } from "../../schema/bundle.js";
import { programOf } from "./program.js";

/** The exports of a definition, each with the name that it has inside the module. */
export function exportsOf(key: string): [local: string, name: string][] {
  return [
    ...["is", "validate", "parse"].map((verb): [string, string] => [`${verb}$${key}`, verb + key]),
    [`schema$${key}`, key],
  ];
}

export function exportClause(exports: [local: string, name: string][]): string {
  return `export {\n${exports.map(([local, name]) => `  ${local} as ${name}`).join(",\n")}\n};\n`;
}

/** An ES module that imports nothing. */
export function validatorModule(bundle: Bundle): string {
  return validatorCode(bundle) + exportClause(bundle.exported.flatMap(exportsOf));
}

/** The exports are plain assignments, which Node can find when an ES module imports this one. */
export function commonJsModule(bundle: Bundle): string {
  const assignments = bundle.exported.flatMap(exportsOf).map(([local, name]) => `exports.${name} = ${local};\n`);
  const preamble = `"use strict";\nObject.defineProperty(exports, "__esModule", { value: true });\n`;
  return preamble + validatorCode(bundle) + assignments.join("");
}

/** Declares the validators, with only the part of the runtime that they call, and exports nothing. */
export function validatorCode(bundle: Bundle): string {
  const imports = `import * as runtime from "./runtime/index.js";`;
  const kept = `export {${bundle.exported.flatMap(exportsOf).map(([local]) => local)}};`;
  const { outputFiles } = buildSync({
    stdin: {
      contents: [imports, programOf(bundle), ...bundle.exported.map(validatorsOf), kept].join("\n"),
      resolveDir: fileURLToPath(new URL(".", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    platform: "neutral",
    charset: "utf8",
    tsconfigRaw: {},
    write: false,
    logLevel: "silent",
  });
  // esbuild's comments hold paths, which differ from one installation to the next.
  return outputFiles[0]!.text.replace(/^ *\/\/ .*\n/gm, "").replace(/^export \{\n[^}]*\};\n/m, "");
}

/** The local names have a `$`, so that a definition called `Object` or `Date` hides nothing. */
function validatorsOf(key: string): string {
  return `
    const is$${key} = /* @__PURE__ */ runtime.guard(check$${key});
    const validate$${key} = /* @__PURE__ */ runtime.validator(is$${key}, about$${key});
    const parse$${key} = /* @__PURE__ */ runtime.parser(validate$${key}, "${key}");
    const schema$${key} = /* @__PURE__ */ runtime.standardSchema(validate$${key});`;
}
