import { fingerprint } from "../../json/fingerprint.js";
import type { Random } from "../../json/random.js";

const BITS = 20;

/** A feature is a hash of something that a call reached. */
export function featureOf(a: number, b: number, c = 0, d = 0): number {
  let hash = Math.imul(a ^ 0x5bd1e995, 0x9e3779b1);
  hash = Math.imul((hash ^ (hash >>> 15)) + b, 0x85ebca6b);
  hash = Math.imul((hash ^ (hash >>> 13)) + c, 0xc2b2ae35);
  hash = Math.imul((hash ^ (hash >>> 16)) + d, 0x27d4eb2f);
  return hash >>> (32 - BITS);
}

const codes = new Map<string, number>();

/** For texts of which there are few, such as the ids of rules. */
export function codeOf(text: string): number {
  let code = codes.get(text);
  if (code === undefined) codes.set(text, (code = fingerprint(text) >> 2));
  return code;
}

interface Entry {
  depth: number;
  uses: number;
}

/** Past this count, a feature keeps the start that it has. */
const COMMON = 200;
const TOURNAMENT = 12;
const LISTS_KEPT = 12;

/** How often each feature has been planned, and the corpus: the shortest known way to each. Its size is bounded. */
export class Coverage<Start extends Entry> {
  /** By operation, the ways to the latest reads that showed more than one item. */
  readonly lists = new Map<string, Start[]>();
  private readonly counts = new Uint16Array(2 ** BITS);
  private readonly starts = new Map<number, Start>();
  /** Features by tier: first rules, then branches, then the many combinations. Each tier gets its turn. */
  private readonly tiers: number[][] = [[], [], []];

  get size(): number {
    return this.starts.size;
  }

  countOf(feature: number): number {
    return this.counts[feature] as number;
  }

  /** At least 1 if any feature is new, and near 0 if all are common. */
  rarityOf(features: readonly number[]): number {
    let sum = 0;
    for (const feature of features) {
      const count = (this.counts[feature] as number) + 1;
      sum += 1 / (count * count * count);
    }
    return sum;
  }

  count(features: readonly number[]): void {
    for (const feature of features) if ((this.counts[feature] as number) < 0xffff) (this.counts[feature] as number)++;
  }

  keep(features: readonly number[], tier: number, start: Start): void {
    for (const feature of features) {
      if (this.countOf(feature) > COMMON) continue;
      const known = this.starts.get(feature);
      if (!known) this.tiers[tier]?.push(feature);
      if (!known || start.depth < known.depth || (known.uses > 2 && start.depth < known.depth + 4))
        this.starts.set(feature, start);
    }
  }

  keepList(operation: string, start: Start): void {
    this.lists.set(operation, [...(this.lists.get(operation) ?? []), start].slice(-LISTS_KEPT));
  }

  /** The feature of a tier that was reached after `index` others, and the way to it. */
  at(tier: number, index: number): [feature: number, start: Start] | undefined {
    const feature = this.tiers[tier]?.[index];
    return feature === undefined ? undefined : [feature, this.starts.get(feature) as Start];
  }

  /** A start that leads to something rare, and has not been used much. */
  choose(random: Random): Start | undefined {
    const tier = this.tiers[random.pick([0, 1, 1, 2, 2])] as number[];
    let [best, least] = [undefined as Start | undefined, Infinity];
    for (let i = 0; i < TOURNAMENT && tier.length > 0; i++) {
      const feature = random.pick(tier);
      const start = this.starts.get(feature) as Start;
      const cost = (this.countOf(feature) + 2) * (start.uses + 1) * (start.depth + 8);
      if (cost < least) [best, least] = [start, cost];
    }
    if (best) best.uses++;
    return best;
  }

  /** Starts for the rarest features, those of rules and branches first. */
  rarest(most: number): Start[] {
    const features = this.tiers.flatMap((tier) => tier.toSorted((a, b) => this.countOf(a) - this.countOf(b)));
    return [...new Set(features.map((feature) => this.starts.get(feature) as Start))].slice(0, most);
  }
}
