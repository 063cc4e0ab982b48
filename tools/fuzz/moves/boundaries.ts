import { pickWeighted } from "../../json/random.js";
import { partsOf } from "../../json/walk.js";
import { codeOf, featureOf } from "../search/coverage.js";
import type { Trial } from "../search/simulator.js";
import { bisect, type Crossing, crossingsOf, flip, quantityAt, refine, withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { isMeasure } from "../values/measures.js";
import { pathOf } from "../values/leaves.js";
import { nearCall, twistsOf } from "../values/near-call.js";
import type { Chooser } from "./choose.js";
import { enable } from "./prepare.js";

/** A crossing that has been seen this often at one value is taken for a constant of the contract. */
const SIGHTS_OF_A_LIMIT = 8;

/**
 * Calls that put one of this call's comparisons at equality, and one to either side. With `prepares`, it first makes
 * the writes that are needed where an earlier rule stands in the way, as a want of funds hides a daily limit.
 */
export function atBoundary(walk: Walk, chooser: Chooser, trial: Trial, prepares = false): Trial[] {
  const { simulator, random, knowledge, coverage } = walk;
  // Lengths are seldom compared, so what has had no boundary is soon tried less.
  const rateOf = (path: readonly unknown[]) => knowledge.rateOf(`${trial.call.operation} ${path.slice(0, 3).join()}`);
  const parts = partsOf(trial.call.args).filter(
    ({ value, path }) =>
      path.length > 0 && (typeof value === "number" || typeof value === "string" || Array.isArray(value)),
  );
  const part = pickWeighted(
    random,
    parts,
    ({ path, value }) => rateOf(path).estimate * (typeof value !== "string" || isMeasure(value) ? 1 : 0.1),
  );
  const quantity = part && quantityAt(simulator, trial, part, chooser.redraw);
  if (!quantity) return [];
  const crossings = crossingsOf(simulator, trial, quantity);
  for (const { site, value } of typeof part.value === "number" ? crossings : []) {
    const seen = knowledge.rateOf(featureOf(site, value, 4));
    if (++seen.tries === SIGHTS_OF_A_LIMIT && value >= 10 && value < 2 ** 32) knowledge.limits.push(value);
  }
  // A limit that is the same in every state needs fewer visits than one that the state moves.
  const visits = ({ site, value }: Crossing): number => featureOf(codeOf(trial.call.operation), site, value, 10);
  const crossing = pickWeighted(random, crossings, (each) => 1 / Math.sqrt(coverage.countOf(visits(each)) + 2));
  if (crossing) coverage.count([visits(crossing)]);
  let value = crossing && refine(simulator, trial, quantity, crossing);
  if (value === undefined && typeof part.value === "number" && random.chance(rateOf(part.path).estimate))
    value = bisect(simulator, trial, quantity, random.chance(0.7) ? 4 * Math.abs(quantity.value) + 1000 : 0);
  rateOf(part.path).note(value !== undefined);
  if (value === undefined) return [];
  const trials = [value - 1, value, value + 1].flatMap((each) => quantity.at(each) ?? []);
  // The items that were added must be right too.
  if (Array.isArray(part.value)) return trials.flatMap((each) => chooser.repair(each, false) ?? []);
  const [, middle] = trials;
  if (!prepares || !middle || !trial.succeeds || trials.some(({ succeeds }) => succeeds)) return trials;
  enable(walk, chooser, middle, Math.abs(value));
  return trials.flatMap(({ call }) => walk.try(call) ?? []);
}

/** The call with one field changed, and a mark that stands for the field and the kind of change. */
export function nearMiss(walk: Walk, chooser: Chooser, trial: Trial): { near: Trial; mark: number } | undefined {
  const { random, simulator } = walk;
  const roll = random.fraction();
  if (roll < 0.25) {
    const near = flip(simulator, random, trial, { redraw: chooser.redraw, anywhere: true });
    if (near) return { near, mark: 0 };
  }
  if (roll < 0.6) {
    const leaf = pickWeighted(random, walk.leavesOf(trial.call), ({ field }) => (field.identifies ? 3 : 1));
    const value = leaf && chooser.redraw(trial, pathOf(leaf));
    const near = leaf && value !== undefined ? withArgument(simulator, trial, pathOf(leaf), value) : undefined;
    return leaf && near && { near, mark: featureOf(leaf.field.id, walk.history.entities.has(value) ? 1 : 0) };
  }
  const changed = nearCall(random, trial.call);
  const near = walk.try(changed?.call, trial.before);
  if (!changed || !near) return undefined;
  return { near, mark: simulator.progressOf(near) < 0 ? 0 : featureOf(codeOf(changed.field), random.below(4), 2) };
}

/**
 * The first time that a field is given a known name or token under a rule, it is also given each twist of it. The
 * reference may tell a twist from the name, or take it for the same, as it does an address in upper case.
 */
export function sendTwists(walk: Walk, trial: Trial): void {
  const { simulator, coverage, history } = walk;
  for (const leaf of simulator.progressOf(trial) >= 0 ? walk.leavesOf(trial.call) : []) {
    const mark = featureOf(codeOf(trial.rule.id), leaf.field.id, 24);
    if (typeof leaf.value !== "string" || !history.holders.has(leaf.value) || coverage.countOf(mark) > 0) continue;
    if (trial.succeeds && !history.entities.has(leaf.value)) continue;
    coverage.count([mark]);
    const nears = twistsOf(leaf.value).flatMap((text) => withArgument(simulator, trial, pathOf(leaf), text) ?? []);
    const judged = nears.filter((near) => simulator.progressOf(near) >= 0);
    const alike = judged.filter((near) => simulator.sameAnswer(trial, near));
    const others = trial.succeeds ? nears.filter((near) => !alike.includes(near)) : [];
    for (const near of [...others, ...(alike.length < judged.length ? alike : [])])
      if (!near.writes) walk.take(near, mark);
  }
}
