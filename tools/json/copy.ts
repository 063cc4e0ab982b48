import { fromBigInt } from "./number.js";
import { jsonText, parseJsonText } from "./text.js";

const MAX_DIRECT_DEPTH = 64;

/** The value as it would arrive over the wire. Plain data is copied directly, which is several times faster. */
export function copyJson(value: unknown, depth = 0): unknown {
  if (typeof value === "string" || typeof value === "boolean" || value === null || value === undefined) return value;
  if (typeof value === "number") return Number.isFinite(value) ? value + 0 : null;
  if (typeof value === "bigint") return fromBigInt(value);
  if (typeof value === "object" && depth < MAX_DIRECT_DEPTH && !("toJSON" in value)) {
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      for (const item of value) items.push(copyJson(item, depth + 1) ?? null);
      return items;
    }
    if (Object.getPrototypeOf(value) === Object.prototype && !Object.hasOwn(value, "__proto__")) {
      const copy: Record<string, unknown> = {};
      for (const key in value) {
        const child = copyJson((value as Record<string, unknown>)[key], depth + 1);
        if (child !== undefined) copy[key] = child;
      }
      return copy;
    }
  }
  const text = jsonText(value);
  return text === undefined ? undefined : parseJsonText(text);
}
