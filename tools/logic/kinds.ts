import type { Bundle, Schema, SchemaObject, TypeName } from "../schema/bundle.js";
import { memoised } from "../json/memo.js";

/** A set of JSON's kinds of value, a bit for each. Numbers are two kinds, so that "not an integer" is a set too. */
export type Kinds = number;

export const NULL = 1;
export const BOOLEAN = 2;
export const INTEGER = 4;
export const FRACTION = 8;
export const NUMBER = INTEGER | FRACTION;
export const STRING = 16;
export const ARRAY = 32;
export const OBJECT = 64;
export const ANY = 127;

export const KINDS: Record<TypeName, Kinds> = {
  null: NULL,
  boolean: BOOLEAN,
  integer: INTEGER,
  number: NUMBER,
  string: STRING,
  array: ARRAY,
  object: OBJECT,
};

export function kindsOf(types: readonly TypeName[] | undefined): Kinds {
  return types?.reduce((kinds, type) => kinds | KINDS[type], 0) ?? ANY;
}

export function kindOf(value: unknown): Kinds {
  if (typeof value === "string") return STRING;
  if (typeof value === "number") return Number.isInteger(value) ? INTEGER : FRACTION;
  if (typeof value === "boolean") return BOOLEAN;
  if (typeof value === "bigint") return INTEGER;
  return value === null ? NULL : Array.isArray(value) ? ARRAY : OBJECT;
}

/** At least the kinds that a schema's values have. */
export const kindsIn = memoised((bundle: Bundle): ((schema: Schema) => Kinds) => {
  const of = (schema: Schema): Kinds => (typeof schema === "boolean" ? (schema ? ANY : 0) : ofObject(schema));
  const ofObject = memoised((schema: SchemaObject): Kinds => {
    const { $ref, allOf = [], anyOf, oneOf } = schema;
    const values = schema.const === undefined ? schema.enum : [schema.const];
    const unions = [values?.map(kindOf), anyOf?.map(of), oneOf?.map(of)].map(
      (kinds) => kinds?.reduce((a, b) => a | b, 0) ?? ANY,
    );
    const parts = [...allOf, $ref === undefined || (bundle.definitions[$ref] as Schema)].map(of);
    return [...unions, ...parts].reduce((a, b) => a & b, kindsOf(schema.type));
  });
  return of;
});
