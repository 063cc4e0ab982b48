import { isNumber } from "../json/number.js";
import { childOf, isObject, jsonEqual, type Path } from "../json/value.js";
import { canStandFor, FREE, isPlaceholder } from "../model/placeholder.js";

/** A placeholder, the value that a reply showed for it, and where. */
export interface Binding {
  placeholder: string;
  value: unknown;
  path: Path;
}

export interface Difference {
  path: Path;
  expected: unknown;
  actual: unknown;
}

/** JSON equality in which a free part matches anything. `onPlaceholder` decides for a placeholder. */
export function matches(pattern: unknown, actual: unknown, onPlaceholder?: () => boolean): boolean {
  if (pattern === actual || pattern === FREE) return true;
  if (typeof pattern !== "object" || pattern === null) {
    if (isNumber(pattern)) return jsonEqual(pattern, actual);
    return onPlaceholder !== undefined && isPlaceholder(pattern) && onPlaceholder();
  }
  if (Array.isArray(pattern)) {
    if (!Array.isArray(actual) || actual.length !== pattern.length) return false;
    for (let i = 0; i < pattern.length; i++) if (!matches(pattern[i], actual[i], onPlaceholder)) return false;
    return true;
  }
  if (!isObject(actual)) return false;
  let shared = 0;
  for (const key in pattern) {
    const present = Object.hasOwn(actual, key);
    if (present) shared++;
    const expected = (pattern as Record<string, unknown>)[key];
    if (!matches(expected, present ? actual[key] : undefined, onPlaceholder)) return false;
  }
  return shared === Object.keys(actual).length;
}

/** What `actual` holds where `pattern` has placeholders, whether or not the rest agrees. */
export function bindingsIn(pattern: unknown, actual: unknown): Binding[] {
  const bindings: Binding[] = [];
  const path: string[] = [];
  function visit(expected: unknown, value: unknown): void {
    if (typeof expected === "object" && expected !== null) {
      for (const key in expected) {
        path.push(key);
        visit((expected as Record<string, unknown>)[key], childOf(value, key));
        path.pop();
      }
    } else if (isPlaceholder(expected) && canStandFor(expected, value)) {
      if (!bindings.some((b) => b.placeholder === expected))
        bindings.push({ placeholder: expected, value, path: [...path] });
    }
  }
  visit(pattern, actual);
  return bindings;
}

/** Each place where `actual` departs from `pattern`, in the pattern's order. Lists of unequal length differ whole. */
export function differences(pattern: unknown, actual: unknown, path: Path = []): Difference[] {
  if (matches(pattern, actual)) return [];
  if (Array.isArray(pattern) && Array.isArray(actual) && pattern.length === actual.length) {
    return pattern.flatMap((item, i) => differences(item, actual[i], [...path, i]));
  }
  if (!isObject(pattern) || !isObject(actual)) return [{ path, expected: pattern, actual }];
  const keys = [...new Set([...Object.keys(pattern), ...Object.keys(actual)])];
  return keys.flatMap((key) => differences(childOf(pattern, key), childOf(actual, key), [...path, key]));
}
