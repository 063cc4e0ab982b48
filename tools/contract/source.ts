import { SourceMap } from "node:module";
import { join, relative } from "node:path";
import type { BuiltContract } from "./built.js";
import { folderOf } from "./locate.js";

// From a contract's bundled code back to the files that its author wrote.

export const SOURCE_NAME = "assay-contract";

/** A string or a comment, to pass over, or a call whose answer differs from one run to the next. */
const IMPURE =
  /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`$]*`|\/\/.*|(?<![\w$.])((?:Date\.now|new Date|performance\.now|Math\.random|(?:crypto\d*\.)?randomUUID)\(\))/g;

function placeAt(built: BuiltContract, map: SourceMap, line: number, column: number): string | undefined {
  const entry = map.findEntry(line, column);
  if (!("originalSource" in entry)) return undefined;
  const file = relative(".", join(built.workspace, decodeURIComponent(entry.originalSource)));
  return `${file}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
}

/** The reference's file and, for an error thrown in it, the line. */
export function placeIn(built: BuiltContract, error?: unknown): string {
  // A test runner that rewrites stacks gives the module's URL in place of its name.
  const frame = /(?:assay-contract|;base64,[\w+/=]+):(\d+):(\d+)/;
  const [, line, column] = (error instanceof Error && frame.exec(error.stack ?? "")) || [];
  const place =
    line && placeAt(built, new SourceMap(JSON.parse(built.sourceMap)), Number(line) - 1, Number(column) - 1);
  return place || relative(".", built.referenceFile ?? folderOf(built, "reference"));
}

/**
 * The first use of the real clock or of randomness in the reference's own folder. At run time it would look like the
 * implementation's fault. A library that the reference imports may have such a call and never make it.
 */
export function impurityIn(built: BuiltContract): { place: string; call: string } | undefined {
  const folder = join(relative(".", folderOf(built, "reference")), "/");
  let map: SourceMap | undefined;
  for (const [line, text] of built.code.split("\n").entries()) {
    if (!text.includes("()")) continue;
    for (const { 1: call, index } of text.matchAll(IMPURE)) {
      const place = call && placeAt(built, (map ??= new SourceMap(JSON.parse(built.sourceMap))), line, index);
      if (call && place?.startsWith(folder)) return { place, call };
    }
  }
  return undefined;
}
