import { buildSync } from "esbuild";
import { fileURLToPath } from "node:url";
import type { Bundle } from "../../schema/bundle.js";
import { programOf } from "./program.js";

/** The text of index.js: an ES module that imports nothing, with only the part of the runtime that it calls. */
export function validatorModule(bundle: Bundle): string {
  const imports = `import * as runtime from "./runtime/index.js";`;
  const contents = [imports, programOf(bundle), ...bundle.exported.map(exportsOf), "export {};"].join("\n");
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    format: "esm",
    platform: "neutral",
    tsconfigRaw: {},
    write: false,
    logLevel: "silent",
  });
  // esbuild's comments hold paths, which differ from one installation to the next.
  return outputFiles[0]!.text.replace(/^ *\/\/ .*\n/gm, "");
}

/** The local names have a `$`, so that a definition called `Object` or `Date` hides nothing. */
function exportsOf(key: string): string {
  return `
    const is$${key} = /* @__PURE__ */ runtime.guard(check$${key});
    const validate$${key} = /* @__PURE__ */ runtime.validator(is$${key}, about$${key});
    const parse$${key} = /* @__PURE__ */ runtime.parser(validate$${key}, "${key}");
    const schema$${key} = /* @__PURE__ */ runtime.standardSchema(validate$${key});
    export { is$${key} as is${key}, validate$${key} as validate${key}, parse$${key} as parse${key}, schema$${key} as ${key} };`;
}
