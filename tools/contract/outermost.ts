import { partsOf } from "../json/walk.js";
import type { Bundle } from "../schema/bundle.js";

const ANNOTATION = /^(title|description|default|examples|deprecated|readOnly|writeOnly|unassertedFormat)$/;

/**
 * The definitions that a contract is about, where nothing names its root: those that no other uses. If some of them
 * are a whole file, the rest are spare parts.
 */
export function outermostOf({ definitions, exported }: Bundle, isWholeFile: (key: string) => boolean): string[] {
  function startsAmong(keys: readonly string[]): string[] {
    const reached = new Set<string>();
    return keys.filter((start) => {
      if (reached.has(start)) return false;
      for (const open = [start]; open.length > 0;) {
        const key = open.pop() as string;
        if (reached.has(key)) continue;
        reached.add(key);
        for (const { path, value } of partsOf(definitions[key]))
          if (path.at(-1) === "$ref" && typeof value === "string") open.push(value);
      }
      return true;
    });
  }
  // Only a later start can reach an earlier one, so a second pass, backwards, leaves one of each outermost cycle.
  const starts = startsAmong([...exported.filter(isWholeFile), ...exported.filter((key) => !isWholeFile(key))]);
  const unused = startsAmong(starts.reverse()).reverse();
  // One that accepts every value would make a union of them do so too.
  const saysSomething = (key: string): boolean =>
    Object.keys(definitions[key] ?? {}).some((word) => !ANNOTATION.test(word));
  const outermost = unused.some(saysSomething) ? unused.filter(saysSomething) : unused;
  return outermost.some(isWholeFile) ? outermost.filter(isWholeFile) : outermost;
}
