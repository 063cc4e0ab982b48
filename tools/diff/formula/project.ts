import { ARRAY, kindOf, type Kinds, NUMBER, OBJECT, STRING } from "../../logic/kinds.js";
import { memoised, remembered } from "../../json/memo.js";
import { all, among, and, any, conjunctsOf, FALSE, type Formula, not, type FormulaScalar, TRUE } from "./formula.js";
import { holds } from "./holds.js";

const KIND_OF_ATOM = {
  above: NUMBER,
  multiple: NUMBER,
  pattern: STRING,
  format: STRING,
  at: OBJECT,
  some: OBJECT,
  item: ARRAY,
  count: ARRAY,
  repeats: ARRAY,
};

const projections = memoised((_: Formula) => new Map<Kinds, Formula>());

/** A formula that agrees with this one on values of one kind, and has only "and", "not" and that kind's atoms. */
export function project(formula: Formula, kind: Kinds): Formula {
  switch (formula.op) {
    case "kinds":
      return formula.kinds & kind ? TRUE : FALSE;
    case "size":
      return formula.kind === kind ? formula : FALSE;
    case "not":
      return not(project(formula.of, kind));
    case "ref":
      return project(formula.target, kind);
    case "in":
      return remembered(projections(formula), kind, () =>
        among([...formula.values].filter((value) => kindOf(value) === kind)),
      );
    case "and":
    case "one":
      return remembered(projections(formula), kind, () => {
        if (formula.op === "and" && formula.parts.some((it) => it.op === "kinds" && !(it.kinds & kind))) return FALSE;
        const parts = formula.parts.map((part) => project(part, kind));
        return formula.op === "and" ? all(parts) : exclusive(parts.filter((part) => part !== FALSE));
      });
    default:
      return KIND_OF_ATOM[formula.op] & kind ? formula : FALSE;
  }
}

/** Exactly one of the branches. A branch need only exclude those that are not plainly apart from it. */
function exclusive(branches: readonly Formula[]): Formula {
  const outlines = branches.map(outlineOf);
  const rivals = branches.map((): Formula[] => []);
  for (let i = 0; i < branches.length; i++)
    for (let j = 0; j < i; j++) {
      if (shutsOut(outlines[i]!, outlines[j]!) || shutsOut(outlines[j]!, outlines[i]!)) continue;
      rivals[i]!.push(branches[j]!);
      rivals[j]!.push(branches[i]!);
    }
  return any(branches.map((branch, index) => and(branch, not(any(rivals[index]!)))));
}

/** What can be read off a projected formula without solving it. */
export interface Outline {
  values?: ReadonlySet<FormulaScalar>;
  required: string[];
  /** The keys that can hold only a few values. */
  tags: Map<string, ReadonlySet<FormulaScalar>>;
  /** Sets of keys that cannot be there. */
  barred: Formula[];
}

export const outlineOf = memoised((projected: Formula): Outline => {
  const outline: Outline = { required: [], tags: new Map(), barred: [] };
  for (const part of conjunctsOf(projected)) {
    if (part.op === "in") outline.values = part.values;
    if (part.op === "at") outline.required.push(part.key);
    if (part.op !== "not") continue;
    if (part.of.op === "some" && part.of.member === TRUE) outline.barred.push(part.of.name);
    if (part.of.op !== "at") continue;
    const listed = conjunctsOf(not(part.of.member)).find((it) => it.op === "in");
    if (listed && listed.values.size < (outline.tags.get(part.of.key)?.size ?? Infinity))
      outline.tags.set(part.of.key, listed.values);
  }
  return outline;
});

export function areApart(
  a: ReadonlySet<FormulaScalar> | undefined,
  b: ReadonlySet<FormulaScalar> | undefined,
): boolean {
  if (!a || !b) return false;
  for (const value of a) if (b.has(value)) return false;
  return true;
}

function shutsOut(a: Outline, b: Outline): boolean {
  return (
    areApart(a.values, b.values) ||
    a.required.some((key) => areApart(a.tags.get(key), b.tags.get(key))) ||
    a.required.some((key) => b.barred.some((name) => holds(name, key)))
  );
}
