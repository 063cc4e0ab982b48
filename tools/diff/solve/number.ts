import type { JsonNumber } from "../../json/number.js";
import { fromUnits, greatest, isSafe, least, leastCommonMultiple, multipleVerdict, ONE } from "../../logic/decimal.js";
import { stepsBetween, sum, toUnits } from "../../logic/decimal.js";
import { holds, isDisputed } from "../formula/holds.js";
import { type Solution, EMPTY, found, type Literals, only, unknown } from "./solution.js";

const TRIES = 2000;
/** How many fitting numbers are looked at for one that validators which divide in binary judge alike. */
const TRIES_FOR_AGREEMENT = 50;

/** The multiples of `step`, which is in units, from `low` to `high`, nearest to zero first. */
function* grid(step: bigint, low: JsonNumber, high: JsonNumber): Iterable<JsonNumber> {
  const [first, last] = stepsBetween(step, toUnits(low), toUnits(high));
  const start = first > 0n ? first : last < 0n ? last : 0n;
  if (first > last) return;
  yield fromUnits(start * step);
  for (let up = start + 1n, down = start - 1n; up <= last || down >= first; up++, down--) {
    if (up <= last) yield fromUnits(up * step);
    if (down >= first) yield fromUnits(down * step);
  }
}

export function numberIn({ yes, no }: Literals, isInteger: boolean): Solution {
  if (isInteger && yes.length === 0 && no.every((atom) => !holds(atom, 0))) return found(0);
  const [lows, highs] = [only("above", yes), only("above", no)].map((atoms) => atoms.map(({ bound }) => bound));
  const [low, high] = [greatest([-Number.MAX_VALUE, ...lows!]), least([Number.MAX_VALUE, ...highs!])];
  const fits = (number: JsonNumber): boolean =>
    Number.isFinite(Number(number)) &&
    Number.isInteger(Number(number)) === isInteger &&
    yes.every((atom) => holds(atom, number)) &&
    !no.some((atom) => holds(atom, number));
  if (low >= high) return fits(low) ? found(sum(low, 0)) : EMPTY;

  const [wanted = [], barred = []] = [yes, no].map((atoms) => only("multiple", atoms).map(({ step }) => step));
  const isAgreed = (number: JsonNumber): boolean =>
    [...wanted, ...barred].every((step) => !isDisputed(multipleVerdict(number, step)));
  const tries = only("in", no).reduce((sum, { values }) => sum + values.size, TRIES);

  /** "empty" only when every number was looked at. */
  function firstOf(numbers: Iterable<JsonNumber>, limit: number): Solution {
    const fitting: JsonNumber[] = [];
    let seen = 0;
    for (const number of numbers) {
      if (fits(number) && isAgreed(number)) return found(number);
      if (fits(number)) fitting.push(number);
      if (++seen > limit || fitting.length > TRIES_FOR_AGREEMENT) break;
    }
    if (fitting.length > 0) return found(fitting[0]!);
    return seen > limit ? unknown(`no number between ${ends.join(" and ")} was found, and none was ruled out`) : EMPTY;
  }

  const ends = [Number(low), Number(high)];
  const distant = ends.flatMap((end) => [1, 1 + 2 ** -52, 1 - 2 ** -53, 2, 10].map((factor) => end * factor));
  const steps = [...wanted, ...(isInteger ? [1] : [])];
  if (steps.length > 0) {
    const step = leastCommonMultiple(steps);
    if ([...barred, ...(isInteger ? [] : [1])].some((it) => step % toUnits(it) === 0n)) return EMPTY;
    const answer = firstOf(grid(step, low, high), tries);
    if (answer.is === "empty" || (answer.is === "found" && isSafe(answer.value as JsonNumber))) return answer;
    // Past 2^53 neighbours are one double, so a number that is clear of the bounds convinces more validators.
    const far = distant.find((number) => !ends.includes(number) && fits(number));
    return far === undefined ? answer : found(far);
  }
  if (low >= 2 ** 52 || high <= -(2 ** 52)) return EMPTY;
  for (let digits = 1; digits <= 20; digits++)
    for (const unit of [5n, 1n]) {
      const answer = firstOf(grid((unit * ONE) / 10n ** BigInt(digits), low, high), tries - TRIES + 30);
      if (answer.is === "found") return answer;
    }
  const last = [...distant, ends[0]! / 2 + ends[1]! / 2, ...barred.map(Number).flatMap((it) => [it / 2, -it / 2])].find(
    fits,
  );
  return last === undefined ? unknown(`no fraction between ${ends.join(" and ")} was found`) : found(last);
}
