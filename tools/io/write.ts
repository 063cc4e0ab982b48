import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { AssayError, messageOf } from "./error.js";

/** Writes every file beside its destination before it renames any, so a failure leaves the old ones whole. */
export function writeFiles(files: Iterable<readonly [path: string, text: string]>): void {
  const staged = new Map<string, string>();
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(path), { recursive: true });
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${path} is a folder.`);
      const temporary = `${path}.${process.pid}.tmp`;
      staged.set(temporary, path);
      writeFileSync(temporary, text);
    }
    for (const [temporary, path] of staged) renameSync(temporary, path);
  } catch (error) {
    for (const temporary of staged.keys()) rmSync(temporary, { force: true });
    throw new AssayError(`Cannot write: ${messageOf(error)}`);
  }
}
