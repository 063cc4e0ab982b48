import { fromBigInt, type JsonNumber } from "../json/number.js";
import { isObject, type Json } from "../json/value.js";

/** Shorter lists: halves first, down to single items. */
function* shortened<T>(items: readonly T[]): Iterable<T[]> {
  for (let cut = items.length; cut > 0; cut >>= 1)
    for (let at = 0; at + cut <= items.length && at < 64 * cut; at += cut) yield items.toSpliced(at, cut);
}

function* smallerNumbers(number: number): Iterable<number> {
  if (number === 0) return;
  yield 0;
  if (!Number.isInteger(number)) return yield Math.trunc(number) + 0;
  for (let gap = Math.trunc(number / 2); gap !== 0 && number - gap !== number; gap = Math.trunc(gap / 2))
    yield number - gap;
  // The steps above miss most multiples of anything.
  for (let gap = 2; gap <= Math.min(100, Math.abs(number) - 1); gap++)
    if (number % gap === 0) yield* [number / gap, number - gap * Math.sign(number)];
}

function* smallerBigInts(integer: bigint): Iterable<JsonNumber> {
  for (let gap = integer; gap !== 0n; gap /= 2n) yield fromBigInt(integer - gap);
}

function* smallerStrings(text: string): Iterable<string> {
  const chars = Array.from(text);
  for (const shorter of shortened(chars)) yield shorter.join("");
  for (const [at, char] of chars.slice(0, 64).entries())
    for (const plainer of char === "a" ? "" : char === "0" ? "a" : char === "A" ? "a0" : "a0A")
      yield chars.with(at, plainer).join("");
}

/** Values that are strictly simpler than this one, the boldest first. Most need not fit its schema. */
export function* simplerThan(value: Json): Generator<Json> {
  if (value === true) yield false;
  if (typeof value === "number") yield* smallerNumbers(value);
  if (typeof value === "bigint") yield* smallerBigInts(value);
  if (typeof value === "string") yield* smallerStrings(value);
  if (typeof value !== "object" || value === null) return;
  // In a recursive schema a part can stand for the whole.
  for (const part of Object.values(value))
    yield* Array.isArray(part) ? part.filter(isObject) : isObject(part) ? [part] : [];
  if (Array.isArray(value)) {
    yield* shortened(value);
    for (const [at, item] of value.entries()) for (const simpler of simplerThan(item)) yield value.with(at, simpler);
    return;
  }
  const entries = Object.entries(value);
  for (const fewer of shortened(entries)) yield Object.fromEntries(fewer);
  for (const [key, member] of entries) for (const simpler of simplerThan(member)) yield { ...value, [key]: simpler };
}
