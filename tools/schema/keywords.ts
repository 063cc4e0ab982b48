import { isNumber } from "../json/number.js";
import { isObject } from "../json/value.js";

export type Draft = "04" | "06" | "07" | "2019-09" | "2020-12";

export const TYPE_NAMES = ["null", "boolean", "integer", "number", "string", "array", "object"];

/** The keywords of the normal form that check nothing. */
export const ANNOTATIONS = [
  "title",
  "description",
  "default",
  "examples",
  "deprecated",
  "readOnly",
  "writeOnly",
] as const;

const isString = (value: unknown): value is string => typeof value === "string";
const isSchema = (value: unknown): boolean => typeof value === "boolean" || isObject(value);
const isNames = (value: unknown): value is string[] => Array.isArray(value) && value.every(isString);
const isList = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

/** What a keyword's value can be: the words for it, and its test. Subschemas are tested when they are read. */
export const SHAPES = {
  any: ["any value", () => true],
  string: ["a string", isString],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  number: ["a number", isNumber],
  bound: ["a number", (value) => isNumber(value) || typeof value === "boolean"],
  positive: ["a number above 0", (value) => isNumber(value) && value > 0],
  count: ["a whole number, 0 or more", (value) => isNumber(value) && Number.isInteger(Number(value)) && value >= 0],
  array: ["an array", Array.isArray],
  object: ["an object", isObject],
  names: ["an array of strings", isNames],
  namesByKey: ["an object of arrays of strings", (value) => isObject(value) && Object.values(value).every(isNames)],
  types: ["a type's name, or an array of them", (value) => isString(value) || (isNames(value) && isList(value))],
  schema: ["a schema (an object, true or false)", isSchema],
  schemas: ["an array of one or more schemas", isList],
  schemaOrSchemas: ["a schema, or an array of them", (value) => isSchema(value) || Array.isArray(value)],
  schemasByKey: ["an object of schemas", isObject],
} satisfies Record<string, [words: string, test: (value: unknown) => boolean]>;

export type KeywordShape = keyof typeof SHAPES;
export type Keywords = ReadonlyMap<string, KeywordShape>;

/** The keywords of a draft, by the last segment of their vocabulary's URI. */
export function vocabulariesOf(draft: Draft): Record<string, Record<string, KeywordShape>> {
  const only = (drafts: Draft[], keywords: Record<string, KeywordShape>): Record<string, KeywordShape> =>
    drafts.includes(draft) ? keywords : {};
  const recent: Draft[] = ["2019-09", "2020-12"];
  const since07: Draft[] = ["07", ...recent];
  const since06: Draft[] = ["06", ...since07];
  const unevaluated = only(recent, { unevaluatedItems: "schema", unevaluatedProperties: "schema" });
  return {
    core: {
      $schema: "string",
      ...only(["04"], { id: "string" }),
      $id: "string",
      $ref: "string",
      $comment: "string",
      $defs: "schemasByKey",
      definitions: "schemasByKey",
      ...only(recent, { $anchor: "string", $vocabulary: "object" }),
      ...only(["2019-09"], { $recursiveRef: "string", $recursiveAnchor: "boolean" }),
      ...only(["2020-12"], { $dynamicRef: "string", $dynamicAnchor: "string" }),
    },
    applicator: {
      allOf: "schemas",
      anyOf: "schemas",
      oneOf: "schemas",
      not: "schema",
      ...only(since07, { if: "schema", then: "schema", else: "schema" }),
      ...only(since06, { contains: "schema", propertyNames: "schema" }),
      properties: "schemasByKey",
      patternProperties: "schemasByKey",
      additionalProperties: "schema",
      dependencies: "schemasByKey",
      ...only(recent, { dependentSchemas: "schemasByKey" }),
      ...only(["04", "06", "07", "2019-09"], { items: "schemaOrSchemas", additionalItems: "schema" }),
      ...only(["2020-12"], { items: "schema", prefixItems: "schemas" }),
      ...only(["2019-09"], unevaluated),
    },
    unevaluated,
    validation: {
      type: "types",
      ...only(since06, { const: "any" }),
      enum: "array",
      minimum: "number",
      maximum: "number",
      exclusiveMinimum: "bound",
      exclusiveMaximum: "bound",
      multipleOf: "positive",
      minLength: "count",
      maxLength: "count",
      pattern: "string",
      minItems: "count",
      maxItems: "count",
      uniqueItems: "boolean",
      required: "names",
      minProperties: "count",
      maxProperties: "count",
      ...only(recent, { minContains: "count", maxContains: "count", dependentRequired: "namesByKey" }),
    },
    format: { format: "string" },
    "format-annotation": { format: "string" },
    "format-assertion": { format: "string" },
    content: { contentEncoding: "string", contentMediaType: "string", contentSchema: "schema" },
    "meta-data": {
      title: "string",
      description: "string",
      default: "any",
      examples: "array",
      deprecated: "any",
      readOnly: "boolean",
      writeOnly: "boolean",
    },
  };
}

/** The formats that Assay asserts. Any other is an annotation. */
export const FORMATS = [
  "date-time",
  "date",
  "time",
  "duration",
  "email",
  "idn-email",
  "hostname",
  "idn-hostname",
  "ipv4",
  "ipv6",
  "uri",
  "uri-reference",
  "iri",
  "iri-reference",
  "uri-template",
  "uuid",
  "json-pointer",
  "relative-json-pointer",
  "regex",
] as const;

export type Format = (typeof FORMATS)[number];
