import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 2 });

/** A temporary folder that is gone when the process is, however that ends short of `kill -9`. */
export function createScratch(): { folder: string; remove(): void } {
  const folder = mkdtempSync(join(tmpdir(), "assay-"));
  const removeIt = (): void => {
    process.off("exit", removeIt);
    remove(folder);
  };
  process.on("exit", removeIt);
  return { folder, remove: removeIt };
}

/** Gives each case a `dataDir` that is made only if it is asked for. One is removed once the next has replaced it. */
export function createDataDirs(scratch: string): () => () => string {
  const made: string[] = [];
  return () => {
    for (const old of made.splice(0, made.length - 1)) remove(old);
    let folder: string | undefined;
    return () => {
      if (folder === undefined) made.push((folder = mkdtempSync(join(scratch, "data-"))));
      return folder;
    };
  };
}
