import { MAX_DEPTH } from "../json/text.js";
import type { Path } from "../json/value.js";
import { AssayError } from "./error.js";

export { MAX_DEPTH };

export type Syntax = "json" | "yaml" | "toml";

/** Each keeps the worst text of its syntax under 1 GB of memory. */
export const MAX_BYTES: Record<Syntax, number> = { json: 64 * 2 ** 20, yaml: 16 * 2 ** 20, toml: 2 ** 19 };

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
