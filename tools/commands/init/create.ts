import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AssayError, messageOf } from "../../io/error.js";
import type { Files } from "./template.js";

export function refuseTaken(workspace: string, paths: Iterable<string>): void {
  const taken = [...paths].find((path) => existsSync(join(workspace, path)));
  if (taken !== undefined)
    throw new AssayError(`${taken} already exists, and init overwrites nothing. Choose another name, or move it.`);
}

/** Creates every file or none, and never opens one that exists. */
export function createFiles(workspace: string, files: Files): void {
  const created: string[] = [];
  try {
    for (const [path, text] of files) {
      const file = join(workspace, path);
      const folder = mkdirSync(dirname(file), { recursive: true });
      if (folder !== undefined) created.push(folder);
      const descriptor = openSync(file, "wx");
      created.push(file);
      try {
        writeFileSync(descriptor, text);
      } finally {
        closeSync(descriptor);
      }
    }
  } catch (error) {
    for (const path of created.reverse()) rmSync(path, { recursive: true, force: true });
    throw new AssayError(`Cannot write, so nothing was written: ${messageOf(error)}`);
  }
}
