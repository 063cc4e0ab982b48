import type { Call } from "../model/model.js";
import { sameAnswer } from "./boundary.js";
import type { Chooser } from "./chooser.js";
import { deadlinesAhead } from "./clock.js";
import type { Run } from "./drawer.js";
import type { Choice } from "./memory.js";
import { createMoves, type Moves } from "./moves.js";

const TRIES = 16;

/** Whether the order of two calls shows in a reply. That is what it means to aim at the same record. */
function interfere(chooser: Chooser, first: Choice, call: Call): boolean {
  const alone = chooser.preview(call);
  const second = chooser.preview(call, first.outcome.next);
  if (!alone || !(alone.writes || second?.writes)) return false;
  return !sameAnswer(alone, second) || !sameAnswer(first, chooser.preview(first.call, alone.outcome.next));
}

function rivalOf({ dice, driver }: Run, chooser: Chooser, first: Choice): Call | undefined {
  for (let tries = 0; tries < TRIES; tries++) {
    let call: Call | undefined;
    if (dice.chance(0.15)) call = dice.chance(0.4) ? first.call : chooser.previewNear(first.call)?.call;
    else call = chooser.propose(dice.chance(0.7) ? driver.state : first.outcome.next)?.call;
    if (call && interfere(chooser, first, call)) return call;
  }
  return undefined;
}

/** Reads whose answers the write changes: the contract's own, and drawn ones, which have filters and pages. */
function watchersOf({ dice, operations, driver, memory }: Run, { chooser, readsFor }: Moves, first: Choice): Call[] {
  const { next } = first.outcome;
  const reading = operations.filter(({ name }) => !memory.mayWrite(name));
  const drawn = Array.from({ length: reading.length > 0 ? TRIES : 0 }, () =>
    chooser.draw(dice.pick(reading), dice.chance(0.7) ? driver.state : next),
  );
  return [...readsFor(first.call, next), ...drawn.filter((call) => call !== undefined)].filter(
    (call) => !sameAnswer(chooser.preview(call), chooser.preview(call, next)),
  );
}

function clientsAround(run: Run, moves: Moves, first: Choice): Call[][] {
  const { dice } = run;
  const watchers = dice.chance(0.6) ? watchersOf(run, moves, first) : [];
  const watching = (length: number): Call[] => Array.from({ length }, () => dice.pick(watchers));
  const rival = (): Call => rivalOf(run, moves.chooser, first) ?? first.call;
  const clients = [[first.call]];
  if (watchers.length > 0 && dice.chance(0.5)) {
    // Readers that keep looking see a write half done. Those that come first may be overtaken by it.
    return [...clients, ...Array.from({ length: 2 }, () => watching(dice.pick([1, 3, 7, 10])))];
  }
  for (let rivals = dice.pick([1, 1, 2, 3]); rivals > 0; rivals--) clients.push([rival()]);
  // A second call arrives while another is still waiting its turn, and a read in front shifts a writer.
  if (dice.chance(0.4)) for (const calls of clients.slice(0, 2)) calls.push(rival());
  if (watchers.length > 0) dice.pick(clients).unshift(...watching(1));
  return clients;
}

/** Calls that need have nothing to do with each other. They meet only in what an implementation shares by mistake. */
function strangers({ dice, driver }: Run, { chooser, readsFor }: Moves): Call[][] {
  const reads = readsFor();
  const readRate = reads.length > 1 ? dice.pick([0, 0.5, 1]) : 0;
  const call = (): Call | undefined => (dice.chance(readRate) ? dice.pick(reads) : chooser.propose(driver.state)?.call);
  return Array.from({ length: dice.integer(2, 4) }, call).flatMap((each) => (each ? [[each]] : []));
}

async function race({ dice, driver }: Run, moves: Moves, clients: Call[][]): Promise<void> {
  if (clients.length < 2) return;
  clients.push(...clients.splice(0, dice.integer(0, clients.length - 1)));
  await driver.race(clients);
  const reads = [...new Set(clients.flat())].flatMap((call) => moves.readsFor(call));
  for (const call of new Map(reads.map((read) => [JSON.stringify(read), read])).values()) await driver.call(call);
}

/** A history in which writes, the rarer the likelier, are raced by calls that they interfere with. */
export async function playRaces(run: Run): Promise<void> {
  const { dice, driver, memory } = run;
  const moves = createMoves(run);
  const waitRate = dice.pick([0.05, 0.15, 0.3]);
  for (let steps = dice.pick([12, 20, 32]); steps > 0 && !driver.stopped; steps--) {
    // Who takes over what has just expired is a race of its own.
    const [deadline] = dice.chance(waitRate) ? deadlinesAhead(run) : [];
    if (deadline !== undefined) await driver.advance(deadline - driver.now);
    const first = moves.chooser.choose(true);
    if (!first) await moves.step();
    else if (first.writes && dice.chance(0.9 * memory.rarity(first)))
      await race(run, moves, clientsAround(run, moves, first));
    else await driver.call(first.call);
    if (driver.needsRead && first) await moves.readBack(first.call);
  }
  await race(run, moves, strangers(run, moves));
  await moves.readBack();
}
