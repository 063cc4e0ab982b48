import { memoised, remembered } from "../../json/memo.js";
import { pickWeighted, type Random } from "../../json/random.js";
import { DAY_MS, HORIZON_MS } from "../values/instants.js";
import { isBoundary, isNumeric, siteOf } from "./comparisons.js";
import { codeOf, Coverage, featureOf } from "./coverage.js";
import { answerOf, ownFeaturesOf } from "./features.js";
import type { Knowledge } from "./knowledge.js";
import { Effect, effectOf, lastOf, loosen, minimise, type Scenario } from "./scenario.js";
import { FailedTrial, type Trial } from "./simulator.js";
import { type Find, prefixesTo } from "./walk.js";

const LONGEST = 16;
const LATER_MS = [1, 3, 20, 100].map((days) => days * DAY_MS);
const TAKEN_A_RUN = 5;
const MOST_OFFERED = 50;
const MOST_SCENARIOS = 2000;
/** Past this count, a feature is as common as any. */
const COMMON = 100;

function scenarioOf({ before, trial }: Find): Scenario {
  const prefixes = prefixesTo(before);
  let now = prefixes[0]?.snapshot.now ?? 0;
  return [...prefixes.flatMap((prefix) => prefix.trial ?? []), trial].map((each) => {
    const waitMs = each.before.now - now;
    now += waitMs;
    return { waitMs, trial: each };
  });
}

/** Stands for the rules of a scenario, and for where it waits. */
export const shapeOf = (scenario: Scenario): number =>
  scenario.reduce((shape, { trial, waitMs }) => featureOf(shape, answerOf(trial), Math.sign(waitMs)), 0);

interface Entry {
  scenario: Scenario;
  /** Those of its last call. */
  features: number[];
  /** It is the first to come within one of some limit, so a little more may pass it. */
  isNear: boolean;
  uses: number;
}

/** The scenarios that end in one answer, either at the first call of its operation or at a later one. */
interface Goal {
  /** The last call of one of them. */
  example: Trial;
  entries: Entry[];
  /** Its share of the runs. */
  weight: number;
  uses: number;
  races: number;
}

/** The shortest ways to each rule and branch, and to each effect that one call has on another. */
export class Scenarios {
  /** How often each kind of variation has been played. */
  readonly variations = new Coverage<never>();
  /** Those that were the first to make some comparison in their operation, whose boundary may be yet to be seen. */
  readonly unexplored: Scenario[] = [];
  private readonly sites = new Set<number>();
  private readonly entries: Entry[] = [];
  private readonly goals = new Map<number, Goal>();
  private readonly shapes = new Set<number>();
  /** The features that some scenario reaches. */
  private readonly reached = new Set<number>();
  /** How many rules, and how many branches, have had their scenarios made. */
  private readonly taken: [number, number] = [0, 0];
  private readonly offered: Scenario[] = [];

  constructor(
    private readonly knowledge: Knowledge,
    private readonly finds: Coverage<Find>,
  ) {}

  /** Offers a variation that has an `added` step, to be varied in its turn. */
  offer(scenario: Scenario): void {
    if (this.offered.length < MOST_OFFERED) this.offered.push(scenario);
  }

  /** Any one, a long one the likelier. */
  pick(random: Random): Scenario | undefined {
    const [a, b] = [random.pick(this.entries), random.pick(this.entries)];
    return (a && b.scenario.length > a.scenario.length ? b : a)?.scenario;
  }

  /** The next to vary. Each goal gets its share, which grows while it is near a rule that is hard to reach. */
  choose(random: Random): Scenario | undefined {
    try {
      this.takeIn(random);
    } catch (error) {
      // A walk that meets the same fault of the reference has the steps that show it.
      if (!(error instanceof FailedTrial)) throw error;
    }
    const { knowledge } = this;
    const hasRare = memoised((operation: string) => knowledge.hasRareRule(operation));
    const urgencyOf = ({ example }: Goal): number =>
      !hasRare(example.call.operation) ? 1 : knowledge.isNearUnreached(example) ? 4 : 1.5;
    const goal = pickWeighted(
      random,
      [...this.goals.values()],
      (each) => ((each.weight * urgencyOf(each)) / (each.uses + 4)) ** 2,
    );
    const entry = pickWeighted(random, goal?.entries ?? [], ({ scenario, uses, features, isNear }) => {
      const least = features.reduce((count, each) => Math.min(count, this.finds.countOf(each)), COMMON);
      return (isNear ? 3 : 1) / ((uses + 1) * (least + 5) * (scenario.length + 4));
    });
    if (goal) goal.uses++;
    if (entry) entry.uses++;
    return entry?.scenario;
  }

