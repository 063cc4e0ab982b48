import { partsOf } from "./walk.js";

const DATE_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/;

/** Epoch milliseconds, for a number or an RFC 3339 text. NaN for anything else. */
export function timeOf(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && DATE_TIME.test(value) ? Date.parse(value) : Number.NaN;
}

/** A number counts only if it is too large for a count: epoch seconds have been past this since 2001. */
export const looksLikeTime = (value: unknown): boolean => timeOf(value) >= 1e9;

export const timesIn = (value: unknown): number[] =>
  partsOf(value).flatMap((part) => (looksLikeTime(part.value) ? timeOf(part.value) : []));
