import { jsonEqual } from "../json/value.js";
import type { Entry } from "./entry.js";
import type { Model } from "../model/model.js";
import { apply, type Candidate } from "./apply.js";

/** A lost call that would change nothing here is as good as not made. */
export function applyLost(model: Model, candidate: Candidate, lost: Entry): Candidate[] {
  return apply(model, candidate, lost, false).filter(({ state }) => state !== candidate.state);
}

/**
 * Whether a lost call may as well take effect after `others`: whatever follows from taking it first follows from
 * taking it second. Without this, each lost write in a log would double the candidates.
 */
export function canComeLater(model: Model, candidate: Candidate, lost: Entry, others: readonly Entry[]): boolean {
  const taken = applyLost(model, candidate, lost);
  return others.every((other) => {
    const first = taken.flatMap((after) => apply(model, after, other, false));
    if (first.length === 0) return true;
    const second = apply(model, candidate, other, false).flatMap((after) => applyLost(model, after, lost));
    return first.every(({ state }) => second.some((reached) => jsonEqual(reached.state, state)));
  });
}
