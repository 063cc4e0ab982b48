import type { PlannedStep } from "../../fuzz/plan.js";
import { playPlan } from "../../fuzz/play.js";
import { simulatorOf } from "../../fuzz/search/simulator.js";
import { Random } from "../../json/random.js";
import { longestWaitOf, withRealWaits } from "../plans.js";
import type { BatchResults } from "../results.js";
import { type Harness, Session } from "../session.js";
import { openSideBySide, runSideBySide } from "../side-by-side.js";
import type { Batch } from "../unit.js";
import { followRead } from "./deadlines.js";
import { readBack } from "./read-back.js";
import { scriptsFor } from "./scripts.js";
import { callsIn, dealt, repeated, type Script, type ScriptCall, spread, upToDeadline } from "./shapes.js";
import { numbered, withDuration } from "./values.js";

/** However short the time, a thread plays this many cases with their waits, so that no verdict rests on a few calls. */
const LEAST_CASES = 64;
/** So many cases at a time take real time. Waiting costs more, so after the first cases there are fewer. */
const WAITING = { first: 1000, later: 100, firstCases: 2000 };
const MOST_CASES = 1500;
/** With less time left, a case does not wait. */
const LEAST_WAIT_MS = 200;
/** Of the time and the runs, this share goes to cases that run alone, since only they keep names such as "0" or "null". */
const ALONE = 0.06;
const CLIENTS = [1, 1, 2, 3, 4, 4];
/** The calls of long cases, in turn, are just past the usual sizes of a buffer. */
const LONG_CASES = [1100, 280, 70, 140, 20, 40, 280, 550, 70, 140, 35];
/** Long cases make about this share of the calls, and at most so many run at once. */
const LONG = { share: 0.25, atOnce: 6, firstCalls: 2000 };

/**
 * Keeps a live implementation as busy as it can be, for faults that show rarely. Each case has a few names, a few
 * clients and a checker of its own, so neither memory nor the search for an order grows with the run.
 */
export async function runWorkload(given: Harness, batch: Batch, results: BatchResults): Promise<void> {
  const { property, seed, lane, first, count, budgetMs = Infinity } = batch;
  const contract = { ...given.contract, model: given.contract.fastModel };
  const { skewMs = 0, resets = true } = given.target.mode ?? {};
  const longestMs = longestWaitOf(given) ?? 0;
  const simulator = await simulatorOf(given.contract);
  const scripts = scriptsFor(simulator, batch, longestMs).fill();
  const random = new Random(seed, `${property.id} ${lane} ${first}`);
  const alone = { ...given, contract };
  const shared = await openSideBySide(alone);
  const share = resets ? 1 - ALONE : 1;
  const began = performance.now();
  const until = began + share * budgetMs;
  const stopped: Session[] = [];
  const { tally } = results.result;
  const long = { started: 0, running: 0, calls: 0 };
  let [started, waiting, hasNews] = [0, 0, false];

  /** Steps that take about `ms` at most, and whether a read is then followed through its deadlines. */
  function timedSteps(script: Script, ms: number): { steps: PlannedStep[]; follows: boolean } {
    const calls = callsIn(script);
    const lasting = (call: ScriptCall): ScriptCall =>
      random.chance(0.8) ? withDuration(contract, call, random.pick([0.3, 0.6, 1]) * ms, random) : call;
    const timed = random.chance(0.55) && upToDeadline(calls, lasting, random);
    if (timed) return { steps: timed, follows: true };
    const spareMs = Math.min(ms, 2 * longestMs);
    const steps = random.chance(0.3)
      ? withRealWaits(script, skewMs, spareMs, random).steps
      : spread(calls, spareMs * random.fraction(), random.pick([1, 3, 10]), random);
    return { steps: dealt(contract, steps, random.pick(CLIENTS), random), follows: random.chance(0.5) };
  }

  async function playLong(session: Session, end: number): Promise<void> {
    const script = scripts.pickGrowing(random);
    const length = LONG_CASES[long.started++ % LONG_CASES.length] as number;
    const steps = repeated(callsIn(script), length, numbered(contract, script), random);
    [long.running, long.calls, session.endsAt] = [long.running + 1, long.calls + steps.length, end];
    await playPlan(simulator, { ...script, steps }, session, random);
    [long.running, session.endsAt] = [long.running - 1, undefined];
  }

  /** Plays a case that takes up to `ms`, and ends by reading all that it wrote. */
  async function playWaiting(session: Session, script: Script, ms: number): Promise<void> {
    const end = session.now + ms;
    const stepsMs = Math.max(ms / 4, ms - longestMs);
    const isLong =
      ms > longestMs && long.running < LONG.atOnce && long.calls < LONG.firstCalls + LONG.share * tally.calls;
    const found = isLong ? undefined : scripts.search(began);
    waiting++;
    if (isLong) await playLong(session, session.now + stepsMs);
    else if (found) {
      // A new plan is first played as it was meant.
      await playPlan(simulator, withRealWaits(found, skewMs, Math.min(ms, 3 * longestMs), random), session, random);
      if (found.fault) session.fail(found.fault);
    } else {
      const { steps, follows } = timedSteps(script, stepsMs);
      await playPlan(simulator, { ...script, steps }, session, random);
      if (follows && !hasNews) await followRead(session, scripts, end, random);
    }
    // Whatever is due happens before everything is read. A few cases lie idle for as long as they can.
    const restMs = Math.min(end - session.now, random.chance(0.1) ? Infinity : longestMs);
    if (!hasNews && restMs > 0) await session.resumed(() => session.advance(restMs));
    if (!hasNews) await readBack(session, scripts.reads, [0]);
    waiting--;
  }

  async function play(on: Harness, waitMs: number): Promise<void> {
    const script = scripts.pick(random);
    const session = await Session.open(on, script.start, tally);
    if (waitMs >= LEAST_WAIT_MS) await playWaiting(session, script, waitMs);
    else
      await playPlan(
        simulator,
        { ...script, steps: dealt(contract, callsIn(script), random.pick(CLIENTS), random) },
        session,
        random,
      );
    results.count(session);
    if (session.stopped) stopped.push(session);
    hasNews ||= results.isNews(session);
  }

  function next(on: Harness): Promise<void> | undefined {
    const isDue = scripts.played < LEAST_CASES;
    const leftMs = budgetMs === Infinity ? 2.5 * longestMs : until - performance.now();
    if (hasNews || started >= share * count || (!isDue && leftMs <= 0)) return undefined;
    [started, scripts.played] = [started + 1, scripts.played + 1];
    const hasRoom = waiting < (scripts.played < WAITING.firstCases ? WAITING.first : WAITING.later);
    return play(on, isDue ? Math.max(leftMs, 2 * longestMs) : hasRoom ? leftMs : 0);
  }

  if (shared) await runSideBySide(shared.gate, MOST_CASES, () => next(shared));
  else await play(given, 0);
  const end = performance.now() + ALONE * budgetMs;
  while (shared && resets && !hasNews && started++ < count && performance.now() < end) await play(alone, 0);
  await results.concludeAll(stopped);
}
