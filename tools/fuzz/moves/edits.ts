import { remembered } from "../../json/memo.js";
import { pickWeighted, type Random } from "../../json/random.js";
import { withValueAt } from "../../json/value.js";
import { partsOf, withScalars } from "../../json/walk.js";
import { featureOf } from "../search/coverage.js";
import { answerOf } from "../search/features.js";
import type { Rate } from "../search/knowledge.js";
import { lastOf, replaced, replay, type Scenario, startOf, type Step, withCall } from "../search/scenario.js";
import { quantityAt } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import type { Field } from "../values/fields.js";
import { calendarEdgesAfter, DAY_MS, shiftedTime } from "../values/instants.js";
import { pathOf } from "../values/leaves.js";
import { maximumOf } from "../values/scalars.js";
import type { Chooser } from "./choose.js";
import { ifAlike, withChain, withForerunner, withLatecomer, withStandIn, withTwin } from "./copies.js";
import type { Moves } from "./moves.js";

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

/** The scenario with time between its steps, so that a span which is counted from the wrong one shows. */
function spread(walk: Walk, scenario: Scenario): Scenario {
  const { random, knowledge } = walk;
  // Real waits would take too long.
  if (knowledge.waitsAreReal || scenario.length < 3) return scenario;
  const last = scenario.length - 1;
  // A day is the least that shows where only dates count.
  for (const ms of random.chance(0.6)
    ? [DAY_MS, random.integer(1, 500)]
    : [random.integer(1, random.pick([3, 20_000]))]) {
    for (const from of ms === DAY_MS ? [1, random.integer(1, last - 1), last - 1] : [1]) {
      const later = scenario.map((step, i) => (i >= from && i < last ? { ...step, waitMs: step.waitMs + ms } : step));
      const tried = ifAlike(walk, scenario, later);
      if (tried) return tried;
    }
  }
  return scenario;
}

/** The scenario at a later time, so that a new day, month and year begin between two of its steps. */
function acrossNewYear(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { random, knowledge } = walk;
  if (knowledge.waitsAreReal || scenario.length < 2) return undefined;
  const next = scenario.length - random.integer(1, random.integer(1, scenario.length - 1));
  const { now } = (scenario[next - 1] as Step).trial.before;
  const earlyMs = random.pick([1, 1, 30_000]);
  const ms = calendarEdgesAfter(now)[0] - earlyMs - now;
  const steps = scenario.map((step, i) => {
    const { call, before } = step.trial;
    const args = withScalars(call.args, (value) => shiftedTime(value, before.now, ms) ?? value) as unknown[];
    const waitMs = i === 0 ? step.waitMs + ms : i === next ? Math.max(step.waitMs, earlyMs) : step.waitMs;
    return { ...withCall(step, { ...call, args }), waitMs };
  });
  const tried = replay(walk.simulator, random, startOf(scenario[0] as Step), steps);
  return tried.length === steps.length ? tried : undefined;
}

/** The steps with another value in the first: a scalar, a longer list, or an optional part. */
export function withOtherValue(walk: Walk, chooser: Chooser, steps: Scenario): Scenario | undefined {
  const { simulator, random, knowledge } = walk;
  const [first, ...others] = steps as [Step, ...Step[]];
  const { call } = first.trial;
  const leaves = knowledge.leavesOf(call);
  const renamed = new Map<unknown, unknown>();
  const list = random.pick(partsOf(call.args).filter(({ value, path }) => path.length > 0 && Array.isArray(value)));
  const leaf = pickWeighted(random, leaves, ({ field }) => (field.holdsFresh ? 0.3 : 1));
  let args: unknown[] | undefined;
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
  } else args = chooser.withOptionalPart(first.trial);
  if (!args) return undefined;
  const edited = [
    withCall(first, { ...call, args }),
    ...others.map((step) => withCall(step, replaced(step.trial.call, renamed))),
  ];
  return replay(simulator, random, startOf(first), edited);
}

/** The scenario with other values, as far as it still ends in the same way. Its own may hide a fault, as a price of 0 does. */
function withOtherValues(walk: Walk, chooser: Chooser, given: Scenario, tries: number): Scenario {
  let scenario = given;
  for (; tries > 0; tries--) {
    const index = walk.random.below(scenario.length);
    const steps = withOtherValue(walk, chooser, scenario.slice(index)) ?? [];
    const isAlike = steps.length === scenario.length - index && answerOf(lastOf(steps)) === answerOf(lastOf(given));
    if (isAlike) scenario = [...scenario.slice(0, index), ...steps];
  }
  return scenario;
}

/** The scenario with other values, a chain, a stand-in or a twin, as chance has it. */
export function edited({ walk, chooser }: Moves, chosen: Scenario): Scenario {
  const { random } = walk;
  let scenario = chosen;
  const chained = random.chance(0.3) ? withChain(walk, withOtherValues(walk, chooser, scenario, 2)) : undefined;
  if (chained) return chained;
  if (random.chance(0.35)) {
    const other = withStandIn(walk, scenario) ?? [];
    if (other.length > scenario.length) scenario = other;
  }
  if (random.chance(0.6)) scenario = scaled(walk, scenario) ?? scaled(walk, scenario) ?? scenario;
  scenario = withOtherValues(walk, chooser, scenario, random.pick([0, 0.5, 1, 1.5]) * scenario.length);
  if (scenario.length > 1 && random.chance(0.35)) scenario = withTwin(walk, scenario) ?? scenario;
  else if (random.chance(0.25)) scenario = withLatecomer(walk, scenario) ?? scenario;
  const isTimed = scenario.some(({ waitMs }) => waitMs > 0);
  if (random.chance(isTimed ? 0.35 : 0.1)) scenario = withForerunner(walk, scenario) ?? scenario;
  const later = random.chance(0.12) ? acrossNewYear(walk, scenario) : undefined;
  if (later) return later;
  return random.chance(isTimed ? 0.7 : 0.25) ? spread(walk, scenario) : scenario;
}
