import type { Schema, SchemaObject } from "./bundle.js";
import { keywordsOf } from "./dialect.js";

const SUBSCHEMAS = new Map([...keywordsOf("2020-12")].filter(([, shape]) => shape.startsWith("schema")));

/** The schema with `change` applied to each subschema directly in it. It is the same object if none changed. */
export function mapSubschemas(schema: SchemaObject, change: (part: Schema, keyword: string) => Schema): SchemaObject {
  let result = schema;
  for (const [keyword, value] of Object.entries(schema)) {
    const shape = SUBSCHEMAS.get(keyword);
    if (shape === undefined || value === undefined) continue;
    const before = Object.entries<Schema>(shape === "schema" ? [value] : value);
    const after = before.map(([key, part]) => [key, change(part, keyword)] as const);
    if (after.every(([, part], index) => part === before[index]![1])) continue;
    const parts = after.map(([, part]) => part);
    const changed = shape === "schemasByKey" ? Object.fromEntries(after) : shape === "schema" ? parts[0] : parts;
    result = { ...result, [keyword]: changed };
  }
  return result;
}

/** The subschemas directly in a schema. */
export function childSchemasOf(schema: SchemaObject): Schema[] {
  const children: Schema[] = [];
  for (const keyword in schema) {
    const [shape, value] = [SUBSCHEMAS.get(keyword), schema[keyword as "not"]];
    if (shape === undefined || value === undefined) continue;
    for (const part of shape === "schema" ? [value] : Object.values(value)) children.push(part as Schema);
  }
  return children;
}

/** The schema and every subschema in it, at any depth, outermost first. References are not followed. */
export function subschemasOf(schema: Schema, into: SchemaObject[] = []): SchemaObject[] {
  if (typeof schema === "boolean") return into;
  into.push(schema);
  for (const child of childSchemasOf(schema)) subschemasOf(child, into);
  return into;
}

/** The keys of the definitions that these lead to, themselves included. */
export function reachableFrom(keys: Iterable<string>, definitions: Record<string, Schema>): Set<string> {
  const reached = new Set(keys);
  for (const key of reached) for (const { $ref } of subschemasOf(definitions[key]!)) if ($ref) reached.add($ref);
  return reached;
}

/** The schemas that hold whenever this one does: itself, and what it has through `$ref` and `allOf`. */
export function conjunctsOf(schema: Schema | undefined, definitions: Record<string, Schema>): SchemaObject[] {
  const found = new Set<Schema | undefined>([schema]);
  for (const part of found)
    if (typeof part === "object")
      for (const next of [part.$ref && definitions[part.$ref], ...(part.allOf ?? [])]) if (next) found.add(next);
  return [...found].filter((part) => typeof part === "object");
}

/** What a schema of the form "this, or null" is when it is not null. Any other is itself. */
export function withoutNull(schema: Schema): Schema {
  if (typeof schema === "boolean" || schema.anyOf?.length !== 2) return schema;
  const [first, second] = schema.anyOf;
  return typeof second === "object" && second.type?.join() === "null" ? first! : schema;
}
