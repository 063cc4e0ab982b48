import { memoised } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { allOf, numberRange, sizeRange } from "../../logic/alternative.js";
import { FRACTION, NUMBER, STRING } from "../../logic/kinds.js";
import type { Sampler } from "../../sample/draw/sampler.js";
import { decimalText, placesOf } from "./decimals.js";
import type { Field, Variant } from "./fields.js";
import { dateOf, DAY_MS } from "./instants.js";
import type { Names } from "./names.js";
import { examplesOf, pooledText, sampledText, schemasOf } from "./patterns.js";

const DURATIONS = [
  1,
  2,
  1000,
  5000,
  60_000,
  3_600_000,
  3_600_000,
  DAY_MS,
  2 * DAY_MS,
  7 * DAY_MS,
  30 * DAY_MS,
  2 ** 32,
];
const DAYS_AHEAD = [-1, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 10, 14, 30];
/** Numbers that are falsy, or that a narrow column or a cast changes. */
const ODD_NUMBERS = [0, 0, 0, -1, 0.5, 1000.5, 2 ** 31, 2 ** 32];
/** Lengths past the usual widths of a text column. */
const LONGEST_TEXT = 10_000;
const LONG_TEXTS = [256, 1100, LONGEST_TEXT];
const REAL_WAIT_MS = 60_000;

/** What one run makes its own values with. */
export interface Palette {
  random: Random;
  names: Names;
  sampler: Sampler;
  /** The size of most of its numbers, so that amounts are comparable with each other. */
  scale: number;
  longestWaitMs: number;
  now(): number;
}

const limitsOf = memoised(({ alternative }: Variant) => {
  const { min, max, minExcluded, maxExcluded } = numberRange(alternative);
  return {
    min: Number(min) + Number(minExcluded),
    max: Number(max) - Number(maxExcluded),
    length: sizeRange(alternative, "Length"),
    hasPattern: allOf(alternative, "pattern").length > 0,
  };
});

export function maximumOf(field: Field, value: unknown): number {
  const variant = field.variantOf(value);
  return variant ? limitsOf(variant).max : Infinity;
}

/** The form of a text that holds a time, whether a format says so or a pattern. */
export const timeFormOf = memoised((field: Field): "date" | "date-time" | undefined => {
  if (field.variants.length === 0 || ["name-1", "0123-45-67-89", "2026-AB-CD"].some((it) => field.accepts(it)))
    return undefined;
  return field.accepts("2026-01-15T00:00:00.000Z") ? "date-time" : field.accepts("2026-01-15") ? "date" : undefined;
});

/** The ids of a show and of a booking may both be called `id`, and must not be taken for each other. */
function nameKindOf(field: Field): string {
  let root = field;
  while (field.mustBeNew && root.parent) root = root.parent;
  return root === field ? field.name : `${root.name.replace(/.*(?=[A-Z])/, "").toLowerCase()}-${field.name}`;
}

function drawText(palette: Palette, field: Field, variant: Variant, isNew: boolean): string {
  const places = placesOf(field);
  if (places !== undefined) return drawDecimal(palette, places);
  const { random, names } = palette;
  const { min, max } = limitsOf(variant).length;
  if (!random.chance(field.identifies ? 0.01 : 0.06))
    return isNew ? names.newName(nameKindOf(field)) : names.name(nameKindOf(field));
  if (max <= 20_000 && random.chance(0.5)) return names.textAround(max);
  return random.pick(["x".repeat(min), "", ` ${field.name}\n`, names.textAround(random.pick(LONG_TEXTS))]);
}

