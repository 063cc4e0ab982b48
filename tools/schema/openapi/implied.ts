import type { Schema, SchemaObject } from "../bundle.js";
import { conjunctsOf, mapSubschemas, subschemasOf } from "../parts.js";

/** Keywords that show, with no `type`, that values other than objects are meant. */
const HINTS = "const enum items prefixItems format pattern minLength maxLength minimum maximum".split(" ");

const namesOtherKinds = (schema: SchemaObject): boolean =>
  schema.type ? schema.type.some((name) => name !== "object") : HINTS.some((keyword) => keyword in schema);

const isUntypedObject = ({ type, properties = {} }: SchemaObject): boolean =>
  type === undefined && Object.keys(properties).length > 0;

/** Whether these schemas of one value name its properties, and no other kind of value. */
export const implyObject = (parts: SchemaObject[]): boolean =>
  parts.some(isUntypedObject) && !parts.some(namesOtherKinds);

/**
 * By the letter, `properties` with no `type` passes every value that is no object. Authors of OpenAPI documents mean an
 * object by it. Gives those of the definitions that change when each such schema says so.
 */
export function withImpliedObjects(
  keys: Iterable<string>,
  definitions: Record<string, Schema>,
): Record<string, Schema> {
  const holders = [...keys].filter((key) => subschemasOf(definitions[key]!).some(isUntypedObject));
  if (holders.length === 0) return {};

  /** The schema, and every other that describes the same value. */
  function inPlace(schema: SchemaObject): SchemaObject[] {
    const found = new Set<Schema | undefined>([schema]);
    for (const each of found) {
      if (typeof each !== "object") continue;
      const { $ref = "", allOf = [], anyOf = [], oneOf = [] } = each;
      for (const next of [definitions[$ref], ...allOf, ...anyOf, ...oneOf, each.then, each.else]) found.add(next);
    }
    return [...found].filter((it) => typeof it === "object");
  }
  // Beside `type: [object, "null"]`, a schema must go on passing null.
  const kept = new Set(
    Object.values(definitions)
      .flatMap((schema) => subschemasOf(schema))
      .filter((schema) => conjunctsOf(schema, definitions).some(namesOtherKinds))
      .flatMap(inPlace),
  );
  function typed(schema: Schema, keyword?: string): Schema {
    if (typeof schema === "boolean" || keyword === "not" || keyword === "if") return schema;
    const inner = mapSubschemas(schema, typed);
    const isObject = isUntypedObject(schema) && !kept.has(schema) && implyObject(inPlace(schema));
    return isObject ? { type: ["object"], ...inner } : inner;
  }
  return Object.fromEntries(holders.map((key) => [key, typed(definitions[key]!)]));
}
