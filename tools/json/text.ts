import { numberIn, type JsonNumber } from "./number.js";

// This file is copied into generated code, where a bundler drops an unused constant only if it is a literal.
export const MAX_DEPTH = 256;
export const TOO_DEEP = "nested deeper than the limit of 256 levels";
/** Keys count too. Bytes alone do not bound memory: `{},` is three bytes of text and over sixty of heap. */
export const MAX_VALUES = 5_000_000;

/** Text that may well be JSON, but is past a limit. */
export class JsonLimitError extends RangeError {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** `JSON.parse`, with integers past 2^53 as `bigint`. Throws a `SyntaxError` or a `JsonLimitError`. */
export function parseJsonText(text: string, maxValues: number = MAX_VALUES): unknown {
  return parseCountingKeys(text, maxValues).value;
}

/** Also says how many keys the text has, which is more than the value has if one is repeated. */
export function parseCountingKeys(text: string, maxValues: number = MAX_VALUES): { value: unknown; keys: number } {
  const { keys, long } = scan(text, maxValues);
  return { value: long.length === 0 ? JSON.parse(text) : parseExactly(text, long), keys };
}

/** `JSON.stringify`, with a `bigint` written as its digits. */
export function jsonText(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    // Each bigint goes through as a marked string. If the count is off, one of the value's own strings has the mark.
    for (let attempt = 0; ; attempt++) {
      let pending = 0;
      const mark = (_: string, part: unknown): unknown =>
        typeof part === "bigint" ? (pending++, `bigint${attempt}:${part}`) : part;
      const marked = new RegExp(`"bigint${attempt}:(-?\\d+)"`, "g");
      const text = JSON.stringify(value, mark, indent).replace(marked, (_, digits: string) => (pending--, digits));
      if (pending === 0) return text;
    }
  }
}

/** Holds the limits before anything is allocated, and finds the start and the end of each number that may be past 2^53. */
function scan(text: string, maxValues: number): { keys: number; long: number[] } {
  const long: number[] = [];
  let keys = 0;
  let depth = 0;
  let values = 1;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20) continue;
    if (code === 0x22 /* " */) at = closingQuote(text, at);
    else if (code === 0x3a /* : */) keys++;
    else if (code === 0x2c /* , */) values++;
    else if (code === 0x5b /* [ */ || code === 0x7b /* { */) {
      if (++depth > MAX_DEPTH) throw new JsonLimitError(TOO_DEEP, at);
      // `]` and `}` stand two codes after their openers. The first member has no comma to count it.
      if (text.charCodeAt(at + 1) !== code + 2) values++;
    } else if (code === 0x5d /* ] */ || code === 0x7d /* } */) depth--;
    // JSON.parse stops at a comment, so what follows costs nothing and may not be JSON.
    else if (code === 0x2f /* / */) break;
    else if (code === 0x2d /* - */ || (code >= 0x30 && code <= 0x39)) at = scanNumber(text, at, long) - 1;
    if (values + keys > maxValues)
      throw new JsonLimitError(`more than the limit of ${maxValues / 1e6} million values and keys`, at);
  }
  return { keys, long };
}

export function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(at - backslashes - 1) === 0x5c) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;

/** Returns where the number ends. */
function scanNumber(text: string, start: number, long: number[]): number {
  let end = start;
  let point = Infinity;
  let hasExponent = false;
  while (++end < text.length) {
    const code = text.charCodeAt(end);
    if (code >= 0x30 && code <= 0x39) continue;
    if (code === 0x2e /* . */) point = end;
    else if (code === 0x65 /* e */ || code === 0x45 /* E */) hasExponent = true;
    else if (code !== 0x2b /* + */ && code !== 0x2d /* - */) break;
  }
  if (hasExponent || Math.min(point, end) - start >= 16) long.push(start, end);
  return end;
}

/** Node 20 shows a reviver no source text, so each large number goes through `JSON.parse` as a stand-in. */
function parseExactly(text: string, long: number[]): unknown {
  const { replaced, large } = withStandIns(text, long);
  if (large.length === 0) return JSON.parse(text);
  const restore = (part: unknown): unknown => {
    if (typeof part === "number") return part < 1e20 ? part : large[Math.round(part / 1e20) - 1];
    if (typeof part !== "object" || part === null) return part;
    const holder = part as Record<string | number, unknown>;
    for (const key of Array.isArray(part) ? part.keys() : Object.keys(part)) holder[key] = restore(holder[key]);
    return part;
  };
  try {
    return restore(JSON.parse(replaced));
  } catch (error) {
    // The message should quote the text as it was written.
    JSON.parse(text);
    throw error;
  }
}

/** The stand-ins are 1e20, 2e20, 3e20 and so on. No other number left in the text is so large. */
function withStandIns(text: string, long: number[]): { replaced: string; large: JsonNumber[] } {
  const large: JsonNumber[] = [];
  const pieces: string[] = [];
  let [replaced, copied] = ["", 0];
  for (let index = 0; index < long.length; index += 2) {
    const start = long[index]!;
    const literal = text.slice(start, long[index + 1]);
    const value = NUMBER.test(literal) ? numberIn(literal) : 0;
    if (value === Infinity || value === -Infinity) throw new JsonLimitError("this number is too large", start);
    if (typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER) continue;
    pieces.push(text.slice(copied, start), `${large.push(value)}e20`);
    copied = start + literal.length;
    // Millions of short strings take far more memory than their text.
    if (pieces.length > 1000) replaced += pieces.splice(0).join("");
  }
  return { replaced: replaced + pieces.join("") + text.slice(copied), large };
}
