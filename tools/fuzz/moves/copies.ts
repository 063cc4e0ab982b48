import { answerOf } from "../search/features.js";
import { lastOf, replaced, replay, type Scenario, startOf, type Step, withCall, withPart } from "../search/scenario.js";
import type { Walk } from "../search/walk.js";
import { isMeasure } from "../values/measures.js";
import { type Leaf, pathOf } from "../values/leaves.js";
import { drawScalar } from "../values/scalars.js";

/** The edited steps, tried, if all are made and they end as the scenario does. */
export function ifAlike({ simulator, random }: Walk, scenario: Scenario, steps: Scenario): Scenario | undefined {
  const tried = replay(simulator, random, startOf(scenario[0] as Step), steps);
  return tried.length === steps.length && answerOf(lastOf(tried)) === answerOf(lastOf(scenario)) ? tried : undefined;
}

/** For each step, the names that it is the first to give. A listed value, such as a currency, may be one. */
function namesIn({ knowledge }: Walk, scenario: Scenario): Leaf[][] {
  const seen = new Set<unknown>();
  return scenario.map(({ trial }) => {
    const isName = ({ value }: Leaf): boolean => typeof value === "string" && !isMeasure(value) && !seen.has(value);
    const names = knowledge.leavesOf(trial.call).filter(isName);
    for (const value of [...names.map((name) => name.value), ...trial.issued]) seen.add(value);
    return names;
  });
}

/** A step again, with new values for `names`. `values` gains those, and stand-ins for the ids that it will be given. */
function copyOf(
  { palette }: Walk,
  { trial, waitMs }: Step,
  names: readonly Leaf[],
  values: Map<unknown, unknown>,
): Step {
  for (const { field, value } of names) {
    const variant = field.variantOf(value);
    if (variant) values.set(value, drawScalar(palette, field, variant, true));
  }
  const call = replaced(trial.call, values);
  const issued = trial.issued.map((value) => values.set(value, Symbol()).get(value));
  return { waitMs, trial: { ...trial, call, issued }, isOptional: true };
}

/**
 * Gives the thing that one step makes a twin, to which the same things happen: a second product in the order, say.
 * With `toTheEnd`, the twin has a last call of its own, which comes second to last.
 */
export function withTwin(walk: Walk, scenario: Scenario, of?: number, toTheEnd = false): Scenario | undefined {
  const { simulator, random, knowledge } = walk;
  const last = scenario.length - 1;
  const first = of ?? random.below(last);
  const until = toTheEnd ? last + 1 : random.chance(0.75) ? last : random.integer(first + 1, last);
  const [names, twins] = [namesIn(walk, scenario), new Map<unknown, unknown>()];
  const steps = scenario.flatMap((step, index): Step[] => {
    const isCopied = index === first || knowledge.leavesOf(step.trial.call).some(({ value }) => twins.has(value));
    if (index >= until || !isCopied) return [step];
    const isRenamed = random.chance(index === first ? 0.8 : 0.3);
    const isNew = ({ field }: Leaf): boolean => (field.mustBeNew && index < last) || (isRenamed && random.chance(0.8));
    const copy = copyOf(walk, step, names[index]?.filter(isNew) ?? [], twins);
    return index === last ? [copy, { ...step, waitMs: 0 }] : [step, { ...copy, waitMs: 0 }];
  });
  const tried = replay(simulator, random, startOf(scenario[0] as Step), steps);
  return tried.length > scenario.length ? tried : undefined;
}

/** Has a write come twice, so that what the scenario goes on with has replaced something. */
export function withForerunner(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { random } = walk;
  const index = scenario.length - 1 - random.integer(1, random.integer(1, scenario.length - 1));
  const step = scenario[index];
  if (!step?.trial.writes) return undefined;
  const copy = { ...copyOf(walk, step, [], new Map()), isOptional: false };
  return ifAlike(walk, scenario, scenario.toSpliced(index, 1, copy, { ...step, waitMs: 0 }));
}

