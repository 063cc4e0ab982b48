import { type Case, type CaseIn, DEFAULT_START } from "../../cases/case.js";
import { pickWeighted, Random } from "../../json/random.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { Interleaving } from "../interleave/interleaving.js";
import { Scripts } from "../interleave/scripts.js";
import { Chooser } from "../moves/choose.js";
import { planCrashes } from "../moves/crashes.js";
import { type ArgumentFault, argumentFaultsOf, malformedCall } from "../moves/malformed.js";
import { Moves } from "../moves/moves.js";
import { planPages } from "../moves/pages.js";
import { planRaces } from "../moves/races.js";
import { leadUpTo, planVariation } from "../moves/vary.js";
import type { Plan } from "../plan.js";
import { calendarEdgesAfter, DAY_MS, HORIZON_MS } from "../values/instants.js";
import { Coverage } from "./coverage.js";
import { Knowledge } from "./knowledge.js";
import { planned } from "./planned.js";
import { type Scenario, scenarioOf, startOf, type Step } from "./scenario.js";
import { Scenarios } from "./scenarios.js";
import { retrace } from "./seeds.js";
import { FIRST_SERIAL, type Simulator } from "./simulator.js";
import { type Find, type Prefix, prefixesTo, Walk } from "./walk.js";

export type PlanKind = "history" | "race" | "crash";

export interface SearchOptions {
  seed: number;
  /** Tells this search from the others of its seed. */
  label: string;
  operations: readonly Operation[];
  world: unknown;
  /** The written cases. The search goes on from their sequences, and varies their calls. */
  written: readonly Case[];
  /** What an earlier search found. */
  inherited?: readonly CaseIn<"sequence">[];
  /** No wait is longer, and no time is drawn further ahead. */
  longestWaitMs?: number;
}

/** In these first runs the reference is frozen, and names are plain so that the search can learn from them. */
const FIRST_RUNS = 12;
/** The share of walks that vary a scenario. The others go on from a state at random. */
const VARIED_SHARE = 0.75;
/** The share of walks that page through a list. */
const PAGED_SHARE = 0.035;
/** The length of an interleaving, by the clock. Real waits leave time for fewer calls. */
const INTERLEAVED_CALLS = { virtual: 160, real: 40 };
/** The share of interleavings that start on the last day of a year or a month. */
const CALENDAR_SHARE = 0.25;
/** Each near miss of the arguments' schemas is sent within this many histories. */
const MALFORMED_WITHIN = 200;
/** Pages are commonly 10 to 100 long at first, and 1,000 at most. */
const LIST_LENGTHS = [25, 115, 60, 115, 115, 115, 115, 115, 115, 115, 115, 115, 1005];
/** The share of all steps that may go into filling lists. */
const LIST_SHARE = 0.04;

/** The share of histories that interleave earlier ones. It grows as the search has less left to find. */
const interleavedShareAt = (index: number): number => Math.min(0.75, (index - 100) / 800);

/**
 * Searches the reference for runs worth playing. It never sees the implementation, and what it gives depends only on
 * its options and on the order in which plans are asked for.
 */
export class Search {
  private readonly knowledge: Knowledge;
  private readonly coverage: Record<PlanKind, Coverage<Find>> = {
    history: new Coverage(),
    race: new Coverage(),
    crash: new Coverage(),
  };
  private readonly scenarios: Scenarios;
  private readonly made: Record<PlanKind, number> = { history: 0, race: 0, crash: 0 };
  /** Of those, the ones that were no interleavings. */
  private readonly walked: Record<PlanKind, number> = { history: 0, race: 0, crash: 0 };
  private readonly scripts: Scripts;
  private readonly interleaved = new Coverage<never>();
  /** The ends of written sequences that no run has gone on from. */
  private readonly ends: Prefix[] = [];
  private readonly argumentFaults: ArgumentFault[];
  private readonly lists = { filled: 0, steps: 0, allSteps: 0 };

