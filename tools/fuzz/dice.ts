import { createHash } from "node:crypto";
import { type Arbitrary, Random } from "fast-check";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Thrown by `pick` on an empty list. It is no Error, since a stack trace would cost more than the draw. */
export const NOTHING_TO_PICK: symbol = Symbol("nothing to pick");

export interface Dice {
  integer(min: number, max: number): number;
  chance(probability: number): boolean;
  pick<Item>(items: readonly Item[]): Item;
  generate<Value>(arbitrary: Arbitrary<Value>): Value;
}

/** A run's choices depend only on the main seed and its own id, so shards and threads do not change the work. */
export function createDice(seed: number, runId: string): Dice {
  const hash = createHash("sha1").update(`${seed} ${runId}`).digest();
  const random = new Random(xoroshiro128plus(hash.readInt32LE(0)));
  const quick = xoroshiro128plus(hash.readInt32LE(4));
  quick.jump();
  // The small choices are most of the draws, and need neither exact uniformity nor its cost.
  const fraction = (): number => (quick.next() >>> 0) / 2 ** 32;
  return {
    integer: (min, max) => random.nextInt(min, max),
    chance: (probability) => fraction() < probability,
    pick<Item>(items: readonly Item[]): Item {
      if (items.length === 0) throw NOTHING_TO_PICK;
      return items[Math.floor(fraction() * items.length)] as Item;
    },
    generate: (arbitrary) => arbitrary.generate(random, undefined).value,
  };
}
