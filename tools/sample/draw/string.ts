import { withGroupsRepeated } from "../../logic/regex/backreferences.js";
import { isRegular } from "../../logic/regex/syntax.js";
import type { Random } from "../../json/random.js";
import { allOf, type Alternative, type Range, sizeRange } from "../../logic/alternative.js";
import { stringFormat } from "../../logic/formats/table.js";
import { regExpOf } from "../../logic/regex/compiled.js";
import { matchingStrings } from "./matching.js";
import { SMALLEST } from "./draw.js";

type DrawText = (random: Random, size: number) => string | undefined;

export const LONGEST_STRING = 2_000_000;
/** A maximum up to this is often drawn. A greater one is reached only by aiming at it. */
const USUAL_MAXIMUM = 256;

/** How many characters are drawn in the trials for one string. */
const TRIALS = 2000;

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const PLAIN = `${LETTERS}${LETTERS.toUpperCase()}0123456789 -_`;
const AWKWARD = `${LETTERS} "'\\/<>&%{}$.,:\n\téßж中`;
const ALPHABETS = [LETTERS, LETTERS, PLAIN, PLAIN, AWKWARD];
const SLIPS = ["", "", "9", "g", "G", "!", " ", "-", "("];

function freeText({ min, max }: Range): DrawText {
  return (random, size) => {
    if (size <= SMALLEST) return "a".repeat(min);
    const roll = random.fraction();
    const length =
      roll < 0.08 ? min : roll > 0.92 && max <= USUAL_MAXIMUM ? max : Math.min(max, min + 1 + random.below(11));
    const alphabet = random.pick(ALPHABETS);
    let text = "";
    for (let i = 0; i < length; i++) text += alphabet[random.below(alphabet.length)];
    // An astral character counts as two to some validators, so it goes only where both counts are within bounds.
    return alphabet === AWKWARD && length + 2 <= max && roll < 0.4 ? `${text}😀` : text;
  };
}

function matchingText(patterns: string[], excluded: string[], { min, max }: Range): DrawText | undefined {
  for (const alphabet of ["ascii", "wide"] as const) {
    const strings = matchingStrings(patterns, excluded, alphabet);
    const lengths = strings.lengths(min, max, 20);
    if (lengths.length === 0) continue;
    if (max <= USUAL_MAXIMUM) lengths.push(...strings.lengths(max, max, 1));
    const inexact = patterns.filter((pattern) => !isRegular(pattern));
    return (random, size) => {
      // What the automaton cannot follow is left to trial, in which short strings have the best chance.
      const among = size <= SMALLEST ? 1 : inexact.length > 0 ? random.integer(1, lengths.length) : lengths.length;
      const length = lengths[random.below(among)] as number;
      if (inexact.length === 0) return strings.draw(random, length);
      for (let attempt = 0; attempt < TRIALS / (length + 1); attempt++) {
        const text = inexact.reduce((it, pattern) => withGroupsRepeated(pattern, it), strings.draw(random, length));
        const fits = Array.from(text).length >= min && text.length <= max;
        if (fits && patterns.every((pattern) => regExpOf(pattern).test(text))) return text;
      }
      return undefined;
    };
  }
  return undefined;
}

/** Strings that match the patterns and formats, in a format's usual spelling where the rest allows it. */
function formattedText(patterns: string[], formats: string[], excluded: string[], range: Range): DrawText | undefined {
  const spellings = formats.flatMap((format) => stringFormat(format) ?? []);
  const rare = spellings.some((it) => it.rare) ? spellings.map((it) => it.rare ?? it.agreed) : [];
  return (
    matchingText([...patterns, ...spellings.map((it) => it.usual ?? it.agreed)], excluded, range) ??
    matchingText([...patterns, ...spellings.map((it) => it.agreed)], excluded, range) ??
    (rare.length > 0 ? matchingText([...patterns, ...rare], excluded, range) : undefined)
  );
}

export function stringDraw(alternative: Alternative): DrawText {
  const range = sizeRange(alternative, "Length");
  if (range.min > Math.min(range.max, LONGEST_STRING)) return () => undefined;
  const patterns = allOf(alternative, "pattern");
  const formats = allOf(alternative, "format").filter(stringFormat);
  const brokenPatterns = alternative.unless.flatMap((it) => it.pattern ?? []);
  const brokenFormats = alternative.unless.flatMap((it) => it.format ?? []);
  // Other validators may assert a format that is only an annotation here, so honour it where the rest allows.
  const hinted = allOf(alternative, "unassertedFormat").filter(stringFormat);
  const honouring =
    hinted.length > 0 && alternative.unless.length === 0 && formattedText(patterns, [...formats, ...hinted], [], range);
  if (honouring) return honouring;
  if (patterns.length + formats.length + brokenPatterns.length + brokenFormats.length === 0) return freeText(range);

  const excluded = [...brokenPatterns, ...brokenFormats.map((format) => stringFormat(format)?.tolerated ?? "")];
  const anyText = formattedText(patterns, formats, excluded, range) ?? ((): undefined => undefined);
  const almost =
    excluded.length > 0 && formattedText([...patterns, ...brokenPatterns], [...formats, ...brokenFormats], [], range);
  if (!almost) return anyText;

  // A string that must break a pattern says more when it is one slip away from matching.
  const kept = [...patterns, ...formats.map((format) => stringFormat(format)?.agreed ?? "")].map(regExpOf);
  return (random, size) => {
    const chars = Array.from(almost(random, size) ?? "");
    chars.splice(random.below(chars.length + 1), random.below(2), ...random.pick(SLIPS));
    const text = chars.join("");
    const fits = chars.length >= range.min && text.length <= range.max && kept.every((it) => it.test(text));
    if (fits && !excluded.some((pattern) => regExpOf(pattern).test(text))) return text;
    return random.chance(0.7) ? undefined : anyText(random, size);
  };
}
