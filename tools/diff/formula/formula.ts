/**
 * Sets of JSON values as boolean formulas over a few atoms. Equal formulas are one object, so whatever two schemas
 * share cancels at no cost. An atom is false for a value of a kind that it does not speak of.
 */
import { comparable, type JsonNumber } from "../../json/number.js";
import { canonicalText, scalarKey } from "../../logic/equality.js";
import { ANY, ARRAY, kindOf, type Kinds, OBJECT } from "../../logic/kinds.js";
import type { Json } from "../../json/value.js";

/** Numbers in formulas are in the form that compares exactly. */
export type FormulaScalar = null | boolean | JsonNumber | string;

type Operator =
  | { op: "kinds"; kinds: Kinds }
  | { op: "in"; values: ReadonlySet<FormulaScalar> }
  | { op: "above"; bound: JsonNumber; orEqual: boolean }
  | { op: "multiple"; step: JsonNumber }
  | { op: "size"; kind: Kinds; least: number }
  | { op: "pattern"; pattern: string }
  | { op: "format"; format: string }
  | { op: "at"; key: string; member: Formula }
  | { op: "some"; name: Formula; member: Formula }
  | { op: "item"; index: number; member: Formula }
  | { op: "count"; from: number; least: number; member: Formula }
  | { op: "repeats" }
  | { op: "and"; parts: readonly Formula[] }
  | { op: "one"; parts: readonly Formula[] }
  | { op: "not"; of: Formula }
  | { op: "ref"; target: Formula };

export type Formula = Operator & { readonly id: number };
export type Of<Op extends Formula["op"]> = Extract<Formula, { op: Op }>;

export const FALSE: Formula = { op: "kinds", kinds: 0, id: 0 };
export const TRUE: Formula = { op: "kinds", kinds: ANY, id: 1 };

const known = new Map<string, Formula>();
let count = 2;

/** Runs a synchronous job, and then lets go of the formulas that it made. */
export function withFormulas<T>(job: () => T): T {
  try {
    return job();
  } finally {
    known.clear();
  }
}

function interned(key: string, node: Operator): Formula {
  let formula = known.get(key);
  if (!formula) known.set(key, (formula = Object.assign(node, { id: count++ })));
  return formula;
}

const byId = (a: Formula, b: Formula): number => a.id - b.id;

/** Stands for a target that is set later, which is how a formula comes to hold itself. */
export function reference(): Of<"ref"> {
  return { op: "ref", target: FALSE, id: count++ };
}

export function ofKinds(kinds: Kinds): Formula {
  return kinds === 0 ? FALSE : kinds === ANY ? TRUE : interned(`k${kinds}`, { op: "kinds", kinds });
}

export function among(scalars: Iterable<FormulaScalar>): Formula {
  const values = new Set(Array.from(scalars, scalarKey));
  if (values.size === 0) return FALSE;
  return interned(`e${[...values].map(canonicalText).sort()}`, { op: "in", values });
}

export function above(bound: JsonNumber, orEqual: boolean): Formula {
  bound = comparable(bound);
  return interned(`>${orEqual}${bound}`, { op: "above", bound, orEqual });
}

export function multipleOf(step: JsonNumber): Formula {
  return interned(`%${comparable(step)}`, { op: "multiple", step });
}

/** A string, array or object with at least so many characters, items or keys. */
export function sized(kind: Kinds, least: number): Formula {
  return least <= 0 ? ofKinds(kind) : interned(`s${kind},${least}`, { op: "size", kind, least });
}

export function matching(pattern: string): Formula {
  return interned(`p${pattern}`, { op: "pattern", pattern });
}

export function formatted(format: string): Formula {
  return interned(`f${format}`, { op: "format", format });
}

/** An object that has the key, with a value in `member`. */
export function at(key: string, member: Formula = TRUE): Formula {
  return member === FALSE ? FALSE : interned(`.${member.id},${key}`, { op: "at", key, member });
}

