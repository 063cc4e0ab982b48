import type { Random } from "../../json/random.js";
import { allOf, type Alternative, numberRange } from "../../logic/alternative.js";
import { leastCommonMultiple } from "../../logic/decimal.js";
import { INTEGER_FORMATS } from "../../logic/formats.js";
import { FRACTION, INTEGER, kindOf } from "../../logic/kinds.js";
import { type ValueDraw, SMALLEST } from "./draw.js";

/** Drops the noise of binary arithmetic: 3 × 0.1 is 0.3. */
function tidy(number: number): number {
  return Number.isInteger(number) ? number + 0 : Number(number.toPrecision(15));
}

/** A whole number in a range: often an end of it or small, sometimes large. */
function wholeBetween(random: Random, size: number, low: number, high: number): number {
  const plainest = Math.min(Math.max(0, low), high);
  if (size <= SMALLEST) return plainest;
  const roll = random.fraction();
  if (roll < 0.12 && low > -Infinity) return low;
  if (roll > 0.88 && high < Infinity) return high;
  const reach = random.pick(REACHES);
  return random.integer(Math.max(low, plainest - reach), Math.min(high, plainest + reach));
}

const REACHES = [3, 10, 10, 100, 100, 1000, 100_000, 2_000_000_000];
const STEPS = [1, 1, 0.5, 0.25, 0.1, 0.01, 0.001];

export function numberDraw(alternative: Alternative): ValueDraw {
  const range = numberRange(alternative);
  const formats = allOf(alternative, "unassertedFormat").flatMap((format) => INTEGER_FORMATS.get(format) ?? []);
  const min = Math.max(range.min, ...formats.filter((end) => end <= 0));
  const max = Math.min(range.max, ...formats.filter((end) => end > 0));
  const kinds = formats.length > 0 ? alternative.kinds & INTEGER : alternative.kinds;
  const fits = (number: number): boolean =>
    (kindOf(number) & kinds) !== 0 &&
    Number.isFinite(number) &&
    (number > min || (number === min && !(range.minExcluded && min === range.min))) &&
    (number < max || (number === max && !(range.maxExcluded && max === range.max)));

  // Past the safe integers, parsers disagree on which number a text means. Go there only when nothing else is left.
  const safe = min < Number.MAX_SAFE_INTEGER && max > Number.MIN_SAFE_INTEGER;
  const isSafe = (number: number): boolean => !safe || Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  const multiples = [...allOf(alternative, "multipleOf"), ...(kinds & FRACTION ? [] : [1])];
  const between = alternative.unless.flatMap(({ multipleOf }) => (multipleOf === undefined ? [] : multipleOf / 2));
  const steps = multiples.length > 0 ? [leastCommonMultiple(multiples)] : [...STEPS, ...between];
  const grids = steps.flatMap((step) => {
    const [first, last] = [Math.ceil(tidy(min / step)), Math.floor(tidy(max / step))];
    const low = range.minExcluded && tidy(first * step) <= range.min ? first + 1 : first;
    const high = range.maxExcluded && tidy(last * step) >= range.max ? last - 1 : last;
    return low <= high ? [{ step, low, high }] : [];
  });
  const offGrid = [min, max, min / 2 + max / 2, min * 2, max * 2].filter((number) => fits(number) && isSafe(number));

  return (random, size) => {
    if (
      offGrid.length > 0 &&
      multiples.length === 0 &&
      (grids.length === 0 || (size > SMALLEST && random.chance(0.15)))
    )
      return random.pick(offGrid) + 0;
    const grid = size <= SMALLEST ? grids[0] : random.pick(grids);
    if (!grid) return undefined;
    const number = tidy(wholeBetween(random, size, grid.low, grid.high) * grid.step);
    if (fits(number) && isSafe(number)) return number;
    return safe ? undefined : random.pick(offGrid);
  };
}
