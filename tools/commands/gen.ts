import { EMITS, readConfig, type OutputOptions } from "../codegen/config.js";
import { outputOf } from "../codegen/emit.js";
import { noticeOf, settle, type Generated, type Output } from "../codegen/output.js";
import { AssayError } from "../io/error.js";
import { suggest } from "../io/suggest.js";
import { everyOperation } from "../schema/openapi/api.js";
import { loadSchemas } from "../schema/load.js";

export interface GenerateOptions extends OutputOptions {
  /** Write nothing, and only report the drift. */
  check?: boolean;
}

/** Types and validators for schema files, OpenAPI documents, or single definitions given as `file#Definition`. */
export async function generate(schemas: string | readonly string[], options: GenerateOptions): Promise<Generated> {
  if (!options?.out) throw new AssayError("Say where to write, with --out DIR.");
  return settle([await outputFor([schemas].flat(), options)], options.check ?? false);
}

/** Every output that a config file lists. If one cannot be made, none is written. */
export async function generateConfigured(file: string, check = false): Promise<Generated> {
  const outputs: Output[] = [];
  for (const { schemas, ...options } of await readConfig(file)) outputs.push(await outputFor(schemas, options));
  const generated = settle(outputs, check);
  return { ...generated, inputs: [file, ...generated.inputs] };
}

async function outputFor(schemas: string[], options: OutputOptions): Promise<Output> {
  const { emit = "js", name, map } = options;
  if (!EMITS.includes(emit)) throw new AssayError(`Cannot emit ${JSON.stringify(emit)}.${suggest(emit, EMITS)}`);
  if (schemas.length === 0) throw new AssayError("Name at least one schema.");
  const loaded = loadSchemas(schemas, { name, map });
  if (loaded.keysOf.flat().length === 0 && loaded.apis.flatMap(everyOperation).length === 0)
    throw new AssayError(`${schemas.join(", ")}: there is no schema in it.`);
  return outputOf(schemas, loaded, options, noticeOf());
}
