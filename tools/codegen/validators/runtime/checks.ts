import { comparable, type JsonNumber } from "../../../json/number.js";
import { childOf, isObject, jsonEqual } from "../../../json/value.js";

export function codePoints(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at += text.codePointAt(at)! > 0xffff ? 2 : 1) count++;
  return count;
}

/** In decimal, as the numbers were written: 0.07 is a multiple of 0.01. */
export function isMultiple(value: JsonNumber, step: JsonNumber): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return (value as number) % (step as number) === 0;
  if (typeof value === "number" && !Number.isFinite(value)) return false;
  const [valueDigits, valueExponent] = decimal(value);
  const [stepDigits, stepExponent] = decimal(step);
  const scale = 10n ** BigInt(Math.abs(valueExponent - stepExponent));
  return (
    (valueExponent > stepExponent ? (valueDigits * scale) % stepDigits : valueDigits % (stepDigits * scale)) === 0n
  );
}

function decimal(value: JsonNumber): [digits: bigint, exponent: number] {
  if (typeof value === "bigint") return [value, 0];
  const [whole, fraction = "", exponent] = value.toExponential().split(/(?:\.(\d+))?e/);
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

/** A key that holds undefined is absent, as it would be once sent. */
export function presentKeys(object: object): string[] {
  return Object.keys(object).filter((key) => childOf(object, key) !== undefined);
}

export function hasKeyCount(object: object, count: number): boolean {
  let found = 0;
  for (const _ in object) found++;
  return found === count || presentKeys(object).length === count;
}

/** The index of the first item that equals an earlier one, or -1. */
export function firstRepeat(items: unknown[]): number {
  if (items.length <= 16) {
    for (let at = 1; at < items.length; at++)
      for (let earlier = 0; earlier < at; earlier++) if (jsonEqual(items[at], items[earlier])) return at;
    return -1;
  }
  const [scalars, composites] = [new Set(), new Set()];
  return items.findIndex((item) => {
    const seen = typeof item === "object" ? composites : scalars;
    return seen.size === seen.add(typeof item === "object" ? canonical(item) : comparable(item)).size;
  });
}

function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : String(comparable(value));
  const keys = presentKeys(value).sort();
  return `{${keys.map((key) => JSON.stringify(key) + canonical(value[key]))}}`;
}
