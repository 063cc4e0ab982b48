import type { Contract } from "../../contract/contract.js";
import type { Plan, PlannedCall, PlannedStep } from "../../fuzz/plan.js";
import { Search, type SearchOptions } from "../../fuzz/search/search.js";
import { FailedTrial, FIRST_SERIAL, type Simulator, type Snapshot } from "../../fuzz/search/simulator.js";
import { memoised, remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { freeze } from "../../model/freeze.js";
import type { Operation } from "../../schema/manifest.js";
import { callsOf } from "../plans.js";
import type { Batch } from "../unit.js";

const FIRST_SCRIPTS = 30;
const MOST_SCRIPTS = 300;
/** Making a script costs as much as playing it many times. */
const RUNS_A_SCRIPT = 40;
const LONGEST_SCRIPT = 48;
const LONGEST_RACE = 12;

/** Generated histories for a workload to play again and again, each time under new names and with other timing. */
class Scripts {
  private search: Search | undefined;
  private readonly plans: Plan[] = [];
  private readonly uses = new Map<string, { succeeded: number; wrote: number; creates: boolean }>();
  private taken = 0;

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

  take(random: Random): Plan {
    if (++this.taken % RUNS_A_SCRIPT === 0) this.fill(this.plans.length + 1);
    return this.pick(random);
  }

  /** Takes one without ever stopping to make another. */
  pick(random: Random): Plan {
    return random.pick(this.plans);
  }

  /** Generates scripts until there are so many. */
  fill(count: number = FIRST_SCRIPTS): this {
    while (this.plans.length < Math.min(count, MOST_SCRIPTS))
      this.add((this.search ??= new Search(this.simulator, this.options)).next("history"));
    return this;
  }

  add({ start, steps }: Plan): void {
    if (this.plans.length >= MOST_SCRIPTS) return;
    const plan: Plan = { start, steps: steps.slice(0, LONGEST_SCRIPT), fixed: true };
    this.plans.push(plan);
    const empty: Snapshot = { state: this.simulator.model.initial, now: start, serial: FIRST_SERIAL };
    let snapshot = empty;
    try {
      for (const { call, now } of plan.steps.flatMap(callsOf)) {
        const trial = this.simulator.try({ ...snapshot, now }, call);
        snapshot = trial?.after ?? snapshot;
        if (!trial?.succeeds) continue;
        const use = remembered(this.uses, call.operation, () => ({ succeeded: 0, wrote: 0, creates: false }));
        use.succeeded++;
        use.wrote += Number(trial.writes);
        use.creates ||= trial.writes && this.simulator.try(empty, call)?.writes === true;
      }
    } catch (error) {
      // Playing the script reports the reference's fault.
      if (!(error instanceof FailedTrial)) throw error;
    }
  }
}

const kept = memoised((_simulator: Simulator) => new Map<string, Scripts>());

/** A thread keeps its scripts from batch to batch. */
export function scriptsFor(
  simulator: Simulator,
  { property, seed, lane, world, written }: Batch,
  longestWaitMs: number,
): Scripts {
  return remembered(kept(simulator), `${seed} ${longestWaitMs} ${property.operations.join()}`, () => {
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

/** The script with its calls dealt out to several clients. A call that hands out an id is made alone, for the others to use. */
export function dealt({ operations, model }: Contract, plan: Plan, clients: number, random: Random): Plan {
  if (clients === 1) return plan;
  const isRaceable = ({ call, shows }: PlannedCall): boolean =>
    shows.length === 0 && model.reference.profiles?.[operations.get(call.operation)?.profile ?? ""] !== "sequential";
  const steps: PlannedStep[] = [];
  let hand: PlannedCall[] = [];
  function deal(): void {
    const count = Math.min(clients, hand.length);
    const lanes = Array.from({ length: count }, (_, lane) => hand.filter((__, i) => i % count === lane));
    steps.push(...(count > 1 ? [{ kind: "race" as const, clients: lanes }] : hand));
    hand = [];
  }
  for (const step of plan.steps) {
    if (step.kind === "call" && isRaceable(step)) {
      hand.push(step);
      // Two clients that make the same call contend for the same thing.
      if (random.chance(0.1)) hand.push(step);
      if (hand.length >= LONGEST_RACE) deal();
    } else {
      deal();
      steps.push(step);
    }
  }
  deal();
  return { ...plan, steps };
}

export const withoutWaits = (plan: Plan): Plan => ({
  ...plan,
  steps: plan.steps.filter(({ kind }) => kind !== "wait"),
});

/** The steps with about `gaps` waits between them at random, of `ms` in all, so that deadlines fall anywhere among them. */
export function spread(plan: Plan, ms: number, gaps: number, random: Random): Plan {
  const { steps } = withoutWaits(plan);
  const weights = steps.map((_, i) => (i > 0 && random.chance(gaps / steps.length) ? random.fraction() ** 2 : 0));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const spaced = steps.flatMap((step, i): PlannedStep[] =>
    weights[i] ? [{ kind: "wait", ms: Math.ceil((ms * weights[i]) / total) }, step] : [step],
  );
  return { ...plan, steps: spaced };
}
