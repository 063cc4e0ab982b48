import { withValueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import { type Call, replyOf } from "../model/model.js";
import { holdsUnknown } from "../model/placeholder.js";
import { type Chooser, createChooser } from "./chooser.js";
import { deadlinesAhead, turningPoint } from "./clock.js";
import type { Run } from "./drawer.js";
import type { Choice } from "./memory.js";

/** What a generated history is made of. */
export interface Moves {
  chooser: Chooser;
  /** The reads that show what `written` touched or, without it, the whole state. */
  readsFor(written?: Call, state?: unknown): Call[];
  readBack(written?: Call): Promise<void>;
  /** A call with its reading back, or a move of the clock. */
  step(): Promise<void>;
  /** Repeats a write, waiting where it must, until counters pass their tenth value. */
  chain(): Promise<void>;
  /** Repeats a write under new names until lists are longer than a page. False if this write does not pile up. */
  pileUp(count: number): Promise<boolean>;
}

export function createMoves(run: Run): Moves {
  const { contract, operations, dice, player } = run;
  const { model } = contract;
  const chooser = createChooser(run);
  // A read can repair what a write left undone, such as a lazy expiry, so some runs hardly read.
  const readRate = dice.pick([0, 0, 0.2, 0.2, 1]);
  const clockRate = dice.pick([0.03, 0.15, 0.3]);
  const offered = new Set(operations.map(({ name }) => name));

  function readsFor(written?: Call, state = player.state): Call[] {
    const { reads } = model.reference;
    if (reads) {
      const calls = model.guard("reads", () =>
        reads(state, written && contract.isWellFormed(written) ? written : undefined),
      );
      return calls.filter(
        (call) => offered.has(call.operation) && contract.isWellFormed(call) && !holdsUnknown(call.args),
      );
    }
    // With no word from the reference: whatever changes nothing and is not refused, aimed at the last call's values.
    return operations
      .map((operation) => (operation.name === written?.operation ? undefined : chooser.draw(operation, state)))
      .filter((call): call is Call => {
        const choice = call && chooser.preview(call, state);
        return choice?.writes === false && choice.outcome.rule.kind === "rule";
      });
  }

  async function readBack(written?: Call): Promise<void> {
    for (const call of readsFor(written)) await player.call(call);
  }

  async function make({ call, outcome, writes }: Choice): Promise<void> {
    await player.call(call);
    const mayHaveWritten = writes || outcome.rule.kind !== "rule";
    if (player.needsRead || (mayHaveWritten && dice.chance(readRate))) await readBack(call);
  }

  async function moveClock(): Promise<void> {
    const deadlines = deadlinesAhead(run);
    const probe = deadlines.length === 0 || dice.chance(0.05) ? chooser.propose(player.state)?.call : undefined;
    const turn = probe && turningPoint(run, chooser, probe);
    const deadline = turn ?? (deadlines.length > 0 && dice.chance(0.3) ? dice.pick(deadlines) : deadlines[0]);
    const near = deadline !== undefined && dice.chance(0.8) ? deadline + dice.pick([-1, 0, 0, 1]) - player.now : 0;
    await player.advance(near > 0 ? near : dice.pick([1, 1, 1, 2, 1000, 61_000]));
    const choice = probe && turn !== undefined ? chooser.preview(probe) : undefined;
    if (choice) await make(choice);
  }

  async function step(): Promise<void> {
    if (player.entries.length > 0 && dice.chance(clockRate)) return moveClock();
    const choice = chooser.choose();
    if (choice) await make(choice);
  }

  async function chain(): Promise<void> {
    const choice = chooser.choose();
    if (!choice) return;
    await make(choice);
    for (let links = dice.integer(10, 20); choice.writes && links > 0 && !player.stopped; links--) {
      const instants = [player.now, ...deadlinesAhead(run).slice(0, 3)];
      const when = instants.find((instant) => chooser.preview(choice.call, player.state, instant)?.writes);
      if (when === undefined) return;
      if (when > player.now) await player.advance(when - player.now);
      await make(choice);
    }
  }

  async function pileUp(count: number): Promise<boolean> {
    const choice = chooser.choose();
    if (!choice?.writes) return false;
    const { call, outcome } = choice;
    const renamed = (path: readonly (string | number)[]): Call => ({
      operation: call.operation,
      args: withValueAt(call.args, path, chooser.names.newName("n")) as unknown[],
    });
    // A pile is worth its cost only where one read lists it.
    const sizeOfReads = (state: unknown): number =>
      Math.max(
        0,
        ...readsFor(undefined, state)
          .map((read) => chooser.preview(read, state))
          .map((seen) => (seen ? partsOf(replyOf(seen.outcome)).length : 0)),
      );
    const piles = (next: Call): boolean => {
      const again = chooser.preview(next, outcome.next);
      return again?.outcome.rule === outcome.rule && sizeOfReads(again.outcome.next) > sizeOfReads(outcome.next);
    };
    const field = partsOf(call.args).find(({ path, value }) => typeof value === "string" && piles(renamed(path)));
    const copy = field ? () => renamed(field.path) : piles(call) ? () => call : undefined;
    await make(choice);
    if (!copy) return false;
    const tickRate = dice.pick([0, 0.1, 0.5]);
    for (let made = 1; made < count && !player.stopped; made++) {
      if (dice.chance(tickRate)) await player.advance(1);
      const next = copy();
      if (contract.isWellFormed(next)) await player.call(next);
    }
    await readBack(call);
    return true;
  }

  return { chooser, readsFor, readBack, step, chain, pileUp };
}
