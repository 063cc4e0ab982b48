import type { Schema } from "../../schema/bundle.js";
import { commentOf } from "./comment.js";
import { meet } from "./meet.js";
import { namesItsKeys, withoutRivalKeys } from "./named.js";
import { ANY_OBJECT, anyOf, isLiteral, isObjectShape, schemaAt, type ObjectShape } from "./shape.js";
import { MAX_COMPARED, type Solver } from "./solve.js";
import { intersection, NEVER, text, union, UNKNOWN, type TypeField, type Type } from "./type.js";

type PartType = (part: Schema) => Type;

/** An object as it is written: the definitions that it builds on, and the keys that it adds. */
interface WrittenObject {
  shape: ObjectShape;
  bases: string[];
  keys: string[];
}

/** TypeScript multiplies out an intersection of unions, and slows down long before it gives up at 100,000 members. */
const MAX_MULTIPLIED = 1024;
/** A member of a union rules out the keys of the others only if they are few enough to read. */
const MAX_RULED_OUT = 16;

/** The union of the shapes, with what they share written once: `Shared & (A | B) & (C | D)`. */
export function objectsType(given: ObjectShape[], solver: Solver, partType: PartType, namedKeysOnly: boolean): Type {
  if (given.length === 0) return NEVER;
  const shapes = namedKeysOnly ? given.map(withoutRivalKeys) : given;
  const whole = (shape: ObjectShape, keys: string[]): Type =>
    wholeObject(shape, keys, partType, namedKeysOnly && namesItsKeys(shape) ? false : shape.rest);
  const variants = shapes.map((shape) => variantOf(shape, ruledOut(shape, shapes, solver), solver));
  const first = variants[0]!;
  const canShare =
    shapes.length > 1 &&
    shapes.every(
      (shape) =>
        isPlain(shape) &&
        shape.rest === first.shape.rest &&
        (!namedKeysOnly || namesItsKeys(shape) === namesItsKeys(first.shape)),
    );
  const isShared = (key: string): boolean =>
    variants.every(({ shape, keys }) => keys.includes(key) && agree(shape, first.shape, key));
  const shared = new Set(canShare ? first.keys.filter(isShared) : []);

  const members = variants.map(({ shape, bases, keys }) => {
    const own = keys.filter((key) => !shared.has(key));
    if (bases.length === 0 && shared.size === 0) return whole(shape, own);
    const inherits = (key: string): boolean => (solver.shapesOfDefinition(key)[0] as ObjectShape).invitesKeys === true;
    if (namedKeysOnly && shape.invitesKeys && shape.rest === true && !bases.some(inherits))
      return intersection([...bases.map(text), whole(shape, own)]);
    return intersection([...bases.map(text), ...(own.length > 0 ? [fieldsOnly(shape, own, partType)] : [])]);
  });
  return intersection([
    ...(shared.size > 0 ? [whole(first.shape, [...shared])] : []),
    union(members),
    ...deferredChoices(shapes, solver, partType),
  ]);
}

function isPlain({ rest, patterns }: ObjectShape): boolean {
  return typeof rest === "boolean" && patterns.length === 0;
}

function agree(a: ObjectShape, b: ObjectShape, key: string): boolean {
  return schemaAt(a, key) === schemaAt(b, key) && a.required.has(key) === b.required.has(key);
}

function variantOf(shape: ObjectShape, forbidden: string[], solver: Solver): WrittenObject {
  const shapeOf = (key: string): ObjectShape => solver.shapesOfDefinition(key)[0] as ObjectShape;
  // Intersecting two types for one key reads well only when the narrower is a literal.
  const refines = (base: ObjectShape, key: string): boolean =>
    schemaAt(base, key) === schemaAt(shape, key) || solver.shapesOf(schemaAt(shape, key)).every(isLiteral);
  const bases = shape.bases.filter((key) => {
    const base = shapeOf(key);
    const isAlike = base === shape || (isPlain(base) && isPlain(shape) && base.rest === shape.rest);
    return isAlike && [...base.properties.keys()].every((name) => refines(base, name));
  });
  const isInherited = (key: string): boolean =>
    bases.map(shapeOf).some((base) => base.properties.has(key) && agree(base, shape, key));
  const isImplied = (key: string): boolean =>
    bases.length === 0 && shape.rest === false && isPlain(shape) && schemaAt(shape, key) === false;
  const keys = [...shape.properties.keys()].filter((key) => !isInherited(key) && !isImplied(key));
  return { shape, bases, keys: [...new Set([...keys, ...forbidden])] };
}

