import { jsonEqual } from "../json/value.js";
import { type Call, replyOf } from "../model/model.js";
import type { Chooser } from "./chooser.js";
import type { Run } from "./drawer.js";
import type { Choice } from "./memory.js";
import { createMoves, type Moves } from "./moves.js";

const sameAnswer = (a: Choice | undefined, b: Choice | undefined): boolean =>
  a?.outcome.rule === b?.outcome.rule && jsonEqual(a && replyOf(a.outcome), b && replyOf(b.outcome));

/** Whether the order of two calls shows in a reply. That is what it means to aim at the same record. */
function interfere(chooser: Chooser, first: Choice, call: Call): boolean {
  const alone = chooser.preview(call);
  const second = chooser.preview(call, first.outcome.next);
  if (!alone || !(alone.writes || second?.writes)) return false;
  return !sameAnswer(alone, second) || !sameAnswer(first, chooser.preview(first.call, alone.outcome.next));
}

function rivalOf({ dice, player }: Run, chooser: Chooser, first: Choice): Call | undefined {
  for (let tries = 0; tries < 16; tries++) {
    let call: Call | undefined;
    if (dice.chance(0.15)) call = dice.chance(0.4) ? first.call : chooser.near(first.call);
    else call = chooser.propose(dice.chance(0.7) ? player.state : first.outcome.next)?.call;
    if (call && interfere(chooser, first, call)) return call;
  }
  return undefined;
}

async function race(run: Run, { chooser, readsFor, readBack }: Moves, first: Choice): Promise<void> {
  const { dice, player } = run;
  const rivals = Array.from({ length: dice.pick([1, 1, 2, 3]) }, () => rivalOf(run, chooser, first) ?? first.call);
  const clients = [first.call, ...rivals].map((call) => [call]);
  const reads = readsFor(first.call, first.outcome.next);
  if (reads.length > 0) {
    // A reader that keeps looking sees a write half done, and a read in front shifts a writer against the others.
    if (dice.chance(0.4)) clients.push(Array.from({ length: 3 }, () => dice.pick(reads)));
    if (dice.chance(0.2)) dice.pick(clients).unshift(dice.pick(reads));
  }
  clients.push(...clients.splice(0, dice.integer(0, clients.length - 1)));
  await player.race(clients);
  for (const call of new Set([first.call, ...rivals])) await readBack(call);
}

/** A history in which writes are often raced by calls that they interfere with. */
export async function playRaces(run: Run): Promise<void> {
  const { dice, player } = run;
  const moves = createMoves(run);
  const raceRate = dice.pick([0.3, 0.6]);
  for (let steps = dice.pick([6, 12, 20]); steps > 0 && !player.stopped; steps--) {
    const first = dice.chance(raceRate) ? moves.chooser.choose() : undefined;
    await (first?.writes ? race(run, moves, first) : moves.step());
  }
  await moves.readBack();
}
