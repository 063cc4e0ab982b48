import { pickWeighted } from "../../json/random.js";
import { type Part, partsOf } from "../../json/walk.js";
import { siteOf } from "../search/comparisons.js";
import { codeOf, featureOf } from "../search/coverage.js";
import { answerOf } from "../search/features.js";
import type { Rate } from "../search/knowledge.js";
import { lastOf, replay, type Scenario, startOf, type Step, withCall } from "../search/scenario.js";
import type { Simulator, Trial } from "../search/simulator.js";
import { type Crossing, crossingsOf, type Quantity, quantityAt, refine, withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import type { Field } from "../values/fields.js";
import { isMeasure } from "../values/measures.js";
import { loopIn } from "./copies.js";

const VARIABLES_TRIED = 7;
const LOOPS_TRIED = 3;
const CROSSINGS_TRIED = 3;

/** A number, time, length or wait of any step, or a count of repeats, and the scenario that each of its values gives. */
interface Variable {
  /** Stands for its place, and for the operation that ends the scenario. */
  key: number;
  /** How often it has moved a comparison of that operation. */
  rate: Rate;
  weight: number;
  field?: Field;
  value: number;
  at(value: number): Scenario | undefined;
}

/** Listed values are often in order, as grades, tiers and roles are, and stand for numbers that a rule compares. */
const rankIn = (simulator: Simulator, trial: Trial, { path, value }: Part, listed: readonly unknown[]): Quantity => ({
  value: listed.indexOf(value),
  at: (rank) => (rank in listed ? withArgument(simulator, trial, path, listed[rank]) : undefined),
});

function variablesOf({ simulator, random, knowledge }: Walk, scenario: Scenario): Variable[] {
  const last = codeOf(lastOf(scenario).call.operation);
  return scenario.flatMap((step, index) => {
    function variable(
      place: string,
      weight: number,
      value: number,
      edit: (value: number) => Step | undefined,
    ): Variable {
      const key = featureOf(last, codeOf(step.trial.call.operation), codeOf(place), 14);
      function at(next: number): Scenario | undefined {
        const edited = edit(next);
        const rest = edited && replay(simulator, random, startOf(step), [edited, ...scenario.slice(index + 1)]);
        return rest?.length === scenario.length - index ? [...scenario.slice(0, index), ...rest] : undefined;
      }
      return { key, rate: knowledge.rateOf(key), weight, value, at };
    }
    const waited = (waitMs: number): Step | undefined =>
      waitMs >= 0 && waitMs <= knowledge.longestWaitMs ? { ...step, waitMs } : undefined;
    const variables = index > 0 ? [variable("", step.waitMs > 0 ? 1 : 0.5, step.waitMs, waited)] : [];
    const leaves = knowledge.leavesOf(step.trial.call);
    for (const part of partsOf(step.trial.call.args).slice(1)) {
      const field = leaves.find(({ value }) => value === part.value)?.field;
      const isText = typeof part.value === "string" && !isMeasure(part.value);
      const listed = isText ? field?.variantOf(part.value)?.values : undefined;
      if (isText && !listed && (!field || field.identifies)) continue;
      const quantity = listed ? rankIn(simulator, step.trial, part, listed) : quantityAt(simulator, step.trial, part);
      if (!quantity) continue;
      const weight = isText ? 0.5 : 1;
      const place = part.path
        .filter((key, i) => i === 0 || typeof key === "string")
        .slice(0, 3)
        .join();
      const edit = (next: number): Step | undefined => {
        const call = quantity.at(next)?.call;
        return call && withCall(step, call);
      };
      variables.push({ ...variable(place, weight, quantity.value, edit), field });
    }
    return variables;
  });
}

/** How often a stretch of the scenario is repeated is a variable too. */
function loopsOf(walk: Walk, scenario: Scenario): Variable[] {
  const operationOf = ({ trial }: Step): number => codeOf(trial.call.operation);
  return Array.from({ length: Math.min(LOOPS_TRIED, scenario.length - 1) }).flatMap(() => {
    const loop = loopIn(walk, scenario);
    if (!loop) return [];
    const ends = [loop.steps[0], loop.steps.at(-1), scenario.at(-1)].map((step) => operationOf(step as Step));
    const key = featureOf(featureOf(...(ends as [number, number, number])), Number(loop.isAtEnd), 21);
    return { key, rate: walk.knowledge.rateOf(key), weight: 1, value: 0, at: loop.repeated };
  });
}

interface Option {
  variable: Variable;
  quantity: Quantity;
  crossing: Crossing;
}

/** The comparisons of the last call that some of the variables move. */
function optionsOf(walk: Walk, scenario: Scenario, most: number): Option[] {
  const { simulator, random } = walk;
  const last = lastOf(scenario);
  const variables = [...variablesOf(walk, scenario), ...loopsOf(walk, scenario)];
  const options: Option[] = [];
  for (let tries = 0; tries < most && variables.length > 0; tries++) {
    const variable = pickWeighted(random, variables, ({ rate, weight }) => weight * rate.estimate) as Variable;
    variables.splice(variables.indexOf(variable), 1);
    if (!random.chance(6 * variable.rate.estimate)) continue;
    const quantity = {
      value: variable.value,
      at: (value: number): Trial | undefined => variable.at(value)?.at(-1)?.trial,
    };
    const crossings = crossingsOf(simulator, last, quantity);
    variable.rate.note(crossings.length > 0);
    if (variable.field && crossings.some(({ value }) => value === last.before.now)) variable.field.isInstant = true;
    options.push(...crossings.map((crossing) => ({ variable, quantity, crossing })));
  }
  return options;
}

/** The scenario at equality, and one step away on a side where the answer is another. */
function sidesOf(
  { simulator, random }: Walk,
  last: Trial,
  { variable, quantity, crossing }: Option,
): (Scenario | undefined)[] {
  const root = refine(simulator, last, quantity, crossing);
  // An earlier rule may refuse the call before it comes to the comparison.
  const at = (value: number): Scenario | undefined =>
    [variable.at(value)].find(
      (each) => each && lastOf(each).branches.some((branch) => siteOf(branch) === crossing.site),
    );
  const equal = at(root);
  const isOther = (each?: Scenario): boolean =>
    each !== undefined && (!equal || answerOf(lastOf(each)) !== answerOf(lastOf(equal)));
  return [equal, random.pick([at(root - 1), at(root + 1)].filter(isOther))];
}

/**
 * Changes an argument or a wait anywhere in a scenario, so that a comparison of its last call is at equality or one
 * beside it. That reaches limits which were set long before, such as a coupon's minimum or a queue's size.
 * `only` names one comparison, which is wanted once in each context. `onlyNew` looks harder, and only for a side of a
 * comparison that its operation has not been brought to.
 */
export function toBoundary(
  walk: Walk,
  scenario: Scenario,
  { only, onlyNew }: { only?: { site: number; context: number }; onlyNew?: boolean } = {},
): Scenario | undefined {
  const { random, coverage } = walk;
  const last = lastOf(scenario);
  const operation = codeOf(last.call.operation);
  const featuresOf = ({ crossing: { site }, variable }: Option, side: number): [number, number] => [
    featureOf(operation, site, side, 18),
    featureOf(featureOf(operation, site, side), only?.context ?? variable.key, answerOf(last)),
  ];
  const lackOf = (option: Option, side: number): number => {
    const [plain, inContext] = featuresOf(option, side);
    if (onlyNew) return coverage.countOf(plain) === 0 ? 1 : 0;
    return 4 * coverage.rarityOf([plain]) + 1 / (coverage.countOf(inContext) + 1);
  };
  const effort = onlyNew ? 2 : 1;
  const options = optionsOf(walk, scenario, effort * VARIABLES_TRIED).filter(
    (option) => (!only || only.site === option.crossing.site) && lackOf(option, 0) + lackOf(option, 1) > 0,
  );
  for (let tries = 0; tries < effort * CROSSINGS_TRIED && options.length > 0; tries++) {
    const option = pickWeighted(random, options, (each) => lackOf(each, 0) + lackOf(each, 1)) as Option;
    options.splice(options.indexOf(option), 1);
    const sides = sidesOf(walk, last, option);
    const side = pickWeighted(random, [0, 1], (each) => (sides[each] ? lackOf(option, each) : 0));
    if (side === undefined || !random.chance(lackOf(option, side))) continue;
    coverage.count(featuresOf(option, side));
    return sides[side];
  }
  return undefined;
}
