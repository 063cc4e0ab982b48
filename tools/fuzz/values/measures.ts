import type { Part } from "../../json/walk.js";
import { decimalText, isDecimalText, placesIn, unitsOf } from "./decimals.js";
import { dateOf, dayOf, isDate, isTimestamp, isTimeText } from "./instants.js";

const LAST_DAY = 100_000;

const TIME_OF_DAY = /^([01]\d|2[0-3]):[0-5]\d$/;

export const isTimeOfDay = (value: unknown): value is `${number}:${number}` =>
  typeof value === "string" && value.length === 5 && TIME_OF_DAY.test(value);

/** A number, or a text that stands for one. */
export const isMeasure = (value: unknown): boolean =>
  typeof value === "number" || isTimeText(value) || isDecimalText(value) || isTimeOfDay(value);

/** The number that a measure stands for: itself, a day, an instant, a minute of the day, or units of its last digit. */
export function measureOf(measure: unknown): number {
  if (typeof measure === "number") return measure;
  if (isTimeOfDay(measure)) return Date.parse(`1970-01-01T${measure}Z`) / 60_000;
  return isDate(measure) ? dayOf(measure) : isTimestamp(measure) ? Date.parse(measure) : unitsOf(measure as string);
}

/** A measure of the same form that stands for another number, if that form can. */
export function withMeasure(measure: unknown, number: number): unknown {
  const isWithin = (min: number, max: number): boolean => number >= min && number <= max;
  // A larger integer would reach a module as a bigint.
  if (typeof measure === "number") return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number + 0 : undefined;
  if (isDate(measure)) return isWithin(0, LAST_DAY) ? dateOf(number) : undefined;
  if (isTimeOfDay(measure))
    return isWithin(0, 1439) ? new Date(number * 60_000).toISOString().slice(11, 16) : undefined;
  if (isTimestamp(measure)) return isWithin(0, 2 ** 47) ? new Date(number).toISOString() : undefined;
  return isWithin(-1e14, 1e14) ? decimalText(number, placesIn(measure as string)) : undefined;
}

export function measuresIn(value: unknown, path: (string | number)[] = [], into: Part[] = []): Part[] {
  if (isMeasure(value)) into.push({ path: [...path], value });
  else if (typeof value === "object" && value !== null) {
    for (const key in value) {
      path.push(Array.isArray(value) ? Number(key) : key);
      measuresIn((value as Record<string, unknown>)[key], path, into);
      path.pop();
    }
  }
  return into;
}
