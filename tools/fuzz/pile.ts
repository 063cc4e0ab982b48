import { type Path, withValueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import { type Call, replyOf } from "../model/model.js";
import type { Run } from "./drawer.js";
import type { Choice } from "./memory.js";
import type { Moves } from "./moves.js";

const DRAWS = 100;
const MOST_READS = 8;

const sizeOf = (choice?: Choice): number => (choice ? partsOf(replyOf(choice.outcome)).length : 0);

/** Of each kind of read, such as with a cursor and with no limit, the one with the longest answer. Then some writes. */
async function usePile({ operations, driver }: Run, moves: Moves): Promise<void> {
  const longest = new Map<string, [length: number, Choice]>();
  for (const operation of operations) {
    for (let draws = 0; draws < DRAWS; draws++) {
      const choice = moves.chooser.previewDrawn(operation);
      const reply = choice && replyOf(choice.outcome);
      const [list] = [reply, ...Object.values(reply ?? {})].filter(Array.isArray);
      if (!choice || !list || choice.writes) {
        if (draws > 3 && !longest.has(operation.name)) break;
        continue;
      }
      const kind = partsOf(choice.call.args).map(({ path }) => path.join("."));
      for (const key of [operation.name, `${operation.name} ${kind}`])
        if (list.length > (longest.get(key)?.[0] ?? 0)) longest.set(key, [list.length, choice]);
    }
  }
  const reads = new Set([...longest.values()].sort(([a], [b]) => b - a).map(([, choice]) => choice.call));
  for (const call of [...reads].slice(0, MOST_READS)) await driver.call(call);
  for (const operation of [...operations, ...operations]) {
    const choice = moves.chooser.previewDrawn(operation);
    if (choice?.writes) await moves.make(choice, true);
  }
}

/** Repeats a write under new names until lists are longer than a page. False if this write does not pile up. */
export async function pileUp(run: Run, moves: Moves, count: number): Promise<boolean> {
  const { contract, dice, driver } = run;
  const { chooser, readsFor } = moves;
  const choice = chooser.choose();
  if (!choice?.writes) return false;
  const { call, outcome } = choice;
  const renamed = (path: Path): Call => ({
    operation: call.operation,
    args: withValueAt(call.args, path, chooser.names.newName("n")) as unknown[],
  });
  // A pile is worth its cost only where one read lists it.
  const sizeOfReads = (state: unknown): number =>
    Math.max(0, ...readsFor(undefined, state).map((read) => sizeOf(chooser.preview(read, state))));
  const piles = (next: Call): boolean => {
    const again = chooser.preview(next, outcome.next);
    return again?.outcome.rule === outcome.rule && sizeOfReads(again.outcome.next) > sizeOfReads(outcome.next);
  };
  const field = partsOf(call.args).find(({ path, value }) => typeof value === "string" && piles(renamed(path)));
  const copy = field ? () => renamed(field.path) : piles(call) ? () => call : undefined;
  await moves.make(choice);
  if (!copy) return false;
  const tickRate = dice.pick([0, 0.1, 0.5]);
  for (let made = 1; made < count && !driver.stopped; made++) {
    if (dice.chance(tickRate)) await driver.advance(1);
    const next = copy();
    if (contract.isWellFormed(next)) await driver.call(next);
  }
  await moves.readBack(call);
  await usePile(run, moves);
  return true;
}
