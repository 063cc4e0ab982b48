const ISO = /^\d{4}-\d\d-\d\dT\d\d:/;

/** The clock is never moved further than this at once. */
export const HORIZON_MS: number = 10 * 365 * 86_400_000;

export const isTimestamp = (value: unknown): value is string =>
  typeof value === "string" && value.charAt(10) === "T" && ISO.test(value);

/** The instant after `now` that a value stands for, as epoch milliseconds, epoch seconds or an ISO time. */
export function instantAhead(value: unknown, now: number): number | undefined {
  const time = isTimestamp(value) ? Date.parse(value) : typeof value === "number" ? value : Number.NaN;
  const instant = time < now / 100 ? time * 1000 : time;
  return instant > now && instant <= now + HORIZON_MS ? Math.ceil(instant) : undefined;
}

/** The instants after `now` anywhere in a value, nearest first. */
export function instantsAhead(value: unknown, now: number): number[] {
  const found = new Set<number>();
  function visit(part: unknown): void {
    if (typeof part === "object" && part !== null) Object.values(part).forEach(visit);
    else found.add(instantAhead(part, now) ?? now);
  }
  visit(value);
  found.delete(now);
  return [...found].sort((a, b) => a - b);
}
