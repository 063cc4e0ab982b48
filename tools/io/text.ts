import { createReadStream, readFileSync, statSync } from "node:fs";
import { AssayError, messageOf } from "./error.js";
import { placesIn } from "./position.js";
import { refuseOversize, type Syntax } from "./syntax.js";

/** UTF-16 is known by its byte order mark, as Windows PowerShell writes it. */
function encodingOf([first, second]: Uint8Array): string {
  return first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

const NOT_TEXT = "not UTF-8 text. Save it as UTF-8.";
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** `firstLine` is the line of `file` on which `bytes` begin. */
export function decode(file: string, bytes: Uint8Array, firstLine = 1): string {
  const encoding = encodingOf(bytes);
  try {
    return (encoding === "utf-8" ? utf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
  } catch {
    const text = new TextDecoder(encoding).decode(bytes);
    throw new AssayError(`${placesIn(file, text, firstLine)(text.indexOf("\ufffd"))}: ${NOT_TEXT}`);
  }
}

export function readText(file: string, syntax: Syntax, maxBytes?: number): string {
  try {
    refuseOversize(file, statSync(file).size, syntax, maxBytes);
    const bytes = readFileSync(file);
    // A pipe has no size until it is read.
    refuseOversize(file, bytes.length, syntax, maxBytes);
    return decode(file, bytes);
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** A file, or standard input for `-`, a chunk at a time and as UTF-8. */
export async function* chunksOf(input: string): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of input === "-" ? process.stdin : createReadStream(input)) {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    yield decoder.encoding === "utf-8" ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
  // This throws if the input ends inside a character.
  decoder?.decode();
}

const CAUSES: Record<string, string> = {
  ENOENT: "no such file.",
  EISDIR: "a folder, not a file.",
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_TEXT,
};

export function unreadable(file: string, error: unknown): AssayError {
  if (error instanceof AssayError) return error;
  return new AssayError(`${file}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? `${messageOf(error)}.`}`);
}
