import { multipleVerdict } from "../../logic/decimal.js";
import { holds, isDisputed } from "../formula/holds.js";
import { type Solution, EMPTY, found, type Literals, only, unknown } from "./solution.js";

const TRIES = 2000;
/** How many fitting numbers are looked at for one that validators which divide in binary judge alike. */
const TRIES_FOR_AGREEMENT = 50;
/** Every double is a whole number of these units, as it is written in decimal. */
const SCALE = 350;

function units(number: number): bigint {
  const [mantissa = "", power] = number.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return BigInt(whole + fraction) * 10n ** BigInt(SCALE + Number(power) - fraction.length);
}

const divisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : divisor(b, a % b));
const floor = (a: bigint, b: bigint): bigint => (a % b < 0n ? a / b - 1n : a / b);

/** The multiples of `step` from `low` to `high`, nearest to zero first. */
function* grid(step: bigint, low: number, high: number): Iterable<number> {
  const [first, last] = [-floor(-units(low), step), floor(units(high), step)];
  const start = first > 0n ? first : last < 0n ? last : 0n;
  if (first > last) return;
  yield Number(`${start * step}e-${SCALE}`);
  for (let up = start + 1n, down = start - 1n; up <= last || down >= first; up++, down--) {
    if (up <= last) yield Number(`${up * step}e-${SCALE}`);
    if (down >= first) yield Number(`${down * step}e-${SCALE}`);
  }
}

export function numberIn({ yes, no }: Literals, isInteger: boolean): Solution {
  if (isInteger && yes.length === 0 && no.every((atom) => !holds(atom, 0))) return found(0);
  const low = only("above", yes).reduce((most, { bound }) => Math.max(most, bound), -Number.MAX_VALUE);
  const high = only("above", no).reduce((least, { bound }) => Math.min(least, bound), Number.MAX_VALUE);
  const fits = (number: number): boolean =>
    Number.isFinite(number) &&
    Number.isInteger(number) === isInteger &&
    yes.every((atom) => holds(atom, number)) &&
    !no.some((atom) => holds(atom, number));
  if (low >= high) return fits(low) ? found(low + 0) : EMPTY;

  const [wanted, barred] = [yes, no].map((atoms) => only("multiple", atoms).map(({ step }) => step)) as [
    number[],
    number[],
  ];
  const isAgreed = (number: number): boolean =>
    [...wanted, ...barred].every((step) => !isDisputed(multipleVerdict(number, step)));
  const tries = only("in", no).reduce((sum, { values }) => sum + values.size, TRIES);

  /** "empty" only when every number was looked at. */
  function firstOf(numbers: Iterable<number>, limit: number): Solution {
    const fitting: number[] = [];
    let seen = 0;
    for (const number of numbers) {
      if (fits(number) && isAgreed(number)) return found(number);
      if (fits(number)) fitting.push(number);
      if (++seen > limit || fitting.length > TRIES_FOR_AGREEMENT) break;
    }
    if (fitting.length > 0) return found(fitting[0]!);
    return seen > limit ? unknown(`no number between ${low} and ${high} was found, and none was ruled out`) : EMPTY;
  }

  // Far from zero, neighbours on a grid are one double.
  const distant = [low, high].flatMap((end) => [1, 1 + 2 ** -52, 1 - 2 ** -53, 2, 10].map((factor) => end * factor));
  const steps = [...wanted, ...(isInteger ? [1] : [])].map(units);
  if (steps.length > 0) {
    const step = steps.reduce((a, b) => (a * b) / divisor(a, b));
    if ([...barred, ...(isInteger ? [] : [1])].some((it) => step % units(it) === 0n)) return EMPTY;
    const answer = firstOf(grid(step, low, high), tries);
    const far = answer.is === "unknown" ? distant.find(fits) : undefined;
    return far === undefined ? answer : found(far);
  }
  if (low >= 2 ** 52 || high <= -(2 ** 52)) return EMPTY;
  for (let digits = 1; digits <= 20; digits++)
    for (const unit of [5n, 1n]) {
      const answer = firstOf(grid(unit * 10n ** BigInt(SCALE - digits), low, high), tries - TRIES + 30);
      if (answer.is === "found") return answer;
    }
  const last = [...distant, low / 2 + high / 2, ...barred.flatMap((it) => [it / 2, -it / 2])].find(fits);
  return last === undefined ? unknown(`no fraction between ${low} and ${high} was found`) : found(last);
}
