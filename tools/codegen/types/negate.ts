import type { Schema, SchemaObject, TypeName } from "../../schema/bundle.js";

const TYPES: TypeName[] = ["object", "array", "string", "number", "boolean", "null"];

/** Keywords whose failure no type can show: all that is known of the value is what the keyword applies to. */
const OPAQUE: [TypeName, RegExp][] = [
  ["number", /^((exclusiveM|m)(in|ax)imum|multipleOf|format)$/],
  ["string", /^((min|max)Length|pattern|format)$/],
  ["array", /^(items|contains|\w+Items)$/],
  ["object", /^(propertyNames|dependent\w+|\w+Properties)$/],
];

/** The ways to fail `schema`. Together they admit at least every value that it rejects. */
export function waysToFail(schema: SchemaObject, definitions: Record<string, Schema>): Schema[] {
  const { $ref, type = TYPES, required = [], properties = {}, allOf = [], anyOf, oneOf } = schema;
  const keywords = Object.keys(schema);
  const types = TYPES.filter(
    (name) =>
      !type.includes(name) || OPAQUE.some(([of, opaque]) => of === name && keywords.some((each) => opaque.test(each))),
  );
  const ways: Schema[] = [{ type: types }, ...allOf.map(not)];
  if (!types.includes("object"))
    for (const key of new Set([...required, ...Object.keys(properties)])) {
      const wrong = Object.hasOwn(properties, key) && not(properties[key]!);
      ways.push({ type: ["object"], properties: { [key]: wrong }, required: required.includes(key) ? [] : [key] });
    }
  if (schema.const !== undefined) ways.push({ not: { enum: [schema.const] } });
  if (schema.enum) ways.push({ not: { enum: schema.enum } });
  if ($ref !== undefined) ways.push(not(definitions[$ref]!));
  if (schema.not !== undefined) ways.push(schema.not);
  if (anyOf) ways.push({ allOf: anyOf.map(not) });
  if (oneOf) ways.push(true);
  if (schema.if !== undefined)
    ways.push({ if: schema.if, then: not(schema.then ?? true), else: not(schema.else ?? true) });
  return ways;
}

const negations = new WeakMap<SchemaObject, SchemaObject>();

/** Whether `not` made this schema, so that the author never wrote it. */
export function isDerived(schema: SchemaObject): boolean {
  return typeof schema.not === "object" && negations.get(schema.not) === schema;
}

/** The same object for the same schema, so that what is known of it is found again. */
export function not(schema: Schema): Schema {
  if (typeof schema === "boolean") return !schema;
  if (!negations.has(schema)) negations.set(schema, { not: schema });
  return negations.get(schema)!;
}
