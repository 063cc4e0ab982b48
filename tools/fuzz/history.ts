import type { Run } from "./drawer.js";
import { createMoves } from "./moves.js";

/**
 * Pages are commonly 100 long at first and 1,000 at most. A run with such a list costs as much as dozens or hundreds
 * of others, so a few come early, for short runs, and then they are rare.
 */
function pileFor(index: number): number {
  if (index % 20_000 === 253) return 1005;
  return index % (index < 200 ? 50 : 500) === 3 ? 105 : 0;
}

/** One client, one call at a time. */
export async function playHistory(run: Run, index: number): Promise<void> {
  const { dice, player } = run;
  const moves = createMoves(run);
  let pile = pileFor(index);
  const chains = dice.chance(0.15);
  const length = dice.pick([8, 16, 16, 32, 48]) * Math.max(1, run.operations.length / 10);
  for (let steps = length; steps > 0 && !player.stopped; steps--) {
    if (pile > 0) pile = (await moves.pileUp(pile)) ? 0 : pile;
    else await (chains && dice.chance(0.3) ? moves.chain() : moves.step());
  }
  await moves.readBack();
}
