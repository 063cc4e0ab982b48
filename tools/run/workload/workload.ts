import type { Plan } from "../../fuzz/plan.js";
import { playPlan } from "../../fuzz/play.js";
import { simulatorOf } from "../../fuzz/search/simulator.js";
import { Random } from "../../json/random.js";
import { longestWaitOf, withRealWaits } from "../plans.js";
import type { BatchResults } from "../results.js";
import { type Harness, Session } from "../session.js";
import { openSideBySide, runSideBySide } from "../side-by-side.js";
import type { Batch } from "../unit.js";
import { readBackOf } from "./read-back.js";
import { dealt, scriptsFor, spread, withoutWaits } from "./scripts.js";

/** So many cases at a time take real time. The rest of the implementation's room goes to cases that do not wait. */
const MOST_WAITING = 600;
const CLIENTS = [1, 1, 2, 3, 4, 4];

/**
 * Keeps a live implementation as busy as it can be, for faults that show rarely. Each case has a few names, a few
 * clients and a checker of its own, so neither memory nor the search for an order grows with the run.
 */
export async function runWorkload(given: Harness, batch: Batch, results: BatchResults): Promise<void> {
  const { property, seed, lane, first, count, budgetMs = Infinity } = batch;
  const contract = { ...given.contract, model: given.contract.fastModel };
  const skewMs = given.target.mode?.skewMs ?? 0;
  const longestMs = longestWaitOf(given) ?? 0;
  const simulator = await simulatorOf(given.contract);
  const scripts = scriptsFor(simulator, batch, longestMs).fill();
  const random = new Random(seed, `${property.id} ${lane} ${first}`);
  const harness = await openSideBySide({ ...given, contract });
  const until = performance.now() + budgetMs;
  const stopped: Session[] = [];
  let [started, waiting, hasNews] = [0, 0, false];

  async function play(on: Harness): Promise<void> {
    const script = scripts.take(random);
    const clients = random.pick(CLIENTS);
    // The last wait lets whatever is due happen, before everything is read.
    const spareMs = Math.min(until - performance.now() - longestMs, 2 * longestMs);
    const waits = waiting < MOST_WAITING && spareMs > 0;
    let plan: Plan = withoutWaits(script);
    if (waits) {
      waiting++;
      plan = random.chance(0.4)
        ? withRealWaits(script, skewMs, spareMs, random)
        : spread(script, spareMs * random.fraction(), random.pick([1, 3, 10]), random);
    }
    const session = await Session.open(on, plan.start, results.result.tally);
    await playPlan(simulator, dealt(contract, plan, clients, random), session, random);
    if (waits && !hasNews) {
      await session.advance(longestMs);
      for (const call of readBackOf(session, scripts.reads)) await session.call(call);
    }
    waiting -= Number(waits);
    results.count(session);
    if (session.stopped) stopped.push(session);
    hasNews ||= results.isNews(session);
  }

  const hasMore = (): boolean => !hasNews && started < count && (started++ === 0 || performance.now() < until);
  if (harness) await runSideBySide(harness.gate, 2 * MOST_WAITING, () => (hasMore() ? play(harness) : undefined));
  else await play(given);
  await results.concludeAll(stopped);
}
