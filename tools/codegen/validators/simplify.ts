import { jsonEqual } from "../../json/value.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { vocabulariesOf } from "../../schema/keywords.js";
import { hasType } from "./runtime/assertions.js";

const { applicator, unevaluated, validation } = vocabulariesOf("2020-12");
const SHAPES = new Map(
  Object.entries({ $ref: "string", format: "string", ...validation, ...applicator, ...unevaluated }),
);

/** The same schema without annotations or needless wrappers, and with `const` as an `enum` of one. */
export function simplify(schema: Schema): Schema {
  if (typeof schema === "boolean") return schema;
  const kept = Object.entries(schema).filter(([keyword, value]) => SHAPES.has(keyword) && value !== undefined);
  const { const: only, ...rest } = Object.fromEntries(kept.map(simplifyKeyword)) as SchemaObject;
  if (only !== undefined) rest.enum = (rest.enum ?? [only]).filter((option) => jsonEqual(option, only));
  if (rest.enum?.every((option) => rest.type?.some((type) => hasType(option, type)))) delete rest.type;
  if (rest.anyOf) rest.anyOf = rest.anyOf.flatMap((branch) => sole(branch, "anyOf") ?? [branch]);
  const wrapped = sole(rest, "allOf") ?? sole(rest, "anyOf") ?? sole(rest, "oneOf");
  if (wrapped?.length === 1) return wrapped[0]!;
  return Object.keys(rest).length === 0 ? true : rest;
}

function simplifyKeyword([keyword, value]: [string, unknown]): [string, unknown] {
  const shape = SHAPES.get(keyword);
  if (shape === "schema") return [keyword, simplify(value as Schema)];
  if (shape === "schemas") return [keyword, (value as Schema[]).map(simplify)];
  if (shape !== "schemasByKey") return [keyword, value];
  return [keyword, Object.fromEntries(Object.entries(value as object).map(([key, part]) => [key, simplify(part)]))];
}

function sole(schema: Schema, keyword: "allOf" | "anyOf" | "oneOf"): Schema[] | undefined {
  return typeof schema === "object" && Object.keys(schema).length === 1 ? schema[keyword] : undefined;
}
