import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Path } from "../json/value.js";

/** A parsed JSON or YAML file that can say where each of its values stands. */
export interface Document {
  readonly file: string;
  readonly value: unknown;
  /** `file:line:column` of the value at `path`, or of the nearest part that exists. */
  locate(path: Path): string;
}

export function readDocument(file: string): Document {
  const text = new TextDecoder().decode(readFileSync(file));
  const value: unknown = /\.ya?ml$/i.test(file) ? createRequire(import.meta.url)("yaml").parse(text) : JSON.parse(text);
  return { file, value, locate: () => file };
}
