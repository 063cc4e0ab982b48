import { DEFAULT_START } from "../cases/case.js";
import type { Target } from "../targets/target.js";
import { Gate } from "./gate.js";
import { type Harness, Session } from "./session.js";

const STEPS_IN_FLIGHT = 16;

/**
 * Readies the implementation once, for many cases to use at the same time, each under names of its own. Undefined if
 * that fails, which a case that runs alone will report.
 */
export async function openSideBySide(harness: Harness, width: number = STEPS_IN_FLIGHT): Promise<Harness | undefined> {
  if ((await Session.open(harness, DEFAULT_START)).stopped) return undefined;
  const target: Target = { ...harness.target, mode: { ...harness.target.mode, resets: false }, reset: async () => {} };
  return { ...harness, target, gate: new Gate(width) };
}
