import { childOf, isObject, jsonEqual, type Path } from "../json/value.js";

interface Unmet {
  path: Path;
  expected: unknown;
  actual: unknown;
}

/** Where `actual` is not as expected. Unless `whole`, an expected object lists only the keys that matter. */
export function unmet(expected: unknown, actual: unknown, whole: boolean, path: Path = []): Unmet[] {
  const differs = [{ path, expected, actual }];
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return differs;
    return expected.flatMap((item, index) => unmet(item, actual[index], whole, [...path, index]));
  }
  if (!isObject(expected)) return jsonEqual(expected, actual) ? [] : differs;
  if (expected.$absent === true) return actual === undefined ? [] : [{ path, expected: undefined, actual }];
  if (Array.isArray(expected.$oneOf)) {
    return expected.$oneOf.some((option) => unmet(option, actual, whole).length === 0) ? [] : differs;
  }
  if (!isObject(actual)) return differs;
  const keys = new Set([...Object.keys(expected), ...(whole ? Object.keys(actual) : [])]);
  return [...keys].flatMap((key) => unmet(childOf(expected, key), childOf(actual, key), whole, [...path, key]));
}
