import { looksLikeTime, timeOf } from "../json/time.js";
import { withValueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import type { Difference } from "./match.js";

const MOST_GUESSES = 10_000;
/** Each place costs a step of the reference for each time that it might hold. */
const MOST_TRIES = 2000;

/**
 * The times in a search's states that are guesses, since the replies of the calls that stored them did not show them.
 * A call may read its clock once for each row, so each place that holds a guess is set right by itself.
 */
export class Guesses {
  private readonly ranges = new Map<number, { from: number; to: number }>();

  get size(): number {
    return this.ranges.size;
  }

  /** The true time is somewhere in the range. */
  note(time: number, from: number, to: number): void {
    const known = this.ranges.get(time) ?? { from, to };
    this.ranges.set(time, { from: Math.min(from, known.from), to: Math.max(to, known.to) });
    if (this.ranges.size > MOST_GUESSES) this.ranges.delete(this.ranges.keys().next().value as number);
  }

  /** Whether a reply has, where a guess was expected, a time that the guess could stand for. */
  readonly allows = ({ expected, actual }: Difference): boolean => {
    const range = this.ranges.get(timeOf(expected));
    return range !== undefined && timeOf(actual) >= range.from && timeOf(actual) <= range.to;
  };

  /** The state with the times that a reply shows in place of guesses. `wrongIn` gives what a state gets wrong of it. */
  corrected(state: unknown, wrongIn: (state: unknown) => Difference[]): unknown {
    let wrong = wrongIn(state);
    const shown = new Map<number, Set<number>>();
    for (const { expected, actual } of wrong.filter(this.allows))
      shown.set(timeOf(expected), (shown.get(timeOf(expected)) ?? new Set<number>()).add(timeOf(actual)));
    if (shown.size === 0) return state;
    let tries = MOST_TRIES;
    for (const { path, value } of partsOf(state)) {
      for (const time of (looksLikeTime(value) && shown.get(timeOf(value))) || []) {
        if (tries-- <= 0 || !wrong.some(this.allows)) return state;
        const changed = withValueAt(state, path, typeof value === "number" ? time : new Date(time).toISOString());
        const left = wrongIn(changed);
        if (left.length >= wrong.length) continue;
        [state, wrong] = [changed, left];
        break;
      }
    }
    return state;
  }
}
