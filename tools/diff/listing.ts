import { remembered } from "../json/memo.js";
import { keysOf } from "../schema/site.js";
import { type SchemaEdit, type Pair, type LostOrGained, WAYS } from "./changes/graph.js";
import { type SchemaPlace, sentence } from "./changes/place.js";
import { type Change, type Compatibility, type Direction, DIRECTIONS } from "./result.js";
import { type Solution, EMPTY } from "./solve/solution.js";
import type { Solve } from "./solve/solver.js";
import type { DocumentKind } from "./subject.js";
import { type Parents, setsShowing, witnessIn } from "./witness.js";

export interface Listing extends Record<Direction, Compatibility> {
  changes: Change[];
}

const WITNESS = { lost: "rejectedByNew", gained: "rejectedByOld" } as const;
const SECOND_WITNESS = { lost: "alsoRejectedByNew", gained: "alsoRejectedByOld" } as const;

function directionOf({ isReply = false }: DocumentKind, way: LostOrGained): Direction {
  return (way === "lost") === isReply ? "forward" : "backward";
}

function identityOf({ place, predicate }: SchemaEdit): string {
  return `${place.side.pathOf(place.site)} ${sentence({ ...place, when: [] }, predicate)}`;
}

/** One sentence for a change that shows under several conditions. */
export function messageOf(findings: SchemaEdit[]): string {
  const { place, predicate } = findings[0]!;
  const conditions = new Set(findings.map((it) => it.place.when.join(" and ")));
  return sentence({ ...place, when: conditions.has("") ? [] : [[...conditions].join(", or when ")] }, predicate);
}

export function changeOf({ side, site }: SchemaPlace, message: string): Change {
  const location = site.source.locate?.(keysOf(site.pointer));
  return { path: side.pathOf(site), ...(location === undefined ? {} : { location }), message, breaks: [] };
}

/** The findings below the subjects, each once however many routes lead to it. */
export function findingsUnder(subjects: { pair: Pair }[]): {
  findings: Map<string, [Pair, SchemaEdit][]>;
  parents: Parents;
} {
  const findings = new Map<string, [Pair, SchemaEdit][]>();
  const parents: Parents = new Map();
  const pairs = new Set(subjects.map(({ pair }) => pair));
  for (const pair of pairs) {
    for (const finding of pair.findings) remembered(findings, identityOf(finding), () => []).push([pair, finding]);
    for (const edge of pair.edges) {
      pairs.add(edge.to);
      remembered(parents, edge.to, () => []).push([pair, edge]);
    }
  }
  return { findings, parents };
}

function record(change: Change, subject: DocumentKind, way: LostOrGained, answer: Solution): void {
  const direction = directionOf(subject, way);
  if (answer.is === "empty") return;
  if (subject.operation !== undefined && !change.operations?.includes(subject.operation))
    (change.operations ??= []).push(subject.operation);
  if (change.breaks.includes(direction)) return;
  if (answer.is === "unknown") {
    change.unknown = { [direction]: answer.reason, ...change.unknown };
    return;
  }
  change.breaks = DIRECTIONS.filter((it) => it === direction || change.breaks.includes(it));
  // Of a call and a reply, the one that breaks old callers comes first.
  const earlier = change[WITNESS[way]];
  if (earlier !== undefined) change[SECOND_WITNESS[way]] = direction === "backward" ? earlier : answer.value;
  if (earlier === undefined || direction === "backward") change[WITNESS[way]] = answer.value;
  if (subject.definition !== undefined) change.definition ??= subject.definition;
  const { [direction]: _, ...rest } = change.unknown ?? {};
  if (Object.keys(rest).length > 0) change.unknown = rest;
  else delete change.unknown;
}

/** The verdicts come from the subjects' whole sets. The findings only say why, each with its own witnesses. */
export function listChanges(subjects: DocumentKind[], solve: Solve): Listing {
  const { findings, parents } = findingsUnder(subjects);
  const byPair = new Map<Pair, DocumentKind[]>();
  for (const subject of subjects) remembered(byPair, subject.pair, () => []).push(subject);

  const changes = [...findings.values()].flatMap((places) => {
    const change = changeOf(places[0]![1].place, messageOf(places.map(([, finding]) => finding)));
    const sets = { lost: setsShowing(places, parents, "lost"), gained: setsShowing(places, parents, "gained") };
    for (const pair of sets.lost.keys())
      for (const subject of byPair.get(pair) ?? [])
        for (const way of WAYS) {
          const isOfOther = change.definition !== undefined && change.definition !== subject.definition;
          if (isOfOther || solve(pair[way]) === EMPTY) continue;
          const isShown = !change.breaks.includes(directionOf(subject, way));
          record(change, subject, way, witnessIn(sets[way].get(pair)!, subject, way, solve, isShown));
        }
    return change.breaks.length > 0 || change.unknown ? [change] : [];
  });

  const isBroken = (direction: Direction): boolean => changes.some(({ breaks }) => breaks.includes(direction));
  const isDoubted = (direction: Direction): boolean => changes.some(({ unknown }) => unknown?.[direction]);
  const undecided = new Set<Direction>();
  for (const subject of subjects)
    for (const way of WAYS) {
      const direction = directionOf(subject, way);
      const answer = isBroken(direction) ? EMPTY : witnessIn(subject.pair[way], subject, way, solve, true);
      if (answer.is === "unknown") undecided.add(direction);
      if (answer.is === "empty" || (answer.is === "unknown" && isDoubted(direction))) continue;
      const { place } = subject.pair;
      const verb = way === "lost" ? "reject values that it accepted" : "accept values that it rejected";
      const change = changeOf(place, sentence(place, `may now ${verb}`));
      record(change, subject, way, answer);
      changes.push(change);
    }
  const verdict = (direction: Direction): Compatibility =>
    isBroken(direction) ? "breaking" : undecided.has(direction) ? "unknown" : "compatible";
  const rank = ({ breaks, unknown }: Change): number => (breaks.includes("backward") ? 0 : unknown?.backward ? 1 : 2);
  return {
    backward: verdict("backward"),
    forward: verdict("forward"),
    changes: changes.sort((a, b) => rank(a) - rank(b)),
  };
}
