import type { Random } from "../../json/random.js";
import type { Json } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import { allOf, type Alternative, schemasAtIndex, sizeRange } from "../../logic/alternative.js";
import { not } from "../../logic/complement.js";
import { canonicalText } from "../../logic/equality.js";
import { type ValueDraw, type Members, SMALLEST } from "./draw.js";

export const LONGEST_ARRAY = 100_000;
/** A maximum up to this is often drawn. A greater one is reached only by aiming at it. */
const USUAL_MAXIMUM = 12;
const TRIES_FOR_A_NEW_ITEM = 200;

export function arrayDraw(alternative: Alternative, { drawOf, budget }: Members): ValueDraw {
  const quotas = alternative.parts.flatMap(({ schema: { contains, minContains = 1, maxContains = Infinity } }) =>
    contains === undefined ? [] : [{ contains, min: minContains, max: maxContains }],
  );
  const { max, min: minItems } = sizeRange(alternative, "Items");
  const min = Math.max(minItems, ...quotas.map((quota) => quota.min));
  if (min > Math.min(max, LONGEST_ARRAY) || quotas.some((quota) => quota.min > quota.max)) return () => undefined;

  const prefix = Math.max(0, ...allOf(alternative, "prefixItems").map((items) => items.length));
  const slots = Array.from({ length: prefix + 1 }, (_, index) => schemasAtIndex(alternative, index));
  const plain: ValueDraw[] = [];
  const unique = allOf(alternative, "uniqueItems").includes(true);
  const repeats = alternative.unless.some((it) => it.uniqueItems);

  function lengthFor(random: Random, size: number): number {
    if (size <= 0) return min;
    if (max <= USUAL_MAXIMUM && random.chance(0.15)) return max;
    return Math.min(max, random.chance(0.15) ? min : Math.max(min, random.below(prefix + 1)) + random.below(4));
  }

  /** For each index, the `contains` schemas that its item must pass or fail. */
  function shareOut(random: Random, length: number): Schema[][] {
    const shares = Array.from({ length }, (): Schema[] => []);
    for (const quota of quotas) {
      const passing = Math.min(quota.max, quota.min + (random.chance(0.3) ? random.below(length + 1) : 0));
      for (const [rank, share] of random.shuffled(shares).entries())
        if (rank < passing) share.push(quota.contains);
        else if (quota.max < length) share.push(not(quota.contains));
    }
    return shares;
  }

  return (random, size) => {
    const length = lengthFor(random, size);
    const shares = quotas.length > 0 ? shareOut(random, length) : undefined;
    const seen = unique ? new Set<string>() : undefined;
    const array: Json[] = [];
    for (let index = 0; index < length; index++) {
      const slot = Math.min(index, prefix);
      const schemas = slots[slot] as Schema[];
      const draw = shares ? drawOf([...schemas, ...(shares[index] as Schema[])]) : (plain[slot] ??= drawOf(schemas));
      const item = seen ? unseen(draw, seen, random, size - 1, index < min) : draw(random, size - 1);
      if (item === undefined) return index >= min && !shares ? array : undefined;
      array.push(item);
    }
    if (repeats) array[random.integer(1, length - 1)] = structuredClone(array[0] as Json);
    return array;
  };

  function unseen(draw: ValueDraw, seen: Set<string>, random: Random, size: number, needed: boolean): Json | undefined {
    const tries = needed ? TRIES_FOR_A_NEW_ITEM + 10 * seen.size : 3;
    for (let attempt = 0; attempt < tries; attempt++) {
      if (attempt > 0) budget.parts = Math.max(budget.parts, 5);
      const item = draw(random, attempt === 0 ? size : Math.max(size, Math.min(SMALLEST + attempt, 2)));
      if (item === undefined) return undefined;
      if (seen.size < seen.add(canonicalText(item)).size) return item;
    }
    return undefined;
  }
}
