import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { VersionDiff } from "../../diff/compare.js";
import type { Version } from "../../diff/version.js";
import { AssayError } from "../../io/error.js";
import { isFolder, isWorkspace, schemaFilesIn } from "./folders.js";
import { isInside, SCHEMA_FILE, withCheckout } from "./git.js";

/** How the old version is read when it comes from a commit. */
export interface Past {
  pathOf(path: string): string;
  named(text: string): string;
  /** Throws if the version was read in part from today's files, where a change would go unseen, but for `mapped` ones. */
  check(version: Version, mapped: readonly string[]): void;
}

/** Runs a comparison whose old side is `input` as it was at a git ref, and names its places as git does. */
export function diffsAgainst(ref: string, input: string, compare: (past: Past) => VersionDiff[]): VersionDiff[] {
  const path = resolve(input.replace(/#[^]*/, (fragment) => (existsSync(input) ? fragment : "")));
  let folder = path;
  while (!isFolder(folder)) folder = dirname(folder);
  return withCheckout(ref, folder, ({ pathOf, holds, named, gaps }) => {
    const explained = (gap: string): string =>
      `--against ${ref}: ${relative(".", gap)} ${gaps.get(gap)}, so what it held then is not known.`;
    // A folder with a gap in it would read as one that had fewer schemas.
    const given = pathOf(isWorkspace(path) ? join(path, "schemas") : path);
    const compared = existsSync(given) ? realpathSync.native(given) : given;
    for (const gap of gaps.keys()) {
      const holdsSchemas = (): boolean => SCHEMA_FILE.test(gap) || schemaFilesIn(gap).length > 0;
      if (isInside(pathOf(gap), compared) || (isInside(compared, pathOf(gap)) && holdsSchemas()))
        throw new AssayError(explained(gap));
    }

    function check({ sites }: Version, mapped: readonly string[]): void {
      for (const file of new Set([...sites.values()].flatMap(({ source }) => source.file ?? [])))
        if (!holds(file) && !mapped.some((each) => isInside(each, file)))
          throw new AssayError(
            `--against ${ref}: a $ref leads out of the commit, to today's ${file}. Make it relative, and keep it inside the repository.`,
          );
    }

    try {
      const diffs = compare({ pathOf, named, check });
      for (const change of diffs.flatMap(({ changes }) => changes)) change.location &&= named(change.location);
      return diffs;
    } catch (error) {
      if (!(error instanceof AssayError)) throw error;
      const message = named(error.message);
      const causes = [...gaps.keys()].filter((gap) => message.includes(named(pathOf(gap))));
      throw new AssayError([message, ...causes.map(explained)].join("\n"));
    }
  });
}
