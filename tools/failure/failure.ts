import type { Failure } from "../../generated/assay/index.js";
import { cut, withRelativeTimes } from "./brief.js";
import type { Entry } from "../check/entry.js";
import { calledIn, type Logged } from "../check/log.js";
import type { Contract } from "../contract/contract.js";
import { showDifferences, showSteps } from "./show.js";
import type { Violation } from "./violation.js";

/** What one case did, from the clock's `start`. */
interface Played {
  log: readonly Logged[];
  start: number;
}

/** A failure with no steps. */
export function failureOf({ rule, sentence, signature, differences, notes }: Violation): Failure {
  return { rule, sentence, signature, steps: [], differences: showDifferences(differences), notes };
}

/** A read shows a fault that some write made, and it is that write's rule which says what to fix. */
function writeBehind({ log }: Played, culprit?: Entry): string[] {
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
function racingRules({ log }: Played, { rule }: Violation): string[] {
  const raced = calledIn(log.findLast(({ kind }) => kind === "race") as Logged);
  const rules = raced.flatMap(({ effect }) =>
    effect && effect.outcome.next !== effect.before ? effect.outcome.rule : [],
  );
  return [...new Set(rules)]
    .filter(({ id }) => id !== rule)
    .map(({ id, sentence }) => `Racing, under ${id}: ${sentence}`);
}

function contextNotes(played: Played, violation: Violation): string[] {
  const { response } = violation.entry ?? {};
  const raced = played.log.some(({ kind }) => kind === "race") && !violation.rule.startsWith("assay.");
  const showsStoredData = violation.inRead || (violation.differences[0]?.path.length ?? 0) > 1;
  return [
    ...(raced ? ["The calls marked │ ran at once, and no order of them explains all of these replies."] : []),
    ...(raced ? racingRules(played, violation) : []),
    ...(showsStoredData && !raced ? writeBehind(played, violation.entry) : []),
    ...(response?.kind === "throw" && response.message.length > 50 ? [`It threw: ${cut(response.message, 1000)}`] : []),
  ];
}

/** A violation with the steps that led to it, ready to read. */
export function failureIn(contract: Contract, played: Played, violation: Violation, world: unknown): Failure {
  const failure = failureOf(violation);
  let hasTimes = false;
  const relative = (text: string): string => {
    const changed = withRelativeTimes(text, played.start);
    hasTimes ||= changed !== text;
    return changed;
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
  return { ...failure, steps, differences, notes: [...contextNotes(played, violation), ...failure.notes, ...clock] };
}
