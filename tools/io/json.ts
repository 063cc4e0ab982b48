import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import { closingQuote, JsonLimitError, parseCountingKeys } from "../json/text.js";
import { preview } from "../json/value.js";
import { withoutComments } from "./comments.js";
import { AssayError, messageOf } from "./error.js";
import { locator, type Member, type TextPosition } from "./position.js";
import type { Parsed, Place } from "./syntax.js";

/** The slower parser that knows positions. It loads only for a text that has a fault. */
const jsonc = (): typeof Jsonc => createRequire(import.meta.url)("jsonc-parser");

export function parseJson(text: string, place: Place, maxValues?: number): Parsed {
  try {
    return parse(text, place, maxValues);
  } catch (error) {
    if (error instanceof AssayError) throw error;
    throwFirstFault(text, place, messageOf(error));
  }
}

/** JSON that may have comments and trailing commas, as tsconfig.json does. */
export function parseJsonc(text: string, place: Place, maxValues?: number): Parsed {
  try {
    return parse(text, place, maxValues);
  } catch (error) {
    if (error instanceof AssayError) throw error;
  }
  const { strict, first } = withoutComments(text);
  const extra = text[first] === "," ? "a trailing comma" : "a comment";
  const warning = `${place(first)}: read as JSON with comments. A strict reader refuses ${extra}.`;
  return { ...parseJson(strict, place, maxValues), warnings: [warning] };
}

/** Throws a `SyntaxError` for bad syntax, and an `AssayError` for the rest. */
function parse(text: string, place: Place, maxValues?: number): Parsed {
  try {
    const { value, keys } = parseCountingKeys(text, maxValues);
    if (countKeys(value) !== keys) throwFirstFault(text, place, "a key appears twice");
    let offsetOf: Parsed["offsetOf"] | undefined;
    const root = (): TextPosition => ({ offset: text.search(/\S/) });
    return {
      value,
      offsetOf: (path, part) => (offsetOf ??= locator(root(), ({ offset }) => membersAt(text, offset)))(path, part),
    };
  } catch (error) {
    throw error instanceof JsonLimitError ? new AssayError(`${place(error.offset)}: ${error.message}.`) : error;
  }
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const item of value) keys += countKeys(item);
  else for (const key in value) keys += 1 + countKeys((value as Record<string, unknown>)[key]);
  return keys;
}

/** The members of the array or object that starts at `start`, in a text that is known to be JSON. */
function* membersAt(text: string, start: number): Generator<Member<TextPosition>> {
  if (text[start] !== "[" && text[start] !== "{") return;
  let [depth, index] = [0, 0];
  let expected: "key" | "value" | undefined = text[start] === "{" ? "key" : "value";
  const afterComma = expected;
  let key: [name: string, offset: number] | undefined;
  for (let at = start + 1; depth >= 0; at++) {
    const char = text[at]!;
    if (char <= " ") continue;
    const end = char === '"' ? closingQuote(text, at) : at;
    if (char === "]" || char === "}") depth--;
    else if (depth === 0) {
      if (expected === "key") key = [JSON.parse(text.slice(at, end + 1)), at];
      if (expected === "value") yield [key?.[0] ?? index++, { offset: at, keyOffset: key?.[1] }];
      expected = char === "," ? afterComma : char === ":" ? "value" : undefined;
    }
    if (char === "[" || char === "{") depth++;
    at = end;
  }
}

function throwFirstFault(text: string, place: Place, otherwise: string): never {
  const { visit, printParseErrorCode } = jsonc();
  const fail = (offset: number, message: string): never => {
    throw new AssayError(`${place(offset)}: ${message}.`);
  };
  const open: Set<string>[] = [];
  const visitor: Jsonc.JSONVisitor = {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset) {
      if (open.at(-1)!.has(key)) fail(offset, `the key ${JSON.stringify(key)} appears twice`);
      open.at(-1)!.add(key);
    },
    onError(code, offset, length) {
      const token = text.slice(offset, offset + length);
      const words = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      if (token.includes("\0")) fail(offset, "not UTF-8 text. Save it as UTF-8");
      if (words === "end of file expected" && /^[[{]$/.test(token))
        fail(
          offset,
          "not valid JSON: a second value starts here. JSON Lines goes in a .jsonl file, with LF or CRLF after each value",
        );
      const isTrailingComma = /^[\]}]$/.test(token) && text.slice(0, offset).trimEnd().endsWith(",");
      const cause = isTrailingComma
        ? `a comma before the closing ${token}`
        : `${words}, found ${token ? preview(token, 40) : "the end"}`;
      fail(offset, `not valid JSON: ${words === "invalid comment token" ? "a comment in strict JSON" : cause}`);
    },
  };
  visit(text, visitor, { disallowComments: true });
  return fail(0, `not valid JSON: ${otherwise}`);
}
