import type { Schema } from "../../schema/bundle.js";
import { ANY_ARRAY, ANY_OBJECT, isLiteral, kindOf, schemaAt, settleArray } from "./shape.js";
import type { ArrayShape, ObjectShape, Shape } from "./shape.js";

/** One schema for the values that satisfy two: the first if the second adds nothing, `false` if they conflict. */
export type Intersect = (a: Schema, b: Schema) => Schema;

/** The intersection of two unions. A shape that loses nothing stays the same object, which lets it keep its name. */
export function meet(left: Shape[], right: Shape[], both: Intersect): Shape[] {
  const members = new Set(right);
  const broad = right.filter((shape) => !isLiteral(shape));
  const met = left.flatMap((a) => {
    if (isLiteral(a) && members.has(a)) return [a];
    return (isLiteral(a) ? broad : right).flatMap((b) => meetShapes(a, b, both));
  });
  return [...new Set(met)];
}

function meetShapes(a: Shape, b: Shape, both: Intersect): Shape[] {
  if (a === b) return [a];
  if (isLiteral(a)) return "except" in b && kindOf(a.value) === b.kind && !b.except.has(a.value) ? [a] : [];
  if (isLiteral(b)) return meetShapes(b, a, both);
  if (a.kind !== b.kind) return [];
  if (a.kind === "object") return meetObjects(a, b as ObjectShape, both);
  if (a.kind === "array") return meetArrays(a, b as ArrayShape, both);
  const except = new Set([...a.except, ...(b as typeof a).except]);
  return [except.size === a.except.size ? a : { ...a, except }];
}

function meetArrays(a: ArrayShape, b: ArrayShape, both: Intersect): Shape[] {
  if (a === ANY_ARRAY || b === ANY_ARRAY) return [a === ANY_ARRAY ? b : a];
  const length = Math.max(a.prefix.length, b.prefix.length);
  const prefix = Array.from({ length }, (_, i) => both(a.prefix[i] ?? a.rest, b.prefix[i] ?? b.rest));
  const [min, max] = [Math.max(a.min, b.min), Math.min(a.max, b.max)];
  return settleArray({ kind: "array", prefix, rest: both(a.rest, b.rest), min, max });
}

function meetObjects(a: ObjectShape, b: ObjectShape, both: Intersect): Shape[] {
  if (a === ANY_OBJECT || b === ANY_OBJECT) return [a === ANY_OBJECT ? b : a];
  const required = new Set([...a.required, ...b.required]);
  const properties = new Map<string, Schema>();
  for (const key of joined([...a.properties.keys()], [...b.properties.keys()])) {
    const schema = both(schemaAt(a, key), schemaAt(b, key));
    if (schema === false && required.has(key)) return [];
    properties.set(key, schema);
  }
  const isSealed = [a, b].some(({ rest, patterns }) => rest === false && patterns.length === 0);
  const shape: ObjectShape = {
    kind: "object",
    properties,
    required,
    patterns: isSealed ? [] : joined(a.patterns, b.patterns),
    rest: both(a.rest, b.rest),
    invitesKeys: a.invitesKeys ?? b.invitesKeys,
    bases: joined(a.bases, b.bases),
    deferred: joined(a.deferred, b.deferred),
  };
  return [[a, b].find((old) => old.invitesKeys === shape.invitesKeys && isWithin(old, shape)) ?? shape];
}

function joined<T>(a: T[], b: T[]): T[] {
  return [...new Set([...a, ...b])];
}

/** Whether `outer` plainly admits all that `inner` does, and names all its keys. */
export function isWithin(inner: ObjectShape, outer: ObjectShape): boolean {
  return (
    inner.properties.size === outer.properties.size &&
    inner.rest === outer.rest &&
    inner.patterns.length === outer.patterns.length &&
    outer.patterns.every((pattern) => inner.patterns.includes(pattern)) &&
    outer.deferred.every((choice) => inner.deferred.includes(choice)) &&
    [...outer.required].every((key) => inner.required.has(key)) &&
    [...inner.properties].every(([key, schema]) => outer.properties.has(key) && implies(schema, schemaAt(outer, key)))
  );
}

function implies(a: Schema, b: Schema): boolean {
  return a === b || a === false || b === true || (a !== true && (a.allOf?.includes(b) ?? false));
}
