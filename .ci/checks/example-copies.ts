import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Removed when the check ends. */
export const scratch = mkdtempSync(join(tmpdir(), "assay-example-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
// A copy lies as deep as its example, so that its imports still resolve.
symlinkSync(resolve("generated"), join(scratch, "generated"));

/** Copies an example's folder with one file edited, so that the example itself needs no fault switches. */
export function editedCopy(folder: string, file: string, edit: (source: string) => string): string {
  const copy = join(mkdtempSync(join(scratch, "copy-")), "example");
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

let python: string | undefined;

/** Starts often, so it skips any version manager's wrapper. `-S` hides installed packages; `-B` leaves no cache. */
export function pythonCommand(folder: string): string {
  python ??= execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  return `"${python}" -S -B "${join(folder, "adapter.py")}"`;
}
