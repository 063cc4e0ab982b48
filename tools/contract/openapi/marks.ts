import { randomInt } from "node:crypto";
import { jsonText } from "../../json/text.js";
import { mapParts } from "../../json/walk.js";
import { remembered } from "../../json/memo.js";

// Text that Assay writes has a mark, such as `zq4k2x907`: a stem for one resource in one case, and a serial. So no
// name is taken already, and an item can be known by its text. Stems do not follow the seed, as nothing is reset.

const STEMS = /zq[a-z\d]{5}|^a55a[\da-f]{4}(?=-)/g;
const MARKS = /zq[a-z\d]{7}/g;
export const MARK_LENGTH = 9;

const digits = (count: number, radix: number): string =>
  randomInt(radix ** count)
    .toString(radix)
    .padStart(count, "0");

/** Gives a new mark each time, all with one new stem. */
export function createMarks(): () => string {
  const stem = `zq${digits(5, 36)}`;
  let serial = 0;
  return () => stem + (serial++ % 36 ** 2).toString(36).padStart(2, "0");
}

export const markedUuid = (): string =>
  `a55a${digits(4, 16)}-${digits(4, 16)}-4${digits(3, 16)}-8${digits(3, 16)}-${digits(6, 16)}${digits(6, 16)}`;

export const marksIn = (value: unknown): string[] => jsonText(value)?.match(MARKS) ?? [];
export const withoutMarks = (text: string): string => text.replace(MARKS, "");
export const stemOf = (mark: string): string => mark.slice(0, -2);

/** The same value with new stems, so that a case can be played again on a service that remembers it. */
export function withNewStems<Value>(value: Value): Value {
  const stems = new Map<string, string>();
  const renew = (stem: string): string =>
    remembered(stems, stem, () => (stem.startsWith("zq") ? `zq${digits(5, 36)}` : `a55a${digits(4, 16)}`));
  return mapParts(value, (part) => (typeof part === "string" ? part.replace(STEMS, renew) : undefined)) as Value;
}
