import type { Call } from "../../model/model.js";
import type { Trial } from "../search/simulator.js";
import { bisect, clockOf, crossingsOf } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import type { Aim } from "../values/arguments.js";
import { DAY_MS, instantsAhead } from "../values/instants.js";
import type { Chooser } from "./choose.js";

const TURNING_TRIES = 5;

/** The instants ahead that the state holds, nearest first. */
export function deadlinesAhead({ simulator: { model }, snapshot: { state, now }, history, palette }: Walk): number[] {
  const { deadlines } = model.reference;
  const times = deadlines ? model.guard("deadlines", () => deadlines(state)) : [...history.deadlines.keys()];
  return instantsAhead(times, now).filter((time) => time <= now + palette.longestWaitMs);
}

/** The instants ahead at which a call's comparisons turn, such as the end of a window that no field holds. */
export function turningPoints(walk: Walk, trial: Trial): number[] {
  const { simulator, random, knowledge, palette } = walk;
  const clock = clockOf(simulator, trial);
  const far = clock.value + palette.longestWaitMs;
  const times = crossingsOf(simulator, trial, clock).map(({ value }) => (value === clock.value ? value + 1 : value));
  const rate = knowledge.rateOf(`clock ${trial.rule.id}`);
  const ahead = times.filter((time) => time > clock.value && time <= far);
  if (ahead.length > 0 || !random.chance(0.1 + rate.estimate)) return ahead;
  const turn = bisect(simulator, trial, clock, far);
  rate.note(turn !== undefined);
  return turn === undefined ? [] : [turn];
}

function chooseDeadline(walk: Walk, chooser: Chooser): { deadline: number; aim: Aim; call?: Call } | undefined {
  const { random, history } = walk;
  const known = deadlinesAhead(walk);
  if (known.length === 0 || random.chance(0.35)) {
    const aim = chooser.aim();
    const trial = chooser.propose(aim);
    const deadline = trial && random.pick(turningPoints(walk, trial));
    if (deadline !== undefined) return { deadline, aim, call: trial?.call };
  }
  const deadline = random.chance(0.5) ? known[0] : random.pick(known);
  if (deadline === undefined) return undefined;
  const source = history.deadlines.get(deadline);
  return { deadline, aim: { source, entity: source && history.subjectOf(source, random) } };
}

/** Notes that the argument which gave this deadline is a time, so that later ones are drawn near the clock. */
function learnInstant({ history }: Walk, deadline: number): void {
  const source = history.deadlines.get(deadline);
  for (const { field, value } of source?.leaves.slice(0, source.argumentCount) ?? [])
    if (value === deadline) field.isInstant = true;
}

/**
 * Moves the clock, mostly to a deadline. `make` gets the calls that the deadline bears on, just before it or at it.
 * Some waits pass in silence, since a read can repair what a lazy expiry left undone.
 */
export function moveClock(walk: Walk, chooser: Chooser, make?: (trial: Trial) => void): void {
  const { random, simulator, palette } = walk;
  const chosen = chooseDeadline(walk, chooser);
  const until = (instant: number, noticed?: Call): void => walk.wait(instant - walk.snapshot.now, noticed);
  if (!chosen) return walk.wait(Math.min(random.pick([1, 1, 1000, 61_000, DAY_MS]), palette.longestWaitMs));
  const { deadline, aim, call } = chosen;
  const roll = random.fraction();
  if (roll < 0.15) return walk.wait(Math.ceil((deadline - walk.snapshot.now) * random.fraction()));
  walk.focus = aim.entity ?? walk.focus;
  if (!make || roll < 0.4)
    return until(deadline + random.pick([0, 0, 0, 1, 1, Math.min(1000, palette.longestWaitMs)]), call);

  const at = (now: number) => ({ ...walk.snapshot, now });
  const calls = call ? [call] : [];
  for (let tries = 0; tries < TURNING_TRIES && calls.length < 3; tries++) {
    const trial = chooser.propose(aim, undefined, at(deadline - (tries % 2)));
    const other = walk.try(trial?.call, at(deadline - 1 + (tries % 2)));
    if (!trial || (trial.writes ? trial.rule === other?.rule : simulator.sameAnswer(trial, other))) continue;
    calls.push(trial.call);
    learnInstant(walk, deadline);
  }
  for (const instant of random.pick([[-1, 0], [-1, 0], [0], [0, 1]]).map((offset) => deadline + offset)) {
    until(instant, instant === deadline ? call : undefined);
    for (const each of random.shuffled(calls)) {
      const trial = walk.try(each);
      // A write before the deadline leaves nothing to expire.
      if (trial && (!trial.writes || random.chance(instant < deadline ? 0.4 : 0.7))) make(trial);
    }
  }
}
