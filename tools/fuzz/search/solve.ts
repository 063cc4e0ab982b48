import type { Random } from "../../json/random.js";
import { isObject, type Path, withKeyAt, withValueAt } from "../../json/value.js";
import { type Part, partsOf } from "../../json/walk.js";
import { isDate } from "../values/instants.js";
import { isMeasure, measureOf, measuresIn, withMeasure } from "../values/measures.js";
import type { Comparison } from "./comparisons.js";
import type { Simulator, Trial } from "./simulator.js";

const LONGEST_TEXT = 70_000;
const LONGEST_LIST = 1100;
const MOST_OPTIONS = 6;

/** Something about a call that can be more or less: a number, a time, a length, or the clock. */
export interface Quantity {
  value: number;
  at(value: number): Trial | undefined;
}

/** A comparison that a quantity moves, and about where it comes out equal. */
export interface Crossing {
  site: number;
  occurrence: number;
  value: number;
}

/** Gives another value for a part of a call's arguments. */
export type Redraw = (trial: Trial, path: Path) => unknown;

export const withArgument = (
  simulator: Simulator,
  { before, call }: Trial,
  path: Path,
  value: unknown,
): Trial | undefined =>
  simulator.try(before, { operation: call.operation, args: withValueAt(call.args, path, value) as unknown[] });

export function quantityAt(
  simulator: Simulator,
  trial: Trial,
  { path, value }: Part,
  redraw?: Redraw,
): Quantity | undefined {
  const quantity = (present: number, make: (next: number) => unknown): Quantity => ({
    value: present,
    at(next) {
      const made = make(next);
      return made === undefined ? undefined : withArgument(simulator, trial, path, made);
    },
  });
  const length = (present: number, max: number, make: (next: number) => unknown): Quantity =>
    quantity(present, (next) => (next >= 0 && next <= max ? make(next) : undefined));
  if (isMeasure(value)) return quantity(measureOf(value), (next) => withMeasure(value, next));
  if (typeof value === "string" && !/\p{Surrogate}|[^\0-\uffff]/u.test(value))
    return length(value.length, LONGEST_TEXT, (next) => value.slice(0, next).padEnd(next, "x"));
  if (!Array.isArray(value) || value.length === 0) return undefined;
  const items = [...value];
  return length(value.length, LONGEST_LIST, (next) => {
    for (let tries = 0; items.length < next; tries++) {
      const item = redraw?.(trial, [...path, 0]) ?? value[0];
      if (tries % 4 === 3 || !items.includes(item)) items.push(item);
    }
    return items.slice(0, next);
  });
}

export const clockOf = (simulator: Simulator, { call, before }: Trial): Quantity => ({
  value: before.now,
  at: (now) => simulator.try({ ...before, now }, call),
});

/** The difference of each pair of numbers that was compared, by site. */
function differencesOf(simulator: Simulator, trial: Trial | undefined): Map<number, number[]> {
  const differences = new Map<number, number[]>();
  for (const { site, left, right } of trial ? simulator.comparisonsOf(trial) : []) {
    if (typeof left !== "number" || typeof right !== "number") continue;
    if (!differences.get(site)?.push(left - right)) differences.set(site, [left - right]);
  }
  return differences;
}

/** Moves the quantity by one, sees which comparisons move with it, and extends each in a straight line. */
export function crossingsOf(simulator: Simulator, trial: Trial, { value, at }: Quantity): Crossing[] {
  const here = differencesOf(simulator, trial);
  if (here.size === 0) return [];
  const above = at(value + 1);
  const below = above && simulator.progressOf(above) >= simulator.progressOf(trial) ? undefined : at(value - 1);
  const step = below ? -1 : 1;
  const there = differencesOf(simulator, below ?? above);
  const crossings: Crossing[] = [];
  for (const [site, differences] of here) {
    for (const [occurrence, difference] of differences.entries()) {
      const slope = ((there.get(site)?.[occurrence] ?? difference) - difference) * step;
      const root = Math.round(value - difference / slope);
      if (Number.isFinite(root)) crossings.push({ site, occurrence, value: root });
    }
  }
  return crossings;
}

/** Corrects a crossing by secants, where the line was not straight, as with a fee that is rounded. */
export function refine(
  simulator: Simulator,
  trial: Trial,
  quantity: Quantity,
  { site, occurrence, value }: Crossing,
): number {
  let [known, knownDifference] = [quantity.value, differencesOf(simulator, trial).get(site)?.[occurrence]];
  for (let steps = 0; steps < 3 && knownDifference !== undefined; steps++) {
    const difference = differencesOf(simulator, quantity.at(value)).get(site)?.[occurrence];
    if (!difference || difference === knownDifference) break;
    const next = Math.round(value - (difference * (value - known)) / (difference - knownDifference));
    [known, knownDifference, value] = [value, difference, next];
  }
  return value;
}

