import type { Step } from "../../../generated/assay/index.js";
import { DEFAULT_START } from "../../cases/case.js";
import { placesOf } from "../../failure/signature.js";
import { generatedSignature } from "../../failure/violation.js";
import { playPlan } from "../../fuzz/play.js";
import { simulatorOf } from "../../fuzz/search/simulator.js";
import { AssayError } from "../../io/error.js";
import { Random } from "../../json/random.js";
import { jsonText } from "../../json/text.js";
import { playRepeatedly } from "../play.js";
import { recordSteps } from "../record.js";
import { Session } from "../session.js";
import { hasOwnClock } from "../../targets/mode.js";
import { openSideBySide, overlapsWaits } from "../side-by-side.js";
import { shrinkSideBySide } from "./side-by-side.js";
import { PASSES, type Sequence } from "./passes.js";
import { plansWithoutOneStep } from "./reaim.js";

const BUDGET_MS = 8000;
/** A slow implementation still gets this many tries, up to a longer limit. */
const LEAST_TRIES = 80;
const LONGEST_MS = 40_000;
/** An implementation that died must be started again for each try. */
const TRIES_AFTER_DEATH = 24;
const REAIMS = 3;
/** On an implementation's own clock, few tries fit into any budget, and a history that is still long is cut instead. */
const REAL_TIME_MS = 4000;

/** How often steps are played before they count as passing, since timing decides some failures. */
export function attemptsFor(steps: readonly Step[]): number {
  if (steps.some((step) => step.parallel)) return 8;
  return steps.some((step) => step.during) ? 2 : 1;
}

export function sequenceOf(session: Session, id: string): Sequence {
  const steps = recordSteps(session) as Sequence["steps"];
  return {
    layer: "sequence",
    samples: {},
    id,
    ...(session.start !== DEFAULT_START && { start: session.start }),
    steps,
  };
}

/**
 * The smallest session found that stops with the same signature, or with `place`, one of its `placesOf`. `world` is
 * what generated worlds shrink towards.
 */
export async function shrink(failed: Session, world: unknown, place?: string): Promise<Session> {
  const { stop } = failed;
  const harness = failed.harness.alone ?? failed.harness;
  // A fault cannot be made to fall in the same place again.
  if (failed.harness.fault) return failed;
  if (!stop || stop.kind === "undecided" || (stop.kind === "violation" && stop.stuck)) return failed;
  const kept = place ?? stop.signature;
  const failsAlike = ({ stop: end }: Session): boolean =>
    end !== undefined && end.kind !== "undecided" && placesOf(generatedSignature(end)).includes(kept);
  let started = performance.now();
  let tries = 0;
  const { mode } = harness.target;
  const isOverdue = (): boolean =>
    performance.now() - started > (hasOwnClock(mode) ? REAL_TIME_MS : tries < LEAST_TRIES ? LONGEST_MS : BUDGET_MS);
  let triesLeft = stop.kind === "violation" && stop.rule === "assay.no-reply" ? TRIES_AFTER_DEATH : Infinity;
  let best = failed;
  const tried = new Set<string>();

  async function attempt(play: () => Promise<Session>): Promise<boolean> {
    [tries, triesLeft] = [tries + 1, triesLeft - 1];
    const session = await play();
    if (session.stop?.kind === "violation" && session.stop.stuck) triesLeft = 0;
    else if (failsAlike(session)) best = session;
    return best === session;
  }

  /** Tries one pass's variants of the best so far, until one still fails. */
  async function improve(pass: (typeof PASSES)[number]): Promise<boolean> {
    for (const variant of pass(sequenceOf(best, ""), harness.contract, world)) {
      if (triesLeft <= 0 || isOverdue()) return false;
      const key = jsonText(variant) as string;
      if (tried.has(key)) continue;
      if (key.length < 20_000) tried.add(key);
      if (await attempt(() => playRepeatedly(harness, { ...variant, attempts: attemptsFor(variant.steps) })))
        return true;
    }
    return false;
  }

  async function improveByReaiming(): Promise<boolean> {
    for (const plan of plansWithoutOneStep(best)) {
      const simulator = await simulatorOf(harness.contract);
      for (let round = 0; round < REAIMS && triesLeft > 0 && !isOverdue(); round++) {
        const play = async (): Promise<Session> => {
          const session = await Session.open(harness, plan.start);
          await playPlan(simulator, plan, session, new Random(round));
          return session;
        };
        if (await attempt(play)) return true;
      }
    }
    return false;
  }

  const waits = (): boolean => best.log.some(({ kind }) => kind === "advance");
  try {
    const isApart = overlapsWaits(mode, harness.sharing) && triesLeft === Infinity && waits();
    const shared = isApart && !best.log.some(({ kind }) => kind === "crash") && (await openSideBySide(harness));
    if (shared) {
      best = await shrinkSideBySide(shared, best, (session) => sequenceOf(session, ""), failsAlike);
      if (waits()) return best;
      started = performance.now();
    }
    for (let improved = true; improved;) {
      improved = false;
      for (const pass of PASSES) while (await improve(pass)) improved = true;
      improved ||= !harness.contract.service && (await improveByReaiming());
    }
  } catch (error) {
    // A service that has gone away must not take the failure in hand with it. The next case will meet the same error.
    if (!(error instanceof AssayError)) throw error;
  }
  return best;
}
