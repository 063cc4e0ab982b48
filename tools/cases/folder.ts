import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { DOCUMENT_NAME } from "../io/document.js";
import { AssayError } from "../io/error.js";

/** Hidden files, prose, and tests of the cases themselves. */
const NEVER_CASES = /(^|\/)\.|\.(md|test\.[cm]?[jt]s)$/i;
const CASE_KEY =
  /\b(shapeCases|stateCases|sequences|records|commands|streamRecords|newMessageRecords)["']?\s*(:|=|\]\])/;

/** The case files below a folder. One that has cases but would not be read stops the run, which would pass without them. */
export function caseFilesIn(folder: string): string[] {
  const paths = (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => !NEVER_CASES.test(name))
    .sort()
    .map((name) => relative(".", join(folder, name)))
    .filter((path) => !statSync(path, { throwIfNoEntry: false })?.isDirectory());
  const unread = paths.find((path) => !DOCUMENT_NAME.test(path) && seemsToHoldCases(path));
  if (unread !== undefined)
    throw new AssayError(
      `${unread}: seems to hold cases, but a case file's name ends in .json, .jsonc, .yaml, .yml or .toml. ` +
        "Rename it, or move it out of this folder.",
    );
  return paths.filter((path) => DOCUMENT_NAME.test(path));
}

/** The keys are ASCII, so without its zero bytes UTF-16 shows them too. */
function seemsToHoldCases(path: string): boolean {
  return existsSync(path) && CASE_KEY.test(readFileSync(path, "latin1").replaceAll("\0", ""));
}
