import { STRING } from "../../logic/kinds.js";
import { codeOf, featureOf } from "../search/coverage.js";
import type { Trial } from "../search/simulator.js";
import { withArgument } from "../search/solve.js";
import type { Walk } from "../search/walk.js";
import { pathOf } from "../values/leaves.js";
import { extremesOf } from "../values/scalars.js";

/** How often each extreme is tried in each field under each rule, since a read may fail to show it. */
const VISITS = 3;
/** Where any JSON will do: what a second round of parsing changes, and what is taken for no value. */
const FREE_EXTREMES = ['{"a":1}', 0, "2026-01-01T00:00:00Z", false, "", 0.1 + 0.2].map((value) => () => value);

/** The write with an extreme value in each field that has not yet had it, as far as its rule allows. */
export function withExtreme(walk: Walk, base: Trial): Trial | undefined {
  const { random, coverage, simulator, palette } = walk;
  let trial = base;
  for (const leaf of base.writes ? random.shuffled(walk.leavesOf(base.call)) : []) {
    const variant = leaf.field.variantOf(leaf.value);
    const isFree = leaf.field.variants.length === 0;
    if (!(variant || isFree) || variant?.values || (leaf.field.identifies && !leaf.field.mustBeNew)) continue;
    const extremes = variant ? extremesOf(variant) : FREE_EXTREMES;
    const place = featureOf(codeOf(base.rule.id), leaf.field.id, (variant?.kinds ?? 0) & STRING, 13);
    const visit = coverage.countOf(place);
    if (visit >= VISITS * extremes.length) continue;
    coverage.count([place]);
    const value = extremes[visit % extremes.length]?.(palette);
    const next = leaf.field.accepts(value) ? withArgument(simulator, trial, pathOf(leaf), value) : undefined;
    if (next?.writes && next.rule === base.rule) trial = next;
  }
  return trial === base ? undefined : trial;
}
