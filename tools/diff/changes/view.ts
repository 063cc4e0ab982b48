import type { Kinds } from "../../logic/kinds.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { all, type Formula, TRUE } from "../formula/formula.js";
import type { Solve } from "../solve/solver.js";
import { definitionOf, inside, type Located, type SchemaPlace, type Side } from "./place.js";

export type SchemaPart = Located<SchemaObject>;
export type KeywordName = keyof SchemaObject;

/** All that one version says of one value, with `$ref` and `allOf` opened. */
export interface View {
  side: Side;
  place: SchemaPlace;
  parts: readonly SchemaPart[];
  /** The parts that enclose these, inside a branch or a condition. They are compared elsewhere. */
  outer: readonly SchemaPart[];
  formula: Formula;
}

/** Turns a set of members into the set of the values that hold one. */
export type Embedding = (member: Formula) => Formula;

/** Two views of one value, and what can be said of them. */
export interface ViewPair {
  before: View;
  after: View;
  /** The kinds of value that are left to compare. */
  kinds: Kinds;
  solve: Solve;
  /** `lost` holds the values that the change shuts out, and `gained` those it lets in. Either may hold more. */
  report(place: SchemaPlace, predicate: string, lost: Formula, gained: Formula): void;
  descend(before: readonly Located[], after: readonly Located[], lost: Embedding, gained?: Embedding): void;
  /** Compares other views of the same value, for the values of `lost` and `gained` alone. */
  within(before: View, after: View, kinds: Kinds, lost: Formula, gained: Formula): void;
}

export function formulaOf(schemas: readonly Located[]): Formula {
  return all(schemas.map(({ schema, place }) => place.side.formulaOf(schema)));
}

export function meaningOf(parts: readonly SchemaPart[], ...keywords: KeywordName[]): Formula {
  return all(parts.flatMap(({ schema, place }) => keywords.map((keyword) => place.side.keywordOf(schema, keyword))));
}

export function child({ place }: SchemaPart, schema: Schema, ...tokens: (string | number)[]): Located {
  return { schema, place: inside(place, ...tokens) };
}

/** The parts of some schemas, and the keys of the definitions among them. */
export function opened(
  schemas: readonly Located[],
  isPinned: (key: string) => boolean = () => false,
): { parts: SchemaPart[]; keys: Set<string> } {
  const parts = new Map<SchemaObject, SchemaPart>();
  const keys = new Set<string>();
  function open({ schema, place }: Located): void {
    if (typeof schema === "boolean" || parts.has(schema)) return;
    const part = { schema, place };
    parts.set(schema, part);
    if (schema.$ref !== undefined) {
      keys.add(schema.$ref);
      const target = definitionOf(place.side, schema.$ref);
      open(isPinned(schema.$ref) ? { ...target, place: { ...place, isPinned: true } } : target);
    }
    for (const keyword of ["allOf", "anyOf", "oneOf"] as const)
      if (keyword === "allOf" || schema[keyword]?.length === 1)
        for (const [index, it] of (schema[keyword] ?? []).entries()) open(child(part, it, keyword, index));
  }
  schemas.forEach(open);
  return { parts: [...parts.values()], keys };
}

/** At least one of the lists has a schema. */
export function viewsOf(sides: readonly [Side, Side], lists: readonly [Located[], Located[]]): [View, View] {
  const keys = lists.map((list) => opened(list).keys);
  const isShared = (key: string): boolean => keys.every((it) => it.has(key));
  const isInBoth = (key: string): boolean => sides.every(({ bundle }) => Object.hasOwn(bundle.definitions, key));
  const isRedirected = keys.some((it) => [...it].some((key) => !isShared(key) && isInBoth(key)));
  const view = (index: 0 | 1): View => ({
    side: sides[index],
    place: (lists[index][0] ?? lists[1 - index]![0]!).place,
    parts: opened(lists[index], (key) => isRedirected && !isShared(key)).parts,
    outer: [],
    formula: formulaOf(lists[index]),
  });
  return [view(0), view(1)];
}

/** The one part of each version in which the keywords differ, if that is one definition or property in both. */
export function editedParts(
  { before, after }: ViewPair,
  ...keywords: KeywordName[]
): [[SchemaPart], [SchemaPart]] | undefined {
  const saying = ({ parts }: View): SchemaPart[] => parts.filter((it) => meaningOf([it], ...keywords) !== TRUE);
  const [gone, come] = unshared(saying(before), saying(after), (it) => meaningOf([it], ...keywords));
  const isEdit = gone.length === 1 && come.length === 1 && gone[0]!.place.name === come[0]!.place.name;
  return isEdit ? [[gone[0]!], [come[0]!]] : undefined;
}

/** The entries of each list whose meaning the other lacks. */
export function unshared<T>(before: readonly T[], after: readonly T[], meaning: (entry: T) => unknown): [T[], T[]] {
  const [was, is] = [new Set(before.map(meaning)), new Set(after.map(meaning))];
  return [before.filter((it) => !is.has(meaning(it))), after.filter((it) => !was.has(meaning(it)))];
}

/** The place of the part in which one of the keywords was changed: in the new version, unless it is gone from there. */
export function placeOfChange({ before, after }: ViewPair, ...keywords: KeywordName[]): SchemaPlace {
  for (const [view, other] of [
    [after, before],
    [before, after],
  ] as const)
    for (const part of view.parts)
      for (const keyword of keywords) {
        const meaning = meaningOf([part], keyword);
        if (meaning !== TRUE && !other.parts.some((it) => meaningOf([it], keyword) === meaning))
          return inside(part.place, keyword);
      }
  return after.place;
}
