import { createReadStream } from "node:fs";
import { parseDocuments, readDocuments, refuseOversize, syntaxOf, unreadable, type Document } from "./document.js";
import { AssayError } from "./error.js";
import { linesOf } from "./lines.js";

export type InputFormat = "json" | "yaml" | "jsonl";

/**
 * The documents of a file, or of standard input for `-`. A line of JSON Lines that cannot be read is given as its
 * error, and the rest go on. Without `format`, a file's extension decides, and standard input's first line.
 */
export async function* documentsIn(input: string, format?: InputFormat): AsyncGenerator<Document | AssayError> {
  const name = input === "-" ? "<stdin>" : input;
  const known = format ?? (input === "-" ? undefined : /\.(jsonl|ndjson)$/i.test(input) ? "jsonl" : syntaxOf(input));
  if (input !== "-" && known && known !== "jsonl") return yield* readDocuments(input, known);
  try {
    yield* documentsInStream(name, input === "-" ? process.stdin : createReadStream(input), known);
  } catch (error) {
    throw unreadable(name, error);
  }
}

async function* documentsInStream(
  name: string,
  stream: AsyncIterable<Buffer>,
  format?: InputFormat,
): AsyncGenerator<Document | AssayError> {
  const held: Buffer[] = [];
  let [lineNumber, heldSize] = [0, 0];
  for await (const lines of linesOf(name, stream))
    for (const line of lines) {
      lineNumber++;
      const isBlank = line.every((byte) => byte <= 0x20);
      if (!isBlank) format ??= formatOf(line);
      if (format === "jsonl") {
        if (!isBlank) yield parseLine(name, line, lineNumber);
        continue;
      }
      held.push(line, LINE_END);
      refuseOversize(name, (heldSize += line.length + 1), format ?? "json");
    }
  if (format === "json" || format === "yaml") yield* parseDocuments(name, Buffer.concat(held), format);
}

const LINE_END = Buffer.from("\n");

function formatOf(firstLine: Buffer): InputFormat {
  if (!(parseLine("", firstLine, 1) instanceof AssayError)) return "jsonl";
  const text = new TextDecoder().decode(firstLine).trim();
  return /^\{.*\}$/.test(text) ? "jsonl" : /^[[{]/.test(text) ? "json" : "yaml";
}

function parseLine(name: string, line: Buffer, lineNumber: number): Document | AssayError {
  try {
    return parseDocuments(name, line, "json", lineNumber)[0]!;
  } catch (error) {
    if (error instanceof AssayError) return error;
    throw error;
  }
}
