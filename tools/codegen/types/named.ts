// Types that say only what the author named, as is the habit with OpenAPI.
import { isNegation } from "../../logic/complement.js";
import type { Schema, SchemaObject } from "../../schema/bundle.js";
import { isLiteral, isObjectShape, kindOf, partsInPlace, type ObjectShape, type Shape } from "./shape.js";

/** Keywords that show, with no `type`, that values other than objects are meant. */
const HINTS = "const enum items prefixItems format pattern minLength maxLength minimum maximum".split(
  " ",
) as (keyof SchemaObject)[];

/** Whether the object names some keys, and allows others only because it says nothing of them. */
export function namesItsKeys({ properties, patterns, rest, invitesKeys }: ObjectShape): boolean {
  return rest === true && !invitesKeys && patterns.length === 0 && [...properties.values()].some(Boolean);
}

/** A member of a `oneOf` also has the keys of the others, with the values that those refuse. No author named that. */
export function withoutRivalKeys(shape: ObjectShape): ObjectShape {
  const own = [...shape.properties].filter(([, schema]) => typeof schema === "boolean" || !isNegation(schema));
  if (own.length === shape.properties.size || shape.rest !== true) return shape;
  const properties = new Map(own);
  return { ...shape, properties, required: new Set([...shape.required].filter((key) => properties.has(key))) };
}

/** `properties` with no `type` passes every value that is no object. Keeps only the kinds that the schema names. */
export function namedKinds(shapes: Shape[], schema: Schema, definitions: Record<string, Schema>): Shape[] {
  const objects = shapes.filter(isObjectShape);
  if ([0, shapes.length].includes(objects.length) || objects.some(({ properties }) => properties.size === 0))
    return shapes;
  const kinds = new Set(["object"]);
  const found = new Set([schema]);
  for (const each of found) {
    if (typeof each === "boolean") continue;
    if (!each.type && HINTS.some((keyword) => keyword in each)) return shapes;
    for (const name of each.type ?? []) kinds.add(name === "integer" ? "number" : name);
    for (const part of partsInPlace(each)) found.add(part);
    if (each.$ref !== undefined) found.add(definitions[each.$ref]!);
  }
  return shapes.filter((shape) =>
    kinds.has(isLiteral(shape) ? (shape.value === null ? "null" : kindOf(shape.value)) : shape.kind),
  );
}
