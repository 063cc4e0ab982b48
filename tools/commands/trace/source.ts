import { appendFileSync, createReadStream, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { AssayError } from "../../io/error.js";
import { chunksOf } from "../../io/text.js";
import { createScratch } from "../../targets/data-dirs.js";

const MOST_KEPT_BYTES = 2 ** 30;

/** A history's bytes, which the checker may need from the start again. */
export interface HistorySource {
  name: string;
  read(): AsyncIterable<Buffer>;
  close(): void;
}

export const nameOfHistory = (history: string): string => (history === "-" ? "<stdin>" : history);

/** A pipe can be read only once, so what has come through it is kept in a temporary file. */
function keptSource(name: string, chunks: AsyncGenerator<Buffer>): HistorySource {
  const scratch = createScratch();
  const copy = join(scratch.folder, "history");
  let size = 0;
  return {
    name,
    async *read() {
      if (size > MOST_KEPT_BYTES)
        throw new AssayError(`${name}: this history must be read again, and is past 1 GB. Save it, and give its file.`);
      if (size > 0) yield* createReadStream(copy);
      for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
        if ((size += next.value.length) <= MOST_KEPT_BYTES) appendFileSync(copy, next.value);
        else rmSync(copy, { force: true });
        yield next.value;
      }
    },
    close() {
      void chunks.return(undefined);
      scratch.remove();
    },
  };
}

export function openHistory(history: string): HistorySource {
  const name = nameOfHistory(history);
  const isPipe = history === "-" || statSync(history, { throwIfNoEntry: false })?.isFile() === false;
  return isPipe ? keptSource(name, chunksOf(history)) : { name, read: () => chunksOf(history), close() {} };
}
