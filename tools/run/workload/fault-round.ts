import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_START } from "../../cases/case.js";
import { type Called, calledIn } from "../../check/log.js";
import { isSkip } from "../../failure/violation.js";
import type { PlannedStep } from "../../fuzz/plan.js";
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
import { followRead } from "./deadlines.js";
import { readBack } from "./read-back.js";
import { scriptsFor } from "./scripts.js";
import { about, acrossFault, callsIn, dealt, type ScriptCall, spread, upToDeadline } from "./shapes.js";
import { withDuration } from "./values.js";

const CASES_AT_ONCE = 64;
/** All of a round's cases are kept, to be read back. */
const MOST_CASES = 1500;
/** Cases are slow, so that many of them span the fault's start or its end. */
const CASE_MS = [200, 700, 1500, 2000];
/** The first cases do part of their work before the fault, part under it and part after. It starts once they have begun. */
const [LEAST_SPANNING, SPANNING, SPANNING_MS] = [64, 400, 800];
const ROUND_MS = 4000;
const AFTER_HEALING_MS = 300;
/** The pauses between tries of a read whose outcome is unknown, while the implementation recovers. */
const RETRY_MS = [20, 50, 100, 200, 400, 800, 1600, 3200, 6400];
const PROBE_CALLS = 4;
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
  const began = performance.now();
  let [started, spanning] = [0, 0];
  let stuck: string | undefined;
  const isOver = (): boolean => Date.now() > timeOf(fault, "healed") + AFTER_HEALING_MS;

  function spanningSteps(all: ScriptCall[]): PlannedStep[] {
    // Deadlines are to fall under the fault and after it too.
    const lasting = (call: ScriptCall): ScriptCall => withDuration(alone.contract, call, ROUND_MS, random);
    const timed = longestMs > 0 && random.chance(0.4) && upToDeadline(all, lasting, random);
    if (timed) return acrossFault(timed, random.chance(0.8), random);
    const calls = random.chance(0.7) ? about(all, random.pick(all)) : all;
    return acrossFault(calls, random.chance(0.2), random);
  }

  async function playScript(session: Session, spansFault: boolean): Promise<void> {
    const script = scripts.pick(random);
    const calls = callsIn(script);
    const steps =
      spansFault && calls.length > 0
        ? spanningSteps(calls)
        : spread(calls, random.pick(CASE_MS), calls.length / 2, random);
    const plan = { ...script, steps: dealt(alone.contract, steps, random.pick([1, 1, 2, 3]), random) };
    await playPlan(simulator, plan, session, random);
    if (spansFault && longestMs > 0 && calls.length > 0 && !session.stopped && random.chance(0.6))
      await followRead(session, scripts, timeOf(fault, "healed") + longestMs, random);
  }

  async function play(spansFault: boolean): Promise<void> {
    const written = property.replays && random.pick(batch.written);
    // The fault is to fall at many places among its steps.
    if (written && shared && random.chance(0.5)) await sleep(random.below(ROUND_MS / 2));
    const session = written
      ? await playCase(harness, written, result.tally)
      : await Session.open(harness, DEFAULT_START, result.tally);
    sessions.push(session);
    if (isAgainstCase(session.stop)) session.stop = undefined;
    if (written) return sleep(random.pick(CASE_MS) / 10);
    // Where cases cannot be kept apart, one lasts for the whole round.
    do await playScript(session, spansFault);
    while (!shared && !session.stopped && !isOver());
  }

  function next(): Promise<void> | undefined {
    const isEarly = started < LEAST_SPANNING || (started < SPANNING && performance.now() < began + SPANNING_MS);
    const spansFault = shared !== undefined && !property.replays && isEarly;
    if (!spansFault && timeOf(fault, "working") === Infinity) mark(fault, "working");
    // A case that has the implementation to itself, and ends before the fault, makes way for another.
    const isWanted = shared
      ? started < MOST_CASES
      : started === 0 || (isSkip(sessions.at(-1)?.stop) && timeOf(fault, "started") === Infinity);
    if (!isWanted || isOver()) return undefined;
    started++;
    if (!spansFault) return play(false);
    spanning++;
    return play(true).finally(() => spanning--);
  }

  // Ticks are counted, so that a fault does not come and go while this thread stands still.
  async function noteExercise(): Promise<void> {
    for (let ticks = 0; ticks < TICKS_UNDER_A_FAULT && !isOver(); await sleep(POLL_MS))
      if (timeOf(fault, "started") < Infinity) ticks++;
    mark(fault, "exercised");
  }

  /** Reads alone do not show that it has recovered, since it may have been left read-only. */
  async function awaitWrite(): Promise<void> {
    const healed = timeOf(fault, "healed");
    const callsSince = (): Called[] =>
      sessions.flatMap(({ log }) => log.flatMap(calledIn)).filter(({ sentAt = 0 }) => sentAt >= healed);
    const isWrite = ({ effect }: Called): boolean => effect !== undefined && effect.outcome.next !== effect.before;
    for (const ms of RETRY_MS) {
      if (callsSince().some(isWrite) || sessions.some(({ stop }) => stop?.kind === "violation")) return;
      const session = await Session.open(harness, DEFAULT_START, result.tally);
      sessions.push(session);
      const script = scripts.pick(random);
      await playPlan(simulator, { ...script, steps: callsIn(script).slice(0, PROBE_CALLS) }, session, random);
      if (session.log.flatMap(calledIn).some(({ unknown }) => unknown)) await sleep(ms);
    }
    if (!callsSince().some(isWrite) && callsSince().some(({ unknown }) => unknown))
      stuck = "after the fault was stopped, no write was acknowledged";
  }

  void noteExercise();
  const [gate, most] = shared ? [shared.gate, () => CASES_AT_ONCE + spanning] : [new Gate(1), () => 1];
  await runSideBySide(gate, most, next);
  while (Date.now() < timeOf(fault, "healed") + longestMs) await sleep(POLL_MS);
  const unread = shared ? [...sessions] : sessions.slice(-1);
  await runSideBySide(gate, CASES_AT_ONCE, () => {
    const session = stuck === undefined ? unread.pop() : undefined;
    return (
      session &&
      readBack(session, scripts.reads, RETRY_MS).then((call) => {
        if (call) stuck = `after the fault was stopped, the outcome of ${call.operation} stayed unknown`;
      })
    );
  });
  if (stuck === undefined && !property.replays) await awaitWrite();
  for (const session of sessions) results.count(session);
  await results.concludeAll(sessions.filter(({ stopped }) => stopped));
  // A replay may be over before the fault, and still show what it lost.
  const [from, to] = [property.replays ? 0 : timeOf(fault, "started"), timeOf(fault, "healed")];
  const meetsFault = ({ sentAt = 0, returnedAt = Infinity }: Called): boolean => sentAt <= to && returnedAt >= from;
  const isMet = sessions.some(({ log }) => log.flatMap(calledIn).some(meetsFault));
  result.undecided ??= stuck ?? (isMet ? undefined : "no call was made while the fault was in force");
}
