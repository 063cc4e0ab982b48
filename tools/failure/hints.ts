import type { Entry } from "../check/entry.js";
import { type Called, calledIn, type Logged } from "../check/log.js";
import type { Contract } from "../contract/contract.js";
import { jsonEqual, valueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import { replyOf } from "../model/model.js";
import { cut } from "./brief.js";
import { outcomesIn } from "./chosen.js";
import type { Violation } from "./violation.js";

/** How far back the cause of a wrong read is looked for. */
const MOST_CALLS = 200;

const wrote = ({ effect }: Called): boolean => effect !== undefined && effect.outcome.next !== effect.before;
const wasRefused = (called: Called): boolean => called.effect?.outcome.rule.kind === "refuse";
const namesIn = ({ args }: Entry): unknown[] =>
  partsOf(args).flatMap(({ value }) => (typeof value === "string" ? [value] : []));

/** A read shows a fault that some write made, and it is that write's rule which says what to fix. */
function writesBehind(
  contract: Contract,
  log: readonly Logged[],
  culprit: Entry,
  { differences }: Violation,
): string[] {
  const calls = log.flatMap(calledIn);
  const earlier = calls.filter(({ entry }) => entry !== culprit).slice(-MOST_CALLS);
  const expectedIn = (state: unknown): unknown[] =>
    outcomesIn(contract, state, culprit).map((outcome) => valueAt(replyOf(outcome), differences[0]?.path ?? []));
  const write = earlier.findLast(
    (called) => wrote(called) && !jsonEqual(expectedIn(called.effect?.before), expectedIn(called.effect?.outcome.next)),
  );
  // The model says nothing of what a refused call might have written, so its arguments must tie it to this one.
  const names = namesIn(culprit);
  const refusals = earlier.slice(write ? earlier.indexOf(write) : 0).filter(wasRefused);
  const suspect = (write ?? refusals[0])?.entry.operation;
  const refusal = refusals.findLast(({ entry }) =>
    names.length > 0
      ? namesIn(entry).some((name) => names.includes(name))
      : entry.operation === suspect && (write || refusals.every((other) => other.entry.operation === suspect)),
  );
  const steps = [write, refusal].flatMap((called) => {
    const rule = called?.effect?.outcome.rule;
    return called && rule ? [`Step ${calls.indexOf(called) + 1} fell under ${rule.id}: ${rule.sentence}`] : [];
  });
  return steps.length > 0 ? [`If this call is right, an earlier one stored something wrong. ${steps.join("\n")}`] : [];
}

/** What the calls of the last race fell under, since the call that shows a lost update is often an innocent read. */
function racingRules(race: Logged, { rule }: Violation): string[] {
  const rules = calledIn(race)
    .filter(wrote)
    .flatMap(({ effect }) => effect?.outcome.rule ?? []);
  return [...new Set(rules)]
    .filter(({ id }) => id !== rule)
    .map(({ id, sentence }) => `Racing, under ${id}: ${sentence}`);
}

/** What the steps before a violation say of its cause. */
export function hintsFor(contract: Contract, log: readonly Logged[], violation: Violation): string[] {
  const { entry, rule, inRead, differences } = violation;
  const { response } = entry ?? {};
  const threw = response?.kind === "throw";
  const race = rule.startsWith("assay.") ? undefined : log.findLast(({ kind }) => kind === "race");
  const hints = threw && response.message.length > 50 ? [`It threw: ${cut(response.message, 1000)}`] : [];
  if (race) {
    const raced = "The calls marked │ ran at once, and no order of them explains all of these replies.";
    return [raced, ...(contract.service ? [] : racingRules(race, violation)), ...hints];
  }
  // Many inferred rules hold for each call, so none of them names a write.
  const showsStoredData = !threw && !contract.service && (inRead || (differences[0]?.path.length ?? 0) > 1);
  return entry && showsStoredData ? writesBehind(contract, log, entry, violation) : hints;
}
