import { canonicalText } from "../../logic/equality.js";
import type { Json } from "../../json/value.js";
import { and, type Formula, listing, not } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { type Solution, type Subsolver, found, OUT_OF_STEPS } from "./solution.js";
import { successorOf } from "./variants.js";

/** Up to this many, each value is the smallest that is left. After that, any will do. */
const SMALLEST = 8;

/** Gives a value of a set that it has not given before. "empty" proves that none is left. */
export function distinctValues({ solve, spend }: Subsolver): (formula: Formula) => Solution {
  const given = new Map<string, Json>();
  const latest = new Map<Formula, Json>();
  return (formula) => {
    if (!spend(20)) return OUT_OF_STEPS;
    const isNew = (value: Json): boolean => !given.has(canonicalText(value));
    let answer = solve(formula);
    if (answer.is === "found" && !isNew(answer.value)) {
      const last = given.size < SMALLEST ? undefined : latest.get(formula);
      const next = last === undefined ? undefined : successorOf(last, (it) => isNew(it) && holds(formula, it));
      if (next === undefined) spend(20 * given.size);
      answer = next === undefined ? solve(and(formula, not(listing([...given.values()])))) : found(next);
    }
    if (answer.is !== "found") return answer;
    given.set(canonicalText(answer.value), answer.value);
    latest.set(formula, answer.value);
    return answer;
  };
}
