import { documentOfLine, documentsOf, syntaxOf, type Document } from "./document.js";
import { AssayError } from "./error.js";
import { linesOf } from "./lines.js";
import { refuseOversize, type Syntax } from "./syntax.js";
import { chunksOf, decode, readText, unreadable } from "./text.js";

export type InputFormat = Syntax | "jsonl";

type Chunks = AsyncGenerator<Buffer>;

/**
 * The documents of a file, or of standard input for `-`. A line of JSON Lines that cannot be read is given as its
 * error, and the rest go on. Without `format`, a file's extension decides, and standard input's first line.
 */
export async function* documentsIn(input: string, format?: InputFormat): AsyncGenerator<Document | AssayError> {
  const name = input === "-" ? "<stdin>" : input;
  if (input !== "-") format ??= /\.(jsonl|ndjson)$/i.test(input) ? "jsonl" : syntaxOf(input);
  try {
    let chunks = chunksOf(input);
    if (!format) [format, chunks] = await sniff(name, chunks);
    if (format !== "jsonl") {
      const text = input === "-" ? await textOf(name, chunks, format) : readText(input, format);
      return yield* documentsOf(name, text, format);
    }
    let lineNumber = 0;
    for await (const lines of linesOf(name, chunks))
      for (const line of lines) {
        lineNumber++;
        if (hasContent(line)) yield parseLine(name, line, lineNumber);
      }
  } catch (error) {
    throw unreadable(name, error);
  }
}

const hasContent = (line: Buffer): boolean => line.some((byte) => byte > 0x20);

async function textOf(name: string, chunks: Chunks, syntax: Syntax): Promise<string> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    refuseOversize(name, (size += chunk.length), syntax);
    held.push(chunk);
  }
  return decode(name, Buffer.concat(held.splice(0)));
}

/** The format that the first line shows, and all the chunks again. */
async function sniff(name: string, chunks: Chunks): Promise<[InputFormat, Chunks]> {
  const read: Buffer[] = [];
  // A `for await` would close the stream when the first line is found.
  async function* reading(): Chunks {
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
      read.push(next.value);
      yield next.value;
    }
  }
  async function* again(): Chunks {
    while (read.length > 0) yield read.shift()!;
    yield* chunks;
  }
  for await (const lines of linesOf(name, reading())) {
    const first = lines.find(hasContent);
    if (first) return [formatOf(first), again()];
  }
  return ["jsonl", again()];
}

/** No JSON of several lines starts with one this long, and parsing it twice would double the memory. */
const LONG_LINE = 2 ** 24;

function formatOf(firstLine: Buffer): InputFormat {
  if (firstLine.length > LONG_LINE && /[\]}]\s*$/.test(firstLine.subarray(-9).toString())) return "jsonl";
  if (!(parseLine("", firstLine, 1) instanceof AssayError)) return "jsonl";
  const text = new TextDecoder().decode(firstLine).trim();
  return /^\{.*\}$/.test(text) ? "jsonl" : /^(?:[[{]|\/[/*])/.test(text) ? "json" : "yaml";
}

function parseLine(name: string, line: Buffer, lineNumber: number): Document | AssayError {
  try {
    return documentOfLine(name, line, lineNumber);
  } catch (error) {
    if (error instanceof AssayError) return error;
    throw error;
  }
}
