import { remembered } from "../../json/memo.js";
import { pickWeighted, type Random } from "../../json/random.js";
import { partsOf } from "../../json/walk.js";
import { DAY_MS } from "../values/instants.js";
import { isBoundary, isNumeric, siteOf } from "./comparisons.js";
import { codeOf, type Coverage, featureOf } from "./coverage.js";
import { answerOf, ownFeaturesOf } from "./features.js";
import type { Knowledge } from "./knowledge.js";
import { lastOf, type Scenario, scenarioOf } from "./scenario.js";
import { loosen, minimise } from "./simplify.js";
import { FailedTrial, type Trial } from "./simulator.js";
import { type Find, prefixesTo } from "./walk.js";

const LONGEST = 16;
const LATER_MS = [1, 3, 20, 100].map((days) => days * DAY_MS);
const TAKEN_A_RUN = 5;
const BRANCHES_A_FIND = 3;
const MOST_SCENARIOS = 2000;
/** What the goals that are near a rule which has never held weigh together, where all goals weigh 1 otherwise. */
const URGENCY = 2.5;
/** A goal that has been varied so often may be near a rule that cannot hold. */
const PATIENCE = 60;

/** The writes on the way to a find, and the reads that showed a value which a later call uses. */
function scenarioTo({ before, trial: last }: Find): Scenario {
  const prefixes = prefixesTo(before);
  const trials = [...prefixes.flatMap(({ trial }) => trial ?? []), last];
  const used = new Set(trials.flatMap(({ call }) => partsOf(call.args).map(({ value }) => value)));
  const needed = prefixes.flatMap(({ step, trial }) =>
    trial && step?.kind === "call" && (trial.writes || step.shows.some(([, value]) => used.has(value))) ? trial : [],
  );
  return scenarioOf([...needed, last], prefixes[0]?.snapshot.now ?? 0);
}

/** Stands for the rules of a scenario, and for where it waits. */
export const shapeOf = (scenario: Scenario): number =>
  scenario.reduce((shape, { trial, waitMs }) => featureOf(shape, answerOf(trial), Math.sign(waitMs)), 0);

interface Entry {
  scenario: Scenario;
  /** It is the first to come within one of some limit, so a little more may pass it. */
  isNear: boolean;
  uses: number;
}

/** The scenarios that end in one answer. */
interface Goal {
  entries: Entry[];
  shortest: Entry;
  uses: number;
  races: number;
}

/** A deep goal has more that can happen on the way, and a change to a write may lead to any refusal. */
const weightOf = ({ shortest: { scenario } }: Goal): number =>
  Math.min(scenario.length, 5) * (lastOf(scenario).writes ? 2 : 1);

