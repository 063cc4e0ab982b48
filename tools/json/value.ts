import { comparable } from "./number.js";
import { jsonText } from "./text.js";

/** An integer past 2^53 is a `bigint`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** The keys and indexes that lead from the top of a value to a part of it. */
export type Path = readonly (string | number)[];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An own property or element, so that `constructor` is not found on every object. */
export function childOf(value: unknown, key: string | number): unknown {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
  return Array.isArray(value) && key === "length" ? undefined : (value as Record<string, unknown>)[key];
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>(childOf, value);
}

/** A copy with one part replaced, or removed when `part` is undefined. What is untouched is shared. */
export function withValueAt(value: unknown, path: Path, part: unknown): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return part;
  const child = withValueAt(childOf(value, key), rest, part);
  if (Array.isArray(value)) return value.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
  const copy = { ...(value as object), [key]: child };
  if (child === undefined) delete copy[key];
  return copy;
}

/** A copy in which `part` stands under another key, in place of the one at `path`. */
export const withKeyAt = (value: unknown, path: Path, key: unknown, part: unknown): unknown =>
  withValueAt(withValueAt(value, path, undefined), path.with(-1, String(key)), part);

/** Equality of JSON values: key order does not count, and a key that holds undefined is absent. */
export function jsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== typeof b) return comparable(a) === comparable(b);
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => jsonEqual(item, b[i]));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!jsonEqual(a[key], childOf(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** A value on one line for a message, cut to `width` characters. */
export function preview(value: unknown, width = 80): string {
  const text = jsonText(value) ?? "nothing";
  return text.length <= width ? text : `${text.slice(0, width - 1)}…`;
}
