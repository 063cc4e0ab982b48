import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import { preview, type Path } from "../json/value.js";
import { AssayError, messageOf } from "./error.js";
import { MAX_DEPTH, TOO_DEEP, type Parsed, type Place } from "./syntax.js";

const require = createRequire(import.meta.url);
/** The slower parser that knows positions. It loads only when something has to be located. */
const jsonc = (): typeof Jsonc => require("jsonc-parser");

export function parseJson(text: string, place: Place): Parsed {
  const keysWritten = countKeysWritten(text, place);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throwFirstFault(text, place, messageOf(error));
  }
  if (countKeysKept(value) !== keysWritten) throwFirstFault(text, place, "a key appears twice");
  let tree: Jsonc.Node | undefined;
  return { value, offsetOf: (path, part) => offsetIn((tree ??= jsonc().parseTree(text)!), path, part) };
}

/** Also holds the depth limit, before anything recurses. */
function countKeysWritten(text: string, place: Place): number {
  let keys = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = closingQuote(text, at);
    else if (char === ":") keys++;
    else if (char === "}" || char === "]") depth--;
    else if ((char === "{" || char === "[") && ++depth > MAX_DEPTH) throw new AssayError(`${place(at)}: ${TOO_DEEP}`);
  }
  return keys;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** NaN if a number overflowed, which is as much a loss as a repeated key. */
function countKeysKept(value: unknown): number {
  if (typeof value === "number") return Number.isFinite(value) ? 0 : NaN;
  if (typeof value !== "object" || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const item of value) keys += countKeysKept(item);
  else for (const key in value) keys += 1 + countKeysKept((value as Record<string, unknown>)[key]);
  return keys;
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
    onLiteralValue(value, offset) {
      if (value === Infinity || value === -Infinity) fail(offset, "this number is too large");
    },
    onError(code, offset, length) {
      const token = text.slice(offset, offset + length);
      const words = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      if (words === "end of file expected" && /^[[{]$/.test(token))
        fail(offset, "not valid JSON: a second value starts here. JSON Lines goes in a .jsonl file, one value a line");
      const isTrailingComma = /^[\]}]$/.test(token) && text.slice(0, offset).trimEnd().endsWith(",");
      const cause = isTrailingComma
        ? `a comma before the closing ${token}`
        : `${words}, found ${token ? preview(token, 40) : "the end"}`;
      fail(offset, `not valid JSON: ${words.includes("comment") ? "it has no comments" : cause}`);
    },
  };
  visit(text, visitor, { disallowComments: true });
  return fail(0, `not valid JSON: ${otherwise}`);
}

function offsetIn(tree: Jsonc.Node, path: Path, part?: "key"): number {
  let node = tree;
  for (const key of path) {
    const child = node.type === "array" ? node.children?.[Number(key)] : membersOf(node).get(String(key));
    if (!child) return node.offset;
    node = child;
  }
  return part === "key" && node.parent?.type === "property" ? node.parent.offset : node.offset;
}

// Remembered, so that locating every key of a wide object is not quadratic.
const members = new WeakMap<Jsonc.Node, Map<string, Jsonc.Node | undefined>>();

function membersOf(node: Jsonc.Node): Map<string, Jsonc.Node | undefined> {
  if (!members.has(node))
    members.set(node, new Map(node.children?.map(({ children = [] }) => [children[0]?.value, children[1]])));
  return members.get(node)!;
}