/** The shortest ways to each rule and branch. */
export class Scenarios {
  /** Those that were the first to make some comparison in their operation, whose boundary may be yet to be seen. */
  readonly unexplored: Scenario[] = [];
  private readonly sites = new Set<number>();
  private readonly goals = new Map<number, Goal>();
  /** The features that some scenario reaches. */
  private readonly reached = new Set<number>();
  /** How many rules, and how many branches, have had their scenarios made. */
  private readonly taken: [number, number] = [0, 0];
  private count = 0;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly finds: Coverage<Find>,
  ) {}

  /** Whether a call that was found elsewhere has a new answer, or takes a new branch near a rule that has never held. */
  wants(last: Trial): boolean {
    if (!this.hasOneLike(last)) return true;
    const isNear = !last.succeeds && this.knowledge.isNearUnreached(last);
    return isNear && this.featuresOf(last).some((each) => !this.reached.has(each));
  }

  /** Keeps the shortest forms of a scenario that reach what no other does. */
  add(random: Random, given: Scenario): void {
    const last = lastOf(given);
    try {
      if (!this.hasOneLike(last)) this.keep(this.simplified(random, given));
      for (let left = BRANCHES_A_FIND; left > 0; left--) {
        const feature = this.featuresOf(last).find((each) => !this.reached.has(each));
        if (feature !== undefined) this.keep(this.simplified(random, given, feature));
      }
    } catch (error) {
      // A walk that meets the same fault of the reference has the steps that show it.
      if (!(error instanceof FailedTrial)) throw error;
    }
  }

  /** The next to vary. Each goal gets its share, which grows while it is near a rule that has never held. */
  choose(random: Random): Scenario | undefined {
    this.takeIn(random);
    const goals = [...this.goals.values()];
    const operationOf = ({ shortest }: Goal): string => lastOf(shortest.scenario).call.operation;
    const near = goals.filter(
      ({ shortest, uses }) => uses < PATIENCE && this.knowledge.isNearUnreached(lastOf(shortest.scenario)),
    );
    const total = goals.reduce((sum, goal) => sum + weightOf(goal), 0);
    const share = (URGENCY * total) / (new Set(near.map(operationOf)).size + 1);
    const urgencyOf = (goal: Goal): number =>
      near.includes(goal) ? share / near.filter((each) => operationOf(each) === operationOf(goal)).length : 0;
    const goal = pickWeighted(random, goals, (each) => (weightOf(each) + urgencyOf(each)) ** 2 / (each.uses + 4));
    if (!goal) return undefined;
    const entry = pickWeighted(random, goal.entries, (each) => {
      const worth = (each === goal.shortest ? 3 : 1) * (each.isNear && near.includes(goal) ? 4 : 1);
      return (worth / ((each.uses + 2) * (each.scenario.length + 3))) ** 2;
    }) as Entry;
    goal.uses++;
    entry.uses++;
    return entry.scenario;
  }

  /** One that ends in a write, each write in its turn. */
  chooseToRace(random: Random): Scenario | undefined {
    const writing = [...this.goals.values()].filter(({ shortest }) => lastOf(shortest.scenario).writes);
    const goal = pickWeighted(random, writing, (each) => (weightOf(each) / (each.races + 2)) ** 2);
    if (goal) goal.races++;
    return pickWeighted(random, goal?.entries ?? [], ({ scenario }) => 1 / scenario.length ** 2)?.scenario;
  }

  private hasOneLike(last: Trial): boolean {
    return this.goals.has(answerOf(last));
  }

  private takeIn(random: Random): void {
    const { taken, finds } = this;
    for (let left = TAKEN_A_RUN; left > 0;) {
      const tier = finds.at(0, taken[0]) ? 0 : 1;
      const [feature = 0, find] = finds.at(tier, taken[tier]) ?? [];
      if (!find) break;
      taken[tier]++;
      if (this.reached.has(feature)) continue;
      this.add(random, scenarioTo(find));
      left--;
    }
  }

  /** Those of its branches come first, in their order. */
  private featuresOf(last: Trial): number[] {
    const [rules, branches] = ownFeaturesOf(this.knowledge.simulator, last, this.knowledge.leavesOf(last.call));
    return branches.concat(rules);
  }

  /** The least of a scenario that ends in the same answer, and reaches the feature if one is given. */
  private simplified(random: Random, given: Scenario, feature?: number): Scenario {
    const { simulator, longestWaitMs, waitsAreReal } = this.knowledge;
    const answer = answerOf(lastOf(given));
    const isAlike = (steps: Scenario): boolean =>
      answerOf(lastOf(steps)) === answer && (feature === undefined || this.featuresOf(lastOf(steps)).includes(feature));
    const shortest = minimise(simulator, random, given, isAlike, longestWaitMs, feature === undefined);
    // Where waits are real, a deadline must stay within reach.
    return loosen(simulator, random, shortest, isAlike, waitsAreReal ? 0 : random.pick(LATER_MS));
  }

  private keep(scenario: Scenario): void {
    const last = lastOf(scenario);
    const features = this.featuresOf(last);
    const isNear = last.deciding.some((branch, i) => isBoundary(branch) && !this.reached.has(features[i] as number));
    for (const feature of features) this.reached.add(feature);
    if (this.hasOneLike(last) && (scenario.length > LONGEST || this.count++ >= MOST_SCENARIOS)) return;
    const { size } = this.sites;
    const operation = codeOf(last.call.operation);
    for (const branch of last.branches.filter(isNumeric)) this.sites.add(featureOf(operation, siteOf(branch)));
    if (this.sites.size > size) this.unexplored.push(scenario);
    const entry = { scenario, isNear, uses: 0 };
    const goal = remembered(this.goals, answerOf(last), () => ({ entries: [], shortest: entry, uses: 0, races: 0 }));
    if (scenario.length < goal.shortest.scenario.length) goal.shortest = entry;
    goal.entries.push(entry);
  }
}
