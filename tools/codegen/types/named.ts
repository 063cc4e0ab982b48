// Types that say only what the author named, as is the habit with OpenAPI.
import { isNegation } from "../../logic/complement.js";
import type { ObjectShape } from "./shape.js";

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
