import { docComment } from "./comment.js";

/** Begins a key that is already written as TypeScript. The printer quotes it, and `layOut` takes the quotes off. */
export const VERBATIM = "=";

const WIDTH = 100;
const TOKEN = /\/\*\*\n[^]*?\n \*\/\n|"(?:[^"\\]|\\.)*"|\[k: string\]| \| |[(){}[\]\n]|[^"(){}[\]\n/ ]+|[^]/g;
const CLOSERS: Record<string, string> = { "(": ")", "{": "}", "[": "]" };

type Piece = string | Bracketed;
interface Bracketed {
  open: string;
  pieces: Piece[];
}

/** Indents a type as json-schema-to-typescript prints it, for what follows `=`. Prettier takes many times as long. */
export function layOut(expression: string): string {
  const stack: Bracketed[] = [{ open: "", pieces: [] }];
  for (const [token] of expression.matchAll(TOKEN)) {
    const { open, pieces } = stack.at(-1)!;
    if (token === CLOSERS[open]) stack.pop();
    else if (!Object.hasOwn(CLOSERS, token)) pieces.push(token);
    else {
      stack.push({ open: token, pieces: [] });
      pieces.push(stack.at(-1)!);
    }
  }
  return whole(stack[0]!.pieces, "");
}

/** A type that stands alone needs no parentheses. It begins with a space or a line break. */
function whole(pieces: Piece[], indent: string): string {
  const [only] = pieces;
  const inner = pieces.length === 1 && typeof only === "object" && only.open === "(" ? only.pieces : pieces;
  const laid = alternatives(inner, indent);
  return laid.startsWith("\n") ? laid : ` ${laid}`;
}

/** On one line if that fits, else a line for each. */
function alternatives(pieces: Piece[], indent: string): string {
  const members = split(pieces, " | ");
  if (members.length === 1) return run(pieces, indent);
  const laid = members.map((member) => run(member, `${indent}    `));
  const line = laid.join(" | ");
  if (!line.includes("\n") && indent.length + line.length <= WIDTH) return line;
  return laid.map((member) => `\n${indent}  | ${member}`).join("");
}

function run(pieces: Piece[], indent: string): string {
  return pieces.map((piece) => (typeof piece === "string" ? piece : group(piece, indent))).join("");
}

function group({ open, pieces }: Bracketed, indent: string): string {
  if (open === "[") return `[${run(pieces, indent)}]`;
  if (open === "(") {
    if (!pieces.includes(" | ") && !pieces.includes("&")) return run(pieces, indent);
    const laid = alternatives(pieces, indent);
    return laid.startsWith("\n") ? `(${laid}\n${indent})` : `(${laid})`;
  }
  const lines = split(pieces, "\n").filter(({ length }) => length > 0);
  const members = lines.map((line) => member(line, `${indent}  `));
  const line = members.map((each) => each.trimStart()).join("; ");
  if (members.length === 0) return "{}";
  if (!line.includes("\n") && indent.length + line.length <= WIDTH - 20) return `{ ${line} }`;
  return `{\n${members.join(";\n")};\n${indent}}`;
}

function member(pieces: Piece[], indent: string): string {
  const [head, ...tail] = pieces as [string, ...Piece[]];
  if (head.startsWith("/**")) {
    const lines = head.split("\n").slice(1, -2);
    return docComment(lines.map((line) => line.slice(" * ".length)).join("\n"), indent) + member(tail, indent);
  }
  const key = head.startsWith('"') ? (JSON.parse(head) as string).slice(VERBATIM.length) : "[key: string]";
  const [colon, , ...type] = tail;
  return `${indent}${key}${colon as string}${whole(type, indent)}`;
}

function split(pieces: Piece[], separator: string): Piece[][] {
  const parts: Piece[][] = [[]];
  for (const piece of pieces) {
    if (piece === separator) parts.push([]);
    else parts.at(-1)!.push(piece);
  }
  return parts;
}
