import type { Json } from "../../json/value.js";

const ROOM = 250;

/** A seeded source of chance for one value, with the count of parts that the value may still grow by. */
export class Dice {
  room = ROOM;
  #state: number;

  constructor(seed: number) {
    this.#state = seed | 0;
  }

  /** Ready for another value. */
  refilled(): this {
    this.room = ROOM;
    return this;
  }

  /** From 0 up to but not including 1: a Weyl sequence through MurmurHash3's finaliser. */
  fraction(): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  below(count: number): number {
    return Math.floor(this.fraction() * count);
  }

  between(min: number, max: number): number {
    return min + this.below(max - min + 1);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result: T[] = [];
    for (const [i, item] of items.entries()) {
      const at = this.below(i + 1);
      result[i] = result[at] as T;
      result[at] = item;
    }
    return result;
  }
}

/**
 * One try at a value; undefined when it came to nothing. `size` falls by one at each level of nesting, and at zero or
 * below nothing optional is drawn.
 */
export type Draw = (dice: Dice, size: number) => Json | undefined;

/** The size that asks for the plainest value. */
export const SMALLEST = -6;
