import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import type { Bundle } from "../../schema/bundle.js";

export interface Issue {
  message: string;
  path: (string | number)[];
}
export type Result<T = unknown> = { value: T; issues?: undefined } | { issues: Issue[] };

export interface CompiledBundle {
  is(key: string): (value: unknown) => boolean;
  validate(key: string): (value: unknown) => Result;
}

export function ajvFor(bundle: Bundle): Ajv2020 {
  const code = { source: true, esm: true };
  const ajv = new Ajv2020({ strict: false, validateSchema: false, ownProperties: true, multipleOfPrecision: 9, code });
  formats.default(ajv);
  for (const [key, schema] of Object.entries(bundle.definitions)) ajv.addSchema({ allOf: [schema] }, key);
  return ajv;
}

export function compileBundle(bundle: Bundle): CompiledBundle {
  const ajv = ajvFor(bundle);
  return {
    is: (key) => ajv.getSchema(key) as (value: unknown) => boolean,
    validate: (key) => (value) => {
      const check = ajv.getSchema(key)!;
      if (check(value)) return { value };
      return { issues: check.errors!.map((e) => ({ message: e.message!, path: e.instancePath.split("/").slice(1) })) };
    },
  };
}
