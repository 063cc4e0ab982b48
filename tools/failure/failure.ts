import type { Failure, ShownStep } from "../../generated/assay/index.js";
import { cut, withRelativeTimes } from "./brief.js";
import { calledIn, type Circumstances, type Logged } from "../check/log.js";
import type { Contract } from "../contract/contract.js";
import { hintsFor } from "./hints.js";
import { showDifferences, showSteps } from "./show.js";
import { ALSO_AT, placeOf } from "./signature.js";
import { differenceText } from "./table.js";
import type { Violation } from "./violation.js";

/** What one case did, from the clock's `start`. */
interface Played {
  log: readonly Logged[];
  start: number;
  fault?: Circumstances["fault"];
  /** Takes out of a text what made the case's names new. */
  plainText?(text: string): string;
}

/** A note may quote a reply, which may be megabytes long. */
const LONGEST_NOTE = 4000;

/** A failure with no steps. */
export function failureOf({ rule, sentence, signature, entry, differences, notes }: Violation): Failure {
  return {
    rule,
    sentence,
    ...(entry && { operation: entry.operation }),
    signature,
    steps: [],
    differences: showDifferences(differences),
    notes: notes.map((note) => cut(note, LONGEST_NOTE)),
  };
}

/** A note on the wrong field that `place` of `placesOf` names, if a wrong status before it has kept it out of sight. */
export function alsoWrong({ differences, depth }: Violation, place: string): string[] {
  const shown = showDifferences(differences).map(differenceText);
  const atPlace = differences.filter(({ path }) => place.endsWith(ALSO_AT + placeOf(path, depth))).slice(0, 1);
  return showDifferences(atPlace)
    .map(differenceText)
    .flatMap((text) => (shown.includes(text) ? [] : [`Also wrong: ${text}`]));
}

/** The steps with a line for the start of the fault and one for its end, each before the first call that was sent later. */
function withFault(steps: ShownStep[], { log, fault }: Played): ShownStep[] {
  if (!fault) return steps;
  const sent = log.flatMap(calledIn).map(({ sentAt = 0 }) => sentAt);
  const lastReturn = Math.max(...log.flatMap(calledIn).map(({ returnedAt = 0 }) => returnedAt));
  const calls = steps.filter(({ kind }) => kind === "call");
  const lines = [
    { at: fault.startedAt, text: `fault ${fault.name} starts` },
    { at: fault.healedAt, text: `fault ${fault.name} is stopped` },
  ].filter(({ at }) => at <= lastReturn);
  const before = (step?: ShownStep): ShownStep[] =>
    lines
      .filter(({ at }) => calls[sent.findIndex((time) => time >= at)] === step)
      .map(({ text }) => ({ kind: "fault", text }));
  return [...steps.flatMap((step) => [...before(step), step]), ...before()];
}

/** A violation with the steps that led to it, ready to read. */
export function failureIn(contract: Contract, played: Played, violation: Violation, world: unknown): Failure {
  const failure = failureOf(violation);
  let hasTimes = false;
  const relative = (text: string): string => {
    const changed = withRelativeTimes(text, played.start);
    hasTimes ||= changed !== text;
    return played.plainText?.(changed) ?? changed;
  };
  const steps = showSteps(contract, played.log, violation.entry, world).map((step) => ({
    ...step,
    text: relative(step.text),
    ...(step.reply !== undefined && { reply: relative(step.reply) }),
  }));
  const differences = failure.differences.map(({ path, expected, actual }) => ({
    path,
    expected: relative(expected),
    actual: relative(actual),
  }));
  const clock = hasTimes ? [`t0 is the clock at the first step, ${played.start}.`] : [];
  return {
    ...failure,
    steps: withFault(steps, played),
    differences,
    notes: [...hintsFor(contract, played.log, violation), ...failure.notes, ...clock],
  };
}