/** The value nearest to the present one, towards `far`, at which the answer changes. It needs no instrumentation. */
export function bisect(simulator: Simulator, trial: Trial, { value, at }: Quantity, far: number): number | undefined {
  const isAlike = (other: Trial | undefined): boolean =>
    trial.writes ? other?.rule === trial.rule : simulator.sameAnswer(trial, other);
  if (isAlike(at(far))) return undefined;
  let near = value;
  while (Math.abs(far - near) > 1) {
    const middle = Math.floor((near + far) / 2);
    if (middle === near || middle === far) break;
    if (isAlike(at(middle))) near = middle;
    else far = middle;
  }
  return far;
}

export function membersOf(collection: unknown): unknown[] {
  if (Array.isArray(collection)) return collection;
  if (collection instanceof Set || collection instanceof Map) return [...collection.keys()];
  return isObject(collection) ? Object.keys(collection) : [];
}

const isKeyOf = (path: Path, value: unknown): boolean => typeof value === "string" && path.at(-1) === value;

export interface FlipOptions {
  redraw?: Redraw;
  /** The last comparisons made are the likeliest to have decided the call. This gives the earlier ones the same chance. */
  anywhere?: boolean;
  /** The call stays about the same things. */
  numbersOnly?: boolean;
}

/** Changes one argument so that a comparison comes out the other way. */
export function flip(
  simulator: Simulator,
  random: Random,
  trial: Trial,
  { redraw, anywhere, numbersOnly }: FlipOptions = {},
): Trial | undefined {
  const parts = numbersOnly ? measuresIn(trial.call.args) : partsOf(trial.call.args);
  const numbers = parts.filter(({ value }) => isMeasure(value));
  const comparisons = numbersOnly && numbers.length === 0 ? [] : simulator.comparisonsOf(trial);
  const holding = (value: unknown): Part[] => parts.filter((part) => part.value === value);
  const put = ({ path }: Part, value: unknown): Trial | undefined =>
    value === undefined ? undefined : withArgument(simulator, trial, path, value);

  function flipNumbers({ site, kind, left, right }: Comparison): Trial | undefined {
    const direct = random.chance(0.8) ? random.pick([...holding(left), ...holding(right)]) : undefined;
    const part = direct ?? random.pick(numbers);
    const quantity = quantityAt(simulator, trial, part) as Quantity;
    const root = direct
      ? ((direct.value === left ? right : left) as number)
      : crossingsOf(simulator, trial, quantity).findLast((crossing) => crossing.site === site)?.value;
    if (root === undefined) return undefined;
    const beyond = Math.sign(root - quantity.value) || random.pick([-1, 1]);
    if (kind === "equal" && left !== right) return quantity.at(root);
    // Going all the way to a limit each time would use up whatever it limits.
    if (!isDate(part.value) && beyond < 0 && root > 1 && root < 2 ** 32 && random.chance(0.6))
      return quantity.at(random.integer(1, root));
    return quantity.at(root + (root === quantity.value || random.chance(0.4) ? beyond : 0));
  }

  /** The call with a key of a map turned to what it was compared with. */
  function rekeyed({ path, value }: Part, { kind, left, right }: Comparison): Trial | undefined {
    const key = kind === "member" ? random.pick(membersOf(left)) : isKeyOf(path, left) ? right : left;
    const args = withKeyAt(trial.call.args, path, key, value);
    return simulator.try(trial.before, { operation: trial.call.operation, args: args as unknown[] });
  }

  const options: (() => Trial | undefined)[] = [];
  const found = new Set<unknown>();
  for (let i = comparisons.length - 1; i >= 0 && (anywhere || options.length < MOST_OPTIONS); i--) {
    const comparison = comparisons[i] as Comparison;
    const { kind, left, right } = comparison;
    if (kind === "division" && !anywhere) continue;
    if (typeof left === "number") {
      if (numbers.length > 0) options.push(() => flipNumbers(comparison));
      continue;
    }
    if (numbersOnly || (kind !== "member" && typeof left !== "string")) continue;
    const part = random.pick(kind === "member" ? holding(right) : [...holding(left), ...holding(right)]);
    const keyed = part ? undefined : parts.find(({ path }) => isKeyOf(path, right) || isKeyOf(path, left));
    if (keyed && left !== right) options.push(() => rekeyed(keyed, comparison));
    // A lookup compares an id with many others before it finds its own.
    if (!part || (found.has(part.value) && !anywhere)) continue;
    const others = kind === "member" ? membersOf(left) : [part.value === left ? right : left];
    if (!others.includes(part.value)) options.push(() => put(part, random.pick(others)));
    else {
      found.add(part.value);
      options.push(() => put(part, redraw?.(trial, part.path)));
    }
  }
  return (anywhere ? random.pick(options) : (options.find(() => random.chance(0.6)) ?? options[0]))?.();
}

/** Flips a refused call until it succeeds, at most `tries` times. It keeps each flip that gets as far. */
export function flipped(
  simulator: Simulator,
  random: Random,
  refused: Trial,
  tries: number,
  options?: FlipOptions,
): Trial {
  let trial = refused;
  for (; tries > 0 && !trial.succeeds; tries--) {
    const next = flip(simulator, random, trial, options);
    if (!next) break;
    if (simulator.progressOf(next) >= simulator.progressOf(trial)) trial = next;
  }
  return trial;
}
