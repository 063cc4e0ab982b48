import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_START } from "../../cases/case.js";
import { playPlan } from "../../fuzz/play.js";
import { simulatorOf } from "../../fuzz/search/simulator.js";
import { Random } from "../../json/random.js";
import { type FaultTimes, mark, timeOf } from "../fault-times.js";
import { Gate } from "../gate.js";
import { longestWaitOf } from "../plans.js";
import { isAgainstCase, playCase } from "../play.js";
import type { BatchResults } from "../results.js";
import { type Harness, Session } from "../session.js";
import { keepsApart, openSideBySide, runSideBySide } from "../side-by-side.js";
import type { Batch } from "../unit.js";
import { readBackOf } from "./read-back.js";
import { dealt, scriptsFor, spread, withoutWaits } from "./scripts.js";

const CASES_AT_ONCE = 64;
/** All of a round's cases are kept, to be read back. */
const MOST_CASES = 2000;
/** Cases are slow, so that many of them span the fault's start or its end. */
const CASE_MS = [200, 700, 1500, 2000];
const AFTER_HEALING_MS = 300;
/** The pauses between tries of a read whose outcome is unknown, while the implementation recovers. */
const RETRY_MS = [20, 50, 100, 200, 400, 800, 1600, 3200, 6400];
const POLL_MS = 20;
const TICKS_UNDER_A_FAULT = 50;

/** One round of a fault: clients work before it, during it and after it, and then read everything that they wrote. */
export async function runFaultRound(given: Harness, batch: Batch, results: BatchResults): Promise<void> {
  const { property, seed, first } = batch;
  const { result } = results;
  const fault = batch.fault as FaultTimes;
  const alone = { ...given, contract: { ...given.contract, model: given.contract.fastModel } };
  const { mode } = given.target;
  const longestMs = longestWaitOf(given) ?? 0;
  const simulator = await simulatorOf(given.contract);
  const scripts = scriptsFor(simulator, batch, longestMs).fill();
  const random = new Random(seed, `${property.id} ${first}`);
  const shared = keepsApart(mode, given.sharing) ? await openSideBySide(alone, CASES_AT_ONCE) : undefined;
  const harness = { ...(shared ?? alone), alone, fault };
  const sessions: Session[] = [];
  const isOver = (): boolean => Date.now() > timeOf(fault, "healed") + AFTER_HEALING_MS;

  async function playScript(session: Session): Promise<void> {
    const script = dealt(alone.contract, withoutWaits(scripts.pick(random)), random.pick([1, 1, 2, 3]), random);
    await playPlan(simulator, spread(script, random.pick(CASE_MS), script.steps.length / 2, random), session, random);
  }

  async function play(): Promise<void> {
    const written = property.replays && random.pick(batch.written);
    const session = written
      ? await playCase(harness, written, result.tally)
      : await Session.open(harness, DEFAULT_START, result.tally);
    sessions.push(session);
    if (isAgainstCase(session.stop)) session.stop = undefined;
    if (written) return sleep(random.pick(CASE_MS) / 10);
    // Where cases cannot be kept apart, one lasts for the whole round.
    do await playScript(session);
    while (!shared && !session.stopped && !isOver());
  }

  async function readBack(session: Session): Promise<void> {
    for (const call of readBackOf(session, scripts.reads)) {
      for (let tries = 0; result.undecided === undefined; tries++) {
        session.resume();
        if (!(await session.call(call))?.unknown) break;
        if (tries < RETRY_MS.length) await sleep(RETRY_MS[tries]);
        else result.undecided = `after the fault was stopped, the outcome of ${call.operation} stayed unknown`;
      }
    }
  }

  // Ticks are counted, so that a fault does not come and go while this thread stands still.
  async function noteExercise(): Promise<void> {
    for (let ticks = 0; ticks < TICKS_UNDER_A_FAULT && !isOver(); await sleep(POLL_MS))
      if (timeOf(fault, "started") < Infinity) ticks++;
    mark(fault, "exercised");
  }

  mark(fault, "working");
  void noteExercise();
  const hasMore = (): boolean => !isOver() && sessions.length < (shared ? MOST_CASES : 1);
  await runSideBySide(shared?.gate ?? new Gate(1), shared ? CASES_AT_ONCE : 1, () => (hasMore() ? play() : undefined));
  while (Date.now() < timeOf(fault, "healed") + longestMs) await sleep(POLL_MS);
  const unread = [...sessions];
  await runSideBySide(shared?.gate ?? new Gate(1), CASES_AT_ONCE, () => {
    const session = unread.pop();
    return session && readBack(session);
  });
  if (sessions.length === 0)
    result.undecided = "the implementation had to be started again, and the fault was over by then";
  for (const session of sessions) results.count(session);
  await results.concludeAll(sessions.filter(({ stopped }) => stopped));
}
