import type { Path } from "../json/value.js";

export type Syntax = "json" | "yaml";

export const MAX_BYTES: Record<Syntax, number> = { json: 256 * 2 ** 20, yaml: 16 * 2 ** 20 };
export const MAX_DEPTH = 256;
export const TOO_DEEP = `nested deeper than the limit of ${MAX_DEPTH} levels.`;

/** `file:line:column` of an offset in the text. */
export type Place = (offset: number) => string;

export interface Parsed {
  value: unknown;
  offsetOf(path: Path, part?: "key"): number;
}
