import type { Arbitrary } from "fast-check";
import { nearMissOf } from "../sample/near-miss.js";
import { arbitraryOf } from "../sample/valid.js";
import type { Contract } from "../contract/contract.js";
import { suggest } from "../io/suggest.js";
import type { Dice } from "./dice.js";

const arbitraries = new WeakMap<object, Map<string, Arbitrary<unknown>>>();

function cached(contract: Contract, key: string, make: () => Arbitrary<unknown>): Arbitrary<unknown> {
  const ofContract = arbitraries.get(contract.manifest) ?? new Map<string, Arbitrary<unknown>>();
  arbitraries.set(contract.manifest, ofContract);
  if (!ofContract.has(key)) ofContract.set(key, make());
  return ofContract.get(key) as Arbitrary<unknown>;
}

export function drawValid(contract: Contract, dice: Dice, definition: string): unknown {
  const { bundle } = contract.manifest;
  return dice.generate(
    cached(contract, `valid ${definition}`, () => {
      if (bundle.exported.includes(definition))
        return arbitraryOf(bundle, definition, (value) => contract.is(definition, value));
      throw contract.model.fault(
        `it draws the unknown definition "${definition}".${suggest(definition, bundle.exported)}`,
      );
    }),
  );
}

export function drawNearMiss(contract: Contract, dice: Dice, definition: string): unknown {
  const is = (value: unknown): boolean => contract.is(definition, value);
  const make = (): Arbitrary<unknown> => nearMissOf(contract.manifest.bundle, definition, is).map(({ value }) => value);
  return dice.generate(cached(contract, `near miss ${definition}`, make));
}