/** An object that has some key in `name`, with a value in `member`. */
export function some(name: Formula, member: Formula): Formula {
  if (name === FALSE || member === FALSE) return FALSE;
  return interned(`*${name.id},${member.id}`, { op: "some", name, member });
}

export function item(index: number, member: Formula): Formula {
  if (member === TRUE) return sized(ARRAY, index + 1);
  return member === FALSE ? FALSE : interned(`[${index},${member.id}`, { op: "item", index, member });
}

/** An array in which at least so many items, from an index on, are in `member`. */
export function counting(from: number, member: Formula, least = 1): Formula {
  if (least <= 0) return ofKinds(ARRAY);
  if (member === TRUE) return sized(ARRAY, from + least);
  return member === FALSE ? FALSE : interned(`#${from},${least},${member.id}`, { op: "count", from, least, member });
}

export function repeats(): Formula {
  return interned("r", { op: "repeats" });
}

export function not(of: Formula): Formula {
  if (of.op === "kinds") return ofKinds(ANY & ~of.kinds);
  return of.op === "not" ? of.of : interned(`!${of.id}`, { op: "not", of });
}

export function all(formulas: readonly Formula[]): Formula {
  if (formulas.length === 1) return formulas[0]!;
  let kinds = ANY;
  const parts = new Set<Formula>();
  const [listed, barred]: [Of<"in">[], Of<"in">[]] = [[], []];
  for (const formula of formulas)
    for (const part of conjunctsOf(formula)) {
      if (part.op === "kinds") kinds &= part.kinds;
      else if (part.op === "in") listed.push(part);
      else if (part.op === "not" && part.of.op === "in") barred.push(part.of);
      else parts.add(part);
    }
  if (listed.length > 0) {
    const isKept = (value: FormulaScalar): boolean =>
      (kindOf(value) & kinds) !== 0 &&
      listed.every(({ values }) => values.has(value)) &&
      !barred.some(({ values }) => values.has(value));
    parts.add(among([...listed[0]!.values].filter(isKept)));
  } else {
    if (kinds !== ANY) parts.add(ofKinds(kinds));
    if (barred.length > 0)
      parts.add(not(barred.length === 1 ? barred[0]! : among(barred.flatMap(({ values }) => [...values]))));
  }
  for (const part of parts) if (part === FALSE || (part.op === "not" && parts.has(part.of))) return FALSE;
  const sorted = [...parts].sort(byId);
  if (sorted.length < 2) return sorted[0] ?? TRUE;
  return interned(`&${sorted.map(({ id }) => id)}`, { op: "and", parts: sorted });
}

export function conjunctsOf(formula: Formula): readonly Formula[] {
  return formula.op === "and" ? formula.parts : [formula];
}

export function any(formulas: readonly Formula[]): Formula {
  return not(all(formulas.map(not)));
}

export const and = (...formulas: Formula[]): Formula => all(formulas);
export const or = (...formulas: Formula[]): Formula => any(formulas);
export const implies = (condition: Formula, result: Formula): Formula => not(and(condition, not(result)));

export function exactlyOne(formulas: readonly Formula[]): Formula {
  const parts = formulas.filter((it) => it !== FALSE).sort(byId);
  if (parts.length < 2) return parts[0] ?? FALSE;
  return interned(`1${parts.map(({ id }) => id)}`, { op: "one", parts });
}

/** Exactly these values. */
export function listing(values: readonly Json[]): Formula {
  const scalars: FormulaScalar[] = [];
  const others: Formula[] = [];
  const exactly = (kind: Kinds, members: Formula[]): Formula =>
    all([ofKinds(kind), ...members, not(sized(kind, members.length + 1))]);
  for (const value of values) {
    if (typeof value !== "object" || value === null) scalars.push(value);
    else {
      const members = Array.isArray(value)
        ? value.map((it, index) => item(index, listing([it])))
        : Object.entries(value).map(([key, it]) => at(key, listing([it])));
      others.push(exactly(Array.isArray(value) ? ARRAY : OBJECT, members));
    }
  }
  return any([among(scalars), ...others]);
}
