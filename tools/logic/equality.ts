import { comparable, isNumber } from "../json/number.js";
import { isObject, type Json } from "../json/value.js";

/** The form in which a `Set` takes equal scalars for one: 1e21 and 10n ** 21n, say. */
export function scalarKey<Value>(value: Value): Value {
  return isNumber(value) ? (comparable(value) as Value) : value;
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalText(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalText).join()}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(scalarKey(value));
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => JSON.stringify(key) + canonicalText(value[key] as Json)).join()}}`;
}
