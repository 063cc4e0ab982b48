import type { Step } from "../../../generated/assay/index.js";
import { DEFAULT_START } from "../../cases/case.js";
import { playRepeatedly } from "../play.js";
import { recordSteps } from "../record.js";
import type { Session } from "../session.js";
import { PASSES, type Sequence } from "./passes.js";

const BUDGET_MS = 8000;
/** A slow implementation still gets this many tries, up to a longer limit. */
const LEAST_TRIES = 80;
const LONGEST_MS = 40_000;
/** An implementation that died must be started again for each try. */
const TRIES_AFTER_DEATH = 24;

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

/** The smallest session found that stops with the same signature. `world` is what generated worlds shrink towards. */
export async function shrink(failed: Session, world: unknown): Promise<Session> {
  const { harness, stop } = failed;
  if (!stop || stop.kind === "undecided" || (stop.kind === "violation" && stop.stuck)) return failed;
  const started = performance.now();
  let tries = 0;
  const isOverdue = (): boolean => performance.now() - started > (tries < LEAST_TRIES ? LONGEST_MS : BUDGET_MS);
  let triesLeft = stop.kind === "violation" && stop.rule === "assay.no-reply" ? TRIES_AFTER_DEATH : Infinity;
  let best = failed;
  const tried = new Set<string>();

  /** Tries one pass's variants of the best so far, until one still fails. */
  async function improve(pass: (typeof PASSES)[number]): Promise<boolean> {
    for (const variant of pass(sequenceOf(best, ""), harness.contract, world)) {
      if (triesLeft <= 0 || isOverdue()) return false;
      const key = JSON.stringify(variant);
      if (tried.has(key)) continue;
      if (key.length < 20_000) tried.add(key);
      [tries, triesLeft] = [tries + 1, triesLeft - 1];
      const session = await playRepeatedly(harness, { ...variant, attempts: attemptsFor(variant.steps) });
      if (session.stop?.kind === "violation" && session.stop.stuck) triesLeft = 0;
      else if (
        session.stop &&
        "signature" in session.stop &&
        session.stop.signature === (stop as typeof session.stop).signature
      ) {
        best = session;
        return true;
      }
    }
    return false;
  }

  for (let improved = true; improved;) {
    improved = false;
    for (const pass of PASSES) while (await improve(pass)) improved = true;
  }
  return best;
}
