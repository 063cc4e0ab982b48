import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Removed when the check ends. */
export const scratch = mkdtempSync(join(tmpdir(), "assay-example-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Copies an example's folder with one file edited, so that the example itself needs no fault switches. */
export function editedCopy(folder: string, file: string, edit: (source: string) => string): string {
  const copy = mkdtempSync(join(scratch, "copy-"));
  cpSync(folder, copy, { recursive: true });
  writeFileSync(join(copy, file), edit(readFileSync(join(folder, file), "utf8")));
  return copy;
}

export function replacing(right: string, wrong: string): (source: string) => string {
  return (source) => {
    const parts = source.split(right);
    assert.equal(parts.length, 2, `The example must hold this exactly once: ${right}`);
    return parts.join(wrong);
  };
}
