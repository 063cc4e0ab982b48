import type { JsonNumber } from "../json/number.js";
import type { Json } from "../json/value.js";

export type TypeName = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

/** A normalised schema: 2020-12 keywords only, whatever dialect it was written in. */
export type Schema = boolean | SchemaObject;

export interface SchemaObject {
  /** The key of a definition in the same bundle. Anchors, URIs and dynamic references are already resolved. */
  $ref?: string;
  type?: TypeName[];
  const?: Json;
  enum?: Json[];

  minimum?: JsonNumber;
  maximum?: JsonNumber;
  exclusiveMinimum?: JsonNumber;
  exclusiveMaximum?: JsonNumber;
  multipleOf?: JsonNumber;

  minLength?: number;
  maxLength?: number;
  /** Compiles with the `u` flag. */
  pattern?: string;
  /** Present only when it is asserted. */
  format?: string;
  /** A format that checks nothing here, such as `int32` or `password`. Other validators may assert it. */
  unassertedFormat?: string;
  /** How the value is written, which no validator checks. Kept only for a comparison of APIs. */
  encoding?: ValueEncoding;

  prefixItems?: Schema[];
  items?: Schema;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  unevaluatedItems?: Schema;

  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  propertyNames?: Schema;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Record<string, Schema>;
  minProperties?: number;
  maxProperties?: number;
  unevaluatedProperties?: Schema;

  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;

  title?: string;
  description?: string;
  default?: Json;
  examples?: Json[];
  deprecated?: boolean;
  readOnly?: boolean;
  writeOnly?: boolean;
}

export interface ValueEncoding {
  contentEncoding?: Json;
  contentMediaType?: Json;
  /** The key of a definition. */
  contentSchema?: string;
  /** Of a list inside a list, in Swagger. */
  collectionFormat?: Json;
  xml?: Json;
}

/** Schemas resolved and normalised once, as plain JSON. Validators, types, arbitraries and diffs all read this. */
export interface Bundle {
  /** Every named definition and every other target of a `$ref`. Keys are PascalCase identifiers. */
  definitions: Record<string, Schema>;
  /** The keys that the author named, which `gen` exports. */
  exported: string[];
  /** The key of the root schema, or of the definition that was asked for. */
  root?: string;
}
