import { jsonText } from "../../json/text.js";
import type { Json } from "../../json/value.js";
import type { Formula, Of } from "../formula/formula.js";

/** A value of the set, with about its length as JSON. */
export interface Found {
  is: "found";
  value: Json;
  size: number;
}

export interface Unknown {
  is: "unknown";
  reason: string;
}

/** "empty" is a proof. A search that merely ends without a value is "unknown". */
export type Solution = Found | Unknown | { is: "empty" };

export const EMPTY: Solution = { is: "empty" };

/** In characters of JSON. */
export const LARGEST_WITNESS = 20_000_000;
export const TOO_LARGE: Solution = unknown("a document that shows it would be too large to build");

export function found(value: Json, size: number = jsonText(value).length): Solution {
  return size > LARGEST_WITNESS ? TOO_LARGE : { is: "found", value, size };
}

export function unknown(reason: string): Unknown {
  return { is: "unknown", reason };
}

/** The answer for the union of two sets. */
export function either(a: Solution, b: Solution): Solution {
  if (a.is === "found") return b.is === "found" && b.size < a.size ? b : a;
  return b.is === "found" || a.is === "empty" ? b : a;
}

/** Atoms of one kind that must hold, and those that must not. */
export interface Literals {
  yes: readonly Formula[];
  no: readonly Formula[];
}

export function only<Op extends Formula["op"]>(op: Op, atoms: readonly Formula[]): Of<Op>[] {
  return atoms.filter((atom) => atom.op === op) as Of<Op>[];
}

export function sizeRange({ yes, no }: Literals): { min: number; max: number } {
  return {
    min: only("size", yes).reduce((min, { least }) => Math.max(min, least), 0),
    max: only("size", no).reduce((max, { least }) => Math.min(max, least - 1), Infinity),
  };
}

/** What the solver of one kind may ask of the whole. */
export interface Subsolver {
  solve(formula: Formula): Solution;
  /** Counts work against the budget, and says whether any is left. */
  spend(steps: number): boolean;
}

export const OUT_OF_STEPS: Solution = unknown("there are too many combinations to try");
