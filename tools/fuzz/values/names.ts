import type { Random } from "../../json/random.js";

/** Distinct strings that some database or careless code takes for equal, or puts in another order than UTF-16's. */
const FAMILIES: readonly (readonly string[])[] = [
  ["ab", "Ab", "AB"], // case-insensitive collation
  ["ab", "ab ", " ab"], // padding and trimming
  ["caf\u00e9", "cafe\u0301", "cafe"], // normalisation and accents
  ["stra\u00dfe", "strasse", "\uff53trasse"],
  ["ab", "a_", "a%", "a*", "a."], // LIKE, globs and regular expressions
  ["a", "ab", "abc"], // prefixes
  ["1", "01", "1.0", "1e0"], // numeric affinity
  ["9", "10", "2"], // natural order, and integer keys of objects
  ["null", "undefined", "", "NULL", "0"], // stand-ins for nothing
  ["__proto__", "constructor", "toString"], // an object used as a map
  ["Z", "a", "_", "-b", "\u00e4"], // locale order
  ["\uff5e", "\u{1f600}", "\u{1f601}", "\ue000"], // code point order, and four-byte characters
  ["a'b", 'a"b', "a\\b", "a%27b", "a\nb"], // quoting
];
const UNSAFE_FAMILIES: readonly (readonly string[])[] = [
  ["a", "a\0", "a\0b"],
  ["a\ud800", "a\udc00", "a\ufffd"],
];
const SEPARATORS = [
  ":",
  ":",
  ":",
  ":",
  "|",
  "|",
  "|",
  "/",
  "/",
  "",
  "::",
  ",",
  ".",
  "-",
  "_",
  "#",
  " ",
  "\t",
  "\n",
  "\x1f",
];
/** Where in a list of distinct names an order other than UTF-16's would show. */
const ORDERING_PREFIXES = ["a", "B", "_", "\u00e4", "\uff5e", "\u{1f600}", ""];

export interface Names {
  /** Whether this run's names are meant to be confused. */
  readonly confusing: boolean;
  name(kind: string): string;
  newName(kind: string): string;
  textAround(units: number): string;
}

export function createNames(
  random: Random,
  confusing: boolean,
  unsafe: boolean,
  isUsed: (name: string) => boolean,
): Names {
  const families = unsafe ? [...FAMILIES, ...UNSAFE_FAMILIES] : FAMILIES;
  // With one such pool for every kind, two different tuples of names often join into the same key.
  const separator =
    confusing && random.chance(0.3) ? random.pick(unsafe ? [...SEPARATORS, "\0", "\0"] : SEPARATORS) : undefined;
  const pools = new Map<string, readonly string[]>();
  let serial = 10;

  function createPool(kind: string): readonly string[] {
    if (separator !== undefined) return ["a", `a${separator}a`];
    if (confusing && random.chance(0.5)) return random.pick(families);
    return Array.from({ length: random.pick([1, 2, 2, 3, 4]) }, (_, i) => `${kind}${i + 1}`);
  }

  return {
    confusing,
    name(kind) {
      if (!pools.has(kind)) pools.set(kind, createPool(kind));
      return random.pick(pools.get(kind) ?? []);
    },
    newName(kind) {
      const start = `${confusing ? random.pick(ORDERING_PREFIXES) : ""}${kind}`;
      do serial += random.integer(1, 9);
      while (isUsed(start + serial));
      return start + serial;
    },
    textAround(units) {
      const length = Math.max(1, units + random.integer(-1, 1));
      const filler = random.pick(["x", "\u00e9", "\u4e2d", "\u{1f600}", "\u{1f600}"]);
      // Two such texts differ at the very end, where a store that truncates loses it.
      return filler.repeat(Math.floor((length - 1) / filler.length)).padEnd(length - 1, "x") + random.pick(["a", "b"]);
    },
  };
}
