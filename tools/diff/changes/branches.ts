/** Which branch of a new union is which of the old one. A wrong guess costs only clarity: verdicts do not use it. */
import { type Kinds, OBJECT } from "../../logic/kinds.js";
import { among, conjunctsOf, type Formula } from "../formula/formula.js";
import { areApart, type Outline, outlineOf, project } from "../formula/project.js";
import type { Located } from "./place.js";
import { formulaOf, opened } from "./view.js";

export interface UnionBranch {
  schemas: Located[];
  formula: Formula;
  kinds: Kinds;
  /** The definition that it refers to, by its key in the new version. */
  definition?: string;
  tags: Outline["tags"];
  /** Its keys and its constraints. */
  traits: Set<string | Formula>;
}

export function branchOf(schemas: Located[], kinds: Kinds): UnionBranch {
  const formula = formulaOf(schemas);
  const { parts, keys } = opened(schemas);
  const declared = parts.flatMap(({ schema }) => [...Object.keys(schema.properties ?? {}), ...(schema.required ?? [])]);
  const traits = new Set([...declared, ...conjunctsOf(formula)]);
  const [key] = keys;
  const definition = key && schemas[0]!.place.side.latestKey(key);
  return { schemas, formula, kinds, definition, tags: outlineOf(project(formula, OBJECT)).tags, traits };
}

/** Whether a key tells branches apart: a version number that all of them carry does not. */
export function tellingKeys(...unions: (readonly UnionBranch[])[]): (key: string) => boolean {
  const keys = new Set<string>();
  for (const branches of unions) {
    const first = new Map<string, Formula>();
    for (const [key, values] of branches.flatMap(({ tags }) => [...tags]))
      if (!first.has(key)) first.set(key, among(values));
      else if (first.get(key) !== among(values)) keys.add(key);
  }
  return (key) => keys.has(key);
}

function likeness(a: UnionBranch, b: UnionBranch, isTelling: (key: string) => boolean): number {
  if (!(a.kinds & b.kinds)) return 0;
  if (a.formula === b.formula) return 1000;
  let score = a.definition !== undefined && a.definition === b.definition ? 100 : 1;
  for (const [key, values] of a.tags)
    if (isTelling(key) && b.tags.has(key)) score += areApart(values, b.tags.get(key)) ? -40 : 20;
  if (score < -10) return 0;
  let shared = 0;
  for (const trait of a.traits) if (b.traits.has(trait)) shared++;
  return score + (10 * shared) / (a.traits.size + b.traits.size - shared);
}

/** Pairs off the most alike first. A branch is paired again only for kinds or tags that its partners do not have. */
export function paired(
  before: readonly UnionBranch[],
  after: readonly UnionBranch[],
  isTelling: (key: string) => boolean,
): [UnionBranch, UnionBranch][] {
  const scored = before.flatMap((was) =>
    after.flatMap((is) => {
      const score = likeness(was, is, isTelling);
      return score > 0 ? [{ was, is, score }] : [];
    }),
  );
  const partners = new Map<UnionBranch, UnionBranch[]>([...before, ...after].map((branch) => [branch, []]));
  const hasRoom = (branch: UnionBranch, next: UnionBranch): boolean =>
    partners.get(branch)!.every((it) => !(it.kinds & next.kinds) || isSplit(branch, it, next));
  const pairs: [UnionBranch, UnionBranch][] = [];
  for (const { was, is } of scored.sort((a, b) => b.score - a.score)) {
    if (!hasRoom(was, is) || !hasRoom(is, was)) continue;
    partners.get(was)!.push(is);
    partners.get(is)!.push(was);
    pairs.push([was, is]);
  }
  return pairs;
}

/** Whether two branches each took some of the values of one tag of `whole`. */
function isSplit(whole: UnionBranch, a: UnionBranch, b: UnionBranch): boolean {
  return [...whole.tags].some(
    ([key, values]) =>
      areApart(a.tags.get(key), b.tags.get(key)) && [a, b].every(({ tags }) => !areApart(values, tags.get(key))),
  );
}
