import { DEFAULT_START } from "../cases/case.js";
import { hasOwnClock, type Mode } from "../targets/mode.js";
import type { Target } from "../targets/target.js";
import { Gate } from "./gate.js";
import type { Sharing } from "./others.js";
import { type Harness, Session } from "./session.js";

const CALLS_IN_FLIGHT = 32;
/** About how many calls a case has in flight. */
const CALLS_A_CASE = 2;

/** A harness on which many cases run at the same time, each under names of its own. */
export type SideBySide = Harness & { gate: Gate };

/** Whether every case that is judged at all keeps to its own names. */
export const keepsApart = (mode: Mode | undefined, sharing: Sharing | undefined): boolean =>
  sharing !== undefined && (sharing.shared.length === 0 || mode?.resets === false);

/** Whether generated cases run side by side, so that their waits overlap. */
export const overlapsWaits = (mode: Mode | undefined, sharing: Sharing | undefined): boolean =>
  hasOwnClock(mode) && keepsApart(mode, sharing);

/** Readies the implementation once for all. Undefined if that fails, which a case that runs alone will report. */
export async function openSideBySide(alone: Harness, width: number = CALLS_IN_FLIGHT): Promise<SideBySide | undefined> {
  if ((await Session.open(alone, DEFAULT_START)).stopped) return undefined;
  const target: Target = { ...alone.target, mode: { ...alone.target.mode, resets: false }, reset: async () => {} };
  return { ...alone, target, gate: new Gate(width), alone };
}

/** Starts case after case, whenever the implementation has room and fewer than `most` are running, until `next` has none. */
export async function runSideBySide(
  gate: Gate,
  most: number | (() => number),
  next: () => Promise<void> | undefined,
): Promise<void> {
  const errors: unknown[] = [];
  let running = 0;
  let onEnd: (() => void) | undefined;
  const oneEnds = (): Promise<void> => new Promise((resolve) => (onEnd = resolve));
  try {
    for (let room = 0; errors.length === 0; room -= CALLS_A_CASE) {
      while (running >= (typeof most === "number" ? most : most())) await oneEnds();
      if (room <= 0) room = await gate.room();
      const started = next();
      if (!started) break;
      running++;
      void started.catch((error: unknown) => errors.push(error)).then(() => (running--, onEnd?.()));
    }
  } finally {
    while (running > 0) await oneEnds();
  }
  if (errors.length > 0) throw errors[0];
}
