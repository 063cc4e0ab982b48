import { comparable, isNumber } from "../../json/number.js";
import { isObject, type Json } from "../../json/value.js";
import type { Schema, SchemaObject, TypeName } from "../../schema/bundle.js";

/**
 * One member of a union: what TypeScript can say of a value's top level. Its parts stay schemas, so recursion costs
 * nothing until someone looks. A list of shapes always admits at least what its schema does.
 */
export type Shape = LiteralShape | ScalarShape | ArrayShape | ObjectShape;

type Literal = null | boolean | number | bigint | string;

export interface LiteralShape {
  kind: "literal";
  value: Literal;
}

export interface ScalarShape {
  kind: "string" | "number";
  /** No type says this, but it tells which conditions on one tag cannot hold together. */
  except: ReadonlySet<unknown>;
}

export interface ArrayShape {
  kind: "array";
  prefix: Schema[];
  rest: Schema;
  min: number;
  max: number;
}

export interface ObjectShape {
  kind: "object";
  /** Holds every required key. */
  properties: ReadonlyMap<string, Schema>;
  required: ReadonlySet<string>;
  patterns: [pattern: string, schema: Schema][];
  rest: Schema;
  /** The author wrote that any other key is welcome. */
  invitesKeys?: boolean;
  /** The definitions that this shape narrows. */
  bases: string[];
  /** Choices that also hold, left aside because they would have multiplied the union. */
  deferred: Schema[];
}

export const ANY_ARRAY: ArrayShape = { kind: "array", prefix: [], rest: true, min: 0, max: Infinity };
export const ANY_OBJECT: ObjectShape = {
  kind: "object",
  properties: new Map(),
  required: new Set(),
  patterns: [],
  rest: true,
  bases: [],
  deferred: [],
};

export const INVITING_OBJECT: ObjectShape = { ...ANY_OBJECT, invitesKeys: true };

const literal = (value: Literal): LiteralShape => ({ kind: "literal", value });
const ANY_NUMBER: ScalarShape = { kind: "number", except: new Set() };
const OF_TYPE: Record<TypeName, Shape[]> = {
  object: [ANY_OBJECT],
  array: [ANY_ARRAY],
  string: [{ kind: "string", except: new Set() }],
  number: [ANY_NUMBER],
  integer: [ANY_NUMBER],
  boolean: [literal(true), literal(false)],
  null: [literal(null)],
};
export const ANYTHING: Shape[] = [...new Set(Object.values(OF_TYPE).flat())];

export const isObjectShape = (shape: Shape): shape is ObjectShape => shape.kind === "object";
export const isLiteral = (shape: Shape): shape is LiteralShape => shape.kind === "literal";

/** What a schema says by `type` and by the keywords for arrays and objects. */
export function ownShapes(schema: SchemaObject): Shape[] {
  const shapes = schema.type ? [...new Set(schema.type.flatMap((name) => OF_TYPE[name]))] : ANYTHING;
  return shapes.flatMap((shape): Shape[] => {
    if (shape.kind === "array") return arrayOf(schema);
    return shape.kind === "object" ? objectOf(schema) : [shape];
  });
}

function arrayOf({ prefixItems = [], items = true, minItems = 0, maxItems = Infinity }: SchemaObject): ArrayShape[] {
  return settleArray({ kind: "array", prefix: prefixItems, rest: items, min: minItems, max: maxItems });
}

/** The array ends before the first position that nothing may fill. */
export function settleArray(shape: ArrayShape): ArrayShape[] {
  const barred = [...shape.prefix, shape.rest].indexOf(false);
  const max = Math.min(shape.max, barred === -1 ? Infinity : barred);
  if (shape.min > max) return [];
  const isAny = shape.prefix.length === 0 && shape.rest === true && shape.min === 0 && max === Infinity;
  return [isAny ? ANY_ARRAY : { ...shape, prefix: shape.prefix.slice(0, max), max }];
}

function objectOf(schema: SchemaObject): ObjectShape[] {
  const patterns = Object.entries(schema.patternProperties ?? {});
  const rest = schema.maxProperties === 0 ? false : (schema.additionalProperties ?? true);
  const properties = new Map<string, Schema>();
  const shape: ObjectShape = { ...ANY_OBJECT, properties, required: new Set(schema.required), patterns, rest };
  if (rest === true && schema.additionalProperties === true) shape.invitesKeys = true;
  for (const [key, part] of Object.entries(schema.properties ?? {}))
    properties.set(key, allOf([part, ...matching(patterns, key)]));
  for (const key of shape.required) properties.set(key, schemaAt(shape, key));
  if ([...shape.required].some((key) => properties.get(key) === false)) return [];
  const isAny = properties.size === 0 && patterns.length === 0 && rest === true;
  return [isAny ? (shape.invitesKeys ? INVITING_OBJECT : ANY_OBJECT) : shape];
}

/** What the value of `key` must satisfy. */
export function schemaAt(shape: ObjectShape, key: string): Schema {
  const named = shape.properties.get(key);
  if (named !== undefined) return named;
  const matched = matching(shape.patterns, key);
  return matched.length > 0 ? allOf(matched) : shape.rest;
}

export function matching(patterns: ObjectShape["patterns"], key: string): Schema[] {
  return patterns.filter(([pattern]) => new RegExp(pattern, "u").test(key)).map(([, schema]) => schema);
}

function allOf(parts: Schema[]): Schema {
  if (parts.includes(false)) return false;
  return parts.length === 1 ? parts[0]! : { allOf: parts };
}

export function anyOf(parts: Schema[]): Schema {
  const possible = [...new Set(parts)].filter((part) => part !== false);
  if (possible.includes(true)) return true;
  return possible.length > 1 ? { anyOf: possible } : (possible[0] ?? false);
}

/** Gives the shape of one value. Equal literals are one object, so that sets of shapes can be compared. */
export function createValueShapes(): (value: Json) => Shape {
  const literals = new Map(ANYTHING.filter(isLiteral).map((shape) => [shape.value, shape]));
  return (value) => {
    if (Array.isArray(value)) {
      const prefix = value.map((item) => ({ const: item }));
      return { kind: "array", prefix, rest: false, min: value.length, max: value.length };
    }
    if (isObject(value)) {
      const properties = new Map(Object.entries(value).map(([key, part]) => [key, { const: part }]));
      return { ...ANY_OBJECT, properties, required: new Set(properties.keys()), rest: false };
    }
    const exact = exactly(value) as Literal;
    if (!literals.has(exact)) literals.set(exact, literal(exact));
    return literals.get(exact)!;
  };
}

const exactly = (value: Json): Json => (isNumber(value) ? (comparable(value) as Json) : value);

/** As `typeof`, but an integer past 2^53 is a number too. */
export const kindOf = (value: unknown): string => (isNumber(value) ? "number" : typeof value);

/** Anything but these values. */
export function allBut(values: Json[]): Shape[] {
  return ANYTHING.flatMap((shape): Shape[] => {
    if (shape.kind === "literal") return values.some((value) => value === shape.value) ? [] : [shape];
    if (!("except" in shape)) return [shape];
    const except = new Set(values.filter((value) => kindOf(value) === shape.kind).map(exactly));
    return [except.size === 0 ? shape : { ...shape, except }];
  });
}

/** The subschemas that judge the same value as `schema` does, `$ref` and `not` aside. */
export function partsInPlace(schema: SchemaObject): Schema[] {
  const { allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
  const conditional = schema.if === undefined ? [] : [schema.if, schema.then ?? true, schema.else ?? true];
  return [...allOf, ...anyOf, ...oneOf, ...conditional, ...Object.values(dependentSchemas)];
}
