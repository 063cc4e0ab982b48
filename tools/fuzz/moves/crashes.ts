import { jsonEqual } from "../../json/value.js";
import { codeOf, featureOf } from "../search/coverage.js";
import type { Moves } from "./moves.js";
import { makeAll, readsFor } from "./reads.js";

const KILLS_A_RUN = 3;
/**
 * A write that takes longer than this is killed in flight. The short times cut into any write; the long ones wait for
 * the rare slow write, which is where a second transaction hides.
 */
const PATIENCE_MS = [0, 8, 0.3, 14, 1, 4, 10, 2];

/** Kills in flight and right after an acknowledgement, spread over the rules that write. */
export function planCrashes(moves: Moves, index: number): void {
  const { walk, chooser } = moves;
  const { random, coverage, simulator } = walk;
  const afterMs = PATIENCE_MS[index % PATIENCE_MS.length] as number;
  let kills = 0;
  for (let steps = 0; steps < 20 && kills < KILLS_A_RUN; steps++) {
    if (random.chance(0.25)) moves.step();
    const trial = chooser.write();
    const during = trial && walk.take(trial);
    if (!during) continue;
    const { state, now } = trial.after;
    const restartMatters = simulator.model.restart(state, now).some((after) => !jsonEqual(after, state));
    const killed = featureOf(codeOf(trial.rule.id), 11);
    const orOnReply = random.chance((restartMatters ? 0.7 : 0.4) / Math.sqrt(1 + coverage.countOf(killed)));
    if (!orOnReply && afterMs < 4) continue;
    walk.steps.splice(-1, 1, { kind: "kill", during, afterMs, orOnReply });
    if (orOnReply) {
      kills++;
      coverage.count([killed]);
      walk.restart();
    }
    if (orOnReply && random.chance(0.5)) moves.finish();
    else makeAll(walk, readsFor(walk, chooser, trial));
    // A client that saw its server die tries again.
    if (orOnReply && random.chance(0.6)) makeAll(walk, [trial.call]);
  }
  if (kills === 0) {
    walk.steps.push({ kind: "restart" });
    walk.restart();
  }
  for (let steps = 0; steps < 5; steps++) moves.step();
}
