import type { Random } from "../../json/random.js";
import { type Path, withValueAt } from "../../json/value.js";
import { withScalars } from "../../json/walk.js";
import type { Call } from "../../model/model.js";
import type { Comparison } from "./comparisons.js";
import { operandsIn, turnedOperand } from "./operands.js";
import { isSame, type Simulator, type Snapshot, type Trial } from "./simulator.js";
import { flipped } from "./solve.js";

export interface Step {
  /** How long after the step before it comes. */
  waitMs: number;
  /** Its call, as it last fared. */
  trial: Trial;
  /** Present on a copy of another step. If true, the copy is left out unless it writes. */
  isOptional?: boolean;
  /** Its call is no longer the one that was tried. */
  isEdited?: boolean;
}

/** Calls that lead to the last one. They can be edited anywhere, and tried again on the reference. */
export type Scenario = readonly Step[];

const REPAIRS = 3;
const EARLIER_REPAIRS = 2;

export const lastOf = (scenario: Scenario): Trial => (scenario.at(-1) as Step).trial;

/** The state before a step's wait. */
export const startOf = ({ trial: { before }, waitMs }: Step): Snapshot =>
  waitMs === 0 ? before : { ...before, now: before.now - waitMs };

export const scenarioOf = (trials: readonly Trial[], start: number): Scenario =>
  trials.map((trial, i) => ({ waitMs: trial.before.now - (trials[i - 1]?.before.now ?? start), trial }));

export function replaced(call: Call, values: ReadonlyMap<unknown, unknown>): Call {
  const args = values.size === 0 ? call.args : withScalars(call.args, (value) => values.get(value) ?? value);
  return args === call.args ? call : { operation: call.operation, args: args as unknown[] };
}

/** The step with another call, which is yet to be tried. */
export const withCall = (step: Step, call: Call): Step =>
  call === step.trial.call ? step : { ...step, trial: { ...step.trial, call }, isEdited: true };

export const withPart = (step: Step, path: Path, value: unknown): Step =>
  withCall(step, { ...step.trial.call, args: withValueAt(step.trial.call.args, path, value) as unknown[] });

const holdsSymbol = (value: unknown): boolean =>
  typeof value === "object" && value !== null ? Object.values(value).some(holdsSymbol) : typeof value === "symbol";

/**
 * Tries the steps in turn from a state, with the ids that they are now given. A symbol stands for an id to come. It
 * ends early at a step that used to succeed and is now refused, if `repairs` is false or no value can be found for it.
 */
export function replay(simulator: Simulator, random: Random, from: Snapshot, steps: Scenario, repairs = true): Step[] {
  let made: Step[] = [];
  const ids = new Map<unknown, unknown>();
  const last = steps.at(-1)?.trial;
  let [snapshot, since] = [from, from.now];
  for (const { waitMs, trial: old, isOptional, isEdited } of steps) {
    if (waitMs > 0) snapshot = { ...snapshot, now: snapshot.now + waitMs };
    const call = replaced(old.call, ids);
    const isCopy = isOptional !== undefined;
    const isAsTried = call === old.call && !isEdited && !isCopy && isSame(snapshot, old.before);
    const tried = isAsTried ? old : isCopy && holdsSymbol(call.args) ? undefined : simulator.try(snapshot, call);
    if (!tried && isOptional) continue;
    if (!tried) break;
    const step = { waitMs: snapshot.now - since, trial: tried };
    // How the last call now fares is the point of an edit, unless it is a copy that has yet to be fitted.
    const isToFit = repairs && old.succeeds && !tried.succeeds && (old !== last || isCopy);
    const fitted = isToFit ? repaired(simulator, random, [...made, step]) : undefined;
    const trial = fitted ? lastOf(fitted) : tried;
    if (isOptional && !trial.writes) continue;
    if (fitted) made = fitted;
    else made.push(step);
    if (old.succeeds && !trial.succeeds) break;
    for (const [i, value] of old.issued.slice(0, trial.issued.length).entries())
      if (value !== trial.issued[i] || ids.has(value)) ids.set(value, trial.issued[i]);
    [snapshot, since] = [trial.after, snapshot.now];
  }
  return made;
}

/** An edit may have changed the total that the last call must give, or what an earlier one must have given for it. */
function repaired(simulator: Simulator, random: Random, given: Step[]): Step[] {
  const refused = lastOf(given);
  const trial = flipped(simulator, random, refused, REPAIRS, { numbersOnly: true });
  const isFurther = simulator.progressOf(trial) > simulator.progressOf(refused);
  let steps = isFurther ? given.with(-1, { waitMs: (given.at(-1) as Step).waitMs, trial }) : given;
  for (let tries = 0; tries < EARLIER_REPAIRS && !lastOf(steps).succeeds; tries++) {
    const last = lastOf(steps);
    const comparison = simulator.comparisonsOf(last).at(-1);
    const isCause =
      comparison?.site === last.lastSite && (comparison.kind === "order" || typeof comparison.left === "string");
    const eased = isCause ? withOperandMoved(simulator, random, steps, comparison, steps.length - 1) : undefined;
    if (eased?.length !== steps.length || simulator.progressOf(lastOf(eased)) <= simulator.progressOf(last)) break;
    steps = eased;
  }
  return steps;
}

/** The steps with another value for an argument that gave an operand of the comparison, in a step before `end`. */
export function withOperandMoved(
  simulator: Simulator,
  random: Random,
  steps: Scenario,
  comparison: Comparison,
  end: number = steps.length,
): Step[] | undefined {
  if (steps.some(({ trial }) => trial.issued.includes(comparison.left) || trial.issued.includes(comparison.right)))
    return undefined;
  const places = steps
    .slice(0, end)
    .flatMap((step, index) => operandsIn(step.trial.call.args, comparison).map((part) => ({ step, index, part })));
  // What was set last is likeliest to stand.
  const { step, index, part } = (random.chance(0.6) ? places.at(-1) : random.pick(places)) ?? {};
  const value = part && turnedOperand(random, part.value, comparison, end === steps.length && random.chance(0.3));
  if (!step || !part || value === undefined) return undefined;
  const edited = withPart(step, part.path, value);
  const rest = replay(simulator, random, startOf(step), [edited, ...steps.slice((index as number) + 1)], false);
  return [...steps.slice(0, index), ...rest];
}
