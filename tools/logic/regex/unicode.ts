import { memoised } from "../../json/memo.js";
import type { CharacterSource } from "./automaton.js";

const LAST_CODE_POINT = 0x10ffff;
const SURROGATES = [0xd800, 0xdc00];
/** The plainest first, since the first character of each class stands for it in a witness. */
const PLAIN = Array.from("abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.");
const ASCII = Array.from({ length: 128 }, (_, index) => String.fromCharCode((index + 33) % 128));
const SPACES = Array.from("\u00a0\u1680\u2000\u200a\u2028\u2029\u202f\u205f\u3000\ufeff");

/** The first code point of each run that a Unicode property holds, or does not hold. */
const runsOf = memoised((escape: string): string[] => {
  const test = new RegExp(escape, "u");
  const starts: string[] = [];
  for (let point = 128, inside: boolean | undefined; point <= LAST_CODE_POINT; point++) {
    const char = String.fromCodePoint(point);
    if (inside !== (inside = test.test(char))) starts.push(char);
  }
  return starts;
});

/** At least one character of every class that the sets tell apart, over all of Unicode. */
export const allOfUnicode: CharacterSource = (sets, named) => {
  const properties = sets.flatMap(({ source }) => source.match(/\\[^]\{[^}]*\}|\\[^]/g) ?? []);
  const edges = [...named, ...SPACES].flatMap((char) => [char.codePointAt(0)!, char.codePointAt(0)! + 1]);
  const beyond = [0xe9, 0x80, ...edges, 0xe000, ...SURROGATES].filter((point) => point <= LAST_CODE_POINT);
  return [
    ...PLAIN,
    ...ASCII,
    ...beyond.map((point) => String.fromCodePoint(point)),
    ...properties.filter((escape) => /^\\p\{/i.test(escape)).flatMap(runsOf),
  ];
};
