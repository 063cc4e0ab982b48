import { refuseOversize } from "./syntax.js";

const NEWLINE = 0x0a;

/** The lines of a stream, a chunk's worth at a time, so that memory holds one chunk and one line. */
export async function* linesOf(
  name: string,
  stream: AsyncIterable<Buffer>,
  maxBytes?: number,
): AsyncGenerator<Buffer[]> {
  let pending: Buffer[] = [];
  let pendingSize = 0;
  let lineNumber = 1;
  for await (const chunk of stream) {
    const firstEnd = chunk.indexOf(NEWLINE);
    refuseOversize(
      `${name}:${lineNumber}`,
      pendingSize + (firstEnd === -1 ? chunk.length : firstEnd),
      "json",
      maxBytes,
    );
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = firstEnd; end !== -1; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      const tail = chunk.subarray(start, end);
      lines.push(pending.length === 0 ? tail : Buffer.concat([...pending, tail]));
      [pending, pendingSize] = [[], 0];
    }
    yield lines;
    lineNumber += lines.length;
    pending.push(chunk.subarray(start));
    pendingSize += chunk.length - start;
  }
  if (pendingSize > 0) yield [Buffer.concat(pending.splice(0))];
}
