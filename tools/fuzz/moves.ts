import type { Call } from "../model/model.js";
import { holdsUnknown } from "../model/placeholder.js";
import { type Chooser, createChooser } from "./chooser.js";
import { callsTurningAt, deadlinesAhead, turningPoint } from "./clock.js";
import type { Run } from "./drawer.js";
import type { Choice } from "./memory.js";

const MOST_RETRIES = 8;
const MOST_READS_AROUND = 3;

/** What a generated history is made of. */
export interface Moves {
  chooser: Chooser;
  /** The reads that show what `written` touched or, without it, the whole state. */
  readsFor(written?: Call, state?: unknown): Call[];
  readBack(written?: Call): Promise<void>;
  /** Makes a call, and reads back as often as this run does, or surely. */
  make(choice: Choice, surelyRead?: boolean): Promise<void>;
  /** A call with its reading back, or a move of the clock. */
  step(): Promise<void>;
  /** Repeats a write, or a few much like it in turns, waiting where it must, until counters pass their tenth value. */
  chain(): Promise<void>;
  /** Makes the run's writes again, the last first, as a client does that never saw their replies. */
  retry(): Promise<void>;
}

export function createMoves(run: Run): Moves {
  const { contract, operations, dice, driver, memory } = run;
  const { model } = contract;
  const chooser = createChooser(run);
  // A read can repair what a write left undone, such as a lazy expiry, so some runs hardly read.
  const readRate = dice.pick([0, 0, 0.2, 0.2, 1]);
  // What an implementation caches goes stale only if it was read before the write, too.
  const readsAround = dice.chance(0.12);
  const clockRate = dice.pick([0.03, 0.15, 0.3]);
  const offered = new Set(operations.map(({ name }) => name));

  function readsFor(written?: Call, state = driver.state): Call[] {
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
    for (const call of readsFor(written)) await driver.call(call);
  }

  async function make({ call, outcome, writes }: Choice, surelyRead = false): Promise<void> {
    const around = readsAround && writes ? [...readsFor(call), ...readsFor().slice(0, MOST_READS_AROUND)] : [];
    for (const each of [...around, call, ...around]) await driver.call(each);
    const mayHaveWritten = writes || outcome.rule.kind !== "rule";
    if (surelyRead || driver.needsRead || (mayHaveWritten && dice.chance(readRate))) await readBack(call);
  }

  /** Makes calls that this deadline bears on, just before it or at it. False if there are none. */
  async function meetDeadline(deadline: number): Promise<boolean> {
    const calls = callsTurningAt(run, chooser, deadline);
    if (calls.length === 0) return false;
    const wait = deadline + dice.pick([-1, -1, 0, 0, 1]) - driver.now;
    if (wait > 0) await driver.advance(wait);
    for (const call of calls) {
      // A call that is late and wrong besides shows which of two refusals comes first.
      const [near] = Array.from({ length: 4 }, () => chooser.previewNear(call) ?? [])
        .flat()
        .sort((a, b) => memory.rarity(b) - memory.rarity(a));
      if (near && !near.writes) await driver.call(near.call);
      const choice = chooser.preview(call);
      if (choice) await make(choice);
    }
    return true;
  }

  async function moveClock(): Promise<void> {
    const deadlines = deadlinesAhead(run);
    if (deadlines.length > 0 && dice.chance(0.6) && (await meetDeadline(dice.pick(deadlines)))) return;
    const probe = deadlines.length === 0 || dice.chance(0.05) ? chooser.propose(driver.state)?.call : undefined;
    const turn = probe && turningPoint(run, chooser, probe);
    const deadline = turn ?? (deadlines.length > 0 && dice.chance(0.3) ? dice.pick(deadlines) : deadlines[0]);
    const near = deadline !== undefined && dice.chance(0.8) ? deadline + dice.pick([-1, 0, 0, 1]) - driver.now : 0;
    await driver.advance(near > 0 ? near : dice.pick([1, 1, 1, 2, 1000, 61_000]));
    const choice = probe && turn !== undefined ? chooser.preview(probe) : undefined;
    if (choice) await make(choice);
  }

  async function step(): Promise<void> {
    if (driver.entries.length > 0 && dice.chance(clockRate)) return moveClock();
    const choice = chooser.choose();
    if (choice) await make(choice);
  }

  async function chain(): Promise<void> {
    const choice = chooser.choose();
    if (!choice) return;
    await make(choice);
    const callers = [choice.call];
    const takesTurns = dice.chance(0.5);
    for (let links = dice.integer(10, 20); choice.writes && links > 0 && !driver.stopped; links--) {
      const instants = [driver.now, ...deadlinesAhead(run).slice(0, 3)];
      const when = instants.find((instant) => chooser.preview(choice.call, driver.state, instant)?.writes);
      if (when === undefined) return;
      if (when > driver.now) await driver.advance(when - driver.now);
      const near = takesTurns && callers.length < 4 ? chooser.previewNear(choice.call) : undefined;
      if (near?.writes) callers.push(near.call);
      await make({ ...choice, call: dice.pick(callers) });
    }
  }

  async function retry(): Promise<void> {
    for (const call of chooser.written.slice(-MOST_RETRIES).reverse()) await driver.call(call);
    await readBack();
  }

  return { chooser, readsFor, readBack, make, step, chain, retry };
}
