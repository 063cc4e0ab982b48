import type { Readable } from "node:stream";
import { MAX_MESSAGE_BYTES } from "./target.js";

/** Calls `onLine` for each line that is not blank. Unlike readline, it holds no more than one message may be. */
export function readLines(
  stream: Readable,
  onLine: (line: string, number: number) => void,
  onTooLong: () => void,
): void {
  const decoder = new TextDecoder();
  let partial = "";
  let number = 0;
  const emit = (line: string): void => {
    number++;
    if (line.trim() !== "") onLine(line, number);
  };
  stream.on("data", (chunk: Buffer) => {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = partial + lines[0];
    if (lines[0].length > MAX_MESSAGE_BYTES) {
      stream.destroy();
      return onTooLong();
    }
    partial = lines.pop() ?? "";
    for (const line of lines) emit(line);
  });
  stream.on("end", () => emit(partial));
}
