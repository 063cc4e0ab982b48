import { remembered } from "../json/memo.js";
import type { Json } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import type { Pair } from "./changes/graph.js";
import { definitionOf, type Side } from "./changes/place.js";
import { formulaOf, opened } from "./changes/view.js";
import { and, conjunctsOf, FALSE, type Formula, not, or, TRUE } from "./formula/formula.js";
import { EMPTY } from "./solve/solution.js";
import type { Solve } from "./solve/solver.js";
import type { SchemaPair, DocumentKind } from "./subject.js";

/** The subject for one definition of each version, unless they mean the same. */
export function subjectOf({ sides, graph }: SchemaPair, was: string, is: string): DocumentKind[] {
  const pair = graph.pairOf([definitionOf(sides[0], was)], [definitionOf(sides[1], is)]);
  return pair ? [{ pair, judge: (it) => [sides[0].accepts(was, it), sides[1].accepts(is, it)] }] : [];
}

/** The definitions that both versions give one name. */
export function sharedSubjects(comparison: SchemaPair): DocumentKind[] {
  return comparison.namesakes.flatMap(([was, is]) => namedSubject(comparison, was, is));
}

function namedSubject(comparison: SchemaPair, was: string, is: string): DocumentKind[] {
  const definition = definitionOf(comparison.sides[1], is).place.name;
  return subjectOf(comparison, was, is).map((subject) => ({ ...subject, definition }));
}

/** For each version, the definitions that have no namesake in the other. */
export function unsharedKeys({ sides, namesakes }: SchemaPair): string[][] {
  return sides.map(({ named }, index) => {
    const shared = new Set(namesakes.map((keys) => keys[index]));
    return [...new Set(named.map(({ key }) => key))].filter((key) => !shared.has(key));
  });
}

/** Whether one of the others is proved to be the same set. */
export function isAmong(set: Formula, others: Formula[], solve: Solve): boolean {
  return others.includes(set) || others.some((it) => solve(or(and(set, not(it)), and(it, not(set)))) === EMPTY);
}

/** The definitions that another one refers to, and that it does not refer to in turn. */
function innerKeys({ bundle }: Side): Set<string> {
  const uses = new Map<string, string[]>();
  const usesOf = (key: string): string[] =>
    remembered(uses, key, () =>
      partsOf(bundle.definitions[key])
        .flatMap(({ path, value }) => (path.at(-1) === "$ref" && typeof value === "string" ? [value] : []))
        .filter((it) => Object.hasOwn(bundle.definitions, it)),
    );
  const keys = Object.keys(bundle.definitions);
  const used = new Set(keys.flatMap(usesOf));
  const reached = new Set(keys.filter((key) => !used.has(key)));
  for (const key of reached) for (const it of usesOf(key)) reached.add(it);
  return new Set([...reached].filter((key) => used.has(key)));
}

/**
 * The definitions that only one version has by that name. One that was renamed is compared with what it became. One
 * that others use may have been inlined or extracted, and is judged there. Any other is a kind of document in itself.
 */
export function unsharedSubjects(comparison: SchemaPair): DocumentKind[] {
  const { sides, solve } = comparison;
  const keys = unsharedKeys(comparison);
  const meaning = (index: number, key: string): Formula => formulaOf([definitionOf(sides[index]!, key)]);
  const [gone, come] = keys.map((own, index) => {
    const inner = own.length > 0 ? innerKeys(sides[index]!) : new Set();
    const others = keys[1 - index]!.map((key) => meaning(1 - index, key));

    return own.filter((key) => !inner.has(key) && !isAmong(meaning(index, key), others, solve));
  }) as [string[], string[]];

  const traitsOf = (index: number, key: string): Set<unknown> => {
    const { parts } = opened([definitionOf(sides[index]!, key)]);
    const declared = parts.flatMap(({ schema }) => Object.keys(schema.properties ?? {}));
    return new Set([...declared, ...conjunctsOf(meaning(index, key))]);
  };
  const subjects: DocumentKind[] = [];
  const fresh = new Map(come.map((key) => [key, traitsOf(1, key)]));
  for (const was of gone) {
    const traits = [...traitsOf(0, was)];
    const shares = [...fresh].map(([key, others]) => {
      const shared = traits.filter((it) => others.has(it)).length;
      return { key, share: shared / Math.max(traits.length, others.size) };
    });
    const [likest] = shares.filter(({ share }) => share > 0.5).sort((a, b) => b.share - a.share);
    if (likest) fresh.delete(likest.key);
    subjects.push(...(likest ? namedSubject(comparison, was, likest.key) : [loneSubject(comparison, 0, was)]));
  }
  return [...subjects, ...[...fresh.keys()].map((key) => loneSubject(comparison, 1, key))];
}

/** A contract's `x-root`, as a kind of document. */
export function shapeSubjects(comparison: SchemaPair): DocumentKind[] {
  const [was, is] = comparison.sides.map(({ shapes }) => shapes);
  if (was === undefined) return [];
  const subjects = is === undefined ? [loneSubject(comparison, 0, was)] : subjectOf(comparison, was, is);
  return subjects.map((subject) => ({ ...subject, definition: "x-root" }));
}

function loneSubject({ sides }: SchemaPair, index: 0 | 1, key: string): DocumentKind {
  const definition = definitionOf(sides[index], key);
  const { place } = definition;
  const predicate = index === 0 ? "is removed" : "is new";
  const pair: Pair = {
    place,
    lost: index === 0 ? formulaOf([definition]) : FALSE,
    gained: index === 1 ? formulaOf([definition]) : FALSE,
    findings: [{ place: { ...place, lead: "the definition" }, predicate, lost: TRUE, gained: TRUE }],
    edges: [],
  };
  const accepts = (at: 0 | 1, it: Json): boolean => at === index && sides[at].accepts(key, it);
  return { pair, definition: place.name, judge: (it) => [accepts(0, it), accepts(1, it)] };
}
