import { spawnSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { AssayError } from "../../io/error.js";

/** A copy of the schema files of a repository as they were at one commit. No link in it leads out of it. */
export interface Checkout {
  /** Where a path of the work tree is found in the copy. A path outside the repository stays as it is. */
  pathOf(path: string): string;
  /** Whether a path is in the copy. */
  holds(path: string): boolean;
  /** The text with the copy's paths written as git writes them: `main:schemas/order.json`. */
  named(text: string): string;
  /** What the commit names but does not hold, by its path in the work tree, each with the reason. */
  gaps: Map<string, string>;
}

export const SCHEMA_FILE: RegExp = /\.(jsonc?|ya?ml|toml)$/i;
const [LINK, SUBMODULE] = ["120000", "160000"];

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** The path from `top`. Links are followed only to get there: one inside the repository may have led elsewhere once. */
function routeFrom(top: string, path: string): string | undefined {
  const parent = dirname(path);
  const above = parent === path ? undefined : routeFrom(top, parent);
  if (above !== undefined) return join(above, relative(parent, path));
  const real = existsSync(path) ? realpathSync.native(path) : path;
  return isInside(top, real) ? relative(top, real) : undefined;
}

/** The files go through an index of their own, so the work tree and its index are not touched. */
export function withCheckout<T>(ref: string, folder: string, job: (checkout: Checkout) => T): T {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "assay-diff-")));
  const copy = join(scratch, "files");
  const gaps = new Map<string, string>();
  function git(cwd: string, args: string[], input?: string): string {
    const env = { ...process.env, GIT_INDEX_FILE: join(scratch, "index") };
    const { error, status, stdout, stderr } = spawnSync("git", args, { cwd, env, input, maxBuffer: 2 ** 30 });
    if (status === 0) return String(stdout).replace(/\n$/, "");
    const why =
      error?.message ?? (String(stderr).trim() || "git knows no such commit. In a shallow clone, fetch it first.");
    throw new AssayError(`--against ${ref}: ${why}`);
  }

  function copyTree(top: string, repository: string, commit: string): void {
    const inCopy = (path: string): string => join(copy, relative(top, path));
    const tree = git(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${commit}^{tree}`]);
    git(repository, ["-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", tree]);
    const listing = git(repository, ["ls-files", "-z", "--stage"]).matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g);
    const entries = [...listing].map(([, mode, id, name]) => ({ mode, id, name, path: join(repository, name!) }));
    const write = (chosen: typeof entries): string =>
      git(
        repository,
        ["checkout-index", "-z", "--stdin", `--prefix=${inCopy(repository)}/`],
        chosen.map(({ name }) => `${name}\0`).join(""),
      );

    const links = entries.filter(({ mode }) => mode === LINK);
    write(links);
    const targets = new Set<string>();
    // Where git makes no links, as on Windows by default, it writes plain files, here as in the work tree.
    for (const { path } of links.filter((link) => lstatSync(inCopy(link.path)).isSymbolicLink())) {
      const target = readlinkSync(inCopy(path));
      const route = routeFrom(top, resolve(dirname(path), target));
      rmSync(inCopy(path));
      symlinkSync(route === undefined ? join(scratch, "nothing") : join(copy, route), inCopy(path));
      if (route === undefined) gaps.set(path, `is a link to ${target}, outside the repository`);
      else targets.add(join(top, route));
    }
    const isFile = ({ mode }: (typeof entries)[number]): boolean => mode !== LINK && mode !== SUBMODULE;
    write(entries.filter(isFile).filter(({ path }) => SCHEMA_FILE.test(path) || targets.has(path)));

    for (const { id, path } of entries.filter(({ mode }) => mode === SUBMODULE)) {
      const isFetched =
        existsSync(join(path, ".git")) && spawnSync("git", ["cat-file", "-e", id!], { cwd: path }).status === 0;
      if (isFetched) copyTree(top, path, id!);
      else gaps.set(path, `is a submodule whose commit ${id!.slice(0, 7)} has not been fetched`);
    }
  }

  try {
    const top = realpathSync.native(git(folder, ["rev-parse", "--show-toplevel"]));
    mkdirSync(copy);
    copyTree(top, top, ref);
    const spellings = [relative(".", copy), copy].map((it) => join(it, "/"));
    return job({
      pathOf(path) {
        const route = isInside(copy, path) ? undefined : routeFrom(top, resolve(path));
        return route === undefined ? path : join(copy, route);
      },
      holds: (path) => isInside(copy, path),
      named: (text) => spellings.reduce((result, it) => result.replaceAll(it, () => `${ref}:`), text),
      gaps,
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
