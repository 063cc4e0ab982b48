import { comparable, type JsonNumber } from "../../json/number.js";
import type { Random } from "../../json/random.js";
import { allOf, type Alternative, type NumberRange, numberRange } from "../../logic/alternative.js";
import { fromUnits, greatest, least, leastCommonMultiple, stepsBetween, toUnits } from "../../logic/decimal.js";
import { INTEGER_FORMATS } from "../../logic/formats/table.js";
import { FRACTION, INTEGER, kindOf, type Kinds } from "../../logic/kinds.js";
import { SMALLEST, type ValueDraw } from "./draw.js";

const REACHES = [3, 10, 10, 100, 100, 1000, 100_000, 2_000_000_000];
const STEPS = [1, 1, 0.5, 0.25, 0.1, 0.01, 0.001];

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

export function numberDraw(alternative: Alternative): ValueDraw {
  const range = numberRange(alternative);
  // A format such as int32 is only an annotation, so it gives way to bounds that it contradicts.
  return (
    drawInFormats(alternative, range) ?? drawIn(alternative, range, alternative.kinds) ?? ((): undefined => undefined)
  );
}

function drawInFormats(alternative: Alternative, range: NumberRange): ValueDraw | undefined {
  const ends = allOf(alternative, "unassertedFormat").flatMap((format) => INTEGER_FORMATS.get(format) ?? []);
  if (ends.length === 0 || !(alternative.kinds & INTEGER)) return undefined;
  const min = greatest([range.min, ...ends.filter((end) => end <= 0)]);
  const max = least([range.max, ...ends.filter((end) => end > 0)]);
  const [minExcluded, maxExcluded] = [range.minExcluded && min === range.min, range.maxExcluded && max === range.max];
  return drawIn(alternative, { min, max, minExcluded, maxExcluded }, INTEGER);
}

/** Past the safe integers, parsers disagree on which number a text means. Go there only when nothing else is left. */
function drawIn(alternative: Alternative, range: NumberRange, kinds: Kinds): ValueDraw | undefined {
  const multiples = [...allOf(alternative, "multipleOf"), ...(kinds & FRACTION ? [] : [1])];
  const barredSteps = alternative.unless.flatMap(({ multipleOf }) => multipleOf ?? []);
  return safeDraw(range, kinds, multiples, barredSteps) ?? (kinds & INTEGER ? exactDraw(range, multiples) : undefined);
}

function safeDraw(
  range: NumberRange,
  kinds: Kinds,
  multiples: JsonNumber[],
  barredSteps: JsonNumber[],
): ValueDraw | undefined {
  const [min, max] = [Number(range.min), Number(range.max)];
  const fits = (number: number): boolean =>
    (kindOf(number) & kinds) !== 0 &&
    Math.abs(number) <= Number.MAX_SAFE_INTEGER &&
    (range.minExcluded ? number > min : number >= min) &&
    (range.maxExcluded ? number < max : number <= max);
  const steps =
    multiples.length > 0
      ? [Number(fromUnits(leastCommonMultiple(multiples)))]
      : [...STEPS, ...barredSteps.map((step) => Number(step) / 2)];
  const grids = steps.flatMap((step) => {
    const [first, last] = [Math.ceil(tidy(min / step)), Math.floor(tidy(max / step))];
    const low = range.minExcluded && tidy(first * step) <= min ? first + 1 : first;
    const high = range.maxExcluded && tidy(last * step) >= max ? last - 1 : last;
    const isUnsafe = low * step >= Number.MAX_SAFE_INTEGER || high * step <= Number.MIN_SAFE_INTEGER;
    return low <= high && !isUnsafe ? [{ step, low, high }] : [];
  });
  const offGrid = multiples.length > 0 ? [] : [min, max, min / 2 + max / 2, min * 2, max * 2].filter(fits);
  if (grids.length + offGrid.length === 0) return undefined;

  return (random, size) => {
    if (offGrid.length > 0 && (grids.length === 0 || (size > SMALLEST && random.chance(0.15))))
      return random.pick(offGrid) + 0;
    const grid = size <= SMALLEST ? grids[0]! : random.pick(grids);
    const number = tidy(wholeBetween(random, size, grid.low, grid.high) * grid.step);
    return fits(number) ? number : undefined;
  };
}

/** Integers of any size, counted in steps from the end of the range that is nearer to zero. */
function exactDraw(
  { min, max, minExcluded, maxExcluded }: NumberRange,
  multiples: JsonNumber[],
): ValueDraw | undefined {
  const step = leastCommonMultiple([...multiples, 1]);
  const low = min === -Infinity ? toUnits(-Number.MAX_VALUE) : toUnits(min) + BigInt(minExcluded);
  const high = max === Infinity ? toUnits(Number.MAX_VALUE) : toUnits(max) - BigInt(maxExcluded);
  const [first, last] = stepsBetween(step, low, high);
  if (first > last) return undefined;
  const [start, direction, end] = first > 0n ? [first, 1n, max] : [last, -1n, min];
  // Where there is room, a value near 1e300 differs from it in its first digits, and so is short to write.
  const coarse = 10n ** BigInt(Math.max(0, String(start).length - 12));
  const stride = Math.abs(Number(start)) >= 1e21 && last - first > coarse ? coarse : 1n;
  const most = (last - first) / stride;
  return (random, size) => {
    const offset = BigInt(wholeBetween(random, size, 0, Number.isFinite(Number(end)) ? Number(most) : Infinity));
    const number = fromUnits((start + direction * stride * (offset < most ? offset : most)) * step);
    // In the form in which its text would be read: below 1e21, a number is written with all its digits.
    return Math.abs(Number(number)) < 1e21 ? comparable(number) : number;
  };
}
