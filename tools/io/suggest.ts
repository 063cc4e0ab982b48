import { distance } from "fastest-levenshtein";

const lettersOf = (name: string): string => [...name].sort().join("");

/** The known name that `typed` is most likely a slip for. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const name of known) {
    const [a, b] = [typed.toLowerCase(), name.toLowerCase()];
    // Two letters swapped are one slip, which the edit distance counts as two.
    const apart = distance(a, b) - (a !== b && lettersOf(a) === lettersOf(b) ? 1 : 0);
    if (apart < bestDistance && apart < typed.length) [best, bestDistance] = [name, apart];
  }
  return best;
}

/** A sentence to append to a message about an unknown name: the nearest one, else a short list. */
export function suggest(typed: string, known: Iterable<string>): string {
  const names = [...known];
  const near = nearest(typed, names);
  if (near !== undefined) return ` Did you mean ${JSON.stringify(near)}?`;
  if (names.length === 0) return "";
  return ` Known: ${names.slice(0, 12).join(", ")}${names.length > 12 ? ", …" : "."}`;
}
