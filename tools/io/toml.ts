import { createRequire } from "node:module";
import type * as Toml from "toml-eslint-parser";
import { fromBigInt, numberIn } from "../json/number.js";
import { MAX_DEPTH, TOO_DEEP } from "../json/text.js";
import { AssayError } from "./error.js";
import { locator, type TextPosition } from "./position.js";
import { pastedFault, type Parsed, type Place } from "./syntax.js";

/** A table can be added to from anywhere in the file, so values are made only once this tree is whole. */
interface TomlNode extends TextPosition {
  depth: number;
  members?: Map<string | number, TomlNode>;
  isList?: boolean;
  scalar?: unknown;
}

export function parseToml(text: string, place: Place): Parsed {
  const fail = (offset: number, message: string): never => {
    throw new AssayError(`${place(offset)}: ${message}.`);
  };

  /** The node at `key`, made if this is its first mention. */
  function memberOf(parent: TomlNode, key: string | number, keyOffset: number): TomlNode {
    if (parent.depth >= MAX_DEPTH) fail(keyOffset, TOO_DEEP);
    const members = (parent.members ??= new Map());
    parent.isList = typeof key === "number";
    if (!members.has(key)) members.set(key, { offset: keyOffset, keyOffset, depth: parent.depth + 1 });
    return members.get(key)!;
  }

  function addPair(table: TomlNode, { key, value }: Toml.AST.TOMLKeyValue): void {
    const named = key.keys.reduce(
      (node, part) => memberOf(node, part.type === "TOMLBare" ? part.name : part.value, part.range[0]),
      table,
    );
    fill(named, value);
  }

  function fill(node: TomlNode, content: Toml.AST.TOMLContentNode): void {
    node.offset = content.range[0];
    node.isList = content.type === "TOMLArray";
    if (content.type === "TOMLValue")
      node.scalar =
        scalarOf(content) ?? fail(node.offset, `JSON has no value like ${text.slice(...content.range).slice(0, 40)}`);
    else if (node.depth >= MAX_DEPTH) fail(node.offset, TOO_DEEP);
    else if (content.type === "TOMLInlineTable") for (const pair of content.body) addPair(node, pair);
    else content.elements.forEach((item, index) => fill(memberOf(node, index, item.range[0]), item));
  }

  const root: TomlNode = { offset: 0, depth: 0 };
  for (const entry of entriesOf(text, fail)) {
    if (entry.type === "TOMLKeyValue") addPair(root, entry);
    else {
      const table = entry.resolvedKey.reduce((node, key) => memberOf(node, key, entry.key.range[0]), root);
      table.offset = entry.range[0];
      for (const pair of entry.body) addPair(table, pair);
    }
  }
  return { value: valueOf(root), offsetOf: locator(root, (node) => (node.members ?? new Map()).entries()) };
}

function entriesOf(text: string, fail: (offset: number, message: string) => never): Toml.AST.TOMLTopLevelTable["body"] {
  const { parseTOML, ParseError }: typeof Toml = createRequire(import.meta.url)("toml-eslint-parser");
  try {
    return parseTOML(text, { tomlVersion: "1.1" }).body[0].body;
  } catch (error) {
    if (error instanceof ParseError)
      fail(error.index, `not valid TOML: ${pastedFault(text, error.index) ?? error.message.replace(/\.$/, "")}`);
    // The parser recurses, so it meets the end of the stack before the limit can be held.
    if (error instanceof RangeError) fail(0, TOO_DEEP);
    throw error;
  }
}

/** Undefined for what JSON lacks. A date or a time is its text, with the `T` that `format: date-time` wants. */
function scalarOf(node: Toml.AST.TOMLValue): unknown {
  if (node.kind === "string" || node.kind === "boolean") return node.value;
  if ("datetime" in node) return node.datetime.replace(" ", "T");
  if (!Number.isFinite(node.value)) return undefined;
  return node.kind === "integer" ? fromBigInt(node.bigint) : numberIn(node.number.replaceAll("_", ""));
}

function valueOf({ scalar, members = new Map(), isList }: TomlNode): unknown {
  if (scalar !== undefined) return scalar;
  if (isList) return Array.from(members.values(), valueOf);
  return Object.fromEntries(Array.from(members, ([key, member]) => [key, valueOf(member)]));
}
