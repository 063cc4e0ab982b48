import { remembered } from "../../json/memo.js";
import { pickWeighted, type Random } from "../../json/random.js";
import { valueAt, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { featureOf } from "../search/coverage.js";
import { answerOf } from "../search/features.js";
import type { Rate } from "../search/knowledge.js";
import { lastOf, replaced, replay, type Scenario, startOf, type Step, withCall } from "../search/scenario.js";
import { type Scenarios, shapeOf } from "../search/scenarios.js";
import { quantityAt } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import type { Field } from "../values/fields.js";
import { HORIZON_MS } from "../values/instants.js";
import { pathOf } from "../values/leaves.js";
import { maximumOf } from "../values/scalars.js";
import type { Chooser } from "./choose.js";
import { ifAlike, withStandIn, withTwin } from "./copies.js";
import type { Moves } from "./moves.js";

const SPLICE_TRIES = 30;
const TWIN_TRIES = 4;

/** What stands in `head` for each id and name that the other steps made or used. */
function counterpartsIn({ knowledge }: Walk, head: Scenario, others: Scenario): Map<unknown, unknown> {
  const values = new Map<unknown, unknown>();
  for (const { trial: theirs } of others) {
    for (const [i, kind] of theirs.kinds.entries()) {
      const ours = head.findLast(({ trial }) => trial.kinds.includes(kind))?.trial;
      values.set(theirs.issued[i], ours?.issued[ours.kinds.indexOf(kind)]);
    }
    const ours = head.findLast(({ trial }) => trial.call.operation === theirs.call.operation)?.trial;
    const leaves = ours ? knowledge.leavesOf(ours.call) : [];
    for (const { field, value } of ours ? knowledge.leavesOf(theirs.call) : []) {
      const own =
        field.identifies && typeof value === "string" ? leaves.find((leaf) => leaf.field === field) : undefined;
      if (own) values.set(value, own.value);
    }
  }
  return values;
}

/** Goes on from one scenario as another does after a like step: one of its operation, or that issues the same kind of id. */
function spliced(walk: Walk, head: Scenario, other: Scenario): Scenario | undefined {
  const end = head.at(-1)?.trial;
  const isLike = ({ trial }: Step): boolean =>
    trial.call.operation === end?.call.operation || trial.kinds.some((kind) => end?.kinds.includes(kind));
  const join = other.slice(0, -1).findLastIndex(isLike) + 1;
  if (!end?.writes || join === 0 || shapeOf(head) === shapeOf(other.slice(0, join))) return undefined;
  const values = counterpartsIn(walk, head, other.slice(0, join));
  const tail = replay(walk.simulator, walk.random, end.after, other.slice(join), values);
  return tail.length === other.length - join && (tail.length > 1 || lastOf(tail).succeeds)
    ? [...head, ...tail]
    : undefined;
}

/** `larger` or, if the field does not allow that, a number from `value` to its maximum. */
function capped(random: Random, field: Field, value: number, larger: number): number {
  const max = Math.floor(maximumOf(field, value));
  return larger <= max
    ? larger
    : Math.max(value, max - (random.chance(0.3) ? 0 : random.below(Math.ceil((max - value) / 2))));
}

/**
 * The scenario with its amounts many times larger, in the same order. A search tends to small numbers, since they pass
 * most limits, and small numbers leave no room for another call and show no error of rounding.
 */
function scaled(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { random, knowledge } = walk;
  const factor = random.pick([3, 7, 12, 30, 100, 400]);
  const rateOf = (field: Field): Rate => knowledge.rateOf(featureOf(field.id, 20));
  const [chosen, larger] = [new Map<Field, boolean>(), new Map<number, number>()];
  const steps = scenario.map((step) => {
    let args: unknown = step.trial.call.args;
    for (const leaf of knowledge.leavesOf(step.trial.call)) {
      const { field, value } = leaf;
      if (typeof value !== "number" || value <= 0 || value > 2 ** 24 || field.isInstant || field.holdsFresh) continue;
      if (!remembered(chosen, field, () => random.chance(0.3 + rateOf(field).estimate))) continue;
      const next = capped(
        random,
        field,
        value,
        remembered(larger, value, () => value * factor + random.below(factor)),
      );
      if (field.accepts(next)) args = withValueAt(args, pathOf(leaf), next);
    }
    return withCall(step, { ...step.trial.call, args: args as unknown[] });
  });
  const tried = ifAlike(walk, scenario, steps);
  for (const [field, isScaled] of chosen) if (isScaled) rateOf(field).note(tried !== undefined);
  return tried;
}

/** The scenario with a moment between its steps, so that a time which is counted from the wrong one shows. */
function spread(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { random, knowledge } = walk;
  // Real waits would take too long.
  if (knowledge.longestWaitMs < HORIZON_MS) return undefined;
  const longest = random.pick([3, 500, 20_000]);
  const later = (step: Step): Step => ({ ...step, waitMs: step.waitMs + random.integer(1, longest) });
  return ifAlike(
    walk,
    scenario,
    scenario.map((step, i) => (i > 0 && i < scenario.length - 1 ? later(step) : step)),
  );
}

/** The steps with another value in the first: a scalar, a longer list, or an optional part. `kind` stands for which. */
export function withOtherValue(
  walk: Walk,
  chooser: Chooser,
  steps: Scenario,
): { steps: Scenario; kind: number } | undefined {
  const { simulator, random, knowledge } = walk;
  const [first, ...others] = steps as [Step, ...Step[]];
  const { call } = first.trial;
  const leaves = knowledge.leavesOf(call);
  const renamed = new Map<unknown, unknown>();
  const list = random.pick(partsOf(call.args).filter(({ value, path }) => path.length > 0 && Array.isArray(value)));
  const leaf = pickWeighted(random, leaves, ({ field }) => (field.holdsFresh ? 0.3 : 1));
  let [args, kind] = [undefined as unknown[] | undefined, 0];
  if (list && random.chance(0.4)) {
    const length = quantityAt(simulator, first.trial, list, chooser.redraw);
    args = length?.at(length.value + 1)?.call.args;
  } else if (leaf && random.chance(0.7)) {
    // A larger credit or stock leaves room for more to happen.
    const isRaised = typeof leaf.value === "number" && leaf.value < 2 ** 24 && random.chance(0.4);
    const value = isRaised
      ? capped(random, leaf.field, leaf.value as number, (1 + (leaf.value as number)) * random.integer(2, 30))
      : chooser.redraw(first.trial, pathOf(leaf));
    if (value === undefined) return undefined;
    // A name changes in all that follow, so that one thing becomes two, or two become one.
    const isName = leaf.field.identifies || (leaf.field.variantOf(value)?.values !== undefined && random.chance(0.8));
    if (isName && typeof value === "string") renamed.set(leaf.value, value);
    args = withValueAt(call.args, pathOf(leaf), value) as unknown[];
    kind = featureOf(leaf.field.id, Number(walk.history.entities.has(value)), 16);
  } else {
    const aim = { ...chooser.aim(), example: call.args, fidelity: 1, verbosity: 30 };
    const other = chooser.draw(walk.operationOf(call), aim, first.trial.before)?.call;
    const added =
      other &&
      random.pick(knowledge.leavesOf(other).filter(({ field }) => !leaves.some((each) => each.field === field)));
    const path =
      added && pathOf(added).filter((_, i, all) => i === 0 || valueAt(call.args, all.slice(0, i)) !== undefined);
    if (!added || !path) return undefined;
    [args, kind] = [
      withValueAt(call.args, path, valueAt(other.args, path)) as unknown[],
      featureOf(added.field.id, 17),
    ];
  }
  if (!args) return undefined;
  const edited = [
    withCall(first, { ...call, args }),
    ...others.map((step) => withCall(step, replaced(step.trial.call, renamed))),
  ];
  return { steps: replay(simulator, random, startOf(first), edited), kind };
}

/** The scenario with other values, as far as it still ends in the same way. Its own may hide a fault, as a price of 0 does. */
function withOtherValues(walk: Walk, chooser: Chooser, given: Scenario, tries: number): Scenario {
  let scenario = given;
  for (; tries > 0; tries--) {
    const index = walk.random.below(scenario.length);
    const { steps = [] } = withOtherValue(walk, chooser, scenario.slice(index)) ?? {};
    const isAlike = steps.length === scenario.length - index && answerOf(lastOf(steps)) === answerOf(lastOf(given));
    if (isAlike) scenario = [...scenario.slice(0, index), ...steps];
  }
  return scenario;
}

/** The scenario with a twin that makes it end otherwise, in a way that has not been played. Failing that, as chance has it. */
function twinned(walk: Walk, { variations }: Scenarios, scenario: Scenario): Scenario {
  const { random, knowledge } = walk;
  const answer = answerOf(lastOf(scenario));
  const rate = knowledge.rateOf(featureOf(answer, 23));
  const isWanted = random.chance(0.3);
  let twin: Scenario | undefined;
  for (let tries = 0; tries < TWIN_TRIES && ((isWanted && tries === 0) || random.chance(3 * rate.estimate)); tries++) {
    twin = withTwin(walk, scenario);
    const turn = twin && answerOf(lastOf(twin)) !== answer ? featureOf(answer, shapeOf(twin), 23) : undefined;
    const isNew = turn !== undefined && variations.countOf(turn) === 0;
    rate.note(isNew);
    if (!isNew) continue;
    variations.count([turn]);
    return twin as Scenario;
  }
  return (isWanted && twin) || scenario;
}

/** The scenario from the walk's start, joined with another, given a twin or given other values, as chance has it. */
export function edited({ walk, chooser }: Moves, scenarios: Scenarios, chosen: Scenario): Scenario {
  const { random, simulator } = walk;
  const fromStart = (steps: Scenario): Scenario => replay(simulator, random, walk.snapshot, steps);
  let scenario = chosen;
  const isTail = random.chance(0.6);
  for (let tries = random.chance(0.35) ? SPLICE_TRIES : 0; tries > 0 && scenario === chosen; tries--) {
    const other = scenarios.pick(random) ?? [];
    scenario = (isTail ? spliced(walk, other, chosen) : spliced(walk, chosen, other)) ?? chosen;
  }
  scenario = fromStart(scenario);
  if (scenario.length === 0) return scenario;
  if (random.chance(0.35)) scenario = withStandIn(walk, scenario) ?? withStandIn(walk, scenario) ?? scenario;
  if (random.chance(0.6)) scenario = scaled(walk, scenario) ?? scaled(walk, scenario) ?? scenario;
  scenario = withOtherValues(walk, chooser, scenario, random.pick([0, 0.5, 1, 1.5]) * scenario.length);
  if (scenario.length > 1) scenario = twinned(walk, scenarios, scenario);
  return (random.chance(0.35) && spread(walk, scenario)) || scenario;
}