  constructor(
    private readonly simulator: Simulator,
    private readonly options: SearchOptions,
  ) {
    const { operations, world, written, inherited = [], longestWaitMs = HORIZON_MS } = options;
    const random = new Random(options.seed, options.label);
    this.knowledge = new Knowledge(simulator, operations, world, longestWaitMs);
    this.scenarios = new Scenarios(this.knowledge, this.coverage.history);
    this.scripts = new Scripts(this.knowledge);
    const faults = simulator.model.reference.malformed ? argumentFaultsOf(simulator.contract, operations) : [];
    this.argumentFaults = random.shuffled(faults);
    simulator.model = simulator.models.model;
    for (const sequence of [...written, ...inherited]) {
      if (sequence.layer !== "sequence") continue;
      const walk = new Walk(this.knowledge, this.coverage.history, random, this.empty(sequence.start), false);
      walk.retraces = true;
      retrace(walk, new Chooser(walk), sequence);
      if (walk.prefix.depth > 0 && written.includes(sequence)) this.ends.push(walk.prefix);
    }
    this.ends = random.shuffled(this.ends);
  }

  /** How many features the histories so far have reached. */
  get features(): number {
    return this.coverage.history.size;
  }

  next(kind: PlanKind): Plan {
    const { simulator, options, scripts } = this;
    const index = this.made[kind]++;
    const random = new Random(options.seed, `${options.label} ${kind} ${index}`);
    const isEarly = this.made.history <= FIRST_RUNS;
    simulator.model = isEarly ? simulator.models.model : simulator.models.fastModel;
    if (kind === "history" && scripts.writes.length > 0 && random.chance(interleavedShareAt(index)))
      return this.interleave(random);
    const plan = this.walk(kind, random, isEarly);
    if (kind === "history" && !plan.fault) scripts.add(plan.steps, random);
    return plan;
  }

  private interleave(random: Random): Plan {
    const { knowledge, scenarios } = this;
    const isVirtual = !knowledge.waitsAreReal;
    const edges = calendarEdgesAfter(DEFAULT_START);
    const edge = isVirtual && random.chance(CALENDAR_SHARE) ? random.pick([edges[0], ...edges]) : undefined;
    const { snapshot } = this.empty(edge && edge - random.pick([60_000, DAY_MS / 2, DAY_MS / 2]));
    const run = new Interleaving(knowledge, this.scripts, this.interleaved, random, snapshot, (last, writes) => {
      if (scenarios.wants(last))
        scenarios.add(random, scenarioOf([...writes.map(({ trial }) => trial), last], snapshot.now));
    });
    const length = INTERLEAVED_CALLS[isVirtual ? "virtual" : "real"];
    return planned(snapshot.now, run.steps, () => run.run(length));
  }

  private walk(kind: PlanKind, random: Random, isEarly: boolean): Plan {
    const index = this.walked[kind]++;
    const list = kind === "history" && random.chance(PAGED_SHARE) ? this.listToPage(random) : undefined;
    const varied = !isEarly && !list && random.chance(VARIED_SHARE) ? this.scenarioFor(kind, random) : undefined;
    const { prefix, call } = varied
      ? { prefix: this.empty(startOf(varied[0] as Step).now) }
      : list
        ? { prefix: list.before }
        : this.startFor(kind, random);
    const isConfusing = !isEarly && random.chance(varied ? 0.1 : 0.3);
    const walk = new Walk(this.knowledge, this.coverage[kind], random, prefix, isConfusing);
    return planned(prefixesTo(prefix)[0]?.snapshot.now ?? DEFAULT_START, walk.steps, () => {
      const moves = new Moves(walk, varied !== undefined);
      if (varied && kind === "history") planVariation(moves, this.scenarios, varied);
      if (list) planPages(walk, moves.chooser, list.trial.call);
      if (kind === "history") this.planHistory(moves, index, varied || list ? 0 : random.pick([8, 12, 20, 32]), call);
      else if (kind === "crash") planCrashes(moves, index);
      else planRaces(moves, this.raceable(), ...(varied ? leadUpTo(moves, varied) : [call]));
      moves.finish();
    });
  }

