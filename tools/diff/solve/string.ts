import { withGroupsRepeated } from "../../logic/regex/backreferences.js";
import { stringFormat } from "../../logic/formats/table.js";
import { isRegular } from "../../logic/regex/syntax.js";
import { formatVerdict } from "../../logic/formats/verdict.js";
import { DISPUTED_VALID } from "../../logic/verdict.js";
import { code } from "../changes/place.js";
import { boundsOf, isWithin } from "../formula/formats.js";
import { holds } from "../formula/holds.js";
import { type Solution, type Subsolver, EMPTY, found, LARGEST_WITNESS, type Literals, only } from "./solution.js";
import { sizeRange, TOO_LARGE, unknown } from "./solution.js";
import { shortestString } from "./shortest.js";
import { variantsOf } from "./variants.js";

const GUESSES = 12;
const VARIANTS = 1000;

function exactly(texts: readonly string[]): string[] {
  const escaped = texts.map((text) => text.replaceAll(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return texts.length === 0 ? [] : [`^(?:${escaped.join("|")})$`];
}

export function stringIn(literals: Literals, context: Subsolver): Solution {
  const { yes, no } = literals;
  const range = sizeRange(literals);
  if (range.min > range.max) return EMPTY;
  const fits = (text: unknown): text is string =>
    typeof text === "string" && yes.every((atom) => holds(atom, text)) && !no.some((atom) => holds(atom, text));
  const [patterns = [], barredPatterns = []] = [yes, no].map((it) => only("pattern", it).map((atom) => atom.pattern));
  const [formats = [], barredFormats = []] = [yes, no].map((it) => only("format", it).map((atom) => atom.format));
  if (formats.some((format) => barredFormats.some((other) => isWithin(format, other)))) return EMPTY;
  if (patterns.length + barredPatterns.length + formats.length + barredFormats.length === 0) {
    if (range.min > LARGEST_WITNESS) return TOO_LARGE;
    const plain = ["a".repeat(range.min), "a".repeat(range.min || 1), "b".repeat(range.min || 1)].find(fits);
    if (plain !== undefined) return found(plain);
  }
  const taken = only("in", no).flatMap(({ values }) => [...values] as string[]);

  /** A long list of taken strings makes a large automaton, so it is added only when it is in the way. */
  function shortest(wanted: string[], barred: string[]): Solution {
    const answer = shortestString(wanted, barred, range, context);
    if (answer.is !== "found" || !taken.includes(answer.value as string)) return answer;
    for (const text of variantsOf(answer.value, VARIANTS)) if (fits(text)) return found(text);
    return shortestString(wanted, [...barred, ...exactly(taken)], range, context);
  }

  /** The string, or one nearby if Ajv would judge its formats otherwise. */
  function confirmable(text: string): Solution {
    const byAjv = (format: string, it: string): boolean => formatVerdict(format, it) >= DISPUTED_VALID;
    const isAgreed = (it: string): boolean =>
      formats.every((format) => byAjv(format, it)) && !barredFormats.some((format) => byAjv(format, it));
    if (isAgreed(text)) return found(text);
    return found(
      [...variantsOf(text, VARIANTS), `${text}a`, `${text}.a`].find((it) => fits(it) && isAgreed(it)) ?? text,
    );
  }

  // This set holds every string that fits, so only its being empty is a proof.
  const regular = [patterns.filter(isRegular), barredPatterns.filter(isRegular)] as const;
  const [outer, inner] = [formats.map((it) => boundsOf(it).outer), barredFormats.map((it) => boundsOf(it).inner)];
  const widest = shortest([...regular[0], ...outer], [...regular[1], ...inner]);
  if (widest.is === "empty") return EMPTY;

  // Validators differ at the edges of a format, so a witness keeps away from them if it can.
  const agreed = formats.map((format) => stringFormat(format)!.agreed);
  const tolerated = barredFormats.map((format) => stringFormat(format)!.tolerated ?? boundsOf(format).outer);
  if (formats.length + barredFormats.length > 0) {
    const safest = shortest([...regular[0], ...agreed], [...regular[1], ...tolerated]);
    if (safest.is === "found" && fits(safest.value)) return confirmable(safest.value);
  }
  if (widest.is === "found" && fits(widest.value)) return confirmable(widest.value);

  const attempts: [string[], string[]][] = [
    [agreed, [...barredPatterns, ...inner]],
    [agreed, [...regular[1], ...inner]],
    [agreed, regular[1]],
    [outer, [...barredPatterns, ...barredFormats.map((it) => boundsOf(it).outer)]],
    [outer, [...regular[1], ...inner]],
  ];
  for (const [wanted, barred] of attempts)
    for (let min = range.min, guess = 0; guess < GUESSES; guess++) {
      const answer = shortestString([...patterns, ...wanted], barred, { min, max: range.max }, context);
      if (answer.is !== "found") break;
      for (const text of [answer.value as string, ...variantsOf(answer.value, VARIANTS)]) {
        const repeated = patterns.reduce((result, pattern) => withGroupsRepeated(pattern, result), text);
        if (fits(repeated)) return confirmable(repeated);
      }
      min = Array.from(answer.value as string).length + 1;
    }
  if (widest.is === "unknown") return widest;
  const irregular = [...patterns, ...barredPatterns].find((pattern) => !isRegular(pattern));
  if (irregular !== undefined)
    return unknown(`the pattern ${code(irregular)} has a backreference, or an assertion inside a lookbehind`);
  const names = [...formats, ...barredFormats].join(" and ");
  return unknown(`the ${names} format cannot be compared exactly with the other constraints`);
}
