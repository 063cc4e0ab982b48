import { pickWeighted } from "../../json/random.js";
import { valueAt, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import { featureOf } from "../search/coverage.js";
import { answerOf } from "../search/features.js";
import { lastOf, replaced, replay, type Scenario, startOf, type Step, withCall } from "../search/scenario.js";
import { quantityAt } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { pathOf } from "../values/leaves.js";
import { drawScalar } from "../values/scalars.js";
import type { Chooser } from "./choose.js";

/** Goes on from one scenario as another does from the same operation, with the first one's ids and names. */
export function spliced(walk: Walk, head: Scenario, other: Scenario): Scenario | undefined {
  const { simulator, random, knowledge } = walk;
  const end = lastOf(head);
  const join = other.findIndex(({ trial }) => trial.call.operation === end.call.operation);
  if (!end.writes || join < 0 || join === other.length - 1) return undefined;
  const values = new Map<unknown, unknown>();
  for (const { trial: theirs } of other.slice(0, join + 1)) {
    const ours = head.findLast(({ trial }) => trial.call.operation === theirs.call.operation)?.trial;
    if (!ours) continue;
    const leaves = knowledge.leavesOf(ours.call);
    for (const { field, value } of knowledge.leavesOf(theirs.call))
      if (field.identifies && typeof value === "string")
        values.set(value, leaves.find((leaf) => leaf.field === field)?.value);
    for (const [i, value] of theirs.issued.entries()) values.set(value, ours.issued[i]);
  }
  const tail = replay(simulator, random, end.after, other.slice(join + 1), values);
  return tail[0]?.trial.succeeds ? [...head, ...tail] : undefined;
}

/** Gives one of a scenario's things a twin, to which the same things happen: a second product in the order, say. */
export function withTwin(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { simulator, random, knowledge, palette } = walk;
  const first = random.below(scenario.length - 1);
  const until = random.chance(0.7) ? scenario.length - 1 : random.integer(first + 1, scenario.length - 1);
  const [twins, seen] = [new Map<unknown, unknown>(), new Set<unknown>()];
  const steps = scenario.flatMap((step, index): Step[] => {
    const { trial } = step;
    const leaves = knowledge.leavesOf(trial.call);
    const names = leaves.filter(
      ({ field, value }) => typeof value === "string" && !field.variantOf(value)?.values && !seen.has(value),
    );
    for (const value of [...names.map((name) => name.value), ...trial.issued]) seen.add(value);
    if (index >= until || (index !== first && !leaves.some(({ value }) => twins.has(value)))) return [step];
    const isRenamed = random.chance(index === first ? 0.8 : 0.3);
    for (const { field, value } of names) {
      const variant = field.variantOf(value);
      if (variant && (field.mustBeNew || (isRenamed && random.chance(0.8))))
        twins.set(value, drawScalar(palette, field, variant, true));
    }
    const call = replaced(trial.call, twins);
    // These stand for the twin's ids until it is tried.
    const issued = trial.issued.map((value) => twins.set(value, Symbol()).get(value));
    return [step, { waitMs: 0, trial: { ...trial, call, issued }, isOptional: true }];
  });
  const tried = replay(simulator, random, startOf(scenario[0] as Step), steps);
  return tried.length > scenario.length ? tried : undefined;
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
    const value = chooser.redraw(first.trial, pathOf(leaf));
    if (value === undefined) return undefined;
    // A name changes in all that follow, so that one thing becomes two, or two become one.
    if (leaf.field.identifies && typeof value === "string") renamed.set(leaf.value, value);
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
export function withOtherValues(walk: Walk, chooser: Chooser, given: Scenario, tries: number): Scenario {
  let scenario = given;
  for (; tries > 0; tries--) {
    const index = walk.random.below(scenario.length);
    const { steps = [] } = withOtherValue(walk, chooser, scenario.slice(index)) ?? {};
    const isAlike = steps.length === scenario.length - index && answerOf(lastOf(steps)) === answerOf(lastOf(given));
    if (isAlike) scenario = [...scenario.slice(0, index), ...steps];
  }
  return scenario;
}
