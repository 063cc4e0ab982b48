import { looksLikeTime, timeOf } from "../json/time.js";
import { valueAt } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { ReferenceFault } from "../model/fault.js";
import { type Effect, effectsAt, type Judged } from "./apply.js";
import { timesBetween } from "./instants.js";

/** A doubt wider than this, as a lost or stalled write leaves, is worth following until the state is rid of it. */
const WIDE_MS = 250;

/** How far the times in a state may be off, where replies did not show them. */
export interface Slack {
  readonly ms: number;
  /** What `ms` falls back to, once the state has none of `times`. */
  readonly lastingMs: number;
  readonly times: readonly number[];
}

export const NO_SLACK: Slack = { ms: 0, lastingMs: 0, times: [] };

export const isAsWide = (a: Slack, b: Slack): boolean =>
  a.ms >= b.ms && a.lastingMs >= b.lastingMs && (a.lastingMs >= b.ms || b.times.every((at) => a.times.includes(at)));

/** The times of the next state that move when these do. Undefined if anything else changes with them. */
function timesFollowing(times: readonly number[], call: Judged, { before, now, index }: Effect): number[] | undefined {
  const moved = mapParts(before, (part) => {
    if (!looksLikeTime(part) || !times.includes(timeOf(part))) return undefined;
    return typeof part === "number" ? part + 1 : new Date(timeOf(part) + 1).toISOString();
  });
  try {
    const [next, other] = [before, moved].map((state) => effectsAt(call, state, now)[index]?.outcome.next);
    return timesBetween(next, other)?.map((path) => timeOf(valueAt(next, path)));
  } catch (error) {
    if (error instanceof ReferenceFault) return undefined;
    throw error;
  }
}

export function slackAfter(slack: Slack, call: Judged, effect: Effect): Slack {
  const { by = 0, offsets = [] } = effect.uncertain ?? {};
  if (slack.times.length === 0 && by <= slack.lastingMs) return slack;
  const kept = slack.times.length === 0 ? [] : timesFollowing(slack.times, call, effect);
  const lastingMs = Math.max(kept ? slack.lastingMs : slack.ms, by > WIDE_MS ? 0 : by);
  const added = by > lastingMs ? offsets.map((offset) => effect.now + offset) : [];
  return {
    ms: Math.max(lastingMs, by, kept?.length ? slack.ms : 0),
    lastingMs,
    times: [...new Set([...(kept ?? []), ...added])],
  };
}
