import { buildSync } from "esbuild";
import { fileURLToPath } from "node:url";
import type { Bundle } from "../../schema/bundle.js";
import { programOf } from "./program.js";

export type ModuleSyntax = "js" | "cjs" | "ts";

/** What is exported for each definition: the prefix of its local name, that of its exported name, and its type. */
const EXPORTS: [local: string, exported: string, type: (key: string) => string][] = [
  ["is", "is", (key) => `(value: unknown) => value is ${key}`],
  ["validate", "validate", (key) => `(value: unknown) => $Result<${key}>`],
  ["parse", "parse", (key) => `(value: unknown) => ${key}`],
  ["schema", "", (key) => `$Schema<${key}>`],
];

/** A module that imports nothing, with only the part of the runtime that it calls. */
export function validatorModule(bundle: Bundle, syntax: ModuleSyntax = "js"): string {
  const names = bundle.exported.flatMap((key) =>
    EXPORTS.map(([local, exported, type]) => ({ local: `${local}$${key}`, name: exported + key, type: type(key) })),
  );
  const imports = `import * as runtime from "./runtime/index.js";`;
  const kept = `export {${names.map(({ local }) => local)}};`;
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
  const code = outputFiles[0]!.text.replace(/^ *\/\/ .*\n/gm, "").replace(/^export \{\n[^}]*\};\n/m, "");
  if (syntax === "cjs") {
    // Plain assignments, which Node can find when an ES module imports this one.
    const assignments = names.map(({ local, name }) => `exports.${name} = ${local};\n`);
    return `"use strict";\nObject.defineProperty(exports, "__esModule", { value: true });\n${code}${assignments.join("")}`;
  }
  const clause = `export {\n${names.map(({ local, name }) => `  ${local} as ${name}`).join(",\n")}\n};\n`;
  if (syntax === "js") return code + clause;
  const types = new Map(names.map(({ local, type }) => [local, type]));
  const annotated = (line: string, local: string): string =>
    types.has(local) ? `const ${local}: ${types.get(local)} =` : line;
  return code.replace(/^var (\S+) =/gm, annotated) + clause;
}

/** The local names have a `$`, so that a definition called `Object` or `Date` hides nothing. */
function validatorsOf(key: string): string {
  return `
    const is$${key} = /* @__PURE__ */ runtime.guard(check$${key});
    const validate$${key} = /* @__PURE__ */ runtime.validator(is$${key}, about$${key});
    const parse$${key} = /* @__PURE__ */ runtime.parser(validate$${key}, "${key}");
    const schema$${key} = /* @__PURE__ */ runtime.standardSchema(validate$${key});`;
}
