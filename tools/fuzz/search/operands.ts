import type { Random } from "../../json/random.js";
import { type Part, partsOf } from "../../json/walk.js";
import { isTimeText } from "../values/instants.js";
import { measureOf, measuresIn, withMeasure } from "../values/measures.js";
import type { Comparison } from "./comparisons.js";

// A limit or a code is often compared just as it was given, which tells the argument that it came from.

/** The operand that a text is, or begins or ends with, as a postcode does with its region. */
const operandOf = (text: unknown, { left, right }: Comparison): string | undefined =>
  typeof text === "string" && left !== right
    ? ([left, right] as string[]).find(
        (it) => text === it || (it.length > 1 && (text.startsWith(it) || text.endsWith(it))),
      )
    : undefined;

/** The parts of a value that may have given an operand, where those are numbers or texts that differ. */
export function operandsIn(value: unknown, comparison: Comparison): Part[] {
  const { left, right } = comparison;
  if (typeof left === "number")
    return measuresIn(value).filter((part) => [left, right].includes(measureOf(part.value)));
  if (typeof left !== "string" || typeof right !== "string") return [];
  return partsOf(value).filter((part) => operandOf(part.value, comparison) !== undefined);
}

/** A number on the far side of `other` from a measure, mostly with room to spare. */
function wellPast(random: Random, measure: unknown, other: number): number {
  const side = Math.sign(other - measureOf(measure)) || random.pick([1, 1, -1]);
  if (isTimeText(measure) || other <= 1 || other >= 2 ** 32) return other + side * random.pick([1, 1, 3]);
  if (random.chance(0.25)) return other + side;
  return side > 0 ? Math.ceil(other * (1 + 2 * random.fraction())) : random.integer(1, other - 1);
}

/** Another value for such a part, with which the comparison comes out the other way or, if `isToMeet`, equal. */
export function turnedOperand(random: Random, value: unknown, comparison: Comparison, isToMeet: boolean): unknown {
  const { kind, left, right } = comparison;
  if (typeof left === "number") {
    const other = (measureOf(value) === left ? right : left) as number;
    const meets = left !== right && (kind !== "order" || isToMeet);
    return withMeasure(value, meets ? other : wellPast(random, value, other));
  }
  const [text, own] = [value as string, operandOf(value, comparison) as string];
  const other = (own === left ? right : left) as string;
  return text.startsWith(own) ? other + text.slice(own.length) : text.slice(0, -own.length) + other;
}
