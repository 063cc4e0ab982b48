import type { SchemaOptions } from "../../schema/load.js";
import type { Validator } from "./compile.js";
import type { Validated, ValidateOptions } from "./validate.js";

// The package's main export stays light: the compiler loads on first use.

/** Compiles a JSON Schema to the same code that `assay gen` writes. */
export async function compile<T = unknown>(schema: unknown, options?: SchemaOptions): Promise<Validator<T>> {
  return (await import("./compile.js")).compileSchema(schema, options);
}

/** What `assay validate` does. */
export async function validateFiles(schema: string, inputs: string[], options?: ValidateOptions): Promise<Validated> {
  return (await import("./validate.js")).validateFiles(schema, inputs, options);
}