  /** One that ends in a write, each write in its turn. */
  chooseToRace(random: Random): Scenario | undefined {
    const writing = [...this.goals.values()].filter(({ example }) => example.writes);
    const goal = pickWeighted(random, writing, ({ weight, races }) => (weight / (races + 2)) ** 2);
    if (goal) goal.races++;
    return pickWeighted(random, goal?.entries ?? [], ({ scenario }) => 1 / scenario.length ** 2)?.scenario;
  }

  private takeIn(random: Random): void {
    const { taken, knowledge } = this;
    for (let left = TAKEN_A_RUN; left > 0;) {
      const tier = this.finds.at(0, taken[0]) ? 0 : 1;
      const [feature = 0, find] = this.finds.at(tier, taken[tier]) ?? [];
      if (!find) break;
      taken[tier]++;
      if (this.reached.has(feature)) continue;
      this.add(random, scenarioOf(find), (steps) => this.featuresOf(lastOf(steps)).includes(feature));
      left--;
    }
    const varied = this.offered.shift();
    if (!varied) return;
    const effectIn = (steps: Scenario): Effect =>
      effectOf(knowledge.simulator, random, steps.slice(steps.findIndex(({ added }) => added)));
    const effect = effectIn(varied);
    if (effect !== Effect.None) this.add(random, varied, (steps) => effectIn(steps) >= effect);
  }

  private featuresOf(last: Trial): number[] {
    const [rules, branches] = ownFeaturesOf(this.knowledge.simulator, last, this.knowledge.leavesOf(last.call));
    return branches.concat(rules);
  }

  private add(random: Random, given: Scenario, holds: (scenario: Scenario) => boolean): void {
    if (this.entries.length === MOST_SCENARIOS) return;
    const { simulator, longestWaitMs } = this.knowledge;
    const answer = answerOf(lastOf(given));
    const isAlike = (steps: Scenario): boolean => answerOf(lastOf(steps)) === answer && holds(steps);
    const shortest = minimise(simulator, random, given, isAlike, longestWaitMs);
    // Where waits are real, a deadline must stay within reach.
    const laterMs = longestWaitMs < HORIZON_MS ? 0 : random.pick(LATER_MS);
    const scenario = loosen(simulator, random, shortest, isAlike, laterMs).map(({ waitMs, trial }) => ({
      waitMs,
      trial,
    }));
    const last = lastOf(scenario);
    const [features, shape] = [this.featuresOf(last), shapeOf(scenario)];
    if (scenario.length > LONGEST || (this.shapes.has(shape) && features.every((each) => this.reached.has(each))))
      return;
    const isNear = last.deciding.some((branch, i) => isBoundary(branch) && !this.reached.has(features[i] as number));
    for (const feature of features) this.reached.add(feature);
    this.shapes.add(shape);
    const { operation } = last.call;
    const { size } = this.sites;
    for (const branch of last.branches.filter(isNumeric)) this.sites.add(featureOf(codeOf(operation), siteOf(branch)));
    if (this.sites.size > size) this.unexplored.push(scenario);
    const isAgain = scenario.slice(0, -1).some(({ trial }) => trial.call.operation === operation);
    // A deep goal has more that can happen on the way. A change to a success may lead to any refusal.
    const weight = Math.min(scenario.length, 5) * (last.succeeds ? 2 : 1);
    const goal = remembered(this.goals, featureOf(answer, Number(isAgain)), () => ({
      example: last,
      entries: [],
      weight,
      uses: 0,
      races: 0,
    }));
    goal.weight = Math.min(goal.weight, weight);
    const entry = { scenario, features, isNear, uses: 0 };
    goal.entries.push(entry);
    this.entries.push(entry);
  }
}
