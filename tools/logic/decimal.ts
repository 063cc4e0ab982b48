/** Exact arithmetic on numbers as they are written in decimal. */
import { comparable, type JsonNumber, numberIn } from "../json/number.js";
import { disputably, INVALID, surely, VALID, type Verdict } from "./verdict.js";

/** Every double, as it is written, is a whole number of units of 10^-SCALE. */
const SCALE = 350;
export const ONE: bigint = 10n ** BigInt(SCALE);

export function toUnits(number: JsonNumber): bigint {
  if (typeof number === "bigint" || Number.isSafeInteger(number)) return BigInt(number) * ONE;
  const [mantissa = "", power] = number.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return BigInt(whole + fraction) * 10n ** BigInt(SCALE + Number(power) - fraction.length);
}

/** A `bigint` only for an integer that no `number` prints as. */
export function fromUnits(units: bigint): JsonNumber {
  return numberIn(`${units}e-${SCALE}`);
}

/** The same number, as 1e308 and not as its 309 digits. */
export function shortest(number: JsonNumber): JsonNumber {
  return typeof number === "bigint" ? numberIn(`${number}e0`) : number;
}

export function isSafe(number: JsonNumber): boolean {
  return number >= Number.MIN_SAFE_INTEGER && number <= Number.MAX_SAFE_INTEGER;
}

export function sum(a: JsonNumber, b: JsonNumber): JsonNumber {
  return fromUnits(toUnits(a) + toUnits(b));
}

/** In the form that compares exactly. Of no numbers, -Infinity. */
export function greatest(numbers: readonly JsonNumber[]): JsonNumber {
  return numbers.map(comparable).reduce((a, b) => (b > a ? b : a), -Infinity);
}

export function least(numbers: readonly JsonNumber[]): JsonNumber {
  return numbers.map(comparable).reduce((a, b) => (b < a ? b : a), Infinity);
}

const greatestDivisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : greatestDivisor(b, a % b));

/** In units. */
export function leastCommonMultiple(numbers: readonly JsonNumber[]): bigint {
  return numbers.map(toUnits).reduce((a, b) => (a * b) / greatestDivisor(a, b));
}

const floor = (a: bigint, b: bigint): bigint => (a % b < 0n ? a / b - 1n : a / b);

/** The least and the greatest whole number of steps from `low` to `high`, all in units. */
export function stepsBetween(step: bigint, low: bigint, high: bigint): [first: bigint, last: bigint] {
  return [-floor(-low, step), floor(high, step)];
}

/** Validators divide in decimal, in binary, or in binary with a tolerance: 0.07 is a multiple of 0.01 to some. */
export function multipleVerdict(value: JsonNumber, step: JsonNumber): Verdict {
  const isMultiple =
    Number.isSafeInteger(value) && Number.isSafeInteger(step)
      ? Number(value) % Number(step) === 0
      : toUnits(value) % toUnits(step) === 0n;
  // Such a value is used only where a schema leaves no other, and then only an exact validator can judge it.
  if (!isSafe(value)) return surely(isMultiple);
  const quotient = Number(value) / Number(step);
  if (isMultiple) return Number.isSafeInteger(quotient) ? VALID : disputably(true);
  return Math.abs(quotient - Math.round(quotient)) > 1e-6 ? INVALID : disputably(false);
}
