const ISO = /^\d{4}-\d\d-\d\dT\d\d:/;

const DATE = /^\d{4}-\d\d-\d\d$/;
export const DAY_MS = 86_400_000;

/** The clock is never moved further than this at once. */
export const HORIZON_MS: number = 10 * 365 * DAY_MS;

export const isTimestamp = (value: unknown): value is string =>
  typeof value === "string" && value.charAt(10) === "T" && ISO.test(value);

export const isDate = (value: unknown): value is `${number}-${string}` =>
  typeof value === "string" && value.length === 10 && DATE.test(value) && !Number.isNaN(Date.parse(value));

export const isTimeText = (value: unknown): value is string => isTimestamp(value) || isDate(value);

/** Days count from the epoch, in UTC. */
export const dayOf = (date: string): number => Date.parse(date) / DAY_MS;
export const dateOf = (day: number): string => new Date(Math.floor(day) * DAY_MS).toISOString().slice(0, 10);

/** The instant after `now` that a value stands for, as epoch milliseconds, epoch seconds, an ISO time or a date. */
export function instantAhead(value: unknown, now: number): number | undefined {
  const time = isTimeText(value) ? Date.parse(value) : typeof value === "number" ? value : Number.NaN;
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

/** The next instants at which calendars go wrong: a new year, the day after a month's 31st, and the day after a leap day. */
export function calendarEdgesAfter(now: number): [newYear: number, ...others: number[]] {
  const year = new Date(now).getUTCFullYear() + 1;
  return [Date.UTC(year, 0, 1), Date.UTC(year, 1, 1), Date.UTC(4 * Math.ceil(year / 4), 2, 1)];
}

const YEAR_SECONDS = 365 * 86_400;

/** A time near `now`, moved by `ms`, in the form that it has. Undefined for any other value. */
export function shiftedTime(value: unknown, now: number, ms: number): unknown {
  if (ms === 0) return undefined;
  if (isTimestamp(value))
    return Math.abs(Date.parse(value) - now) < HORIZON_MS ? new Date(Date.parse(value) + ms).toISOString() : undefined;
  if (isDate(value) && Math.abs(Date.parse(value) - now) < HORIZON_MS)
    return dateOf(dayOf(value) + Math.floor((now + ms) / DAY_MS) - Math.floor(now / DAY_MS));
  if (typeof value !== "number") return undefined;
  if (Math.abs(value - now) < Math.min(HORIZON_MS, now / 2)) return value + ms;
  return Math.abs(value - now / 1000) < Math.min(YEAR_SECONDS, now / 2e4) ? value + Math.ceil(ms / 1000) : undefined;
}
