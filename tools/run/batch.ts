import type { Plan } from "../fuzz/plan.js";
import { playPlan } from "../fuzz/play.js";
import { simulatorOf } from "../fuzz/search/simulator.js";
import { Random } from "../json/random.js";
import { corpusOf, generatePlan } from "./generated.js";
import { longestWaitOf, withRealWaits } from "./plans.js";
import { effortOf } from "./properties.js";
import { BatchResults } from "./results.js";
import { type Harness, Session } from "./session.js";
import { openSideBySide, runSideBySide } from "./side-by-side.js";
import { repeatAtDeadline } from "./workload/deadlines.js";
import { runFaultRound } from "./workload/fault-round.js";
import { scriptsFor } from "./workload/scripts.js";
import { runWorkload } from "./workload/workload.js";
import type { Batch, UnitResult } from "./unit.js";

/** Freezing states and changing a module's objects cost much, and some batches are enough to show what they show. */
const freezesIn = (batch: number): boolean => batch % (batch < 20 ? 2 : 20) === 0;

/** Where real waits cannot overlap, so many cases go without them after each that has them. */
const QUICK_CASES = { timed: 4, counted: 20 };
/** Of a batch that runs side by side, this share runs alone first, since only then can names such as "" be tried. */
const ALONE = 0.1;
const MOST_CASES = 400;
/** A case's waits in all, as a multiple of the longest. */
const WAITS_A_CASE = 2.5;

export async function runBatch(given: Harness, batch: Batch, result: UnitResult): Promise<void> {
  const { property, seed, lane, first, count, budgetMs = Infinity } = batch;
  const results = new BatchResults(batch, result);
  if (property.kind === "requests") return (await import("./rest/batch.js")).runRequests(given, batch, results);
  if (property.kind === "workload") return runWorkload(given, batch, results);
  if (property.kind === "fault") return runFaultRound(given, batch, results);
  const freezes = freezesIn(first / effortOf(property).batch);
  const fast = { ...given, contract: { ...given.contract, model: given.contract.fastModel } };
  const simulator = await simulatorOf(given.contract);
  const { skewMs, resets = true } = given.target.mode ?? {};
  const longestWaitMs = longestWaitOf(given) ?? 0;
  let started = performance.now();
  let index = first;
  const hasMore = (share = 1): boolean =>
    index < first + share * count && (index === first || performance.now() < started + share * budgetMs);

  /** Plays the next run, with at most so much real waiting. */
  async function play(harness: Harness, waitMs: number): Promise<Session> {
    const random = new Random(seed, `${property.id} ${lane} ${index}`);
    let plan: Plan = generatePlan(given, simulator, batch, index++, random);
    if (property.sideBySide && property.kind === "history") scriptsFor(simulator, batch, longestWaitMs).add(plan);
    // Starting a search is slow, and would leave no time for real waits.
    if (skewMs !== undefined && index === first + 1) started = performance.now();
    if (skewMs !== undefined) plan = withRealWaits(plan, skewMs, waitMs, random);
    const session = await Session.open(harness, plan.start, result.tally);
    results.count(session, await playPlan(simulator, plan, session, random));
    if (plan.fault) session.fail(plan.fault);
    if (skewMs !== undefined && !property.sideBySide) await repeatAtDeadline(session, longestWaitMs, random);
    return session;
  }

  let quick = 2;
  while (hasMore(property.sideBySide ? (resets ? ALONE : 0) : 1)) {
    const waits = !property.sideBySide && quick-- <= 0;
    const session = await play(freezes ? given : fast, waits ? WAITS_A_CASE * longestWaitMs : 0);
    if (waits && session.log.some(({ kind }) => kind === "advance"))
      quick = budgetMs === Infinity ? QUICK_CASES.counted : QUICK_CASES.timed;
    if (!(await results.conclude(session))) return;
  }
  if (property.sideBySide) {
    const harness = await openSideBySide(fast);
    if (!harness) return void (await results.conclude(await play(fast, 0)));
    const stopped: Session[] = [];
    let hasNews = false;
    async function playOne(on: Harness): Promise<void> {
      const session = await play(on, Math.min(WAITS_A_CASE * longestWaitMs, started + budgetMs - performance.now()));
      if (session.stopped) stopped.push(session);
      hasNews ||= results.isNews(session);
    }
    await runSideBySide(harness.gate, MOST_CASES, () => (hasMore() && !hasNews ? playOne(harness) : undefined));
    await results.concludeAll(stopped);
  }
  if (batch.wantsCorpus) result.corpus = corpusOf(given, simulator, batch);
}
