/** A value's types and listed values can change because of something further down, and the change belongs there. */
import { ARRAY, type Kinds, kindsIn, OBJECT } from "../../logic/kinds.js";
import { and, any, type Formula, not, or } from "../formula/formula.js";
import type { Located } from "./place.js";
import { child, formulaOf, opened, type SchemaPart, type ViewPair } from "./view.js";

/** Objects and arrays, if the schemas say that they take them, even though their members may allow none. */
export function declaredContainers(schemas: readonly Located[]): Kinds {
  return schemas.reduce((kinds, { schema, place }) => kinds & kindsIn(place.side.bundle)(schema), OBJECT | ARRAY);
}

/** The branches that are references, by the key of their definition. */
function namedBranches(parts: readonly SchemaPart[], found = new Map<string, Located>()): Map<string, Located> {
  for (const part of parts)
    for (const keyword of ["anyOf", "oneOf"] as const)
      for (const [index, schema] of part.schema[keyword]?.length === 1 ? [] : (part.schema[keyword] ?? []).entries()) {
        const branch = child(part, schema, keyword, index);
        const { parts: inner, keys } = opened([branch]);
        const [key] = keys;
        if (key === undefined) namedBranches(inner, found);
        else if (formulaOf([branch]) === part.place.side.formulaOf(part.place.side.bundle.definitions[key]!))
          found.set(part.place.side.latestKey(key), branch);
      }
  return found;
}

/** Compares the definitions that are a branch in both versions, and gives the old set with their changes made. */
export function pastNamedBranches({ before, after, descend }: ViewPair): Formula {
  const olds = namedBranches(before.parts);
  const [lost, gained]: [Formula[], Formula[]] = [[], []];
  for (const [key, now] of namedBranches(after.parts)) {
    const old = olds.get(key);
    const [was, is] = [formulaOf([old ?? now]), formulaOf([now])];
    if (was === is) continue;
    descend([old!], [now], (same) => same);
    lost.push(and(was, not(is)));
    gained.push(and(is, not(was)));
  }
  if (lost.length === 0) return before.formula;
  return or(and(before.formula, or(after.formula, not(any(lost)))), and(after.formula, any(gained)));
}
