import { pickWeighted } from "../../json/random.js";
import type { Comparison } from "../search/comparisons.js";
import { featureOf } from "../search/coverage.js";
import { answerOf } from "../search/features.js";
import type { Rate } from "../search/knowledge.js";
import {
  lastOf,
  replaced,
  replay,
  type Scenario,
  startOf,
  type Step,
  withCall,
  withOperandMoved,
  withPart,
} from "../search/scenario.js";
import { shapeOf } from "../search/scenarios.js";
import { membersOf } from "../search/solve.js";
import { pathOf } from "../values/leaves.js";
import { loopIn, withLatecomer, withNullFilled, withStandIn, withTwin } from "./copies.js";
import { withOtherValue } from "./edits.js";
import type { Moves } from "./moves.js";
import { toBoundary } from "./to-boundary.js";

const LAST_COMPARISONS = 60;
/** Trying an edit costs much less than playing it, so the way to a rule that has never held is looked for among many. */
const EDITS_TRIED = { near: 24, else: 2 };
/** After so many guesses from one answer, that rule may be one that cannot hold. */
const HOPELESS = 300;

/** The scenario with a name turned, in one step and mostly in all that follow, to `wanted` or to another of its kind. */
function renamed({ walk, chooser }: Moves, scenario: Scenario, name: unknown, wanted?: unknown): Scenario | undefined {
  const { random, knowledge, simulator } = walk;
  const all = scenario.flatMap(({ trial }, index) => knowledge.leavesOf(trial.call).map((leaf) => ({ leaf, index })));
  const places = all.filter(({ leaf }) => leaf.value === name);
  const { leaf, index } = random.pick(places) ?? {};
  if (!leaf) return undefined;
  const step = scenario[index] as Step;
  const fields = places.map((place) => place.leaf.field);
  const others = all.map((place) => place.leaf).filter(({ field, value }) => fields.includes(field) && value !== name);
  // Nothing comes of a new name for what has to be made first.
  const isMade = fields.some((field) => field.holdsFresh || field.mustBeNew);
  const other = isMade || random.chance(0.5) ? random.pick(others)?.value : undefined;
  const value = wanted ?? other ?? (isMade ? undefined : chooser.redraw(step.trial, pathOf(leaf)));
  if (value === undefined) return undefined;
  const later = new Map(random.chance(0.6) ? [[name, value]] : []);
  return replay(simulator, random, startOf(scenario[0] as Step), [
    ...scenario.slice(0, index),
    withPart(step, pathOf(leaf), value),
    ...scenario.slice(index + 1).map((each) => withCall(each, replaced(each.trial.call, later))),
  ]);
}

/** Edits the step that gave an operand of a comparison of the last call, so that it comes out the other way. */
function turned(moves: Moves, scenario: Scenario, comparison: Comparison): Scenario | undefined {
  const { walk } = moves;
  const { random, simulator, knowledge } = walk;
  const { site, kind, left, right } = comparison;
  if (typeof left === "number") {
    const crowded = random.chance(0.3) ? withLatecomer(walk, scenario) : undefined;
    if (crowded && lastOf(crowded).rule !== lastOf(scenario).rule) return crowded;
    const moved = crowded ? undefined : withOperandMoved(simulator, random, scenario, comparison);
    const steps = crowded ?? scenario;
    return moved ?? toBoundary(walk, steps, { only: { site, context: shapeOf(steps) } });
  }
  if (right === null || right === undefined) return withNullFilled(walk, scenario);
  const others = kind === "member" ? membersOf(left) : [left];
  if (!others.includes(right)) {
    const [from, to] = random.shuffled([right, random.pick(others)]);
    const moved = random.chance(0.4) ? withOperandMoved(simulator, random, scenario, comparison) : undefined;
    return moved ?? renamed(moves, scenario, from, to);
  }
  // Two names are one, so it takes a second thing to tell them apart.
  const first = scenario.findIndex(
    ({ trial }) => trial.issued.includes(right) || knowledge.leavesOf(trial.call).some(({ value }) => value === right),
  );
  if (first < 0) return undefined;
  if (first === scenario.length - 1 || random.chance(0.3)) return renamed(moves, scenario, right);
  return random.chance(0.5) ? withStandIn(walk, scenario, first) : withTwin(walk, scenario, first);
}

/** For a condition whose operands do not show, such as a flag: steps are repeated, one is left out, or a value is another. */
function guessed({ walk, chooser }: Moves, scenario: Scenario): Scenario | undefined {
  const { random, simulator } = walk;
  const [roll, index] = [random.fraction(), random.below(scenario.length)];
  if (roll < 0.2) return withLatecomer(walk, scenario);
  if (roll < 0.45) return loopIn(walk, scenario)?.repeated(random.pick([1, 1, 2]));
  if (roll < 0.65 && index < scenario.length - 1)
    return replay(simulator, random, startOf(scenario[0] as Step), scenario.toSpliced(index, 1));
  const rest = withOtherValue(walk, chooser, scenario.slice(index));
  return rest && [...scenario.slice(0, index), ...rest];
}

/**
 * The first of some edits of a scenario whose last call reaches something new. Most turn one of its comparisons.
 * That finds a rule which needs a larger budget, a manager or a second bidder.
 */
export function towardsNew(moves: Moves, scenario: Scenario): Scenario | undefined {
  const { walk } = moves;
  const { random, coverage, simulator, knowledge } = walk;
  const last = lastOf(scenario);
  const comparisons = simulator.comparisonsOf(last).slice(-LAST_COMPARISONS);
  const sites = [...new Set(comparisons.map(({ site }) => site))];
  const rateOf = (site = -1): Rate => knowledge.rateOf(featureOf(answerOf(last), site, 33));
  const weightOf = (site: number): number => rateOf(site).estimate * (site === sites.at(-1) ? 4 : 1);
  const isHopeful = knowledge.isNearUnreached(last) && rateOf().tries < HOPELESS;
  for (let tries = isHopeful ? EDITS_TRIED.near : EDITS_TRIED.else; tries > 0; tries--) {
    const site = random.chance(sites.at(-1) === last.lastSite ? 0.7 : 0.5)
      ? pickWeighted(random, sites, weightOf)
      : undefined;
    const ofSite = comparisons.filter((each) => each.site === site);
    const comparison = random.chance(0.6) ? ofSite.at(-1) : random.pick(ofSite);
    const edited = comparison ? turned(moves, scenario, comparison) : guessed(moves, scenario);
    const isNew = !!edited?.length && coverage.rarityOf(walk.ownFeaturesOf(lastOf(edited))) >= 1;
    rateOf(site).note(isNew);
    if (isNew) return edited;
  }
  return undefined;
}
