import { valueAt } from "../../json/value.js";
import type { PlannedCall } from "../plan.js";
import { replaced } from "../search/scenario.js";
import type { Trial } from "../search/simulator.js";
import { flip } from "../search/solve.js";
import { prefixesTo, type Walk } from "../search/walk.js";
import { drawScalar } from "../values/scalars.js";
import type { Chooser } from "./choose.js";
import { enable } from "./prepare.js";
import { deadlinesAhead, turningPoints } from "./waits.js";

/**
 * Makes a write again, with whatever it takes: new names, the latest values, or a wait. `values` has those so far.
 * With `isLax`, a write that has nothing to do may be left out, so that the rounds share what it made.
 */
function again(
  walk: Walk,
  chooser: Chooser,
  step: PlannedCall,
  values: Map<unknown, unknown>,
  renamed: Set<unknown>,
  isLax: boolean,
): Trial | undefined {
  const { random, simulator, palette } = walk;
  const leaves = walk.leavesOf(step.call);
  const rename = (names: readonly unknown[]): Map<unknown, unknown> => {
    const next = new Map(values);
    for (const { field, value } of leaves) {
      const variant = names.includes(value) && field.variantOf(value);
      if (variant) next.set(value, drawScalar(palette, field, variant, true));
    }
    return next;
  };
  const names = leaves
    .filter(({ field, value }) => typeof value === "string" && !field.variantOf(value)?.values)
    .map(({ value }) => value);
  const attempts = [
    names.filter((name) => renamed.has(name)),
    ...random
      .shuffled(names)
      .slice(0, 12)
      .map((name) => [name]),
  ];
  const first = walk.try(replaced(step.call, values));
  if (first?.writes) return first;
  walk.probe(first);
  if (isLax && (first?.succeeds || random.chance(0.7))) return undefined;
  // What frees a name, such as the end of a lease, is more telling than another name.
  const waited = (): Trial | undefined => {
    const instants = [...deadlinesAhead(walk).slice(0, 3), ...(first ? turningPoints(walk, first).slice(0, 2) : [])];
    const instant = instants.find((now) => walk.try(first?.call, { ...walk.snapshot, now })?.writes);
    if (instant !== undefined) walk.wait(instant - walk.snapshot.now, first?.call);
    return instant === undefined ? undefined : walk.try(first?.call);
  };
  const afterWaiting = renamed.size === 0 && random.chance(0.9) ? waited() : undefined;
  if (afterWaiting) return afterWaiting;
  for (const attempt of attempts.filter(({ length }) => length > 0)) {
    const next = rename(attempt);
    const trial = walk.try(replaced(step.call, next));
    if (!trial?.writes) continue;
    for (const name of attempt) {
      values.set(name, next.get(name));
      renamed.add(name);
    }
    return trial;
  }
  let trial = first;
  for (let tries = 0; trial && !trial.writes && tries < 6; tries++) {
    const next = flip(simulator, random, trial, { redraw: chooser.redraw });
    if (next && simulator.progressOf(next) >= simulator.progressOf(trial)) trial = next;
  }
  if (trial?.writes) return trial;
  if (trial) walk.take(trial);
  const enabled = waited() ?? (trial && enable(walk, chooser, trial));
  return enabled?.writes ? enabled : undefined;
}

/**
 * Repeats the last few writes until a limit refuses them, so that counters pass their tenth value, sums reach their
 * caps and lists outgrow a page. Gives how many rounds were made.
 */
export function repeatWrites(
  walk: Walk,
  chooser: Chooser,
  length: number,
  rounds: number,
  make: (trial: Trial) => void,
): number {
  const { random, simulator } = walk;
  const writes = prefixesTo(walk.prefix).filter(({ step, source }) => step?.kind === "call" && source?.writes);
  const cycle = writes.slice(-length).map(({ step }) => step as PlannedCall);
  const [values, renamed] = [new Map<unknown, unknown>(), new Set<unknown>()];
  const tickRate = random.pick([0, 0, 0.1, 0.5]);
  for (let round = 0; round < rounds; round++) {
    if (random.chance(tickRate)) walk.wait(1);
    // The same again for another customer, say.
    const other = cycle.length > 1 && random.chance(0.3) && random.pick(walk.leavesOf(random.pick(cycle).call));
    const variant =
      other && typeof other.value === "string" && !other.field.holdsFresh && other.field.variantOf(other.value);
    if (other && variant) values.set(other.value, drawScalar(walk.palette, other.field, variant, true));
    let made = 0;
    for (const step of cycle) {
      const plain = again(walk, chooser, step, values, renamed, step !== cycle.at(-1) && cycle.length > 2);
      if (!plain) continue;
      const trial = step === cycle.at(-1) && rounds <= 3 && random.chance(0.6) ? chooser.fuller(plain) : plain;
      made++;
      for (const [path, value] of step.shows) values.set(value, valueAt(simulator.replyOf(trial), path));
      make(trial);
    }
    if (made === 0) return round;
  }
  return rounds;
}
