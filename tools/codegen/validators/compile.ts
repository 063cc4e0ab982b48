import type { Bundle } from "../../schema/bundle.js";
import { bundleOf, type SchemaOptions } from "../../schema/load.js";
import { programOf } from "./program.js";
import type { Definition } from "./runtime/explain.js";
import * as runtime from "./runtime/index.js";
import type { Result } from "./runtime/validator.js";

export type { Issue } from "./runtime/fault.js";
export type { Result };

export interface CompiledBundle {
  is(key: string): (value: unknown) => boolean;
  validate(key: string): (value: unknown) => Result;
}

export interface Validator<T = unknown> {
  is(value: unknown): value is T;
  validate(value: unknown): Result<T>;
  /** Gives the value back, or throws a TypeError that has `issues`. */
  parse(value: unknown): T;
}

/** Runs in this process the code that `gen` writes. */
export function compileBundle(bundle: Bundle): CompiledBundle {
  const entries = Object.keys(bundle.definitions).map((key) => `[${JSON.stringify(key)}, about$${key}]`);
  const run = new Function("runtime", `"use strict";\n${programOf(bundle)}\nreturn new Map([${entries}]);`);
  const definitions: Map<string, Definition> = run({ ...runtime });
  const is: CompiledBundle["is"] = (key) => runtime.guard(definitions.get(key)!()[0]);
  return { is, validate: (key) => runtime.validator(is(key), definitions.get(key)!) };
}

export function compileSchema<T>(schema: unknown, options?: SchemaOptions): Validator<T> {
  const { bundle } = bundleOf(schema, options);
  const compiled = compileBundle(bundle);
  const validate = compiled.validate(bundle.root!);
  return { is: compiled.is(bundle.root!), validate, parse: runtime.parser(validate, "value") } as Validator<T>;
}
