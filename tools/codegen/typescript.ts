import type { Bundle } from "../schema/bundle.js";
import { exportClause, exportsOf, validatorCode } from "./validators/module.js";

const UNCHECKED = "// @ts-nocheck: the validators are JavaScript. Code that imports this file is checked in full.\n";

const TYPES: Record<string, (key: string) => string> = {
  is: (key) => `(value: unknown) => value is ${key}`,
  validate: (key) => `(value: unknown) => $Result<${key}>`,
  parse: (key) => `(value: unknown) => ${key}`,
  schema: (key) => `$Schema<${key}>`,
};

/** The declarations and the validators as one file of TypeScript, whose every export has a written type. */
export function typeScriptModule(bundle: Bundle, declarations: string): string {
  const code = validatorCode(bundle);
  // A constant called `Error` would hide that global from the validators. Its value and type then share a local name,
  // since tsc cannot emit declarations for a type that is exported beside a renamed value.
  const used = new Set(code.match(/(?<![\w$"])[A-Z_]\w*(?![\w$"])/g));
  const types = declarations.replace(/^export type (\S+) =/gm, (line, key) =>
    used.has(key) ? `type schema$${key} =` : line,
  );
  const schemas = bundle.exported.map((key) =>
    used.has(key) ? `type ${key} = schema$${key};\n` : `export const ${key}: $Schema<${key}> = schema$${key};\n`,
  );
  const renamed = bundle.exported.flatMap((key) => exportsOf(key).filter(([, name]) => name !== key || used.has(key)));
  const typed = code.replace(
    /^var (is|validate|parse|schema)\$(\S+) =/gm,
    (_, verb: string, key: string) => `const ${verb}$${key}: ${TYPES[verb]!(key)} =`,
  );
  return `${UNCHECKED}${types}\n${typed}${schemas.join("")}${exportClause(renamed)}`;
}
