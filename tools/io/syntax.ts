import { MAX_DEPTH } from "../json/text.js";
import type { Path } from "../json/value.js";
import { AssayError } from "./error.js";

export { MAX_DEPTH };

export type Syntax = "json" | "yaml" | "toml";

/** Each keeps the worst text of its syntax under 1 GB of memory. */
export const MAX_BYTES: Record<Syntax, number> = { json: 64 * 2 ** 20, yaml: 16 * 2 ** 20, toml: 2 ** 19 };

/** In place of the limits of a JSON file. */
export interface JsonLimits {
  bytes?: number;
  values?: number;
}

/** `file:line:column` of an offset in the text. */
export type Place = (offset: number) => string;

export interface Parsed {
  value: unknown;
  warnings?: string[];
  offsetOf(path: Path, part?: "key"): number;
}

export function refuseOversize(place: string, size: number, syntax: Syntax, limit: number = MAX_BYTES[syntax]): void {
  if (size <= limit) return;
  throw new AssayError(
    `${place}: larger than ${limit / 2 ** 20} MB, the limit for one ${syntax.toUpperCase()} document.`,
  );
}

/** What copying from a web page leaves in a text, if a syntax error is on its line or the next. Parsers do not name it. */
export function pastedFault(text: string, offset: number): string | undefined {
  const lines =
    text
      .slice(Math.max(0, offset - 400), offset)
      .split("\n")
      .slice(-2)
      .join("\n") + /.*/.exec(text.slice(offset, offset + 200))![0];
  if (/^```/m.test(lines)) return "a Markdown fence (```) stands here";
  return /(?:^|[:=-]) *\u00a0/m.test(lines) ? "a no-break space (U+00A0) stands where a space should" : undefined;
}
