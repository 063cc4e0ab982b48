import type { Arbitrary } from "fast-check";
import type { Json } from "../json/value.js";
import type { SchemaOptions } from "../schema/load.js";

/** A fast-check arbitrary of the schema's valid values, which shrinks to valid values. Rejects if there are none. */
export async function arbitrary<T = Json>(schema: unknown, options?: SchemaOptions): Promise<Arbitrary<T>> {
  const [{ bundleOf }, { arbitraryOf }, { default: fc }] = await Promise.all([
    import("../schema/load.js"),
    import("./valid.js"),
    import("fast-check"),
  ]);
  const { bundle } = bundleOf(schema, options);
  const values = arbitraryOf(bundle, bundle.root as string);
  fc.sample(values, { numRuns: 1, seed: 0 });
  return values as Arbitrary<T>;
}
