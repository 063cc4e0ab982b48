import { comparable, isNumber, type JsonNumber } from "../../../json/number.js";
import { isObject, jsonEqual, preview } from "../../../json/value.js";
import type { Schema, SchemaObject, TypeName } from "../../../schema/bundle.js";
import { codePoints, isMultiple, presentKeys } from "./checks.js";
import { counted, describe, type Fault } from "./fault.js";

export type FormatTest = RegExp | ((text: string) => boolean);

export function fault(expected: string, found: string, path: Fault["path"] = []): Fault {
  return { kind: "other", path, expected: [expected], found };
}

/** A value of the wrong type, or not among those listed. Nothing else about it is worth saying. */
export function mismatch(schema: SchemaObject, value: unknown): Fault | undefined {
  if (schema.enum && !schema.enum.some((option) => jsonEqual(option, value))) {
    const typed = typeof value === "string" ? value : undefined;
    return { kind: "value", path: [], expected: [], values: schema.enum, found: describe(value), typed };
  }
  if (!schema.type || schema.type.some((type) => hasType(value, type))) return undefined;
  const expected = schema.type.map((type) => (type === "null" ? type : `${/^[aio]/.test(type) ? "an" : "a"} ${type}`));
  return { kind: "type", path: [], expected, found: describe(value) };
}

export function hasType(value: unknown, type: TypeName): boolean {
  if (typeof value === "bigint") return type === "integer" || type === "number";
  if (type === "integer") return Number.isInteger(value);
  if (type === "number") return Number.isFinite(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

/** The first bound, pattern or format that the value itself breaks. */
export function brokenLimit(schema: SchemaObject, value: unknown, format?: FormatTest): Fault | undefined {
  if (Array.isArray(value)) return outside(value.length, schema.minItems, schema.maxItems, "item");
  const { minProperties: min, maxProperties: max } = schema;
  if (isObject(value))
    return (min ?? max) === undefined ? undefined : outside(presentKeys(value).length, min, max, "key");
  const expected = typeof value === "string" ? unmetByText(schema, value, format) : unmetByNumber(schema, value);
  if (expected !== undefined) return fault(expected, describe(value));
  if (typeof value !== "string") return undefined;
  const length = outside(codePoints(value), schema.minLength, schema.maxLength, "character");
  return length && { ...length, found: `${length.found}: ${describe(value)}` };
}

export function outside(count: number, min = 0, max = Infinity, noun: string): Fault | undefined {
  if (count >= min && count <= max) return undefined;
  const bound = min === max ? "exactly" : count < min ? "at least" : "at most";
  return fault(`${bound} ${counted(count < min ? min : max, noun)}`, String(count));
}

function unmetByText(schema: SchemaObject, text: string, format?: FormatTest): string | undefined {
  if (format && !(format instanceof RegExp ? format.test(text) : format(text)))
    return `a string in ${schema.format} format`;
  return schema.pattern === undefined || matches(schema.pattern, text)
    ? undefined
    : `a string matching /${schema.pattern}/`;
}

function unmetByNumber(schema: SchemaObject, value: unknown): string | undefined {
  if (!isNumber(value)) return undefined;
  const exact: JsonNumber = comparable(value);
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  if (minimum !== undefined && !(exact >= comparable(minimum))) return `at least ${minimum}`;
  if (maximum !== undefined && !(exact <= comparable(maximum))) return `at most ${maximum}`;
  if (exclusiveMinimum !== undefined && !(exact > comparable(exclusiveMinimum))) return `more than ${exclusiveMinimum}`;
  if (exclusiveMaximum !== undefined && !(exact < comparable(exclusiveMaximum))) return `less than ${exclusiveMaximum}`;
  return schema.multipleOf && !isMultiple(value, schema.multipleOf) ? `a multiple of ${schema.multipleOf}` : undefined;
}

export function matches(pattern: string, text: string): boolean {
  return RegExp(pattern, "u").test(text);
}

/** Why a value may not match the schema under a `not`, pointing at a key where that schema is about one. */
export function forbidden(schema: Schema, value: unknown, holds: (part: Schema) => boolean): Fault {
  const {
    anyOf,
    enum: values,
    required = [],
    properties = {},
    type: _,
    ...rest
  } = schema === true ? {} : (schema as SchemaObject);
  const isPlain = Object.keys(rest).length === 0;
  if (isPlain && anyOf) return forbidden(anyOf.find(holds)!, value, holds);
  if (isPlain && values) return fault(`anything but ${preview(values).slice(1, -1)}`, describe(value));
  const key = required.at(-1);
  if (!isPlain || key === undefined || !isObject(value))
    return fault(`no match for ${preview(schema)}`, describe(value));
  const withValue = (name: string): string =>
    preview(name) + (Object.hasOwn(properties, name) ? ` with ${describe(value[name])}` : "");
  const beside = required.slice(0, -1).map((other) => ` beside ${withValue(other)}`);
  return { kind: "unexpected", path: [key], expected: [], found: withValue(key) + beside.join(" and"), typed: key };
}

export function ambiguous(branches: Schema[], held: boolean[]): Fault {
  const names = branches.map((branch, index) => {
    const { $ref, required = [] } = branch as SchemaObject;
    return (
      $ref ?? (required.length > 0 ? `the one that requires ${preview(required).slice(1, -1)}` : `oneOf[${index}]`)
    );
  });
  const matched = names.filter((_, index) => held[index]).slice(0, 5);
  return fault("a match for exactly one branch of oneOf", `matches for ${matched.join(" and ")}`);
}
