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
import { about, callsIn, dealt, repeated, type Script, spread } from "./shapes.js";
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
/** The calls of a long case are just past the usual sizes of a buffer. */
const LONG_CASES = { calls: [20, 40, 70, 70, 140, 140, 280, 280, 550, 1100, 1100], atOnce: 6 };

/** A case: its steps, and what follows them. */
interface Shape {
  steps: PlannedStep[];
  /** It follows a read through its deadlines. */
  probes?: boolean;
  isLong?: boolean;
}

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
  const until = performance.now() + share * budgetMs;
  const stopped: Session[] = [];
  const running = { waiting: 0, long: 0 };
  let [started, hasNews] = [0, false];

  /** A shape whose steps take about `ms` at most. */
  function waitingShape(script: Script, ms: number): Shape {
    const calls = callsIn(script);
    const roll = random.fraction();
    const length = random.pick(LONG_CASES.calls);
    if (roll < 0.15 && running.long < LONG_CASES.atOnce && length * (shared?.gate.stepMs ?? Infinity) < ms)
      return { steps: repeated(calls, length, numbered(contract, script), random), isLong: true };
    const timed = roll < 0.6 ? random.pick(calls.filter(({ setsDeadline }) => setsDeadline)) : undefined;
    if (timed) {
      const last = random.chance(0.8) ? withDuration(contract, timed, random.pick([0.3, 1, 1]) * ms, random) : timed;
      return { steps: [...about(calls.slice(0, calls.indexOf(timed)), timed), last], probes: true };
    }
    const spareMs = Math.min(ms, 2 * longestMs);
    const steps = random.chance(0.3)
      ? withRealWaits(script, skewMs, spareMs, random).steps
      : spread(calls, spareMs * random.fraction(), random.pick([1, 3, 10]), random);
    return { steps: dealt(contract, steps, random.pick(CLIENTS), random), probes: random.chance(0.5) };
  }

  async function playWaiting(session: Session, script: Script, ms: number): Promise<void> {
    const end = session.now + ms;
    const { steps, probes, isLong = false } = waitingShape(script, Math.max(ms / 4, ms - longestMs));
    running.waiting++;
    running.long += Number(isLong);
    // After many writes that nothing has read, a lost one would have too many places to be in.
    session.endsAtUnknown = isLong;
    await playPlan(simulator, { ...script, steps }, session, random);
    running.long -= Number(isLong);
    const lastStep = session.now;
    if (probes && !hasNews) await followRead(session, scripts, end, random);
    // Whatever is due happens, before everything is read. A few cases lie idle for as long as they can.
    const last = Math.min(end, random.chance(0.05) ? Infinity : lastStep + longestMs);
    if (!hasNews) await session.advance(Math.max(0, last - session.now));
    if (!hasNews) await readBack(session, scripts.reads, [0]);
    running.waiting--;
  }

  async function play(on: Harness, waitMs: number): Promise<void> {
    const script = scripts.take(random);
    const session = await Session.open(on, script.start, results.result.tally);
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
    const isDue = scripts.taken < LEAST_CASES;
    const leftMs = budgetMs === Infinity ? 2.5 * longestMs : until - performance.now();
    if (hasNews || started >= share * count || (!isDue && leftMs <= 0)) return undefined;
    started++;
    const hasRoom = running.waiting < (scripts.taken < WAITING.firstCases ? WAITING.first : WAITING.later);
    return play(on, isDue ? Math.max(leftMs, 2 * longestMs) : hasRoom ? leftMs : 0);
  }

  if (shared) await runSideBySide(shared.gate, MOST_CASES, () => next(shared));
  else await play(given, 0);
  const end = performance.now() + ALONE * budgetMs;
  while (shared && resets && !hasNews && started++ < count && performance.now() < end) await play(alone, 0);
  await results.concludeAll(stopped);
}
