import { isObject, preview } from "../json/value.js";

const BARE_WORD = /^(?!(null|true|false)$)[a-z][\w:-]*( [A-Z]+( \(\w+\))?)?$/i;

/** The copy lets go of a long text, which a slice of it would keep in memory. */
export const cut = (text: string, width: number): string =>
  text.length > width ? structuredClone(`${text.slice(0, width - 1)}…`) : text;

/** More items or keys than any line has room for. */
const MOST_PARTS = 100;

/** Like JSON, without the quotes that add nothing. It is for one line, and leaves out what could not fit. */
export function brief(value: unknown): string {
  if (typeof value === "string")
    return value.length <= 200 && BARE_WORD.test(value) ? value : preview(value.slice(0, 60), 60);
  if (Array.isArray(value)) return `[${value.slice(0, MOST_PARTS).map(brief).join(", ")}]`;
  if (!isObject(value)) return String(value);
  const keys = Object.keys(value).slice(0, MOST_PARTS);
  return `{${keys.map((key) => `${brief(key)}: ${brief(value[key])}`).join(", ")}}`;
}

/** The start of a value: enough of it to fill a line, however large it is. */
export function opening(value: unknown, replace: (part: unknown) => unknown): unknown {
  const part = replace(value);
  if (typeof part === "string") return cut(part, 200);
  if (Array.isArray(part)) return part.slice(0, MOST_PARTS).map((item) => opening(item, replace));
  if (!isObject(part)) return part;
  const keys = Object.keys(part).slice(0, MOST_PARTS);
  return Object.fromEntries(keys.map((key) => [key.slice(0, 200), opening(part[key], replace)]));
}

/** A reply in a few words. */
export function summary(reply: unknown): string {
  if (Array.isArray(reply)) return `${reply.length} ${reply.length === 1 ? "item" : "items"}`;
  if (!isObject(reply)) return brief(reply);
  // Most replies have one status beside their data, which says enough.
  const [first, ...rest] = Object.values(reply).filter((child) => typeof child !== "object");
  return typeof first === "string" && rest.length === 0 ? brief(first) : cut(brief(reply), 60);
}

const NEAR_MS = 100_000_000_000;

/** Writes epoch times within a few years of `start` as `t0`, `t0+1000` and so on, since no one can subtract them by eye. */
export function withRelativeTimes(text: string, start: number): string {
  return text.replace(/(?<![\w.])\d{13}(?![\w.])/g, (digits) => {
    const offset = Number(digits) - start;
    if (Math.abs(offset) > NEAR_MS) return digits;
    return offset === 0 ? "t0" : `t0${offset > 0 ? "+" : ""}${offset}`;
  });
}
