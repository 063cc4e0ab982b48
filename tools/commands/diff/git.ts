import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { AssayError } from "../../io/error.js";

/** The JSON and YAML files of a repository as they were at one commit. */
export interface Checkout {
  /** Where a path of the work tree is found in the copy. */
  pathOf(path: string): string;
  /** The text with the copy's paths written as git writes them: `main:schemas/order.json`. */
  named(text: string): string;
}

const SCHEMA_FILES = ["*.json", "*.yaml", "*.yml"].map((pattern) => `:(icase)${pattern}`);

/** The files go through an index of their own, so the work tree and its index are not touched. */
export function withPast<T>(ref: string, folder: string, job: (past: Checkout) => T): T {
  const scratch = mkdtempSync(join(tmpdir(), "assay-diff-"));
  const copy = join(scratch, "files");
  function git(cwd: string, args: string[], input?: Buffer): Buffer {
    const env = { ...process.env, GIT_INDEX_FILE: join(scratch, "index") };
    const { error, status, stdout, stderr } = spawnSync("git", args, { cwd, env, input, maxBuffer: 2 ** 30 });
    if (status === 0) return stdout;
    const why =
      error?.message ?? (String(stderr).trim() || "git knows no such commit. In a shallow clone, fetch it first.");
    throw new AssayError(`--against ${ref}: ${why}`);
  }
  const line = (...args: string[]): string => String(git(folder, args)).replace(/\n$/, "");
  try {
    const top = join(folder, line("rev-parse", "--show-cdup"));
    const tree = line("rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`);
    mkdirSync(copy);
    git(top, ["-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", tree]);
    const files = git(top, ["ls-files", "-z", "--", ...SCHEMA_FILES]);
    git(top, ["checkout-index", "-z", "--stdin", `--prefix=${copy}/`], files);
    const spellings = [relative(".", copy), copy].map((it) => join(it, "/"));
    return job({
      pathOf: (path) => join(copy, relative(top, path)),
      named: (text) => spellings.reduce((result, it) => result.replaceAll(it, () => `${ref}:`), text),
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
