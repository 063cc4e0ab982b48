import { isObject, preview } from "../json/value.js";

const BARE_WORD = /^(?!(null|true|false)$)[a-z][\w:-]*( [A-Z]+( \(\w+\))?)?$/i;

export const cut = (text: string, width: number): string =>
  text.length > width ? `${text.slice(0, width - 1)}…` : text;

/** Like JSON, without the quotes that add nothing. */
export function brief(value: unknown): string {
  if (typeof value === "string") return BARE_WORD.test(value) ? value : preview(value, 60);
  if (Array.isArray(value)) return `[${value.map(brief).join(", ")}]`;
  if (!isObject(value)) return String(value);
  const fields = Object.entries(value).map(([key, child]) => `${brief(key)}: ${brief(child)}`);
  return `{${fields.join(", ")}}`;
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
