import type { CallStep } from "../../generated/assay/index.js";
import { type Case, type CaseIn, DEFAULT_START, shapeOperationOf, stateCall, unroll } from "../cases/case.js";
import { unmet } from "../cases/expectation.js";
import { CaseMistake } from "../cases/mistake.js";
import { resolve } from "../cases/template.js";
import { type Contract, describeIssue, isJudged } from "../contract/contract.js";
import { preview } from "../json/value.js";
import type { Call } from "../model/model.js";
import { type Called, calledIn } from "../check/log.js";
import { hasOwnClock } from "../targets/mode.js";
import { startingAt } from "./timing.js";
import type { Send } from "./race.js";
import { type Harness, Session } from "./session.js";
import { A_THROW } from "../failure/signature.js";
import {
  type CaseEnd,
  isSkip,
  responseOf,
  ruleViolation,
  toolkitViolation,
  type Violation,
} from "../failure/violation.js";
import type { Tally } from "./tally.js";
import { withNewStems } from "../contract/openapi/marks.js";

const AGAINST_THE_CASE = ", against the case";

/** Whether a case ended for a reply that the contract permits, and the case itself does not. */
export const isAgainstCase = (end: CaseEnd | undefined): boolean =>
  end?.kind === "violation" && end.signature.endsWith(AGAINST_THE_CASE);

type Expectation = Pick<CallStep, "expect" | "throws" | "rule" | "notRule">;

/** Holds a call that the reference has explained against what the case expects of it. */
function checkExpectation(
  session: Session,
  called: Called | undefined,
  { expect, throws, rule, notRule }: Expectation,
  whole = false,
): void {
  if (!called || session.stopped) return;
  if (session.unknown > 0 && [expect, throws, rule, notRule].some((each) => each !== undefined))
    session.isUnchecked = true;
  if (!called.effect || session.unknown > 0) return;
  const { entry, effect } = called;
  const plain = (value: unknown): unknown => (session.names ? session.names.plain(value) : value);
  const actual = responseOf(entry);
  const differences = expect === undefined ? [] : unmet(plain(expect), plain(actual), whole);
  if (throws && actual !== A_THROW) differences.push({ path: [], expected: A_THROW, actual });
  const notes = ["The contract permits this reply. It is the case that expects something else."];
  if (rule !== undefined && !effect.permitted.some((outcome) => outcome.rule.id === rule)) {
    notes.push(`The case expects the rule ${rule}, which does not hold here.`);
  } else if (effect.permitted.some((outcome) => outcome.rule.id === notRule)) {
    notes.push(`The case expects that the rule ${notRule} does not hold here, and it does.`);
  } else if (differences.length === 0) return;
  const violation = ruleViolation(session.harness.contract, effect.outcome, entry, differences, notes);
  session.stop = { ...violation, signature: violation.signature + AGAINST_THE_CASE };
}

