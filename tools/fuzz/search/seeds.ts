import { type CaseIn, callsIn, unroll } from "../../cases/case.js";
import { CaseMistake } from "../../cases/mistake.js";
import { resolve } from "../../cases/template.js";
import type { Chooser } from "../moves/choose.js";
import { FailedTrial } from "./simulator.js";
import type { Walk } from "./walk.js";

const LONGEST = 60;

/** Follows a sequence on the reference, as far as it can. Where a sequence is wrong, running it says so. */
export function retrace(walk: Walk, chooser: Chooser, { steps, samples }: CaseIn<"sequence">): void {
  const named = new Map(Object.entries(samples));
  const lookup = (name: string): unknown => {
    if (named.has(name)) return named.get(name);
    throw new CaseMistake(`there is no reply named "${name}"`);
  };
  try {
    for (const { step } of unroll(steps)) {
      if (step.crash || walk.prefix.depth >= LONGEST || (step.advance ?? 0) > walk.palette.longestWaitMs) return;
      walk.wait(step.advance ?? 0);
      for (const { call: written } of callsIn(step)) {
        if (!walk.knowledge.operations.some(({ name }) => name === written.call)) return;
        const trial = walk.try({ operation: written.call, args: resolve(written.args ?? [], lookup) as unknown[] });
        if (!trial) return;
        chooser.learnFrom(trial);
        walk.take(trial);
        if (written.as !== undefined) named.set(written.as, walk.simulator.replyOf(trial));
      }
    }
  } catch (error) {
    if (!(error instanceof CaseMistake || error instanceof FailedTrial)) throw error;
  }
}
