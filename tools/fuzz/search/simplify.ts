import type { Random } from "../../json/random.js";
import { valueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { instantAhead, shiftedTime } from "../values/instants.js";
import { replaced, replay, type Scenario, startOf, type Step, withCall, withPart } from "./scenario.js";
import type { Simulator, Trial } from "./simulator.js";

const MOST_LOOSENED = 30;
/** Cutting two steps at once costs the cube of the length. */
const LONGEST_THOROUGH = 20;

/** For each id and text of a call, what stands in its place in another call of its operation. */
function counterpartsIn(other: Trial, { issued, call }: Trial): Map<unknown, unknown> {
  const parts = partsOf([issued, call.args]).filter(({ value }) => typeof value === "string" || issued.includes(value));
  return new Map(parts.map(({ path, value }) => [value, valueAt([other.issued, other.call.args], path)]));
}

/** Cuts each write and wait without which the scenario still `holds`. No wait grows past `longestWaitMs`. */
export function minimise(
  simulator: Simulator,
  random: Random,
  scenario: Scenario,
  holds: (scenario: Scenario) => boolean,
  longestWaitMs: number,
  isThorough: boolean,
): Scenario {
  let steps = scenario;
  function attempt(at: number, rest: Scenario): boolean {
    const tried = replay(simulator, random, startOf(steps[at] as Step), rest, isThorough);
    const whole = [...steps.slice(0, at), ...tried];
    const isKept = tried.length >= rest.filter(({ isOptional }) => !isOptional).length && holds(whole);
    if (isKept) steps = whole;
    return isKept;
  }
  for (let at = steps.length - 1; at >= 0; at--) {
    const [step, next] = [steps[at] as Step, steps[at + 1]];
    const waitMs = step.waitMs + (next?.waitMs ?? 0);
    // A read is in a scenario for a value that it shows, which a later call could not do without.
    if (next && step.trial.writes && waitMs <= longestWaitMs)
      attempt(at, [{ ...next, waitMs }, ...steps.slice(at + 2)]);
    const first = steps[at] as Step;
    if (first.waitMs > 0) attempt(at, [{ ...first, waitMs: 0 }, ...steps.slice(at + 1)]);
  }
  /** A step may only undo another, or make a thing for which an earlier one would do. */
  function cutsMore({ trial }: Step, at: number): boolean {
    const rest = steps.slice(at + 1);
    if (!trial.writes || rest.length === 0) return false;
    if (rest.slice(0, -1).some((other, i) => other.trial.writes && attempt(at, rest.toSpliced(i, 1)))) return true;
    const earlier = steps.slice(0, at).findLast((each) => each.trial.call.operation === trial.call.operation);
    if (!earlier) return false;
    const values = counterpartsIn(earlier.trial, trial);
    const renamed = rest.map((step, i) => ({
      ...withCall(step, replaced(step.trial.call, values)),
      isOptional: (step.trial.writes && i < rest.length - 1) || undefined,
    }));
    return attempt(at, renamed);
  }
  const isCut = isThorough && steps.length <= LONGEST_THOROUGH && steps.findLast(cutsMore) !== undefined;
  return isCut ? minimise(simulator, random, steps, holds, longestWaitMs, true) : steps;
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
      const edited = withPart(step, path, looser);
      const tried = [
        ...steps.slice(0, at),
        ...replay(simulator, random, startOf(step), [edited, ...steps.slice(at + 1)]),
      ];
      if (tried.length === steps.length && holds(tried)) steps = tried;
    }
  }
  return steps;
}
