import type { Failure } from "../../../generated/assay/index.js";
import { seenIn } from "../../check/apply.js";
import type { Entry } from "../../check/entry.js";
import type { Logged, Raced } from "../../check/log.js";
import type { Contract } from "../../contract/contract.js";
import { failureOf } from "../../failure/failure.js";
import { showSteps } from "../../failure/show.js";
import type { Violation } from "../../failure/violation.js";
import { partsOf } from "../../json/walk.js";
import type { LoggedCall } from "./events.js";

// Which calls of a log are shown with a failure, and how they overlap.

const REMEMBERED_CALLS = 1000;
const MOST_WRITES = 5;
const MOST_OVERLAPPING = 16;
const MOST_OPEN = 6;
const MOST_READS = 2;

/** The latest calls of a log. Reads are kept apart, so that many of them do not push out the write that matters. */
export class RecentCalls {
  writes: LoggedCall[] = [];
  reads: LoggedCall[] = [];
  /** Those that have not returned. */
  readonly open = new Set<LoggedCall>();
  lost: LoggedCall[] = [];

  add(kind: "writes" | "reads" | "lost", call: LoggedCall): void {
    if (this[kind].push(call) >= 2 * REMEMBERED_CALLS) this[kind] = this[kind].slice(-REMEMBERED_CALLS);
  }
}

/** Says whether a call is about the same thing: it has the culprit's key, or else its rarest id or name. */
function relationTo({ model }: Contract, culprit: Entry, calls: readonly Entry[]): (call: Entry) => boolean {
  const keysOf = (call: Entry): readonly unknown[] => model.keysOf(model.prepare(call, seenIn(call)), call.now);
  const keys = keysOf(culprit);
  if (keys.length > 0) return (call) => keysOf(call).length === 0 || keysOf(call).some((key) => keys.includes(key));
  const valuesIn = (whole: unknown): unknown[] => partsOf(whole).map(({ value }) => value);
  const held = calls.map((call) => new Set(valuesIn([call.args, seenIn(call)])));
  const [related = calls] = valuesIn(culprit.args)
    .filter((value) => typeof value === "string")
    .map((text) => calls.filter((_, i) => held[i]?.has(text)))
    .filter((sharing) => sharing.length > 0)
    .sort((a, b) => a.length - b.length);
  return Set.prototype.has.bind(new Set(related));
}

function callsAround(
  contract: Contract,
  culprit: LoggedCall,
  recent: RecentCalls,
  order: readonly number[],
): LoggedCall[] {
  const { writes, reads, open, lost } = recent;
  const isRelated = relationTo(
    contract,
    culprit,
    [...writes, ...reads, ...open, ...lost].filter((call) => call !== culprit),
  );
  const isBefore = ({ returnLine = 0 }: LoggedCall): boolean => returnLine < (culprit.returnLine as number);
  const latest = (calls: Iterable<LoggedCall>, count: number): LoggedCall[] =>
    [...calls]
      .filter((call) => call !== culprit && call.id < (culprit.returnLine as number) && isRelated(call))
      .slice(-count);
  // Writes that overlap are shown together, since any of them may have come last.
  const firstSent = Math.min(...latest(writes, MOST_WRITES).map(({ id }) => id));
  const written = latest(writes, MOST_OVERLAPPING).filter(({ returnLine = 0 }) => returnLine > firstSent);
  const since = written[0]?.id ?? 0;
  // A lost call is shown if the order needs it, or if it is recent.
  const unsettled = [
    ...latest(open, MOST_OPEN),
    ...latest(
      lost.filter((call) => call.id > since || order.includes(call.id)),
      MOST_OPEN / 2,
    ),
  ];
  // A read may have shown that a write had taken effect before it returned.
  const overlaps = (read: LoggedCall): boolean =>
    [...written, ...unsettled].some(
      ({ id, returnLine = Infinity }) => id < (read.returnLine as number) && read.id < returnLine,
    );
  const witnesses = latest(
    reads.filter((read) => isBefore(read) && overlaps(read)),
    MOST_READS,
  );
  return [...new Set([...written, ...unsettled, ...witnesses, culprit])].sort((a, b) => a.id - b.id);
}

/** Calls that overlap make a race, in which each has the first lane that is free. */
function logOf(calls: readonly LoggedCall[]): Logged[] {
  const races: Raced[][] = [];
  let laneEnds: number[] = [];
  for (const entry of calls) {
    const [start, end] = [entry.id, entry.returnLine ?? Number.MAX_SAFE_INTEGER - entry.id];
    if (laneEnds.every((each) => each < start)) [laneEnds, races[races.length]] = [[], []];
    const free = laneEnds.findIndex((each) => each < start);
    const lane = free === -1 ? laneEnds.length : free;
    laneEnds[lane] = end;
    races.at(-1)?.push({ kind: "call", entry, client: lane + 1, start, end });
  }
  return races.flatMap((race, i): Logged[] => {
    const [{ entry }] = race as [Raced];
    const ms = entry.now - (races[i - 1]?.[0]?.entry ?? entry).now;
    const step: Logged = race.length > 1 ? { kind: "race", calls: race } : { kind: "call", entry };
    return ms === 0 ? [step] : [{ kind: "advance", ms }, step];
  });
}

/** A violation with the end of the history that can be explained, as far as that bears on it, and each call's line. */
export function failureAmong(
  contract: Contract,
  violation: Violation,
  recent: RecentCalls,
  order: readonly number[],
): { failure: Failure; stepLines: number[] } {
  const culprit = violation.entry as LoggedCall;
  const calls = callsAround(contract, culprit, recent, order);
  const log = logOf(calls);
  const steps = showSteps(contract, log, culprit, undefined);
  const timed = log.flatMap((each) =>
    each.kind === "race"
      ? each.calls.map(({ entry }) => entry.now - (each.calls[0] as Raced).entry.now)
      : each.kind === "call"
        ? 0
        : [],
  );
  for (const [i, step] of steps.filter(({ kind }) => kind === "call").entries())
    if (timed[i]) step.text += ` (at ${timed[i] > 0 ? "+" : ""}${timed[i]} ms)`;

  // A call that was first taken for a read may have been a write later on.
  const stepLines = calls.map(({ id }) => id);
  const explained = order.filter((id, i) => id !== culprit.id && order.lastIndexOf(id) === i && stepLines.includes(id));
  const failure = failureOf(violation);
  const inOrder = log.some(({ kind }) => kind === "race") && explained.length > 1;
  const prefix =
    `The history is explained down to line ${(culprit.returnLine as number) - 1}` +
    (inOrder
      ? `, with these calls in the order of lines ${explained.join(", ")}. No order explains the next line.`
      : ".");
  return { failure: { ...failure, steps, notes: [prefix, ...failure.notes] }, stepLines };
}