/** In a union with no tag, TypeScript lets any member have the keys of the others, unless it says `key?: never`. */
function ruledOut(shape: ObjectShape, all: ObjectShape[], solver: Solver): string[] {
  if (all.length > MAX_COMPARED || !isPlain(shape)) return [];
  const isTag = (rival: ObjectShape, key: string): boolean => {
    const [own, other] = [solver.shapesOf(schemaAt(shape, key)), solver.shapesOf(schemaAt(rival, key))];
    return rival.required.has(key) && [...own, ...other].every(isLiteral) && meet(own, other, solver.both).length === 0;
  };
  const rivals = all.filter((rival) => rival !== shape && ![...shape.required].some((key) => isTag(rival, key)));
  const offered = rivals.flatMap(({ properties }) => [...properties].filter(([, schema]) => schema !== false));
  const keys = [...new Set(offered.map(([key]) => key))].filter((key) => schemaAt(shape, key) === false);
  return keys.length <= MAX_RULED_OUT ? keys : [];
}

/** Each choice that was left aside, as a union of what its cases add to all that the shapes allow. */
function deferredChoices(shapes: ObjectShape[], solver: Solver, partType: PartType): Type[] {
  const isNamed = (shape: ObjectShape): boolean =>
    shape.bases.some((key) => solver.shapesOfDefinition(key)[0] === shape);
  const choices = shapes[0]!.deferred.filter((choice) => shapes.every(({ deferred }) => deferred.includes(choice)));
  if (choices.length === 0 || shapes.every(isNamed)) return [];
  const keys = [...new Set(shapes.flatMap(({ properties }) => [...properties.keys()]))];
  const hull: ObjectShape = {
    ...ANY_OBJECT,
    properties: new Map(keys.map((key) => [key, anyOf(shapes.map((shape) => schemaAt(shape, key)))])),
    required: new Set(keys.filter((key) => shapes.every(({ required }) => required.has(key)))),
    rest: shapes.some((shape) => !isPlain(shape) || shape.rest !== false),
  };
  let multiplied = shapes.length;
  return choices.flatMap((choice) => {
    const cases = meet([hull], solver.shapesOf(choice), solver.both).filter(isObjectShape);
    const added = cases.map((each) => [...each.properties.keys()].filter((key) => !agree(each, hull, key)));
    if (added.some(({ length }) => length === 0) || multiplied * cases.length > MAX_MULTIPLIED) return [];
    multiplied *= cases.length;
    return [union(cases.map((each, index) => fieldsOnly(each, added[index]!, partType)))];
  });
}

function fieldsOnly(shape: ObjectShape, keys: string[], partType: PartType): Type {
  return { kind: "object", fields: keys.map((key) => fieldOf(shape, key, partType)) };
}

function wholeObject(shape: ObjectShape, keys: string[], partType: PartType, rest: Schema): Type {
  const fields = keys.map((key) => fieldOf(shape, key, partType));
  const prefixed = prefixFields(shape, partType);
  const others = union([rest, ...(prefixed ? [] : shape.patterns.map(([, schema]) => schema))].map(partType));
  if (prefixed) fields.push(...prefixed);
  if (others === NEVER) return { kind: "object", fields, index: fields.length === 0 ? NEVER : undefined };
  // TypeScript holds the named keys to the index signature too.
  return { kind: "object", fields, index: union([others, ...fields.map(({ type }) => type)]) };
}

const INHERITED = /^(constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable)$/;

function fieldOf(shape: ObjectShape, key: string, partType: PartType): TypeField {
  const [schema, required] = [schemaAt(shape, key), shape.required.has(key)];
  // An object that lacks such a key still has the method of that name, and TypeScript checks it.
  const inherited = !required && INHERITED.test(key) ? text("globalThis.Function") : NEVER;
  return { key, required, type: union([partType(schema), inherited]), comment: commentOf(schema) };
}

/** Patterns such as `^x-` as template keys, if every pattern is of that kind and no key falls under two rules. */
function prefixFields({ patterns, properties, rest }: ObjectShape, partType: PartType): TypeField[] | undefined {
  const prefixes = patterns.flatMap(([pattern]) => /^\^([\w:@/#-]+)(?:\.\*)?$/.exec(pattern)?.[1] ?? []);
  const names = [...prefixes, ...properties.keys()];
  const isAlone = (prefix: string): boolean => names.filter((name) => name.startsWith(prefix)).length === 1;
  if (prefixes.length < patterns.length || !prefixes.every(isAlone)) return undefined;
  if (partType(rest) !== NEVER && partType(rest) !== UNKNOWN) return undefined;
  return patterns.map(([, schema], index) => {
    return {
      key: prefixes[index]!,
      isPrefix: true,
      required: true,
      type: partType(schema),
      comment: commentOf(schema),
    };
  });
}
