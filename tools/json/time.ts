const DATE_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/;

/** Epoch milliseconds, for a number or an RFC 3339 text. NaN for anything else. */
export function timeOf(value: unknown): number {
  if (typeof value === "number") return value;
  return typeof value === "string" && DATE_TIME.test(value) ? Date.parse(value) : Number.NaN;
}

/** A number counts only if it is too large for a count: epoch seconds have been past this since 2001. */
export const looksLikeTime = (value: unknown): boolean => timeOf(value) >= 1e9;

/** It is given whole replies, so it keeps nothing but the times. */
export function timesIn(value: unknown, into: number[] = []): number[] {
  if (looksLikeTime(value)) into.push(timeOf(value));
  else if (Array.isArray(value)) for (const item of value) timesIn(item, into);
  else if (typeof value === "object" && value !== null) for (const key in value) timesIn(value[key as never], into);
  return into;
}
