import type { HistoryEvent } from "../../generated/assay/index.js";
import type { Effect } from "./apply.js";
import type { Entry } from "./entry.js";

/** A call that was made. */
export interface Called {
  kind: "call";
  entry: Entry;
  /** How the checker explained it. */
  effect?: Effect;
  /** The implementation said that its outcome is unknown, or a fault kept it from answering. */
  unknown?: boolean;
  /** For a live implementation, on Assay's clock. */
  sentAt?: number;
  returnedAt?: number;
}

/** A call in a race. `start` and `end` order the events of that race. */
export interface Raced extends Called {
  client: number;
  start: number;
  end: number;
}

/** One thing that a session did. */
export type Logged =
  | Called
  | { kind: "advance"; ms: number }
  | { kind: "race"; calls: Raced[] }
  | { kind: "crash"; now: number; during?: Called; afterMs?: number };

export function calledIn(logged: Logged): Called[] {
  if (logged.kind === "call") return [logged];
  if (logged.kind === "race") return logged.calls;
  return logged.kind === "crash" && logged.during ? [logged.during] : [];
}

/** The sending and the return of each call, in the order that they happened. */
export function eventsOf(calls: readonly Raced[]): { raced: Raced; returns: boolean }[] {
  const events: { raced: Raced; returns: boolean }[] = [];
  const sent = calls.toSorted((a, b) => a.start - b.start);
  let next = 0;
  for (const raced of calls.toSorted((a, b) => a.end - b.end)) {
    for (let each = sent[next]; each && each.start < raced.end; each = sent[++next])
      events.push({ raced: each, returns: false });
    events.push({ raced, returns: true });
  }
  return events;
}

/** What a history needs besides the calls. */
export interface Circumstances {
  /** Present if the implementation read its own clock. */
  skewMs?: number;
  /** A fault that was injected, on Assay's clock. Infinity stands for a moment that had not come. */
  fault?: { name: string; startedAt: number; healedAt: number };
}

/** An event, and when it happened on Assay's clock. */
type Timed = [event: HistoryEvent, at: number | undefined];

function callEvent({ entry: { id, operation, args, now }, sentAt }: Called, client?: number): Timed {
  return [{ event: "call", id, client, operation, args, now }, sentAt];
}

function returnEvent({ entry: { id, response, span }, unknown, returnedAt }: Called): Timed[] {
  if (!response) return unknown ? [[{ event: "return", id, unknown }, returnedAt]] : [];
  const outcome = response.kind === "reply" ? { reply: response.value } : { threw: response.message };
  return [[{ event: "return", id, ...outcome, ...(span && { now: returnedAt }) }, returnedAt]];
}

function timedEvents(logged: Logged): Timed[] {
  if (logged.kind === "race")
    return eventsOf(logged.calls).flatMap(({ raced, returns }) =>
      returns ? returnEvent(raced) : [callEvent(raced, raced.client)],
    );
  const events = calledIn(logged).flatMap((called) => [callEvent(called), ...returnEvent(called)]);
  return logged.kind === "crash" ? [...events, [{ event: "crash", now: logged.now }, undefined]] : events;
}

export function historyOf(log: readonly Logged[], { skewMs, fault }: Circumstances = {}): HistoryEvent[] {
  const events = log.flatMap(timedEvents);
  for (const state of fault ? (["start", "stop"] as const) : []) {
    const { name, startedAt, healedAt } = fault as NonNullable<typeof fault>;
    const now = state === "start" ? startedAt : healedAt;
    const index = events.findIndex(([, at = -Infinity]) => (state === "start" ? at >= now : at > now));
    if (now !== Infinity)
      events.splice(index === -1 ? events.length : index, 0, [{ event: "fault", name, state, now }, now]);
  }
  const clock: HistoryEvent[] = skewMs === undefined ? [] : [{ event: "clock", skew: skewMs }];
  return [...clock, ...events.map(([event]) => event)];
}
