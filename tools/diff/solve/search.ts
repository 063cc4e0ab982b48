/**
 * The boolean half of the solver. It finds the smallest value for the atoms assumed so far, and branches only on a
 * choice which that value gets wrong. So a union's other branches, which a value's tag already fails, cost no split.
 */
import { isNumber } from "../../json/number.js";
import { shortest } from "../../logic/decimal.js";
import { type Formula, type Of, TRUE } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { type Solution, type Subsolver, either, EMPTY, found, type Literals, OUT_OF_STEPS } from "./solution.js";

/** How many more branches are tried for a smaller value, once there is one. */
const TRIES_FOR_SMALLER = 400;
const LOOK_AHEAD = 3;
const MOST_CHOICES_IN_A_ROW = 1000;

/** An "and" that must fail, with the parts that may still be the one to fail. */
interface OpenClause {
  clause: Of<"and">;
  options: Formula[];
}

/** The better of `best` and the answer for a projected formula. */
export function search(
  root: Formula,
  valueIn: (literals: Literals) => Solution,
  context: Subsolver,
  best: Solution,
): Solution {
  const truth = new Map<Formula, boolean>();
  const trail: Formula[] = [];
  const failures = new Map<Formula, number>();
  let tries = TRIES_FOR_SMALLER;

  function assume(formula: Formula, wanted: boolean): boolean {
    if (formula.op === "not") return assume(formula.of, !wanted);
    if (formula.op === "kinds") return (formula === TRUE) === wanted;
    if (truth.has(formula)) return truth.get(formula) === wanted;
    truth.set(formula, wanted);
    trail.push(formula);
    return formula.op !== "and" || !wanted || formula.parts.every((part) => assume(part, true));
  }

  /** What the assumptions say of a formula by its shape alone. */
  function status(formula: Formula, depth: number): boolean | undefined {
    if (formula.op === "not") {
      const inner = status(formula.of, depth);
      return inner === undefined ? undefined : !inner;
    }
    const known = truth.get(formula);
    if (known !== undefined || formula.op !== "and" || depth === 0) return known;
    context.spend(formula.parts.length);
    let result: boolean | undefined = true;
    for (const part of formula.parts) {
      const inner = status(part, depth - 1);
      if (inner === false) return false;
      result &&= inner;
    }
    return result;
  }

  /** Makes the choices that have one option left, and gives the others. Undefined if one has none. */
  function openChoices(): OpenClause[] | undefined {
    for (;;) {
      const choices: OpenClause[] = [];
      const assumed = trail.length;
      for (const clause of trail) {
        if (clause.op !== "and" || truth.get(clause)) continue;
        context.spend(clause.parts.length);
        const statuses = clause.parts.map((part) => status(part, LOOK_AHEAD));
        if (statuses.includes(false)) continue;
        const options = clause.parts.filter((_, index) => statuses[index] === undefined);
        if (options.length > 1) choices.push({ clause, options });
        else if (options.length === 0 || !assume(options[0]!, false)) return undefined;
      }
      if (trail.length === assumed) return choices;
    }
  }

  function candidate(): Solution {
    const [yes, no]: [Formula[], Formula[]] = [[], []];
    for (const atom of trail) if (atom.op !== "and") (truth.get(atom) ? yes : no).push(atom);
    const listed = yes.find((atom) => atom.op === "in");
    if (!listed) return valueIn({ yes, no });
    context.spend(listed.values.size);
    const fitting = [...listed.values].filter((value) => holds(root, value));
    return fitting.map((value) => found(isNumber(value) ? shortest(value) : value)).reduce(either, EMPTY);
  }

  /** A choice that has failed often is likely to be the cause again, whatever was chosen before it. */
  function likeliestToFail(a: OpenClause, b: OpenClause): OpenClause {
    const lead = (failures.get(a.clause) ?? 0) - (failures.get(b.clause) ?? 0);
    return (lead || b.options.length - a.options.length) >= 0 ? a : b;
  }

  function explore(depth: number): void {
    if (!context.spend(20 + 5 * trail.length) || depth > MOST_CHOICES_IN_A_ROW) {
      best = either(best, OUT_OF_STEPS);
      return;
    }
    const choices = openChoices();
    const answer = choices ? candidate() : EMPTY;
    if (!choices || answer.is === "empty" || either(best, answer) === best) return;
    const unmet = answer.is === "found" ? choices.filter(({ clause }) => holds(clause, answer.value)) : choices;
    if (unmet.length === 0) {
      best = answer;
      return;
    }
    const { clause, options } = unmet.reduce(likeliestToFail);
    const assumed = trail.length;
    for (const option of options) {
      if (best.is === "found" && tries-- <= 0) return;
      if (assume(option, false)) explore(depth + 1);
      for (const formula of trail.splice(assumed)) truth.delete(formula);
    }
    failures.set(clause, (failures.get(clause) ?? 0) + 1);
  }

  if (assume(root, true)) explore(0);
  return best;
}
