import { jsonText } from "../json/text.js";
import { remembered } from "../json/memo.js";
import { simplerThan } from "../sample/shrink.js";
import type { Json } from "../json/value.js";
import type { PairEdge, SchemaEdit, Pair, LostOrGained } from "./changes/graph.js";
import { and, any, type Formula, reference } from "./formula/formula.js";
import { holds } from "./formula/holds.js";
import { type Solution, found, unknown } from "./solve/solution.js";
import type { Solve } from "./solve/solver.js";
import type { DocumentKind } from "./subject.js";

/** The solver's values are small already. Trying to shrink a long one costs much and gains nothing. */
const LONGEST_SHRUNK = 4000;

export type Parents = Map<Pair, [Pair, PairEdge][]>;

/** For each pair above a change, nearest first, the values there that differ because of it, by any route. */
export function setsShowing(findings: [Pair, SchemaEdit][], parents: Parents, way: LostOrGained): Map<Pair, Formula> {
  const sets = new Map<Pair, { set: ReturnType<typeof reference>; reasons: Formula[] }>();
  const entryOf = (pair: Pair): { reasons: Formula[] } =>
    remembered(sets, pair, () => ({ set: reference(), reasons: [] }));
  for (const [pair, finding] of findings) entryOf(pair).reasons.push(finding[way]);
  for (const [pair, { set }] of sets)
    for (const [parent, edge] of parents.get(pair) ?? []) entryOf(parent).reasons.push(edge[way](set));
  for (const [pair, { set, reasons }] of sets) set.target = and(pair[way], any(reasons));
  return new Map([...sets].map(([pair, { set }]) => [pair, set.target]));
}

function shrunk(value: Json, fits: (value: Json) => boolean): Json {
  for (let size = jsonText(value).length; size <= LONGEST_SHRUNK; size = jsonText(value).length) {
    let next: Json | undefined;
    for (const simpler of simplerThan(value))
      if (jsonText(simpler).length < size && fits(simpler)) {
        next = simpler;
        break;
      }
    if (next === undefined) break;
    value = next;
  }
  return value;
}

/** A smallest document of the set, on which the two generated validators disagree in the right way. */
export function witnessIn(
  set: Formula,
  subject: DocumentKind,
  way: LostOrGained,
  solve: Solve,
  isShown: boolean,
): Solution {
  const answer = solve(set);
  if (answer.is !== "found") return answer;
  const document = isShown ? shrunk(answer.value, (it) => holds(set, it) && holds(set, it, true)) : answer.value;
  const [byOld, byNew] = subject.judge(document);
  const isConfirmed = byOld !== byNew && byOld === (way === "lost");
  return isConfirmed ? found(document) : unknown("the validators did not confirm the document that was found");
}
