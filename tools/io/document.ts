import { readFileSync, statSync } from "node:fs";
import type { Path } from "../json/value.js";
import { AssayError, messageOf } from "./error.js";
import { parseJson } from "./json.js";
import { MAX_BYTES, type Place, type Syntax } from "./syntax.js";
import { parseYaml } from "./yaml.js";

/** A parsed JSON or YAML file that can say where each of its values stands. */
export interface Document {
  readonly file: string;
  readonly value: unknown;
  /** `file:line:column` of the value at `path` (or of its key), or of the nearest part that exists. */
  locate(path: Path, part?: "key"): string;
}

export function readDocument(file: string): Document {
  const [first, second] = readDocuments(file, syntaxOf(file));
  if (second) throw new AssayError(`${second.locate([])}: a second document starts here. This file can hold only one.`);
  if (!first) throw new AssayError(`${file}: holds no document.`);
  return first;
}

/** A YAML file can hold several. */
export function readDocuments(file: string, syntax: Syntax): Document[] {
  let bytes: Buffer;
  try {
    refuseOversize(file, statSync(file).size, syntax);
    bytes = readFileSync(file);
  } catch (error) {
    throw unreadable(file, error);
  }
  return parseDocuments(file, bytes, syntax);
}

/** `firstLine` is the line of `file` on which `bytes` begin. */
export function parseDocuments(file: string, bytes: Uint8Array, syntax: Syntax, firstLine = 1): Document[] {
  refuseOversize(file, bytes.length, syntax);
  const text = decode(firstLine === 1 ? file : `${file}:${firstLine}`, bytes);
  let lineStarts: number[] | undefined;
  const place: Place = (offset) => {
    lineStarts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    const line = lastAtOrBefore(lineStarts, offset);
    return `${file}:${firstLine + line}:${offset - lineStarts[line]! + 1}`;
  };
  const parsed = syntax === "yaml" ? parseYaml(text, place) : [parseJson(text, place)];
  return parsed.map(({ value, offsetOf }) => ({ file, value, locate: (path, part) => place(offsetOf(path, part)) }));
}

export function syntaxOf(file: string): Syntax {
  return /\.ya?ml$/i.test(file) ? "yaml" : "json";
}

export function refuseOversize(place: string, size: number, syntax: Syntax): void {
  if (size <= MAX_BYTES[syntax]) return;
  const limit = `${MAX_BYTES[syntax] / 2 ** 20} MB`;
  throw new AssayError(`${place}: larger than ${limit}, the limit for one ${syntax.toUpperCase()} document.`);
}

export function unreadable(file: string, error: unknown): AssayError {
  if (error instanceof AssayError) return error;
  const causes: Record<string, string> = { ENOENT: "no such file", EISDIR: "a folder, not a file" };
  return new AssayError(`${file}: ${causes[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error)}.`);
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

function decode(place: string, bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new AssayError(`${place}: not UTF-8 text. Save it as UTF-8.`);
  }
}

function lastAtOrBefore(sorted: number[], target: number): number {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle]! <= target) low = middle;
    else high = middle - 1;
  }
  return low;
}
