/** Looks for a value that one version's sender may send, and the other's receiver refuses. */
import type { Json } from "../../json/value.js";
import { WAYS, type Pair, type SchemaEdit } from "../changes/graph.js";
import { among, and, FALSE, listing, not, or, type Formula } from "../formula/formula.js";
import { unknown, type Solution } from "../solve/solution.js";
import { setsShowing, witnessIn, type Parents } from "../witness.js";
import { readingsOf } from "./as-text.js";
import { isShown, otherThan, type Age, type OldAndNew, type Incompatibility, type ValueSlot } from "./exchange.js";

/** A slot whose schemas differ. */
export interface Differing {
  slot: ValueSlot;
  pair: Pair;
  /** For each version, the values that its sender really sends. */
  sent: OldAndNew<Formula>;
  /** What has been found so far. */
  effects: Incompatibility[];
}

/** How many values to try whose text the receiver takes for another value. */
const MOST_READINGS = 16;

/** What one change, which shows at `places`, does to each slot above it when the version of that age sends. */
export function searchFor(
  places: [Pair, SchemaEdit][],
  parents: Parents,
  age: Age,
): (differing: Differing) => Incompatibility[] {
  const way = WAYS[age];
  // Where schemas all refer to each other, a search of every route takes seconds. The shortest nearly always shows it.
  const shortest = new Map<Pair, Formula>();
  for (const [pair, edit] of places)
    if (edit[way] !== FALSE) shortest.set(pair, or(shortest.get(pair) ?? FALSE, edit[way]));
  for (const [pair, set] of shortest)
    for (const [parent, edge] of parents.get(pair) ?? [])
      if (!shortest.has(parent)) shortest.set(parent, edge[way](set));
  let everyRoute: Map<Pair, Formula> | undefined;
  return (differing) => {
    if (!shortest.has(differing.pair)) return [];
    const quick = effectsIn(shortest.get(differing.pair)!, differing, age);
    if (quick.some(isShown)) return quick;
    return effectsIn((everyRoute ??= setsShowing(places, parents, way)).get(differing.pair)!, differing, age);
  };
}

/** A break if the validators confirm a value of the set, nothing if the set has none that is sent, and else a doubt. */
export function effectsIn(suspects: Formula, { slot, pair, sent }: Differing, age: Age): Incompatibility[] {
  const {
    sender,
    holders,
    wire,
    exchange: { sides, solve },
  } = slot;
  const set = and(suspects, sent[age]);
  const accepts = (by: Age, value: Json): boolean =>
    holders[by].schema === undefined || sides[by].accepts(holders[by].schema, value);
  const subject = { pair, judge: (value: Json): [boolean, boolean] => [accepts(0, value), accepts(1, value)] };
  const isText = wire === "text" || wire === "path";
  function search(isShrunk: boolean): Solution {
    // An empty string shows a break least well.
    let left = isText && solve(and(set, not(among([""])))).is === "found" ? and(set, not(among([""]))) : set;
    for (let tries = 0; tries < MOST_READINGS; tries++) {
      const solution = witnessIn(left, subject, WAYS[age], solve, isShrunk && !isText);
      if (solution.is !== "found" || !isText || !readingsOf(solution.value).some((it) => accepts(otherThan(age), it)))
        return solution;
      left = and(left, not(listing([solution.value])));
    }
    return unknown("the types differ, but every value that was tried has a text that both accept");
  }
  const solution = search(false);
  if (solution.is === "empty") return [];
  if (solution.is === "unknown") return [{ sender, age, doubt: solution.reason }];
  const witness = (): Json => {
    const smaller = search(true);
    return slot.messageWith(age, (smaller.is === "found" ? smaller : solution).value);
  };
  return [{ sender, age, witness }];
}
