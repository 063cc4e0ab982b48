import type { Path } from "../json/value.js";
import { AssayError } from "./error.js";
import { parseJson, parseJsonc } from "./json.js";
import { placesIn } from "./position.js";
import type { JsonLimits, Parsed, Place, Syntax } from "./syntax.js";
import { decode, readText } from "./text.js";
import { parseToml } from "./toml.js";
import { parseYaml } from "./yaml.js";

/** A parsed JSON, YAML or TOML file that can say where each of its values stands. */
export interface Document {
  readonly file: string;
  readonly value: unknown;
  /** What other programs may not accept in it, each with its place. */
  readonly warnings?: readonly string[];
  /** `file:line:column` of the value at `path` (or of its key), or of the nearest part that exists. */
  locate(path: Path, part?: "key"): string;
}

/** The extensions that say what a file holds. */
export const DOCUMENT_NAME: RegExp = /\.(jsonc?|ya?ml|toml)$/i;

export function syntaxOf(file: string): Syntax {
  return /\.ya?ml$/i.test(file) ? "yaml" : /\.toml$/i.test(file) ? "toml" : "json";
}

export function readDocument(file: string, limits: JsonLimits = {}): Document {
  const syntax = syntaxOf(file);
  const text = readText(file, syntax, syntax === "json" ? limits.bytes : undefined);
  const [first, second] = documentsOf(file, text, syntax, limits.values);
  if (second) throw new AssayError(`${second.locate([])}: a second document starts here. This file can hold only one.`);
  if (!first) throw new AssayError(`${file}: holds no document.`);
  return first;
}

/** A YAML text can hold several. */
export function* documentsOf(file: string, text: string, syntax: Syntax, maxJsonValues?: number): Generator<Document> {
  // YAML allows a byte order mark after the opening comments, where it ends up when a tool prepends a line.
  if (syntax === "yaml") text = text.replace(/^((?:#[^\r\n]*[\r\n]+){1,100})\ufeff/, "$1");
  const place = placesIn(file, text, 1);
  if (syntax === "yaml") for (const parsed of parseYaml(text, place)) yield documentOf(file, parsed, place);
  else if (syntax === "toml") yield documentOf(file, parseToml(text, place), place);
  else {
    const parsed = parseJsonc(text, place, maxJsonValues);
    yield documentOf(file, /\.jsonc$/i.test(file) ? { ...parsed, warnings: undefined } : parsed, place);
  }
}

/** One line of JSON Lines. Programs write those, so it is strict JSON. */
export function documentOfLine(file: string, bytes: Uint8Array, line: number): Document {
  const text = decode(file, bytes, line);
  const place = placesIn(file, text, line);
  return documentOf(file, parseJson(text, place), place);
}

function documentOf(file: string, { value, warnings, offsetOf }: Parsed, place: Place): Document {
  return { file, value, warnings, locate: (path, part) => place(offsetOf(path, part)) };
}