async function playSteps(session: Session, { steps, samples }: CaseIn<"sequence">): Promise<void> {
  const named = new Map(Object.entries(samples));
  const lookup = (name: string): unknown => {
    if (named.has(name)) return named.get(name);
    throw new CaseMistake(`there is no reply named "${name}"`);
  };

  // A permitted reply may lack the part that a later step wants. That is no violation, and no pass either.
  function attempt<Result>(step: CallStep, run: () => Result): Result | undefined {
    try {
      return session.stopped ? undefined : run();
    } catch (error) {
      if (!(error instanceof CaseMistake)) throw error;
      session.stop = {
        kind: "undecided",
        reason: `cannot call ${step.call}: ${error.message}`,
        skips: session.unknown > 0,
      };
      return undefined;
    }
  }

  async function take(step: CallStep, send: Send): Promise<() => void> {
    const call = attempt(step, () => {
      const built = { operation: step.call, args: resolve(step.args ?? [], lookup) as unknown[] };
      if (isJudged(session.harness.contract, built)) return built;
      throw new CaseMistake(`${session.harness.contract.malformation(built)}`);
    });
    const expect = attempt(step, () => resolve(step.expect, lookup));
    const called = call && (await send(call, step.unknown));
    if (step.as !== undefined && called?.entry.response?.kind === "reply")
      named.set(step.as, called.entry.response.value);
    return () => checkExpectation(session, called, { ...step, expect });
  }

  async function crashAt(step: CallStep, afterMs: number): Promise<void> {
    const send = async (call: Call): Promise<Called | undefined> => {
      await session.crashAt(call, afterMs, true);
      return session.log.slice(-2).flatMap(calledIn).at(-1);
    };
    (await take(step, send))();
  }

  async function race(clients: readonly (readonly CallStep[])[]): Promise<void> {
    const checks: (() => void)[] = [];
    await session.raceClients(
      clients.map((calls) => async (send) => {
        for (const step of calls) checks.push(await take(step, send));
      }),
    );
    for (const check of checks) check();
  }

  const unrolled = unroll(steps).map(({ step }) => step);
  const killsOnReply = (index: number): boolean =>
    unrolled[index]?.call !== undefined && unrolled[index + 1]?.crash === true && !unrolled[index + 1]?.during;
  for (const [index, step] of unrolled.entries()) {
    if (session.stopped) return;
    if (killsOnReply(index - 1)) continue;
    if (killsOnReply(index)) await crashAt(step as CallStep, Infinity);
    else if (step.call !== undefined) (await take(step, (call, dropsReply) => session.call(call, dropsReply)))();
    else if (step.advance !== undefined) await session.advance(step.advance);
    else if (step.parallel) await race(step.parallel);
    else if (step.crash) await (step.during ? crashAt(step.during, step.afterMs ?? 0) : session.crash());
  }
}

/** Whether the schema itself says what a shape case expects. */
export function judgeShape(
  contract: Contract,
  { value, valid, at, definition }: CaseIn<"shape">,
): Violation | undefined {
  const judge = definition ?? (contract.manifest.bundle.root as string);
  // Explaining costs a thousand times what the verdict does.
  if (at === undefined && contract.is(judge, value) === valid) return undefined;
  const issues = contract.issuesOf(judge, value);
  const misplaced = at !== undefined && issues.length > 0 && !issues.some(({ path }) => path.join(".") === at);
  if (valid === (issues.length === 0) && !misplaced) return undefined;
  const expected = valid ? "to be valid" : misplaced ? `to fail at "${at}"` : "to be invalid";
  const notes = [
    `The case expects this value ${expected}, but ${judge} ${issues.length === 0 ? "accepts it." : "says:"}`,
    ...issues.slice(0, 5).map((issue) => `  ${describeIssue(issue)}`),
    `The value: ${preview(value, 1500)}`,
  ];
  return toolkitViolation("assay.expectation", "", { notes });
}

/** Plays a case that has calls, once. */
export async function playCase(harness: Harness, written: Case, tally?: Tally): Promise<Session> {
  const { contract } = harness;
  const start = (written.layer === "sequence" ? written.start : undefined) ?? DEFAULT_START;
  const session = await Session.open(harness, start, tally);
  if (written.layer === "sequence" && contract.service) await playSteps(session, withNewStems(written));
  else if (written.layer === "sequence")
    await playSteps(session, hasOwnClock(harness.target.mode) ? startingAt(written, session.start) : written);
  else if (written.layer === "shape") {
    await session.call({ operation: shapeOperationOf(contract, written) as string, args: [written.value] });
  } else
    checkExpectation(session, await session.call(stateCall(contract, written)), { expect: written.expected }, true);
  return session;
}

/** Plays a case until it stops, as often as it says. */
export async function playRepeatedly(harness: Harness, written: Case, tally?: Tally): Promise<Session> {
  for (let left = (written.layer === "sequence" && written.attempts) || 1; ; left--) {
    const session = await playCase(harness, written, tally);
    if ((session.stop && !isSkip(session.stop)) || left <= 1) return session;
  }
}
