import { comparable } from "../../json/number.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { objectsType } from "./objects.js";
import {
  ANY_OBJECT,
  ANYTHING,
  INVITING_OBJECT,
  isObjectShape,
  partsInPlace,
  type ArrayShape,
  type LiteralShape,
  type Shape,
} from "./shape.js";
import type { Solver } from "./solve.js";
import { intersection, NEVER, text, union, UNKNOWN, type Type } from "./type.js";

/** How many narrowed definitions may be written out inside one another. */
const MAX_UNFOLDED = 4;
/** Bounds on a list's length become tuples up to these sizes. Longer ones are more trouble to build than they catch. */
const MAX_TUPLE = 16;
const MAX_TUPLE_CHOICES = 4;

/** The type of one definition. It refers to the others by name wherever it takes them whole. */
export function typeOfDefinition(
  key: string,
  definitions: Record<string, Schema>,
  solver: Solver,
  namedKeysOnly: ReadonlySet<string>,
): Type {
  const known = new Map<Schema, Type>();

  /** `unfolded` holds the definitions that are being written out further up. */
  function typeOf(schema: Schema, unfolded: string[][]): Type {
    if (typeof schema === "boolean") return schema ? UNKNOWN : NEVER;
    if (!known.has(schema)) known.set(schema, lower(schema, unfolded));
    return known.get(schema)!;
  }

  function lower(schema: SchemaObject, unfolded: string[][]): Type {
    const all = solver.shapesOf(schema);
    const left = new Set(all);
    const names: Type[] = [];
    const narrowed: string[] = [];
    const references = new Set(referencesIn(schema));
    for (const reference of references) {
      const shapes = solver.shapesOfDefinition(reference);
      const isWhole = shapes.every((shape) => left.has(shape));
      // A lone object among others is named later, together with what sets it apart from them.
      const isNamedLater = all.length > 1 && shapes.length === 1 && isObjectShape(shapes[0]!);
      if (isWhole && !isNamedLater) {
        names.push(text(reference));
        for (const shape of shapes) left.delete(shape);
      } else if (!isWhole) {
        narrowed.push(reference);
        for (const inner of referencesIn(definitions[reference]!)) references.add(inner);
      }
    }
    const isEndless = unfolded.length >= MAX_UNFOLDED || unfolded.flat().some((outer) => narrowed.includes(outer));
    if (narrowed.length > 0 && isEndless && [...left].some(hasParts)) return byName(schema, unfolded);
    const inside = narrowed.length > 0 ? [...unfolded, narrowed] : unfolded;
    return union([...names, shapesType([...left], (part) => typeOf(part, inside))]);
  }

  /** A wider type that unfolds nothing. */
  function byName(schema: Schema, unfolded: string[][]): Type {
    if (typeof schema === "boolean" || referencesIn(schema).length === 0) return typeOf(schema, unfolded);
    if (schema.$ref !== undefined) return text(schema.$ref);
    const branches = schema.anyOf ?? schema.oneOf;
    if (branches) return union(branches.map((branch) => byName(branch, unfolded)));
    const named = (schema.allOf ?? []).filter((part) => referencesIn(part).length > 0);
    const parts = named.map((part) => byName(part, unfolded)).filter((type) => type !== UNKNOWN);
    return parts.length > 0 ? intersection(parts) : UNKNOWN;
  }

  function shapesType(shapes: Shape[], partType: (part: Schema) => Type): Type {
    const simple = shapes.map(simpleName);
    if (
      ANYTHING.every(
        (any) =>
          shapes.includes(any) ||
          (any === ANY_OBJECT && shapes.includes(INVITING_OBJECT)) ||
          simple.includes(simpleName(any) ?? ""),
      )
    )
      return UNKNOWN;
    const isBoolean = simple.includes("true") && simple.includes("false");
    return union([
      objectsType(shapes.filter(isObjectShape), solver, partType, namedKeysOnly.has(key)),
      ...shapes.flatMap((shape) => (shape.kind === "array" ? [arrayType(shape, partType)] : [])),
      ...simple.flatMap((name) => (name ? [text(isBoolean && /^(true|false)$/.test(name) ? "boolean" : name)] : [])),
    ]);
  }

  return typeOf(definitions[key]!, []);
}

function hasParts(shape: Shape): boolean {
  return simpleName(shape) === undefined;
}

function simpleName(shape: Shape): string | undefined {
  if (shape.kind === "literal") return literalType(shape.value);
  return "except" in shape ? shape.kind : undefined;
}

/** `JSON.parse` rounds an integer past 2^53, so a number stands for it only if it prints as the same integer. */
function literalType(value: LiteralShape["value"]): string {
  if (typeof value !== "bigint") return JSON.stringify(value);
  const rounded = Number(value);
  return Number.isFinite(rounded) && comparable(rounded) === value ? `(${value}n | ${rounded})` : `${value}n`;
}

function arrayType({ prefix, rest, min, max }: ArrayShape, partType: (part: Schema) => Type): Type {
  const longest = Math.max(prefix.length, MAX_TUPLE);
  const shortest = min <= longest ? min : prefix.length;
  const isBounded = max <= prefix.length || (max <= longest && max - Math.max(min, prefix.length) < MAX_TUPLE_CHOICES);
  const last = isBounded ? max : Math.max(shortest, prefix.length);
  if (last === 0 && !isBounded) return { kind: "array", item: partType(rest) };
  const items = Array.from({ length: last }, (_, index) => partType(prefix[index] ?? rest));
  const tuples: Type[] = [];
  for (let length = shortest; length < last; length++) tuples.push({ kind: "tuple", items: items.slice(0, length) });
  return union([...tuples, { kind: "tuple", items, rest: isBounded ? undefined : partType(rest) }]);
}

/** The definitions that judge the same value as `schema` does. */
function referencesIn(schema: Schema): string[] {
  const found = new Set([schema]);
  for (const each of found)
    if (typeof each === "object") for (const part of [...partsInPlace(each), each.not ?? true]) found.add(part);
  return [...found].flatMap((each) => (typeof each === "object" && each.$ref !== undefined ? [each.$ref] : []));
}
