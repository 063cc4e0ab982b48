import type { Random } from "../../json/random.js";
import { valueAt, withValueAt } from "../../json/value.js";
import { mapParts, partsOf } from "../../json/walk.js";
import type { Call } from "../../model/model.js";
import { instantAhead, shiftedTime } from "../values/instants.js";
import { answerOf } from "./features.js";
import type { Simulator, Snapshot, Trial } from "./simulator.js";
import { flip } from "./solve.js";

export interface Step {
  /** How long after the step before it comes. */
  waitMs: number;
  /** Its call, as it last fared. */
  trial: Trial;
  /** The part of it that a variation put in, where that bears on the last call. */
  added?: "call" | "wait";
  /** Present on a copy of another step. If true, the copy is left out unless it writes. */
  isOptional?: boolean;
}

/** Calls that lead to the last one. They can be edited anywhere, and tried again on the reference. */
export type Scenario = readonly Step[];

/** How a change shows in the last call of a scenario, from the least to the most. */
export const Effect = { None: 0, Comparisons: 1, Reply: 2, Answer: 3 } as const;
export type Effect = (typeof Effect)[keyof typeof Effect];

const REPAIRS = 3;
const MOST_LOOSENED = 30;

export const lastOf = (scenario: Scenario): Trial => (scenario.at(-1) as Step).trial;

/** The state before a step's wait. */
export const startOf = ({ trial: { before }, waitMs }: Step): Snapshot =>
  waitMs === 0 ? before : { ...before, now: before.now - waitMs };

export const replaced = (call: Call, values: ReadonlyMap<unknown, unknown>): Call =>
  values.size === 0
    ? call
    : { operation: call.operation, args: mapParts(call.args, (part) => values.get(part)) as unknown[] };

/** The step with another call, which is yet to be tried. */
export const withCall = (step: Step, call: Call): Step => ({ ...step, trial: { ...step.trial, call } });

/** An edit may have changed the version or the total that a later call must give. */
function repaired(simulator: Simulator, random: Random, refused: Trial): Trial {
  let trial = refused;
  for (let tries = 0; tries < REPAIRS && !trial.succeeds; tries++) {
    const next = flip(simulator, random, trial, { numbersOnly: true });
    if (!next) break;
    if (simulator.progressOf(next) >= simulator.progressOf(trial)) trial = next;
  }
  return simulator.progressOf(trial) > simulator.progressOf(refused) ? trial : refused;
}

/**
 * Tries the steps in turn from a state, with the ids that they are now given. It ends early at a step that used to
 * succeed and is now refused. `values` says what else to put in place of what; a symbol stands for an id to come.
 */
export function replay(
  simulator: Simulator,
  random: Random,
  from: Snapshot,
  steps: Scenario,
  values = new Map<unknown, unknown>(),
): Step[] {
  const made: Step[] = [];
  const last = steps.at(-1)?.trial;
  let [snapshot, since] = [from, from.now];
  for (const { waitMs, trial: old, added, isOptional } of steps) {
    if (waitMs > 0) snapshot = { ...snapshot, now: snapshot.now + waitMs };
    const call = replaced(old.call, values);
    const lacksId = isOptional !== undefined && partsOf(call.args).some(({ value }) => typeof value === "symbol");
    let trial = lacksId ? undefined : simulator.try(snapshot, call);
    // How the last call now fares is the point of an edit, unless it is a copy that has yet to be fitted.
    const isToFit = old.succeeds && (old !== last || isOptional !== undefined);
    if (trial && !trial.succeeds && isToFit) trial = repaired(simulator, random, trial);
    if (isOptional && !trial?.writes) continue;
    if (!trial) break;
    made.push({ waitMs: snapshot.now - since, trial, added });
    since = snapshot.now;
    if (old.succeeds && !trial.succeeds) break;
    for (const [i, value] of old.issued.slice(0, trial.issued.length).entries())
      if (value !== trial.issued[i] || values.has(value)) values.set(value, trial.issued[i]);
    snapshot = trial.after;
  }
  return made;
}

/** What the `added` part of the first step does to the last. */
export function effectOf(simulator: Simulator, random: Random, steps: Scenario): Effect {
  const [first, ...others] = steps as [Step, ...Step[]];
  const { before, after } = first.trial;
  // Later ids stay as they are, so that replies differ for no other reason.
  const without =
    first.added === "call"
      ? replay(simulator, random, { ...before, serial: after.serial }, others)
      : replay(simulator, random, startOf(first), [{ ...first, waitMs: 0 }, ...others]);
  // A step that cannot do without it is no more than a part of the way.
  if (without.length < steps.length - Number(first.added === "call") || without.length === 0) return Effect.None;
  return differenceOf(simulator, lastOf(without), lastOf(steps));
}

export function differenceOf(simulator: Simulator, a: Trial, b: Trial): Effect {
  if (answerOf(a) !== answerOf(b)) return Effect.Answer;
  // Times in a reply differ after any wait.
  if (a.before.now === b.before.now && !simulator.sameAnswer(a, b)) return Effect.Reply;
  return a.distance === b.distance ? Effect.None : Effect.Comparisons;
}

/** Cuts each write and wait without which the scenario still `holds`. No wait grows past `longestWaitMs`. */
export function minimise(
  simulator: Simulator,
  random: Random,
  scenario: Scenario,
  holds: (scenario: Scenario) => boolean,
  longestWaitMs: number,
): Scenario {
  let steps = scenario;
  function attempt(at: number, rest: Scenario): void {
    const tried = [...steps.slice(0, at), ...replay(simulator, random, startOf(steps[at] as Step), rest)];
    if (tried.length === at + rest.length && holds(tried)) steps = tried;
  }
  for (let at = steps.length - 1; at >= 0; at--) {
    const [step, next] = [steps[at] as Step, steps[at + 1]];
    const waitMs = step.waitMs + (next?.waitMs ?? 0);
    // A read is in a scenario for a value that it shows, which a later call could not do without.
    if (next && step.trial.writes && step.added !== "call" && waitMs <= longestWaitMs)
      attempt(at, [{ ...next, waitMs, added: next.added ?? step.added }, ...steps.slice(at + 2)]);
    const first = steps[at] as Step;
    if (first.waitMs > 0 && first.added !== "wait") attempt(at, [{ ...first, waitMs: 0 }, ...steps.slice(at + 1)]);
  }
  return steps;
}

/** Empties lists and puts deadlines off, as far as the scenario still `holds`. Either may stand in the way of a change. */
export function loosen(
  simulator: Simulator,
  random: Random,
  scenario: Scenario,
  holds: (scenario: Scenario) => boolean,
  laterMs: number,
): Scenario {
  let steps = scenario;
  for (let at = 0; at < steps.length - 1; at++) {
    const { call, before } = (steps[at] as Step).trial;
    for (const { path, value } of partsOf(call.args).slice(1, MOST_LOOSENED)) {
      const isList = Array.isArray(value) && value.length > 0;
      const looser = isList ? [] : instantAhead(value, before.now) && shiftedTime(value, before.now, laterMs);
      const step = steps[at] as Step;
      if (!looser || valueAt(step.trial.call.args, path) === undefined) continue;
      const edited = withCall(step, { ...call, args: withValueAt(step.trial.call.args, path, looser) as unknown[] });
      const tried = [
        ...steps.slice(0, at),
        ...replay(simulator, random, startOf(step), [edited, ...steps.slice(at + 1)]),
      ];
      if (tried.length === steps.length && holds(tried)) steps = tried;
    }
  }
  return steps;
}
