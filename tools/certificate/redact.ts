import { hiding } from "../targets/secrets.js";
import { isObject } from "../json/value.js";
import type { TargetOptions } from "../targets/options.js";

/** A server may echo a secret in a reply. That is judged as it came, and hidden only here, on its way to a report. */
export function redacted<Value>(whole: Value, { url, headers = {} }: TargetOptions): Value {
  if (url === undefined) return whole;
  const hide = hiding(url, headers);
  function copy(value: unknown, inReply: boolean): unknown {
    if (typeof value === "string") return hide(value);
    if (Array.isArray(value)) return value.map((item) => copy(item, inReply));
    if (!isObject(value)) return value;
    // Only the keys in a reply are the server's.
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [inReply ? hide(key) : key, copy(child, inReply || key === "reply")]),
    );
  }
  return copy(whole, false) as Value;
}
