import type { Json } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import { allOf, type Alternative, schemasAtIndex, sizeRange } from "../../logic/alternative.js";
import { not } from "../../logic/complement.js";
import { fingerprint } from "../../logic/judge.js";
import { type Dice, type Draw, SMALLEST } from "./dice.js";

export const LONGEST_ARRAY = 100_000;
/** A maximum up to this is often drawn. A greater one is reached only by aiming at it. */
const USUAL_MAXIMUM = 12;
const TRIES_FOR_A_NEW_ITEM = 200;

export function arrayDraw(alternative: Alternative, drawOf: (schemas: readonly Schema[]) => Draw): Draw {
  const quotas = alternative.parts.flatMap(({ schema: { contains, minContains = 1, maxContains = Infinity } }) =>
    contains === undefined ? [] : [{ contains, min: minContains, max: maxContains }],
  );
  const { max, min: minItems } = sizeRange(alternative, "Items");
  const min = Math.max(minItems, ...quotas.map((quota) => quota.min));
  if (min > Math.min(max, LONGEST_ARRAY) || quotas.some((quota) => quota.min > quota.max)) return () => undefined;

  const prefix = Math.max(0, ...allOf(alternative, "prefixItems").map((items) => items.length));
  const slots = Array.from({ length: prefix + 1 }, (_, index) => schemasAtIndex(alternative, index));
  const plain: Draw[] = [];
  const unique = allOf(alternative, "uniqueItems").includes(true);
  const repeats = alternative.unless.some((it) => it.uniqueItems);

  function lengthFor(dice: Dice, size: number): number {
    if (size <= 0) return min;
    if (max <= USUAL_MAXIMUM && dice.chance(0.15)) return max;
    return Math.min(max, dice.chance(0.15) ? min : Math.max(min, dice.below(prefix + 1)) + dice.below(4));
  }

  /** For each index, the `contains` schemas that its item must pass or fail. */
  function shareOut(dice: Dice, length: number): Schema[][] {
    const shares = Array.from({ length }, (): Schema[] => []);
    for (const quota of quotas) {
      const passing = Math.min(quota.max, quota.min + (dice.chance(0.3) ? dice.below(length + 1) : 0));
      for (const [rank, share] of dice.shuffled(shares).entries())
        if (rank < passing) share.push(quota.contains);
        else if (quota.max < length) share.push(not(quota.contains));
    }
    return shares;
  }

  return (dice, size) => {
    const length = lengthFor(dice, size);
    const shares = quotas.length > 0 ? shareOut(dice, length) : undefined;
    const seen = unique ? new Set<string>() : undefined;
    const array: Json[] = [];
    for (let index = 0; index < length; index++) {
      const slot = Math.min(index, prefix);
      const schemas = slots[slot] as Schema[];
      const draw = shares ? drawOf([...schemas, ...(shares[index] as Schema[])]) : (plain[slot] ??= drawOf(schemas));
      const item = seen ? unseen(draw, seen, dice, size - 1, index < min) : draw(dice, size - 1);
      if (item === undefined) return index >= min && !shares ? array : undefined;
      array.push(item);
    }
    if (repeats) array[dice.between(1, length - 1)] = structuredClone(array[0] as Json);
    return array;
  };
}

function unseen(draw: Draw, seen: Set<string>, dice: Dice, size: number, needed: boolean): Json | undefined {
  const tries = needed ? TRIES_FOR_A_NEW_ITEM + 10 * seen.size : 3;
  for (let attempt = 0; attempt < tries; attempt++) {
    if (attempt > 0) dice.room = Math.max(dice.room, 5);
    const item = draw(dice, attempt === 0 ? size : Math.max(size, Math.min(SMALLEST + attempt, 2)));
    if (item === undefined) return undefined;
    if (seen.size < seen.add(fingerprint(item)).size) return item;
  }
  return undefined;
}
