import type { LoadedSchemas } from "../schema/load.js";
import { reachableFrom } from "../schema/parts.js";
import type { Emit, OutputOptions } from "./config.js";
import { declarationsOf } from "./declarations.js";
import { enumLists } from "./enums.js";
import { markAsModule, type Output } from "./output.js";
import { bodyKeys, defineParameters } from "./parameters.js";
import { routeTypes } from "./paths.js";
import { select, type Selection } from "./select.js";
import { createSolver } from "./types/solve.js";

/** What the folder `out` should hold for these schemas. */
export async function outputOf(
  args: string[],
  loaded: LoadedSchemas,
  options: OutputOptions,
  notice: string,
): Promise<Output> {
  const { out, emit = "js" } = options;
  const files = await emitFiles(select(args, loaded, options), emit, notice);
  const output = { folder: out, files, isExclusive: false, warnings: [...loaded.warnings], inputs: loaded.files };
  if (files.has("index.js")) markAsModule(output, notice, emit === "js" ? "module" : "commonjs");
  return output;
}

/** The text of each file, by name. */
async function emitFiles(selection: Selection, emit: Emit, notice: string): Promise<Map<string, string>> {
  const { apis } = selection;
  const whole = { definitions: { ...selection.bundle.definitions }, exported: [...selection.bundle.exported] };
  const routes = routeTypes(apis, defineParameters(apis, whole));
  const used = reachableFrom([...whole.exported, ...apis.flatMap(bodyKeys)], whole.definitions);
  const definitions = Object.fromEntries(Object.entries(whole.definitions).filter(([key]) => used.has(key)));
  const bundle = { definitions, exported: whole.exported };

  const indexed = reachableFrom(selection.indexed, whole.definitions);
  const namedKeysOnly = new Set([...used].filter((key) => !indexed.has(key)));
  const solver = createSolver(definitions);
  const validators = emit === "types" ? "none" : emit === "ts" ? "after" : "beside";
  const types = [declarationsOf(bundle, { validators, namedKeysOnly, solver }), ...routes].join("\n");
  const header = `// ${notice}\n/* eslint-disable */\n`;
  if (emit === "types") return new Map([["index.d.ts", header + types]]);

  const lists = [...enumLists(bundle, solver)];
  const each = (line: (name: string, list: string) => string): string =>
    lists.map((it) => `${line(...it)};\n`).join("");
  // The validators' writers are loaded late, since esbuild and Ajv take longer to load than most types take to write.
  if (emit === "ts") {
    const values = each((name, list) => `export const ${name} = ${list} as const`);
    const { typeScriptModule } = await import("./typescript.js");
    return new Map([["index.ts", header + typeScriptModule(bundle, types) + values]]);
  }
  const { commonJsModule, validatorModule } = await import("./validators/module.js");
  const code = (emit === "js" ? validatorModule : commonJsModule)(bundle);
  const values = each((name, list) => `${emit === "js" ? "export const " : "exports."}${name} = ${list}`);
  const declared = each((name, list) => `export declare const ${name}: readonly ${list}`);
  return new Map([
    ["index.js", header + code + values],
    ["index.d.ts", header + [types, declared].filter(Boolean).join("\n")],
  ]);
}
