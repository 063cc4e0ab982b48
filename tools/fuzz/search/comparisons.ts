import type { Observer, SiteKind } from "../../contract/instrument.js";
import { dayOf, isTimeText } from "../values/instants.js";
import { isTimeOfDay, measureOf } from "../values/measures.js";

export interface Comparison {
  site: number;
  kind: SiteKind;
  left: unknown;
  right: unknown;
}

const MOST_KEPT = 1500;
const MOST_LISTED = 6;

/** How a site came out. The first three are a boundary: equal numbers, and those one apart. */
const [EQUAL, ONE_BELOW, ONE_ABOVE, HOLDS, FAILS, BEFORE, FURTHER] = [0, 1, 2, 3, 4, 5, 6];
/** From here on, the place of an item in a list. */
const LISTED = 12;
/** Two texts that are not the same. */
const OTHER = 19;
const RESULTS = 20;

/** Distances are told apart while they are small, so that the search sees a count approach its limit. */
function resultOf(difference: number): number {
  const distance = Math.abs(difference);
  if (distance <= 1) return distance === 0 ? EQUAL : difference < 0 ? ONE_BELOW : ONE_ABOVE;
  return FURTHER + (distance <= 2 ? 0 : distance <= 4 ? 2 : 4) + (difference < 0 ? 0 : 1);
}

export const siteOf = (branch: number): number => Math.floor(branch / RESULTS);
export const isNumeric = (branch: number): boolean =>
  isBoundary(branch) || (branch % RESULTS >= FURTHER && branch % RESULTS < LISTED);
export const isBoundary = (branch: number): boolean => branch % RESULTS <= ONE_ABOVE;

/** A lookup passes over other things before it finds its own, which says nothing of the rules. */
export const isPassedOver = (branch: number, all: readonly number[]): boolean =>
  branch % RESULTS === OTHER && all.includes(branch - OTHER + HOLDS);

/** What one step of an instrumented reference compared. A branch is a site with one of its results. */
export class ComparisonLog implements Observer {
  branches: number[] = [];
  lastSite = 0;
  /** For each branch, the last row of rules that reached it. Rows are numbered across steps. */
  private readonly stamps: Uint32Array;
  private row = 1;
  private firstRow = 1;
  private count = 0;
  private readonly sites: number[] = [];
  private readonly operands: unknown[] = [];

  constructor(private readonly kinds: readonly SiteKind[]) {
    this.stamps = new Uint32Array(kinds.length * RESULTS);
  }

  clear(): void {
    this.branches = [];
    this.firstRow = ++this.row;
    this.count = 0;
  }

  readonly beginRow = (): void => {
    this.row++;
    this.lastSite = -1;
  };

  branchesOfRow(): number[] {
    return this.branches.filter((branch) => this.stamps[branch] === this.row);
  }

  compare(site: number, left: unknown, right: unknown): void {
    const kind = this.kinds[site];
    if (kind === "equal" && typeof left === "string" && typeof right === "string") {
      this.reach(site, left === right ? HOLDS : OTHER);
      // Of all that a lookup passes over, the first and the last stand for the rest.
      const { count, sites, operands } = this;
      const isPassing = left !== right && sites[count - 1] === site && sites[count - 2] === site;
      if (isPassing && operands[2 * count - 2] !== operands[2 * count - 1]) this.count--;
      this.keep(site, left, right);
    } else if (typeof left === "number" && typeof right === "number" && kind !== "division") {
      this.reach(site, resultOf(left - right));
      this.keep(site, left, right);
    } else this.compareOthers(site, kind, left, right);
  }

  private compareOthers(site: number, kind: SiteKind | undefined, left: unknown, right: unknown): void {
    if (kind === "division") {
      if (typeof left === "number" && typeof right === "number" && left > 0 && right > 1)
        this.divide(site, left, right);
    } else if (kind === "member") {
      // In a short list of texts, such as of statuses, each is a case of its own.
      if (typeof right === "string" && Array.isArray(left) && left.length <= MOST_LISTED)
        this.reach(site, LISTED + 1 + left.indexOf(right));
      this.keep(site, left, right);
    } else if (isTimeText(left) && isTimeText(right)) {
      // Times in one ISO form are in order as texts, and so are often compared as they are.
      const measure = left.length === 10 && right.length === 10 ? dayOf : Date.parse;
      this.compare(site, measure(left), measure(right));
    } else if (isTimeOfDay(left) && isTimeOfDay(right)) this.compare(site, measureOf(left), measureOf(right));
    else {
      const areTexts = typeof left === "string" && typeof right === "string";
      this.reach(site, left === right ? HOLDS : areTexts && left < right ? BEFORE : FAILS);
      if (areTexts || (left === right && (left ?? null) === null)) this.keep(site, left, right);
    }
  }

  /** A rounded quotient turns at each multiple of the divisor, so that is what the dividend is compared with. */
  private divide(site: number, dividend: number, divisor: number): void {
    const multiple = Math.max(1, Math.round(dividend / divisor)) * divisor;
    const result = resultOf(dividend - multiple);
    this.reach(site, Math.min(result, FURTHER));
    this.keep(site, dividend, multiple);
  }

  private keep(site: number, left: unknown, right: unknown): void {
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
    if ((this.stamps[branch] as number) < this.firstRow) this.branches.push(branch);
    this.stamps[branch] = this.row;
    this.lastSite = site;
  }
}