/** Has another thing take the room that the last call needs: a twin that gets there first, or early steps made again. */
export function withLatecomer(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { simulator, random } = walk;
  const last = scenario.at(-1) as Step;
  if (scenario.length < 3) return undefined;
  if (last.trial.writes && random.chance(0.5)) return withTwin(walk, scenario, undefined, true);
  const first = random.below(scenario.length - 2);
  const [names, values, renameRate] = [namesIn(walk, scenario), new Map<unknown, unknown>(), random.pick([0, 0.5, 1])];
  const copies = scenario.slice(first, first + random.pick([1, 1, 2, 3])).flatMap((step, i) => {
    const renamed = names[first + i]?.filter(({ field }) => field.mustBeNew || random.chance(renameRate)) ?? [];
    return step === last ? [] : { ...copyOf(walk, step, renamed, values), waitMs: i === 0 ? last.waitMs : 0 };
  });
  const tried = replay(simulator, random, startOf(last), [...copies, { ...last, waitMs: 0 }]);
  return tried.length > 1 && lastOf(tried).call.operation === last.trial.call.operation
    ? [...scenario.slice(0, -1), ...tried]
    : undefined;
}

/** For a step that makes a thing from another of its kind, as a folder in a folder: each that it uses, and what it makes. */
function linksOf({ knowledge }: Walk, scenario: Scenario, names: Leaf[][], index: number): [unknown, unknown][] {
  const madeBy = (at: number): [kind: unknown, value: unknown][] => {
    const { issued, kinds } = (scenario[at] as Step).trial;
    return [
      ...issued.map((value, i): [unknown, unknown] => [kinds[i], value]),
      ...(names[at] ?? []).flatMap(({ field, value }): [unknown, unknown][] =>
        field.mustBeNew ? [[field, value]] : [],
      ),
    ];
  };
  const [given, made] = [knowledge.leavesOf((scenario[index] as Step).trial.call), new Map(madeBy(index))];
  return [...scenario.keys()]
    .slice(0, index)
    .flatMap(madeBy)
    .filter(([kind, used]) => made.has(kind) && given.some(({ value }) => value === used))
    .map(([kind, used]) => [used, made.get(kind)]);
}

/** Has such a step made again on what it made, once or more. What follows is about the first of the chain, or the last. */
export function withChain(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { simulator, random } = walk;
  const names = namesIn(walk, scenario);
  const linked = [...scenario.keys()].map((index) => ({ index, links: linksOf(walk, scenario, names, index) }));
  const { index, links } = random.pick(linked.filter((each) => each.links.length > 0)) ?? {};
  if (!links) return undefined;
  const step = scenario[index] as Step;
  const renamed = names[index]?.filter(({ field }) => field.mustBeNew) ?? [];
  let latest = new Map<unknown, unknown>();
  const copies = Array.from({ length: random.pick([1, 2, 2, 3, 6]) }, () => {
    latest = new Map(links.map(([used, made]) => [used, latest.get(made) ?? made]));
    return { ...copyOf(walk, step, renamed, latest), waitMs: 0 };
  });
  for (const [used] of links) latest.delete(used);
  const takenRate = random.pick([0, 0.5, 1]);
  const rest = scenario
    .slice(index + 1)
    .map((each) =>
      random.chance(takenRate) ? { ...withCall(each, replaced(each.trial.call, latest)), isOptional: false } : each,
    );
  const tried = replay(simulator, random, startOf(scenario[0] as Step), [
    ...scenario.slice(0, index + 1),
    ...copies,
    ...rest,
  ]);
  return tried.length > scenario.length ? tried : undefined;
}

/**
 * Has a twin take over one of the parts that a thing plays: the bidder is no longer the buyer, say. The shortest way to
 * a rule uses one customer or tenant throughout, and so shows no fault that takes two. `chosen` is the step
 * that makes the thing.
 */
export function withStandIn(walk: Walk, scenario: Scenario, chosen?: number): Scenario | undefined {
  const { random, knowledge } = walk;
  const names = namesIn(walk, scenario).map((some) => some.filter(({ field }) => field.identifies));
  const made = scenario.map(({ trial }, i) => [...trial.issued, ...(names[i] ?? []).map(({ value }) => value)]);
  const given = scenario.map(({ trial }) => knowledge.leavesOf(trial.call).map(({ value }) => value));
  const uses = (index: number, of: number): boolean =>
    index > of && !!made[of]?.some((it) => given[index]?.includes(it));
  const places = [...scenario.keys()];
  const first = chosen ?? random.pick(places.filter((of) => places.filter((index) => uses(index, of)).length > 1));
  const from = random.pick(places.filter((index) => uses(index, first)));
  if (from === undefined) return undefined;
  const takesAll = random.chance(0.3);
  const twins = new Map<unknown, unknown>();
  const steps = scenario.flatMap((step, index): Step[] => {
    // What happens to the thing alone, such as a deposit, happens to its twin too.
    const isSetUp = index < from && uses(index, first) && places.every((of) => of === first || !uses(index, of));
    if (index === first || (isSetUp && made[index]?.length === 0))
      return [step, { ...copyOf(walk, step, names[index] ?? [], twins), waitMs: 0 }];
    const isTaken = index === from || (index > from && (takesAll || uses(index, from)));
    return [isTaken ? { ...withCall(step, replaced(step.trial.call, twins)), isOptional: false } : step];
  });
  return replay(walk.simulator, random, startOf(scenario[0] as Step), steps);
}

