import { type Case, operationsOf } from "../cases/case.js";
import { referenceTarget } from "../targets/reference.js";
import { isAgainstCase, playCase } from "./play.js";
import type { Harness, Session } from "./session.js";
import { startingAt, startingEarly, waitsOf, withDelays } from "./timing.js";

// Which written cases can be held against a live implementation. The reference says, by playing them.

const LONGEST_WAIT_MS = 5000;

const EXACT_INSTANT = "it needs an exact instant, which --clock own cannot give";

const seesOthers = (operation: string): string =>
  `${operation} reaches data that other cases left, so --no-reset cannot judge it`;

/** `renames` gives the case new names, as on a shared implementation. */
async function holdsOnReference(harness: Harness, written: Case, renames = false): Promise<boolean> {
  const target = { ...referenceTarget(harness.contract), mode: { resets: !renames } };
  return !(await playCase({ ...harness, target, gate: undefined, fault: undefined }, written)).stopped;
}

/** Whether a case can do with new names. One that fails on the reference as it stands is left to say so. */
export async function canShare(harness: Harness, written: Case): Promise<boolean> {
  const { contract, sharing } = harness;
  if (!sharing || operationsOf(contract, written).some((name) => sharing.shared.includes(name))) return false;
  return (await holdsOnReference(harness, written, true)) || !(await holdsOnReference(harness, written));
}

export async function whyNotLive(harness: Harness, written: Case): Promise<string | undefined> {
  const { contract, sharing, target } = harness;
  const { skewMs, resets = true } = target.mode ?? {};
  if (written.layer !== "sequence") return undefined;
  if (!resets && !(await canShare(harness, written))) {
    const shared = operationsOf(contract, written).find((name) => sharing?.shared.includes(name));
    return shared ? seesOthers(shared) : "it needs its own names, which --no-reset must change";
  }
  if (skewMs === undefined) return undefined;
  const waits = waitsOf(written);
  if (waits.some((ms) => ms < 0)) return EXACT_INSTANT;
  if (waits.reduce((sum, ms) => sum + ms, 0) > LONGEST_WAIT_MS)
    return `it waits for more than ${LONGEST_WAIT_MS / 1000} s, and --clock own makes waits real`;
  const now = startingAt(written, Date.now());
  for (const delayed of [withDelays(now, 1, skewMs), withDelays(startingEarly(now, skewMs), 0, -skewMs)])
    if (!(await holdsOnReference(harness, delayed)) && (await holdsOnReference(harness, written))) return EXACT_INSTANT;
  return undefined;
}

/** Whether a case missed its own expectation, which the contract did not require, only because real time ran on. */
export async function wasTooSlow({ harness, stop, start, now }: Session, written: Case): Promise<boolean> {
  const skewMs = harness.target.mode?.skewMs;
  const isOwnDemand = stop?.kind === "undecided" || isAgainstCase(stop);
  if (skewMs === undefined || written.layer !== "sequence" || !isOwnDemand) return false;
  const lateMs = now - start - waitsOf(written).reduce((sum, ms) => sum + ms, 0) + 2 * skewMs;
  const offMs = Math.max(lateMs, 2 * skewMs);
  // The checker may have placed a call anywhere in its span.
  const variants = [withDelays(written, offMs), withDelays(written, 0, -offMs), startingEarly(written, offMs)];
  for (const variant of variants)
    if (!(await holdsOnReference(harness, variant))) return holdsOnReference(harness, written);
  return false;
}