function drawNumber({ random, scale, longestWaitMs }: Palette, variant: Variant): number {
  const { min, max } = limitsOf(variant);
  // Where waits are real, a duration must be short enough to wait out, and long enough to tell from the skew.
  if (
    longestWaitMs > 0 &&
    longestWaitMs < REAL_WAIT_MS &&
    min < longestWaitMs &&
    max >= longestWaitMs &&
    random.chance(0.5)
  ) {
    const longest = random.chance(0.7) ? Math.min(longestWaitMs, 500) : longestWaitMs;
    return Math.ceil(Math.max(min, random.integer(Math.ceil(longest * 0.4), longest)));
  }
  const roll = random.fraction();
  if (roll < 0.04) return random.pick(ODD_NUMBERS);
  // Sums of the largest safe integers are not exact, in the reference either.
  const bounds = [min, max, max].filter((bound) => Math.abs(bound) <= 2 ** 40);
  if (roll < 0.14 && bounds.length > 0) return random.pick(bounds);
  if (roll < 0.17 && variant.kinds & FRACTION) return random.integer(1, 40) / 4;
  const low = min > 1 ? min : max < 1 ? Math.max(min, max - 10) : 1;
  if (roll < 0.35) return Math.min(max, Math.max(low - Number(min === 0) + random.pick([0, 0, 1, 1, 2, 3]), min));
  // A field with little room, such as a page's size, mostly gets small numbers whatever the scale.
  const unit = roll < 0.45 ? 10 ** random.below(6) : 10 * scale > max ? 1 : scale;
  const value = random.chance(0.7) ? unit * random.integer(1, 10) : random.integer(1, 10 * unit);
  return value >= min && value <= max ? value : Math.ceil(low) + random.below(Math.min(max - low + 1, 2 ** 32));
}

function drawDecimal({ random, scale }: Palette, places: number): string {
  const whole = random.chance(0.05) ? 0 : random.integer(1, 10) * scale;
  return decimalText(whole * 10 ** places + (random.chance(0.4) ? random.below(10 ** places) : 0), places);
}

/** A time near `now`, mostly ahead of it. */
export function drawInstant({ random, longestWaitMs }: Palette, field: Field, now: number): unknown {
  if (timeFormOf(field) === "date") return dateOf(now / DAY_MS + random.pick(DAYS_AHEAD));
  const ahead = random.chance(0.12) ? random.pick([0, -1, -1000]) : Math.min(random.pick(DURATIONS), longestWaitMs);
  const instant = now + ahead;
  if (timeFormOf(field)) return new Date(instant).toISOString();
  const fits = (value: number): boolean => field.variants.some((variant) => value <= limitsOf(variant).max);
  return fits(instant) ? instant : fits(instant / 1000) ? Math.ceil(instant / 1000) : undefined;
}

/** A scalar that owes nothing to earlier calls. `isNew` asks for one that the run has not used. */
export function drawScalar(palette: Palette, field: Field, variant: Variant, isNew: boolean): unknown {
  const { random, sampler } = palette;
  if (variant.values) return random.pick(variant.values);
  const isText = variant.kinds === STRING;
  // One from the far past or future would be refused before it showed anything.
  if (isText && timeFormOf(field))
    return random.chance(0.7) ? drawInstant(palette, field, palette.now()) : sampler(schemasOf(variant))(random, 2);
  const example =
    isText && !isNew && examplesOf(variant).length > 0 && random.chance(0.4) && random.pick(examplesOf(variant));
  if (example && field.accepts(example)) return example;
  // A pattern that takes a plain name may have other forms too.
  const isPlain = !(isText && limitsOf(variant).hasPattern && random.chance(0.06));
  for (let tries = 0; isPlain && tries < 2; tries++) {
    const value = isText ? drawText(palette, field, variant, isNew) : drawNumber(palette, variant);
    if (field.accepts(value)) return value;
  }
  if (!isText) return sampler(schemasOf(variant))(random, 2);
  return (isNew ? sampledText : pooledText)(sampler, random, field, variant);
}

/** The values of a variant that storage is likeliest to change: long, empty, padded, or past 32 bits. */
export function extremesOf(variant: Variant): ((palette: Palette) => unknown)[] {
  const { length, min, max } = limitsOf(variant);
  if (variant.kinds & NUMBER) return [() => Math.min(max, 2 ** 32 + 1), () => Math.max(min, 0)];
  if (variant.kinds !== STRING) return [];
  const long = ({ names }: Palette): string => names.textAround(Math.min(length.max - 1, LONGEST_TEXT));
  return [long, () => "x".repeat(length.min), ({ names }) => ` ${names.newName("\u00c9\u{1f600}")} `];
}
