import { probeBoundary } from "./boundary.js";
import type { Run } from "./drawer.js";
import { createMoves } from "./moves.js";
import { pileUp } from "./pile.js";

/** Long lists and near misses come in a few hundred kinds, whereas deep states have no end. So they thin out. */
const EARLY_RUNS = 500;

/** Pages are commonly 100 long at first and 1,000 at most. A run with such a list costs as much as dozens of others. */
function pileFor(index: number): number {
  if (index % 20_000 === 253) return 1005;
  return index % (index < EARLY_RUNS ? 40 : 1000) === 3 ? 115 : 0;
}

/** One client, one call at a time. */
export async function playHistory(run: Run, index: number): Promise<void> {
  const { dice, driver } = run;
  const moves = createMoves(run);
  let pile = pileFor(index);
  const chainRate = dice.chance(0.2) ? 0.3 : 0;
  const probeRate = dice.chance(index < EARLY_RUNS ? 0.5 : 0.1) ? 0.25 : 0;
  const retryRate = dice.chance(index < EARLY_RUNS ? 0.3 : 0.05) ? 0.15 : 0;
  const length = dice.pick([8, 16, 16, 32, 48]) * Math.max(1, run.operations.length / 10);
  for (let steps = length; steps > 0 && !driver.stopped; steps--) {
    if (pile > 0) {
      if (await pileUp(run, moves, pile)) [pile, steps] = [0, Math.min(steps, 8)];
    } else if (dice.chance(retryRate)) await moves.retry();
    else if (dice.chance(chainRate)) await moves.chain();
    else await (dice.chance(probeRate) ? probeBoundary(run, moves) : moves.step());
  }
  await moves.readBack();
}
