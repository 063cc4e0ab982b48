import { mixed } from "./fingerprint.js";

/** Seeded random numbers: a Weyl sequence through MurmurHash3's finaliser. Fast, and not for secrets. */
export class Random {
  #state: number;

  /** With a label, such as a run's id, the numbers depend on the seed and the label alone, and differ by label. */
  constructor(seed: number, label?: string) {
    this.#state = label === undefined ? seed | 0 : hashOf(`${seed} ${label}`);
  }

  /** From 0 up to but not including 1. */
  fraction(): number {
    return (mixed((this.#state = (this.#state + 0x9e3779b9) | 0)) >>> 0) / 2 ** 32;
  }

  /** From 0 up to but not including `count`. */
  below(count: number): number {
    if (count <= 2 ** 32) return Math.floor(this.fraction() * count);
    return Math.floor((this.fraction() + this.below(2 ** 21) / 2 ** 53) * count);
  }

  /** From `min` to `max`, both included. */
  integer(min: number, max: number): number {
    return min + this.below(max - min + 1);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** An empty list gives undefined, whatever the type says. */
  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)] as Item;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result: Item[] = [];
    for (const [i, item] of items.entries()) {
      const at = this.below(i + 1);
      result[i] = result[at] as Item;
      result[at] = item;
    }
    return result;
  }
}

function hashOf(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = mixed(hash + text.charCodeAt(i));
  return hash | 0;
}

/** Undefined if nothing weighs anything. */
export function pickWeighted<Item>(
  random: Random,
  items: readonly Item[],
  weightOf: (item: Item) => number,
): Item | undefined {
  let total = 0;
  const sums = items.map((item) => (total += weightOf(item)));
  const point = random.fraction() * total;
  return items[sums.findIndex((sum) => point < sum)];
}
