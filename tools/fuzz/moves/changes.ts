import { withValueAt } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { codeOf, featureOf } from "../search/coverage.js";
import { lastOf, replay, type Scenario, type Step } from "../search/scenario.js";
import type { Trial } from "../search/simulator.js";
import type { Walk } from "../search/walk.js";
import { EXACT } from "../values/arguments.js";
import { sourceOfArguments } from "../values/history.js";
import { pathOf } from "../values/leaves.js";
import { withOtherValue } from "./edits.js";
import type { Moves } from "./moves.js";
import { deadlinesAhead, turningPoints } from "./waits.js";

/** A change at the present place in a scenario that is being played. */
export interface Change {
  /** Stands for its kind, such as the rule of a write that it puts in. */
  kind: number;
  /** Stands for which of the scenario's things it is about, and is 0 for none. */
  target: number;
  /** The steps from here on, as they fare with it. They end early if one is now refused. */
  steps: Scenario;
  /** The last of those, as it fared before. */
  replaces: Trial;
}

const changeOf = (kind: number, target: number, steps: Scenario, rest: Scenario, added = 0): Change | undefined => {
  const replaces = rest[steps.length - added - 1]?.trial;
  return replaces && { kind, target, steps, replaces };
};

/** The call, about another thing of the kind of one that it names. */
function turnedTo(walk: Walk, call: Call | undefined): Trial | undefined {
  const { random, history } = walk;
  const leaf = call && random.pick(walk.leavesOf(call).filter(({ value }) => history.entities.has(value)));
  if (!leaf) return undefined;
  const holders = history.holders.get(leaf.value);
  const isAlike = (key: unknown): boolean =>
    key !== leaf.value && [...(history.holders.get(key) ?? [])].some((field) => holders?.has(field));
  const other = random.pick([...history.entities.keys()].filter(isAlike));
  return other === undefined
    ? undefined
    : walk.try({ ...call, args: withValueAt(call.args, pathOf(leaf), other) as unknown[] });
}

export function withAddedWrite(
  { walk, chooser }: Moves,
  operation: Operation,
  done: Scenario,
  rest: Scenario,
): Change | undefined {
  const { random, history, simulator } = walk;
  const later = random.pick(rest).trial.call;
  // A second call like one of the scenario's own competes with it for a name, a place or a sum.
  const alike = [...done, ...rest].filter(({ trial }) => trial.call.operation === operation.name);
  const aim = {
    entity: random.pick([...history.entities.values()]),
    source: random.chance(0.4) ? sourceOfArguments(later, walk.leavesOf(later)) : undefined,
    example: random.chance(0.6) ? random.pick(alike)?.trial.call.args : undefined,
    fidelity: random.pick([3, 10, EXACT]),
  };
  const turned = random.chance(0.4) ? turnedTo(walk, random.pick(alike)?.trial.call) : undefined;
  const trial = chooser.repair(turned ?? chooser.draw(operation, aim), false);
  const leaves = trial?.writes ? walk.leavesOf(trial.call) : [];
  if (!trial?.writes || leaves.some(({ value }) => history.hidden.has(value))) return undefined;
  const listed = leaves.find(({ field, value }) => typeof value === "boolean" || field.variantOf(value)?.values);
  const things = [...history.entities.keys()];
  const target = leaves.reduce(
    (all, { value }) => (7 * all + things.indexOf(value) + 1) | 0,
    Number(leaves.length === 0),
  );
  const steps = [{ waitMs: 0, trial, added: "call" as const }, ...replay(simulator, random, trial.after, rest)];
  return changeOf(featureOf(codeOf(trial.rule.id), codeOf(String(listed?.value))), target, steps, rest, 1);
}

/** A wait until a deadline, or for a part of the time that is left. */
export function withAddedWait({ walk }: Moves, rest: Scenario): Change | undefined {
  const { random, snapshot, palette, simulator } = walk;
  const [next, ...others] = rest as [Step, ...Step[]];
  const known = deadlinesAhead(walk).slice(0, 4);
  const turning = known.length === 0 || random.chance(0.3) ? walk.try(random.pick(rest).trial.call) : undefined;
  const deadline = random.pick(turning ? turningPoints(walk, turning) : known);
  const isDue = deadline !== undefined && random.chance(0.5);
  const span = deadline === undefined ? random.pick([1000, 3_600_000]) : deadline - snapshot.now;
  const ms = isDue ? span : Math.floor(span * random.fraction());
  if (ms < 1 || next.waitMs + ms > palette.longestWaitMs) return undefined;
  const steps = replay(simulator, random, snapshot, [{ ...next, waitMs: next.waitMs + ms, added: "wait" }, ...others]);
  return changeOf(Number(isDue), Number(isDue), steps, rest);
}

/** The last write again before the deadline that it set, and the next step once that first deadline has come. */
export function withRenewal({ walk }: Moves, done: Scenario, rest: Scenario): Change | undefined {
  const { random, snapshot, history, palette, simulator } = walk;
  const { trial } = done.at(-1) as Step;
  const [next, ...others] = rest as [Step, ...Step[]];
  const own = [...history.deadlines].filter(([, { call }]) => call === trial.call).map(([instant]) => instant);
  const turning = own.length === 0 && trial.writes ? walk.try(lastOf(rest).call) : undefined;
  const span = (random.pick(turning ? turningPoints(walk, turning) : own) ?? 0) - snapshot.now;
  if (span < 2 || span > palette.longestWaitMs) return undefined;
  const waitMs = Math.ceil((span * (1 + random.fraction())) / 3);
  const steps = replay(simulator, random, snapshot, [
    { waitMs, trial, added: "call" },
    { ...next, waitMs: Math.max(span + random.below(2), next.waitMs) - waitMs },
    ...others,
  ]);
  return steps[0]?.trial.writes ? changeOf(featureOf(codeOf(trial.rule.id), 22), 1, steps, rest, 1) : undefined;
}

export function withOtherArgument({ walk, chooser }: Moves, rest: Scenario): Change | undefined {
  const changed = withOtherValue(walk, chooser, rest);
  if (!changed || (rest.length > 1 && !changed.steps[0]?.trial.succeeds)) return undefined;
  return changeOf(featureOf(changed.kind, 16), 0, changed.steps, rest);
}
