import { AssayError } from "../io/error.js";
import { linesOf } from "../io/lines.js";
import { MAX_MESSAGE_BYTES } from "./target.js";

const utf8 = new TextDecoder();

/** The lines of a stream that are not blank. One that is longer than a message may be has no `text`, and is the last. */
export async function* messagesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<{ line: number; text?: string }> {
  let line = 0;
  try {
    for await (const lines of linesOf("", stream, MAX_MESSAGE_BYTES)) {
      for (const bytes of lines) {
        const text = utf8.decode(bytes);
        line++;
        if (text.trim() !== "") yield { line, text };
      }
    }
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    yield { line: line + 1 };
  }
}
