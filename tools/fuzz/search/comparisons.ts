import type { Observer, SiteKind } from "../../contract/instrument.js";

export interface Comparison {
  site: number;
  kind: SiteKind;
  left: unknown;
  right: unknown;
}

const MOST_KEPT = 1500;

/** How a site came out. The first three are a boundary: equal numbers, and those one apart. */
const [EQUAL, ONE_BELOW, ONE_ABOVE, HOLDS, FAILS, BEFORE, FURTHER] = [0, 1, 2, 3, 4, 5, 6];
const RESULTS = 16;

/** Distances are told apart while they are small, so that the search sees a count approach its limit. */
function resultOf(difference: number): number {
  const distance = Math.abs(difference);
  if (distance <= 1) return distance === 0 ? EQUAL : difference < 0 ? ONE_BELOW : ONE_ABOVE;
  return FURTHER + (distance <= 2 ? 0 : distance <= 4 ? 2 : 4) + (difference < 0 ? 0 : 1);
}

export const isBoundary = (branch: number): boolean => branch % RESULTS <= ONE_ABOVE;

/** What one step of an instrumented reference compared. A branch is a site with one of its results. */
export class ComparisonLog implements Observer {
  branches: number[] = [];
  private readonly stamps: Uint32Array;
  private stamp = 1;
  private count = 0;
  private readonly sites: number[] = [];
  private readonly operands: unknown[] = [];

  constructor(private readonly kinds: readonly SiteKind[]) {
    this.stamps = new Uint32Array(kinds.length * RESULTS);
  }

  clear(): void {
    this.branches = [];
    this.stamp++;
    this.count = 0;
  }

  compare(site: number, left: unknown, right: unknown): void {
    if (typeof left === "number" && typeof right === "number") this.reach(site, resultOf(left - right));
    else if (this.kinds[site] !== "member") {
      const areTexts = typeof left === "string" && typeof right === "string";
      this.reach(
        site,
        left === right ? HOLDS : areTexts && this.kinds[site] === "order" && left < right ? BEFORE : FAILS,
      );
      if (!areTexts) return;
    }
    if (this.count === MOST_KEPT) return;
    this.sites[this.count] = site;
    this.operands[2 * this.count] = left;
    this.operands[2 * this.count++ + 1] = right;
  }

  test(site: number, value: unknown): void {
    this.reach(site, value ? HOLDS : FAILS);
  }

  /** Those of two numbers, of two strings, or of a collection and an item, in order. */
  comparisons(): Comparison[] {
    const comparisons: Comparison[] = [];
    for (let i = 0; i < this.count; i++) {
      const site = this.sites[i] as number;
      const kind = this.kinds[site] as SiteKind;
      comparisons.push({ site, kind, left: this.operands[2 * i], right: this.operands[2 * i + 1] });
    }
    return comparisons;
  }

  private reach(site: number, result: number): void {
    const branch = site * RESULTS + result;
    if (this.stamps[branch] === this.stamp) return;
    this.stamps[branch] = this.stamp;
    this.branches.push(branch);
  }
}
