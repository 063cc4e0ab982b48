import { jsonEqual } from "../json/value.js";
import type { Run } from "./drawer.js";
import { createMoves } from "./moves.js";

/** Starting a process again costs as much as hundreds of calls. */
const CRASHES_A_RUN = 3;
/**
 * A write that takes longer than this is killed in flight. The short times cut into any write; the long ones wait for
 * the rare slow write, which is where a second transaction hides.
 */
const PATIENCE_MS = [0, 8, 0.3, 14, 1, 4, 10, 2];

/** A history with kills in flight and right after an acknowledgement, spread over the rules that write. */
export async function playCrashes(run: Run, index: number): Promise<void> {
  const { contract, dice, driver, memory } = run;
  const moves = createMoves(run);
  const patience = PATIENCE_MS[index % PATIENCE_MS.length] ?? 0;
  let crashes = 0;
  for (let steps = 0; steps < 40 && crashes < CRASHES_A_RUN && !driver.stopped; steps++) {
    const choice = dice.chance(0.75) ? moves.chooser.choose() : undefined;
    if (!choice) await moves.step();
    else if (!choice.writes) await driver.call(choice.call);
    else {
      const { next, rule } = choice.outcome;
      const restartMatters = contract.model.restart(next, driver.now).some((state) => !jsonEqual(state, next));
      const wanted = dice.chance((restartMatters ? 0.7 : 0.4) / (1 + memory.crashesAt(rule.id)));
      let crashed = false;
      if (wanted || patience >= 4) crashed = await driver.crashAt(choice.call, patience, wanted);
      else await driver.call(choice.call);
      if (crashed) {
        crashes++;
        memory.noteCrashAt(rule.id);
        await moves.readBack(dice.chance(0.7) ? undefined : choice.call);
        // A client that saw its server die tries again.
        if (dice.chance(0.6)) await driver.call(choice.call);
      } else if (driver.needsRead) await moves.readBack(choice.call);
    }
  }
  if (crashes === 0) await driver.crash();
  for (let steps = 0; steps < 6 && !driver.stopped; steps++) await moves.step();
  await moves.readBack();
}