  /** The ways to the rarest things reached, for another search to inherit. */
  corpus(most: number): CaseIn<"sequence">[] {
    const starts = [...new Set(this.coverage.history.rarest(most).map(({ after }) => after))];
    const passed = new Set(starts.flatMap(({ parent }) => prefixesTo(parent)));
    return starts
      .filter((start) => start.depth > 0 && !passed.has(start))
      .map((start, i) => {
        const [first, ...rest] = prefixesTo(start);
        const steps = rest.map(({ step }) =>
          step?.kind === "call"
            ? { call: step.call.operation, args: step.call.args.map(($literal) => ({ $literal })) }
            : { advance: step?.kind === "wait" ? step.ms : 0 },
        );
        return {
          layer: "sequence",
          id: `found-${i + 1}`,
          samples: {},
          start: first?.snapshot.now,
          steps,
        } as CaseIn<"sequence">;
      });
  }

  private empty(now = DEFAULT_START): Prefix {
    const snapshot = { state: this.simulator.model.initial, now, serial: FIRST_SERIAL };
    return { snapshot, depth: 0, confusing: false, hidden: [] };
  }

  private raceable(): Operation[] {
    const { profiles } = this.simulator.model.reference;
    return this.options.operations.filter(({ profile }) => profiles?.[profile] !== "sequential");
  }

  private scenarioFor(kind: PlanKind, random: Random): Scenario | undefined {
    if (kind === "history") return this.scenarios.choose(random);
    return kind === "race" && random.chance(0.9) ? this.scenarios.chooseToRace(random) : undefined;
  }

  /** None where reads have proved to have no pages. */
  private listToPage(random: Random): Find | undefined {
    const { knowledge } = this;
    const hopeOf = ([operation]: [string, Find[]]): number => knowledge.pagingOf(operation).estimate;
    const lists = pickWeighted(random, [...this.coverage.history.lists], hopeOf);
    return lists && random.chance(4 * hopeOf(lists)) ? random.pick(lists[1]) : undefined;
  }

  /** Where a run starts and, if that is just before something rare, the call that reached it. */
  private startFor(kind: PlanKind, random: Random): { prefix: Prefix; call?: Call } {
    const end = kind === "history" && this.walked.history % 3 === 0 ? this.ends.pop() : undefined;
    const find =
      end || random.chance(0.15) ? undefined : this.coverage[random.chance(0.7) ? "history" : kind].choose(random);
    if (!find) return { prefix: end ?? this.empty() };
    return kind !== "crash" && random.chance(0.5)
      ? { prefix: find.before, call: find.trial.call }
      : { prefix: find.after };
  }

  private planHistory(moves: Moves, index: number, count: number, rare?: Call): void {
    const { walk, chooser } = moves;
    const { random } = walk;
    const { lists, argumentFaults, simulator } = this;
    const listLength = LIST_LENGTHS[lists.filled % LIST_LENGTHS.length] as number;
    if (rare) moves.revisit(rare);
    moves.run(count);
    if (lists.steps + listLength < LIST_SHARE * lists.allSteps) {
      const before = walk.steps.length;
      moves.write();
      if (moves.fillList(listLength)) lists.filled++;
      lists.steps += walk.steps.length - before;
    }
    lists.allSteps += walk.steps.length;
    const share = Math.ceil(argumentFaults.length / MALFORMED_WITHIN);
    for (const fault of argumentFaults.slice(index * share, (index + 1) * share)) {
      const right = chooser.repair(chooser.draw(fault.operation, chooser.aim()))?.call.args;
      const trial = walk.try(malformedCall(simulator.contract, random, fault, right));
      if (trial) walk.take(trial);
    }
  }
}