/** Names a thing where a step gave null: one of the scenario's, or a twin of one that is made just before. */
export function withNullFilled(walk: Walk, scenario: Scenario): Scenario | undefined {
  const { random, knowledge, simulator } = walk;
  const nulls = scenario.flatMap(({ trial }, index) =>
    knowledge.leavesOf(trial.call).flatMap((leaf) => (leaf.value === null ? { leaf, index } : [])),
  );
  const { leaf, index } = random.pick(nulls) ?? {};
  if (!leaf) return undefined;
  const names = namesIn(walk, scenario).map((some) => some.filter(({ field }) => field.identifies));
  const things = scenario.slice(0, index + 1).flatMap((maker, at) => {
    const made = [...maker.trial.issued, ...(names[at] ?? []).map(({ value }) => value)];
    return made.filter((value) => leaf.field.accepts(value)).map((value) => ({ maker, at, value }));
  });
  const thing = random.pick(things);
  if (!thing) return undefined;
  const twins = new Map<unknown, unknown>();
  const renamed = names[thing.at]?.filter(({ value, field }) => value === thing.value || field.mustBeNew) ?? [];
  const isTwin = thing.at === index || random.chance(0.6);
  const copy = isTwin ? [{ ...copyOf(walk, thing.maker, renamed, twins), waitMs: 0 }] : [];
  const value = twins.get(thing.value) ?? thing.value;
  const filled = { ...withPart(scenario[index] as Step, pathOf(leaf), value), isOptional: false };
  return replay(simulator, random, startOf(scenario[0] as Step), scenario.toSpliced(index, 1, ...copy, filled));
}

/** Some steps of a scenario, and the scenario with those made so many more times. */
export interface Loop {
  steps: Scenario;
  /** It includes the last step. */
  isAtEnd: boolean;
  repeated(times: number): Scenario | undefined;
}

const MOST_REPEATED = 40;

/** A stretch of a scenario, taken at random, whose repeats may add up to a limit: a third hold, or a second strike. */
export function loopIn(walk: Walk, scenario: Scenario): Loop | undefined {
  const { simulator, random } = walk;
  const end = scenario.length - random.pick(scenario.at(-1)?.trial.writes ? [0, 0, 1, 1, 2] : [1, 1, 1, 2]);
  if (end < 1) return undefined;
  const start = random.integer(Math.min(1, end - 1), end - 1);
  const steps = scenario.slice(start, end);
  const renameRate = random.pick([0, 0.5]);
  const names = namesIn(walk, scenario)
    .slice(start, end)
    .map((some) => some.filter(({ field }) => field.mustBeNew || random.chance(renameRate)));
  const isAtEnd = end === scenario.length;

  function repeated(times: number): Scenario | undefined {
    if (times < 0 || times * steps.length > MOST_REPEATED) return undefined;
    const copies = Array.from({ length: times }).flatMap(() => {
      const values = new Map<unknown, unknown>();
      return steps.map((step, i) => copyOf(walk, step, names[i] ?? [], values));
    });
    const all = [...copies, ...scenario.slice(end)].map((step, i, { length }) => ({
      ...step,
      isOptional: step.isOptional && i < length - 1,
    }));
    const tried = replay(simulator, random, (steps.at(-1) as Step).trial.after, all);
    const whole = [...scenario.slice(0, end), ...tried];
    const endsAlike = whole.at(-1)?.trial.call.operation === scenario.at(-1)?.trial.call.operation;
    return endsAlike && (times === 0 || whole.length > scenario.length) ? whole : undefined;
  }
  return { steps, isAtEnd, repeated };
}
