import { AssayError } from "../io/error.js";
import { invalidSamples, type Samples, validSamples } from "../sample/sample.js";
import { bundleOf, loadSchemaArgument, type SchemaOptions } from "../schema/load.js";

export interface SampleOptions extends SchemaOptions {
  /** How many values: 10 by default. */
  count?: number;
  /** The same seed and count give the same values. */
  seed?: number;
  /** Near misses, each with one fault, in place of valid values. */
  invalid?: boolean;
  /** Also reach the bounds that only a large value does. */
  large?: boolean;
  onWarning?(message: string): void;
}

/** `schema` is a path as on the command line, or a schema that is in memory. Values are drawn as they are asked for. */
export function samplesOf(schema: unknown, options: SampleOptions = {}): Samples {
  const { count = 10, seed = Math.random() * 2 ** 32, invalid, large, onWarning } = options;
  if (!Number.isInteger(count) || count < 0)
    throw new AssayError(`The count of samples must be a whole number from 0 up, not ${count}.`);
  const loaded = typeof schema === "string" ? loadSchemaArgument(schema, options) : bundleOf(schema, options);
  for (const warning of loaded.warnings) onWarning?.(warning);
  return (invalid ? invalidSamples : validSamples)(loaded, count, seed, large);
}
