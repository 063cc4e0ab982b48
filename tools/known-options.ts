import { AssayError } from "./io/error.js";
import { suggest } from "./io/suggest.js";
import type { RunOptions } from "./run/options.js";
import type { SchemaOptions } from "./schema/load.js";
import type { TargetOptions } from "./targets/options.js";

/** Every key of some options. The compiler keeps such a table complete. */
export type Keys<Options> = Record<keyof Options, 1>;

export const MODE_OPTIONS = { clock: 1, skewMs: 1, reset: 1, faults: 1 } as const;
export const TARGET_OPTIONS: Keys<TargetOptions> = {
  module: 1,
  cmd: 1,
  kill: 1,
  url: 1,
  headers: 1,
  timeoutMs: 1,
  tokenCommand: 1,
  rate: 1,
  operations: 1,
  exclude: 1,
  readOnly: 1,
  map: 1,
  ...MODE_OPTIONS,
};
export const RUN_OPTIONS: Keys<RunOptions> = { ...TARGET_OPTIONS, seed: 1, timeMs: 1, signal: 1, onProgress: 1 };
export const SCHEMA_OPTIONS: Keys<SchemaOptions> = { references: 1, assertFormats: 1, map: 1 };

/** A misspelt `module` would certify the reference, and a misspelt `require` would require nothing. Both would pass. */
export function refuseUnknownOptions<Options extends object>(
  caller: string,
  options: Options | undefined,
  known: NoInfer<Keys<Options>>,
): void {
  if (options === undefined) return;
  if (typeof options !== "object" || options === null) throw new AssayError(`${caller} takes an object of options.`);
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(known, key));
  if (unknown !== undefined)
    throw new AssayError(`${caller} has no option "${unknown}".${suggest(unknown, Object.keys(known))}`);
}
