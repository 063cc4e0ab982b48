import { ARRAY, FRACTION, INTEGER, type Kinds, OBJECT, STRING } from "../../logic/kinds.js";
import { FALSE, type Formula } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { project } from "../formula/project.js";
import {
  type Solution,
  type Subsolver,
  either,
  EMPTY,
  found,
  type Literals,
  OUT_OF_STEPS,
  unknown,
} from "./solution.js";
import { arrayIn } from "./array.js";
import { numberIn } from "./number.js";
import { objectIn } from "./object.js";
import { search } from "./search.js";
import { stringIn } from "./string.js";

/** Gives a small value of the set, a proof that it has none, or the reason for neither. */
export type Solve = (formula: Formula) => Solution;

/** The work that one question may take. It is counted, not timed, so that every machine gives the same answer. */
const STEPS = 20_000_000;
/** Once this many questions have run out of steps, the others get a hundredth as many. */
const FULL_BUDGETS = 3;
const DEEPEST = 120;
const TOO_DEEP = unknown(`the search went deeper than ${DEEPEST} levels`);

/** Each kind, the least size of its values, and its solver. */
const KINDS: [Kinds, number, (literals: Literals, context: Subsolver) => Solution][] = [
  [INTEGER, 1, (literals) => numberIn(literals, true)],
  [STRING, 2, stringIn],
  [OBJECT, 2, objectIn],
  [ARRAY, 2, arrayIn],
  [FRACTION, 3, (literals) => numberIn(literals, false)],
];

export function createSolver(): Solve {
  const settled = new Map<Formula, Solution>();
  /** What holds only within the present question: open goals, proofs that lean on one, and failures to decide. */
  const tentative = new Map<Formula, Solution>();
  const leaning: Formula[] = [];
  const open = new Map<Formula, { isAssumed: boolean }>();
  let [steps, exhausted, assumptions] = [0, 0, 0];
  const context: Subsolver = { solve, spend: (cost) => (steps -= cost) > 0 };

  function byKind(formula: Formula): Solution {
    let best = EMPTY;
    for (const value of [null, true, false]) if (holds(formula, value)) best = either(best, found(value));
    for (const [kind, leastSize, valueIn] of KINDS) {
      if (best.is === "found" && best.size <= leastSize) break;
      const projected = project(formula, kind);
      if (projected !== FALSE) best = search(projected, (literals) => valueIn(literals, context), context, best);
    }
    return best;
  }

  /**
   * A goal that is met again inside itself counts as empty there: values are finite, so its smallest value cannot
   * need another of its values as a part. If the goal then turns out not to be empty, what leant on that is dropped.
   */
  function solve(formula: Formula): Solution {
    if (formula.op === "ref") return solve(formula.target);
    const known = settled.get(formula);
    if (known) return known;
    const goal = open.get(formula);
    if (goal) goal.isAssumed = true;
    const provisional = goal ? EMPTY : tentative.get(formula);
    if (provisional === EMPTY) assumptions++;
    if (provisional) return provisional;
    if (!context.spend(20)) return OUT_OF_STEPS;
    if (open.size >= DEEPEST) return TOO_DEEP;

    const [own, leaningBefore, assumptionsBefore] = [{ isAssumed: false }, leaning.length, assumptions];
    open.set(formula, own);
    const answer = byKind(formula);
    open.delete(formula);
    if (own.isAssumed && answer !== EMPTY) for (const it of leaning.splice(leaningBefore)) tentative.delete(it);
    const isFirm = answer.is === "found" || (answer === EMPTY && assumptions === assumptionsBefore);
    (isFirm ? settled : tentative).set(formula, answer);
    if (!isFirm && answer === EMPTY) leaning.push(formula);
    return answer;
  }

  return (formula) => {
    steps = exhausted < FULL_BUDGETS ? STEPS : STEPS / 100;
    const answer = solve(formula);
    if (steps <= 0) exhausted++;
    for (const proved of leaning.splice(0)) settled.set(proved, EMPTY);
    tentative.clear();
    settled.set(formula, answer);
    return answer;
  };
}
