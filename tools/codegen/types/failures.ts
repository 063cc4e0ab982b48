import { complementOf, not } from "../../logic/complement.js";
import { KINDS } from "../../logic/kinds.js";
import type { Schema, SchemaObject, TypeName } from "../../schema/bundle.js";

const TYPES: TypeName[] = ["object", "array", "string", "number", "boolean", "null"];

/** The ways to fail `schema`, as far as a type can show them. Together they admit at least every value that it rejects. */
export function waysToFail(schema: SchemaObject, definitions: Record<string, Schema>): Schema[] {
  // The pairs of branches that overlap would multiply the union, and rule out next to nothing.
  if (schema.oneOf) return [true];
  const options = complementOf(schema, definitions);
  // Of a broken bound, pattern or item, all that a type can say is the kind of value.
  const type = TYPES.filter((name) => options.some(({ kinds = 0 }) => kinds & KINDS[name]));
  const others = options.flatMap(({ kinds, all = [], none = [], unless }): Schema[] => {
    if (kinds !== undefined) return [];
    const parts = unless ? [{ not: unless }] : [...all, ...none.map(not)];
    return parts.length === 1 ? parts : [{ allOf: parts }];
  });
  return [{ type }, ...others];
}
