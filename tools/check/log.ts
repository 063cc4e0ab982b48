import type { HistoryEvent } from "../../generated/assay/index.js";
import type { Effect } from "./apply.js";
import type { Entry } from "./entry.js";

/** A call that was made. */
export interface Called {
  kind: "call";
  entry: Entry;
  /** How the checker explained it. */
  effect?: Effect;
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
  return calls
    .flatMap((raced) => [
      { raced, returns: false, at: raced.start },
      { raced, returns: true, at: raced.end },
    ])
    .sort((a, b) => a.at - b.at);
}

function callEvent({ id, operation, args, now }: Entry, client?: number): HistoryEvent {
  return { event: "call", id, client, operation, args, now };
}

function returnEvent({ id, response }: Entry): HistoryEvent[] {
  if (!response) return [];
  return [
    { event: "return", id, ...(response.kind === "reply" ? { reply: response.value } : { threw: response.message }) },
  ];
}

export function historyOf(log: readonly Logged[]): HistoryEvent[] {
  return log.flatMap((logged): HistoryEvent[] => {
    if (logged.kind === "race") {
      return eventsOf(logged.calls).flatMap(({ raced, returns }) =>
        returns ? returnEvent(raced.entry) : [callEvent(raced.entry, raced.client)],
      );
    }
    const events = calledIn(logged).flatMap(({ entry }) => [callEvent(entry), ...returnEvent(entry)]);
    return logged.kind === "crash" ? [...events, { event: "crash", now: logged.now }] : events;
  });
}
