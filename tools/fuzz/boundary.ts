import { jsonEqual } from "../json/value.js";
import { replyOf } from "../model/model.js";
import type { Run } from "./drawer.js";
import type { Choice } from "./memory.js";
import type { Moves } from "./moves.js";

const TRIES = 10;

export const sameAnswer = (a: Choice | undefined, b: Choice | undefined): boolean =>
  a?.outcome.rule === b?.outcome.rule && jsonEqual(a && replyOf(a.outcome), b && replyOf(b.outcome));

/** A call that differs from `base` in one field, and for which the contract therefore answers otherwise. */
function across({ chooser }: Moves, base: Choice): Choice | undefined {
  for (let tries = 0; tries < TRIES; tries++) {
    const near = chooser.previewNear(base.call);
    if (near?.field === undefined) continue;
    if (near.outcome.rule !== base.outcome.rule || (!base.writes && !sameAnswer(base, near))) return near;
  }
  return undefined;
}

/** Circles one rule with the near misses that matter to it. Careless comparisons let one of them through. */
export async function probeBoundary({ dice, driver }: Run, moves: Moves): Promise<void> {
  let base = moves.chooser.choose();
  for (let left = dice.integer(3, 10); base && left > 0 && !driver.stopped; left--) {
    const near = across(moves, base);
    if (!near) break;
    const { state } = driver;
    await moves.make(near, near.writes);
    if (driver.state !== state) base = moves.chooser.another(base);
  }
  if (base) await moves.make(base);
}
