import type { Failure } from "../../generated/assay/index.js";
import { cut, withRelativeTimes } from "./brief.js";
import type { Entry } from "../model/entry.js";
import { calledIn, type Logged } from "./log.js";
import type { Session } from "./session.js";
import { showDifferences, showSteps } from "./show.js";
import type { Violation } from "./stop.js";

/** A failure with no steps. */
export function failureOf({ rule, sentence, signature, differences, notes }: Violation): Failure {
  return { rule, sentence, signature, steps: [], differences: showDifferences(differences), notes };
}

/** A read shows a fault that some write made, and it is that write's rule which says what to fix. */
function writeBehind({ log }: Session, culprit?: Entry): string[] {
  const calls = log.flatMap(calledIn);
  const index = calls.findLastIndex(
    ({ entry, effect }) =>
      entry !== culprit && effect && (effect.outcome.next !== effect.before || effect.outcome.rule.kind !== "rule"),
  );
  const { id, sentence } = calls[index]?.effect?.outcome.rule ?? {};
  if (id === undefined) return [];
  return [
    `If this call is right, an earlier one stored something wrong. Step ${index + 1} fell under ${id}: ${sentence}`,
  ];
}

/** What the calls of the last race fell under, since the call that shows a lost update is often an innocent read. */
function racingRules({ log }: Session, { rule }: Violation): string[] {
  const raced = calledIn(log.findLast(({ kind }) => kind === "race") as Logged);
  const rules = raced.flatMap(({ effect }) =>
    effect && effect.outcome.next !== effect.before ? effect.outcome.rule : [],
  );
  return [...new Set(rules)]
    .filter(({ id }) => id !== rule)
    .map(({ id, sentence }) => `Racing, under ${id}: ${sentence}`);
}

function contextNotes(session: Session, violation: Violation): string[] {
  const { response } = violation.entry ?? {};
  const raced = session.log.some(({ kind }) => kind === "race") && !violation.rule.startsWith("assay.");
  const showsStoredData = violation.inRead || (violation.differences[0]?.path.length ?? 0) > 1;
  return [
    ...(raced ? ["The calls marked │ ran at once, and no order of them explains all of these replies."] : []),
    ...(raced ? racingRules(session, violation) : []),
    ...(showsStoredData && !raced ? writeBehind(session, violation.entry) : []),
    ...(response?.kind === "throw" && response.message.length > 50 ? [`It threw: ${cut(response.message, 1000)}`] : []),
  ];
}

/** A violation with the steps that led to it, ready to read. */
export function failureIn(session: Session, violation: Violation, world: unknown): Failure {
  const failure = failureOf(violation);
  let hasTimes = false;
  const relative = (text: string): string => {
    const changed = withRelativeTimes(text, session.start);
    hasTimes ||= changed !== text;
    return changed;
  };
  const steps = showSteps(session.rig.contract, session.log, violation.entry, world).map((step) => ({
    ...step,
    text: relative(step.text),
    ...(step.reply !== undefined && { reply: relative(step.reply) }),
  }));
  const differences = failure.differences.map(({ path, expected, actual }) => ({
    path,
    expected: relative(expected),
    actual: relative(actual),
  }));
  const clock = hasTimes ? [`t0 is the clock at the first step, ${session.start}.`] : [];
  return { ...failure, steps, differences, notes: [...contextNotes(session, violation), ...failure.notes, ...clock] };
}
