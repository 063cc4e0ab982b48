import { type HistoryEvent, isHistoryEvent, validateHistoryEvent } from "../../../generated/assay/index.js";
import { type Contract, describeIssue, type Issue, isJudged } from "../../contract/contract.js";
import { type Document, documentOfLine } from "../../io/document.js";
import { unreadable } from "../../io/text.js";
import { AssayError, messageOf } from "../../io/error.js";
import { linesOf } from "../../io/lines.js";
import { suggest } from "../../io/suggest.js";
import type { Entry } from "../../check/entry.js";
import { jsonText } from "../../json/text.js";
import type { HistorySource } from "./source.js";
import { Timing } from "./timing.js";

/** How many lines a call may stay open before its reply counts as lost. */
const LOOKAHEAD = 100_000;

/** A call of a log. Its `id` is its line. */
export interface LoggedCall extends Entry {
  /** The line of its return. */
  returnLine: number | undefined;
  /** Its return says that its outcome is not known. */
  isUnknown: boolean;
}

export type Event =
  | { kind: "call" | "return"; line: number; entry: LoggedCall }
  | { kind: "crash"; line: number; now: number };

function parseLine(name: string, bytes: Buffer, line: number): Document {
  try {
    return documentOfLine(name, bytes, line);
  } catch (error) {
    const hint =
      line === 1
        ? "A history has one JSON object on each line."
        : "The lines above it show no violation. If the log was cut off here, remove this line.";
    throw new AssayError(`${messageOf(error)}\n${hint}`);
  }
}

function eventOf(name: string, bytes: Buffer, line: number): HistoryEvent {
  const document = parseLine(name, bytes, line);
  if (isHistoryEvent(document.value)) return document.value;
  const issue = validateHistoryEvent(document.value).issues?.[0] as Issue;
  throw new AssayError(`${document.locate(issue.path)}: not an event of a history: ${describeIssue(issue)}`);
}

function callMistake(contract: Contract, entry: Entry): string | undefined {
  const { operation } = entry;
  if (!contract.operations.has(operation))
    return `${contract.name} has no operation ${JSON.stringify(operation)}.${suggest(operation, [...contract.operations.keys()])}`;
  if (isJudged(contract, entry)) return undefined;
  return `the contract says nothing of a call that breaks its schemas: ${contract.malformation(entry)}`;
}

/**
 * What a history says happened, in order, some lines at a time. The checker needs the response of every open call, so
 * a call is held back, with all that follows it, until it has returned or is known to be lost. `skewMs` is given for
 * an implementation on its own clock.
 */
export async function* eventsIn(
  contract: Contract,
  { name, read }: HistorySource,
  skewMs?: number,
): AsyncGenerator<Event[]> {
  const open = new Map<string | number, LoggedCall>();
  const held: Event[] = [];
  const timing = new Timing(skewMs);
  let [line, lastCrash, lastGiven] = [0, 0, 0];
  const mistake = (problem: string): AssayError => new AssayError(`${name}:${line}: ${problem}`);

  function eventFor(event: HistoryEvent): Event | undefined {
    if (event.event === "fault") return void timing.fault(event, open.values());
    if (event.event === "clock") return void (timing.skew = event.skew);
    if (event.event === "crash") {
      timing.tick(event.now);
      open.clear();
      return { kind: "crash", line: (lastCrash = line), now: event.now };
    }
    const sent = open.get(event.id);
    const { id } = event;
    if (event.event === "call") {
      if (sent) throw mistake(`the call at line ${sent.id} has the id ${jsonText(id)} too, and has not returned.`);
      const entry: LoggedCall = {
        id: line,
        operation: event.operation,
        args: event.args,
        now: event.now,
        response: undefined,
        returnLine: undefined,
        isUnknown: false,
        healedAt: undefined,
        span: undefined,
      };
      const problem = callMistake(contract, entry);
      if (problem !== undefined) throw mistake(problem);
      open.set(event.id, entry);
      timing.sent(entry);
      return { kind: "call", line, entry };
    }
    if (!sent) throw mistake(`no open call has the id ${jsonText(id)}. A history starts with an empty implementation.`);
    if ([event.reply, event.threw, event.unknown].filter((each) => each !== undefined).length > 1)
      throw mistake('a return has only one of "reply", "threw" and "unknown".');
    open.delete(event.id);
    if (event.unknown) return void (sent.isUnknown = true);
    if (sent.id <= lastGiven)
      throw mistake(`the call at line ${sent.id} returns more than ${LOOKAHEAD} lines later, which is past the limit.`);
    timing.returned(sent, event.now);
    sent.returnLine = line;
    sent.response =
      event.threw === undefined
        ? { kind: "reply", value: event.reply ?? null }
        : { kind: "throw", message: event.threw };
    return { kind: "return", line, entry: sent };
  }

  function ready(): Event[] {
    const waits = (each: Event): boolean =>
      each.kind === "call" &&
      (each.entry.response
        ? each.entry.span?.to === Infinity
        : !each.entry.isUnknown && each.line > lastCrash && line - each.line <= LOOKAHEAD);
    const first = held.findIndex(waits);
    const given = held.splice(0, first === -1 ? held.length : first);
    lastGiven = given.at(-1)?.line ?? lastGiven;
    return given;
  }

  try {
    for await (const lines of linesOf(name, read())) {
      for (const bytes of lines) {
        line++;
        const event = bytes.some((byte) => byte > 0x20) && eventFor(eventOf(name, bytes, line));
        if (event) held.push(event);
      }
      yield ready();
    }
  } catch (error) {
    // A violation above a broken line is still the first thing wrong.
    timing.end();
    yield held;
    throw unreadable(name, error);
  }
  timing.end();
  yield held;
}
