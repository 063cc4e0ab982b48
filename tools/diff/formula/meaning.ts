import { remembered } from "../../json/memo.js";
import type { Bundle, SchemaObject } from "../../schema/bundle.js";
import { childSchemasOf } from "../../schema/parts.js";
import { type Formula, type Of, reference } from "./formula.js";
import { type Translator, translatorOf } from "./translate.js";

/** The schemas that lead into no cycle, each after all that it holds, and then the others. */
function sorted({ definitions }: Bundle): { finite: SchemaObject[]; cyclic: Set<SchemaObject> } {
  const parents = new Map<SchemaObject, SchemaObject[]>();
  const waiting = new Map<SchemaObject, number>();
  const schemas = new Set(Object.values(definitions).filter((it) => typeof it === "object"));
  for (const schema of schemas) {
    const target = schema.$ref === undefined ? true : definitions[schema.$ref]!;
    const children = [...childSchemasOf(schema), target].filter((it) => typeof it === "object");
    waiting.set(schema, children.length);
    for (const child of children) {
      schemas.add(child);
      remembered(parents, child, () => []).push(schema);
    }
  }
  const finite = [...schemas].filter((schema) => waiting.get(schema) === 0);
  for (const schema of finite) {
    schemas.delete(schema);
    for (const parent of parents.get(schema) ?? [])
      if (waiting.set(parent, waiting.get(parent)! - 1).get(parent) === 0) finite.push(parent);
  }
  return { finite, cyclic: schemas };
}

/**
 * Translates bundles together, so that schemas which unfold alike get one formula whatever they are called.
 * Recursive members start as one class, which is split until its members' formulas agree: the coarsest bisimulation.
 */
export function meaningsOf(bundles: readonly Bundle[]): Translator[] {
  const first = reference();
  const sides = bundles.map((bundle) => {
    const { finite, cyclic } = sorted(bundle);
    const formulas = new Map<SchemaObject, Formula>();
    const classes = new Map<SchemaObject, Of<"ref">>();
    const standIn = (schema: SchemaObject): Formula | undefined =>
      cyclic.has(schema) ? remembered(classes, schema, () => first) : undefined;
    const translator = translatorOf(bundle, standIn, formulas);
    for (const schema of [...finite, ...cyclic]) translator.formulaOf(schema);
    return { translator, cyclic, formulas, classes };
  });
  for (let isStable = false; !isStable;) {
    const successors = new Map<Formula, Map<Formula, Of<"ref">>>();
    const moves: (() => void)[] = [];
    for (const { translator, classes } of sides)
      for (const [schema, current] of classes) {
        const split = remembered(successors, current, () => new Map());
        const target = translator.formulaOf(schema);
        const next = remembered(split, target, () => (split.size === 0 ? current : reference()));
        next.target = target;
        if (next !== current) moves.push(() => classes.set(schema, next));
      }
    for (const move of moves) move();
    isStable = moves.length === 0;
    if (!isStable) for (const { cyclic, formulas } of sides) for (const schema of cyclic) formulas.delete(schema);
  }
  return sides.map(({ translator }) => translator);
}
