import fc, { type Arbitrary } from "fast-check";
import type { Json } from "../json/value.js";
import { arbitraryOf } from "../sample/valid.js";
import { bundleOf, type SchemaOptions } from "../schema/load.js";

export function arbitraryFor(schema: unknown, options?: SchemaOptions): Arbitrary<Json> {
  const { bundle } = bundleOf(schema, options);
  const values = arbitraryOf(bundle, bundle.root as string);
  // A schema without values is reported here, and not in the middle of a property.
  fc.sample(values, { numRuns: 1, seed: 0 });
  return values;
}
