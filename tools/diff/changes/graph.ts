/**
 * Walks two versions side by side, to name their differences. What differs in text is only a suspicion: it carries
 * the set of values that would show it, and is dropped when that set is empty.
 */
import { ANY, ARRAY, type Kinds, OBJECT } from "../../logic/kinds.js";
import { remembered } from "../../json/memo.js";
import { isObject, type Json, preview, withValueAt } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import { addressOf } from "../../schema/site.js";
import { and, any, FALSE, type Formula, not, TRUE } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { EMPTY } from "../solve/solution.js";
import type { Solve } from "../solve/solver.js";
import { compareArrays } from "./arrays.js";
import { compareConditions } from "./conditions.js";
import { compareConstraints } from "./constraints.js";
import { compareObjects } from "./objects.js";
import { code, type Located, type SchemaPlace, type Side } from "./place.js";
import { compareUnions } from "./unions.js";
import { compareValues } from "./values.js";
import { formulaOf, type ViewPair, type Embedding, type View, viewsOf } from "./view.js";

/** The values that only the old version accepts, or only the new. */
export type LostOrGained = "lost" | "gained";
export const WAYS = ["lost", "gained"] as const;

export interface SchemaEdit extends Record<LostOrGained, Formula> {
  place: SchemaPlace;
  /** What is said of the place. */
  predicate: string;
}

export interface PairEdge extends Record<LostOrGained, Embedding> {
  to: Pair;
}

/** A value on which the versions differ, what differs there, and the members that differ. */
export interface Pair extends Record<LostOrGained, Formula> {
  place: SchemaPlace;
  findings: SchemaEdit[];
  edges: PairEdge[];
}

export interface Graph {
  /** Undefined when the schemas are proved to mean the same. */
  pairOf(before: readonly Located[], after: readonly Located[]): Pair | undefined;
  /** Fills in every pair that has been asked for, and those below them. */
  finish(): void;
}

export function createGraph(sides: readonly [Side, Side], solve: Solve): Graph {
  const ids = new Map<Schema, number>();
  const pairs = new Map<string, Pair>();
  const waiting: (() => void)[] = [];
  const identity = ({ schema, place }: Located): string =>
    remembered(ids, schema, () => ids.size) +
    (place.isPinned || typeof schema === "boolean" ? addressOf(place.site) : "");
  const unlessEmpty = (formula: Formula): Formula => (solve(formula) === EMPTY ? FALSE : formula);

  function pairOf(before: readonly Located[], after: readonly Located[]): Pair | undefined {
    const [was, is] = [formulaOf(before), formulaOf(after)];
    const [lost, gained] =
      was === is ? [FALSE, FALSE] : [unlessEmpty(and(was, not(is))), unlessEmpty(and(is, not(was)))];
    if (lost === FALSE && gained === FALSE) return undefined;
    return remembered(pairs, JSON.stringify([before.map(identity), after.map(identity)]), () => {
      const views = viewsOf(sides, [[...before], [...after]]);
      const pair: Pair = { place: views[1].place, lost, gained, findings: [], edges: [] };
      waiting.push(() => {
        compare(pair, ...views, ANY, { lost: TRUE, gained: TRUE });
        reportRest(pair, { lost: is, gained: was });
      });
      return pair;
    });
  }

  function compare(pair: Pair, before: View, after: View, kinds: Kinds, guard: Record<LostOrGained, Formula>): void {
    const scene: ViewPair = {
      before,
      after,
      kinds,
      solve,
      report(place, predicate, lost, gained) {
        const finding = { place, predicate, lost, gained };
        for (const way of WAYS) {
          const shown = and(guard[way], finding[way]);
          finding[way] = solve(and(pair[way], shown)) === EMPTY ? FALSE : shown;
        }
        if (finding.lost !== FALSE || finding.gained !== FALSE) pair.findings.push(finding);
      },
      descend(was, is, lost, gained = lost) {
        const to = pairOf(was, is);
        if (to)
          pair.edges.push({
            to,
            lost: (it) => and(guard.lost, lost(it)),
            gained: (it) => and(guard.gained, gained(it)),
          });
      },
      within(was, is, left, lost, gained) {
        compare(pair, was, is, left, { lost: and(guard.lost, lost), gained: and(guard.gained, gained) });
      },
    };
    scene.kinds = compareValues(scene);
    if (scene.kinds === 0 || compareUnions(scene)) return;
    compareConstraints(scene);
    if (scene.kinds & OBJECT) compareObjects(scene);
    if (scene.kinds & ARRAY) compareArrays(scene);
    compareConditions(scene);
  }

  /** A difference that nothing above has a name for is still listed. */
  function reportRest(pair: Pair, rejecting: Record<LostOrGained, Formula>): void {
    for (const way of WAYS) {
      const explained = [...pair.findings.map((it) => it[way]), ...pair.edges.map((it) => it[way](it.to[way]))];
      const rest = not(any(explained));
      const answer = solve(and(pair[way], rest));
      if (answer.is !== "found") continue;
      const predicate = restText(way, answer.value, rejecting[way]);
      const { place } = pair;
      pair.findings.push({ place, predicate, lost: FALSE, gained: FALSE, [way]: rest });
    }
  }

  function finish(): void {
    for (const fill of waiting) fill();
    waiting.length = 0;
  }

  return { pairOf, finish };
}

/** Most often a condition decides whether `unevaluatedProperties` refuses a key, and then that key is named. */
function restText(way: LostOrGained, value: Json, rejecting: Formula): string {
  const keys = isObject(value) ? Object.keys(value) : [];
  const [key, ...others] = keys.filter((it) => holds(rejecting, withValueAt(value, [it], undefined) as Json));
  if (key !== undefined && others.length === 0)
    return `now allows ${code(key)} in ${way === "lost" ? "fewer" : "more"} cases`;
  return `${way === "lost" ? "no longer accepts" : "now accepts"} values such as ${code(preview(value))}`;
}
