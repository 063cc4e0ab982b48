import { isNumber } from "../../json/number.js";
import { sum } from "../../logic/decimal.js";
import type { Json } from "../../json/value.js";

const CHARS = "abcdef0123456789ghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.:/ é";
const RUNS = ["0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const LAST_CHARS = 40;

/** Strings that differ from this one in one character, from the end. */
export function* variantsOf(value: Json, limit: number): Iterable<string> {
  const text = value as string;
  for (const char of CHARS)
    for (let at = text.length - 1; at >= Math.max(0, text.length - LAST_CHARS); at--) {
      if (limit-- <= 0) return;
      yield text.slice(0, at) + char + text.slice(at + 1);
    }
}

/** A value a little past this one that fits, found as an odometer turns. It need not be there. */
export function successorOf(value: Json, fits: (next: Json) => boolean): Json | undefined {
  if (isNumber(value)) return [sum(value, 1), sum(value, -1)].find(fits);
  if (typeof value === "string") return nextText(value, fits);
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const whole = (it: Json): Json => (Array.isArray(value) ? value.with(Number(key), it) : { ...value, [key]: it });
    const next = successorOf(member, (it) => fits(whole(it)));
    if (next !== undefined) return whole(next);
  }
  return undefined;
}

function nextText(text: string, fits: (next: Json) => boolean): string | undefined {
  let tail = "";
  for (let at = text.length - 1; at >= Math.max(0, text.length - LAST_CHARS); at--) {
    const run = RUNS.find((it) => it.includes(text[at]!));
    const turned = run?.[run.indexOf(text[at]!) + 1];
    if (turned && fits(text.slice(0, at) + turned + tail)) return text.slice(0, at) + turned + tail;
    tail = (run?.[0] ?? text[at]) + tail;
  }
  return [`a${tail}`, `${tail}a`].find(fits);
}
