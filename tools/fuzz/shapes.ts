import type { Contract } from "../contract/contract.js";
import { AssayError } from "../io/error.js";
import { memoised } from "../json/memo.js";
import type { Random } from "../json/random.js";
import { spaceOf } from "../logic/space.js";
import { INVALID } from "../logic/verdict.js";
import { faultsOf } from "../sample/faults.js";
import type { Bundle, Schema } from "../schema/bundle.js";

const rootFaults = memoised((bundle: Bundle) => faultsOf(bundle, bundle.root as string));

/** A value that misses the root schema by one fault. The first runs take each fault in turn. */
export function drawNearMiss(contract: Contract, random: Random, index: number): unknown {
  const { bundle } = contract.manifest;
  const root = bundle.root as string;
  const faults = rootFaults(bundle);
  for (let tries = 0; faults.length > 0 && tries < 100 + 20 * faults.length; tries++) {
    const { path, resolve } = (tries === 0 && index % 2 === 0 && faults[index / 2]) || random.pick(faults);
    const value = resolve()?.draw(random, path.length + random.below(3));
    if (value === undefined || contract.is(root, value)) continue;
    if (spaceOf(bundle).judge(bundle.definitions[root] as Schema, value) === INVALID) return value;
  }
  throw new AssayError(`${root}: found no invalid value.`);
}
