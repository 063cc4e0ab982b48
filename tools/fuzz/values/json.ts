import { isObject, type Json } from "../../json/value.js";
import type { Random } from "../../json/random.js";
import type { Names } from "./names.js";

/** Values that are falsy, or that a column, a cast or a second round of parsing changes. */
const ODD_VALUES: readonly Json[] = [
  null, false, true, 0, 1, -1, 0.1, 1.5, 1e-7, 0.1 + 0.2, 2 ** 31, Number.MAX_SAFE_INTEGER,
  [], {}, "", "0", "1", "null", "true", "{}", '{"a":1}', "text", " padded ", "a\r\nb", "\\u0041",
  "2026-01-01T00:00:00.000Z", "2026-01-01T00:00:00Z", "2026-01-01T02:00:00+02:00",
]; // prettier-ignore
const KEYS = ["a", "a", "b", "b", "c", "A", "aa", "10", "9", "", "a.b", "length", "__proto__", "$a", "a_b", "aB"];

export function drawJson(random: Random, names: Names, depth = 0): Json {
  const shape = random.integer(0, depth < 3 ? 9 - 2 * depth : 3);
  if (shape < 3) return random.pick(ODD_VALUES);
  if (shape === 3)
    return random.chance(0.01) ? "long ".repeat(random.pick([60, 60, 900, 900, 14_000])) : names.name("text");
  const children = Array.from({ length: random.integer(0, 3) }, () => drawJson(random, names, depth + 1));
  return shape === 4 || shape === 9
    ? children
    : Object.fromEntries(children.map((child) => [random.pick(KEYS), child]));
}

/** The same JSON value with its keys in another order, at the top, deep down or both. */
export function respell(random: Random, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => respell(random, item));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, respell(random, child)]);
  return Object.fromEntries(random.chance(0.7) ? entries.reverse() : entries);
}
