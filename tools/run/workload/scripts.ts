import type { Plan, PlannedCall } from "../../fuzz/plan.js";
import { Search, type SearchOptions } from "../../fuzz/search/search.js";
import { FailedTrial, FIRST_SERIAL, type Simulator, type Snapshot } from "../../fuzz/search/simulator.js";
import { HISTORIES_A_SEARCH } from "../../fuzz/shares.js";
import { instantsAhead } from "../../fuzz/values/instants.js";
import { memoised, remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { partsOf } from "../../json/walk.js";
import { ReferenceFault } from "../../model/fault.js";
import { freeze } from "../../model/freeze.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { callsOf } from "../plans.js";
import type { Batch } from "../unit.js";
import { about, callsIn, type Script, type ScriptCall } from "./shapes.js";
import { reworded } from "./values.js";

/** Searching for a script costs as much as playing it many times. It gets these shares of the time. */
const SEARCHING = { first: 0.25, later: 0.02 };
const FIRST_SEARCHED = 500;
const FIRST_SCRIPTS = 24;
const MOST_SCRIPTS = 300;
const LONGEST_SCRIPT = 48;
const MOST_VARIANTS = 500;
const CALLS_AGAIN = 16;

/** Generated histories for a workload to play again and again, each time under new names and with other timing. */
class Scripts {
  /** From each script, one write of each operation. */
  readonly writes: Call[] = [];
  /** How many cases a workload has started in this thread. */
  played = 0;
  private searcher: Search | undefined;
  private searching = { since: 0, ms: 0 };
  private added = 0;
  private readonly plans: Script[] = [];
  private readonly uses = new Map<string, { succeeded: number; wrote: number; creates: boolean }>();
  private readonly variants: Script[] = [];
  private variantsMade = 0;

  constructor(
    private readonly simulator: Simulator,
    private readonly options: SearchOptions,
  ) {}

  /** The operations that can succeed and leave the state as it is, the purest first. */
  get reads(): string[] {
    const shareOf = ({ wrote, succeeded }: { wrote: number; succeeded: number }): number => wrote / succeeded;
    return [...this.uses]
      .filter(([, use]) => !use.creates && shareOf(use) < 1)
      .sort(([, a], [, b]) => shareOf(a) - shareOf(b))
      .map(([name]) => name);
  }

  /** A new plan, unless searching has had its share of the time since `since`. It becomes a script too. */
  search(since: number): Plan | undefined {
    const began = performance.now();
    const share = this.added < FIRST_SEARCHED ? SEARCHING.first : SEARCHING.later;
    if (since !== this.searching.since) this.searching = { since, ms: 0 };
    if (this.searching.ms > share * (began - since)) return undefined;
    const plan = this.next();
    this.searching.ms += performance.now() - began;
    return plan;
  }

  /** A script, or a variant of one. */
  pick(random: Random): Script {
    if (random.chance(0.4)) return random.pick(this.plans);
    // While there are few variants, each is new.
    if (this.variants.length < MOST_VARIANTS || random.chance(0.1)) {
      const variant = this.varied(random.pick(this.plans), random);
      return (this.variants[this.variantsMade++ % MOST_VARIANTS] = variant);
    }
    return random.pick(this.variants);
  }

  /** A script for a long case: if possible, one with a write that adds to the state and hands out no id. */
  pickGrowing(random: Random): Script {
    const some = this.plans.filter((script) => callsIn(script).some(({ grows, shows }) => grows && shows.length === 0));
    return random.pick(some.length > 0 && random.chance(0.85) ? some : this.plans);
  }

  /** Searches until there are enough scripts to begin with. */
  fill(): this {
    while (this.plans.length < FIRST_SCRIPTS) this.next();
    return this;
  }

  add({ start, steps }: Plan): void {
    const { simulator } = this;
    const { model } = simulator;
    const empty: Snapshot = { state: model.initial, now: start, serial: FIRST_SERIAL };
    let snapshot = empty;
    const written = new Map<string, Call>();
    const described = (step: PlannedCall): ScriptCall => {
      const { call, now } = step;
      const plain = { ...step, key: undefined, writes: false, setsDeadline: false, grows: false };
      try {
        const trial = simulator.try({ ...snapshot, now }, call);
        if (!trial) return plain;
        const { writes, succeeds, before, after } = trial;
        snapshot = after;
        if (succeeds) {
          const use = remembered(this.uses, call.operation, () => ({ succeeded: 0, wrote: 0, creates: false }));
          use.succeeded++;
          use.wrote += Number(writes);
          if (writes && simulator.try(empty, call)?.writes) use.creates = true;
          if (writes) written.set(call.operation, call);
        }
        const isNew = (time: number): boolean => !instantsAhead(before.state, now).includes(time);
        const setsDeadline = writes && instantsAhead(after.state, now).some(isNew);
        const again = writes ? simulator.try(after, call) : undefined;
        const grows = again?.writes === true && partsOf(again.after.state).length > partsOf(after.state).length;
        return { ...plain, key: model.keysOf(model.prepare(call), now)[0], writes, setsDeadline, grows };
      } catch (error) {
        // Playing the script reports the reference's fault.
        if (error instanceof FailedTrial || error instanceof ReferenceFault) return plain;
        throw error;
      }
    };
    const first = steps.slice(0, LONGEST_SCRIPT);
    const known = first.flatMap((step): Script["steps"] =>
      step.kind === "wait" ? [step] : callsOf(step).map(described),
    );
    if (this.added < MOST_SCRIPTS) this.writes.push(...written.values());
    this.plans[this.added++ % MOST_SCRIPTS] = { start, steps: known, fixed: true };
  }

  private next(): Plan {
    // What a search remembers grows, so after a while another begins.
    if (this.added % HISTORIES_A_SEARCH === 0) this.searcher = undefined;
    const label = `${this.options.label} ${this.added}`;
    const plan = (this.searcher ??= new Search(this.simulator, { ...this.options, label })).next("history");
    this.add(plan);
    return plan;
  }

  /** The script with other texts and, often, some of its calls made again in another order. */
  private varied(script: Script, random: Random): Script {
    const calls = callsIn(script);
    const isKept = calls.length === 0 || random.chance(0.3);
    const some = isKept ? [] : random.chance(0.5) ? calls : about(calls, random.pick(calls));
    const again = Array.from({ length: Math.min(2 * some.length, CALLS_AGAIN) }, () => random.pick(some));
    const twinsFrom = random.chance(0.6) ? script.steps.length : Infinity;
    return reworded(this.simulator.contract, { ...script, steps: [...script.steps, ...again] }, twinsFrom, random);
  }
}

const kept = memoised((_simulator: Simulator) => new Map<string, Scripts>());

/** A thread keeps its scripts from batch to batch, until it is given another run. */
export function scriptsFor(
  simulator: Simulator,
  { property, seed, lane, world, written }: Batch,
  longestWaitMs: number,
): Scripts {
  return remembered(kept(simulator), `${seed} ${longestWaitMs} ${property.operations.join()}`, () => {
    kept(simulator).clear();
    const operations = property.operations.map((name) => simulator.contract.operations.get(name) as Operation);
    return new Scripts(simulator, {
      seed,
      label: `scripts ${lane}`,
      operations,
      world: freeze(world),
      written,
      longestWaitMs,
    });
  });
}
