import type { Random } from "../../json/random.js";
import type { Json, JsonObject } from "../../json/value.js";
import type { Schema } from "../../schema/bundle.js";
import {
  allOf,
  type Alternative,
  declaredKeys,
  requiredKeys,
  schemasAtKey,
  sizeRange,
} from "../../logic/alternative.js";
import { isInherited, type SchemaJudge } from "../../logic/judge.js";
import { VALID } from "../../logic/verdict.js";
import type { ValueDraw } from "./draw.js";

interface DrawnKey {
  key: string;
  required: boolean;
  draw?: ValueDraw;
}

/** A name for a key that the schema does not declare, when nothing says what it should look like. */
export const PLAIN_KEY: Schema = { type: ["string"], pattern: "^[a-z]{3,8}$" };
const ANY_KEY: Schema = { type: ["string"], pattern: "^[^\\n]*$" };
export const MOST_KEYS = 100_000;
/** Of a very wide object, about this many optional keys are drawn at a time. */
const USUAL_KEYS = 40;

function put(object: JsonObject, key: string, value: Json): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function objectDraw(
  alternative: Alternative,
  drawOf: (schemas: readonly Schema[]) => ValueDraw,
  judge: SchemaJudge,
): ValueDraw {
  const { min, max } = sizeRange(alternative, "Properties");
  const names = allOf(alternative, "propertyNames");
  const isAllowed = (key: string): boolean => names.every((schema) => judge(schema, key) === VALID);
  const required = new Set(requiredKeys(alternative));
  if (Math.max(min, required.size) > Math.min(max, MOST_KEYS) || ![...required].every(isAllowed))
    return () => undefined;

  const listed = new Set([...declaredKeys(alternative), ...required]);
  const members: DrawnKey[] = [...listed].filter(isAllowed).map((key) => ({ key, required: required.has(key) }));
  const optional = members.filter((member) => !member.required);
  const inherited = new Set(optional.filter(({ key }) => isInherited(key)));
  const valueOf = (member: DrawnKey, random: Random, size: number): Json | undefined =>
    (member.draw ??= drawOf(schemasAtKey(alternative, member.key)))(random, size - 1);

  const parts = [...alternative.parts.map(({ schema }) => schema), ...alternative.unless];
  const patterns = parts.flatMap((schema) => Object.keys(schema.patternProperties ?? {}));
  const rest = parts.flatMap((schema) => schema.additionalProperties ?? schema.unevaluatedProperties ?? []);
  const isMap =
    patterns.length + names.length + alternative.unless.length > 0 || rest.some(isConstraint) || listed.size === 0;
  const isClosed = allOf(alternative, "additionalProperties").includes(false);
  const keyShapes: Schema[] = patterns.map((pattern) => ({ type: ["string"], pattern }));
  if (!isClosed) keyShapes.push(names.length > 0 || alternative.unless.length > 0 ? ANY_KEY : PLAIN_KEY);
  const keyDraws: ValueDraw[] = [];

  function addUndeclared(object: JsonObject, random: Random, size: number): boolean {
    if (keyShapes.length === 0) return false;
    const shape = random.below(keyShapes.length);
    const key = (keyDraws[shape] ??= drawOf([keyShapes[shape] as Schema, ...names]))(random, 1);
    if (typeof key !== "string" || key in object || listed.has(key)) return false;
    const value = drawOf(schemasAtKey(alternative, key))(random, Math.min(size - 1, isMap ? Infinity : 0));
    if (value !== undefined) object[key] = value;
    return value !== undefined;
  }

  return (random, size) => {
    const object: JsonObject = {};
    const share = size <= 0 ? 0 : Math.min(random.fraction() * 1.2, USUAL_KEYS / optional.length);
    let count = required.size;
    for (const member of members) {
      if (!member.required && !(count < max && (random.chance(share) || inherited.has(member)))) continue;
      const value = valueOf(member, random, size);
      if (value === undefined && member.required) return undefined;
      if (value === undefined) continue;
      put(object, member.key, value);
      if (!member.required) count++;
    }
    const extras = size <= 0 ? 0 : isMap ? random.below(4) : Number(random.chance(0.05));
    for (let i = 0; i < extras && count < max; i++) if (addUndeclared(object, random, size)) count++;
    if (count >= min) return object;

    for (const member of random.shuffled(optional)) {
      const value = count < min && !Object.hasOwn(object, member.key) ? valueOf(member, random, size) : undefined;
      if (value === undefined) continue;
      put(object, member.key, value);
      count++;
    }
    for (let tries = 20 + 10 * min; count < min && tries > 0; tries--) if (addUndeclared(object, random, size)) count++;
    return count >= min ? object : undefined;
  };
}

function isConstraint(schema: Schema): boolean {
  return typeof schema === "object";
}
