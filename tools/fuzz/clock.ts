import type { Call } from "../model/model.js";
import type { Chooser } from "./chooser.js";
import type { Run } from "./drawer.js";

const HORIZON_MS = 10 * 365 * 86_400_000;
const MOST_TURNING = 3;
const INSTANT = /^\d{4}-\d\d-\d\dT/;

function collectTimes(value: unknown, into: number[]): number[] {
  if (typeof value === "number") into.push(value, value * 1000);
  else if (typeof value === "string" && value.charAt(10) === "T" && INSTANT.test(value)) into.push(Date.parse(value));
  else if (typeof value === "object" && value !== null)
    for (const child of Object.values(value)) collectTimes(child, into);
  return into;
}

/** The deadlines ahead, nearest first. */
export function deadlinesAhead({ contract: { model }, driver: { state, now } }: Run): number[] {
  const times = model.guard("deadlines", () => model.reference.deadlines?.(state) ?? collectTimes(state, []));
  return times
    .filter((time) => time > now && time <= now + HORIZON_MS)
    .map(Math.ceil)
    .sort((a, b) => a - b);
}

/** A few drawn calls that fall under one rule just before the deadline, and under another at it. */
export function callsTurningAt(
  { dice, operations, driver: { state } }: Run,
  chooser: Chooser,
  deadline: number,
): Call[] {
  const calls: Call[] = [];
  for (let tries = 0; tries < 2 * operations.length && calls.length < MOST_TURNING; tries++) {
    const call = chooser.draw(dice.pick(operations), state);
    const ruleAt = (instant: number): unknown => call && chooser.preview(call, state, instant)?.outcome.rule;
    if (call && ruleAt(deadline - 1) !== ruleAt(deadline)) calls.push(call);
  }
  return calls;
}

/**
 * An instant at which another rule starts to decide a call, found by bisection. It serves where a deadline is not in
 * the state but follows from it, such as the end of a window.
 */
export function turningPoint({ driver: { state, now } }: Run, chooser: Chooser, call: Call): number | undefined {
  const ruleAt = (instant: number): unknown => chooser.preview(call, state, instant)?.outcome.rule;
  const present = ruleAt(now);
  let [same, other] = [now, now + HORIZON_MS];
  if (ruleAt(other) === present) return undefined;
  while (other - same > 1) {
    const middle = Math.floor((same + other) / 2);
    if (ruleAt(middle) === present) same = middle;
    else other = middle;
  }
  return other;
}
