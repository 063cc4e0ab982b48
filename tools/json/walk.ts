import type { Path } from "./value.js";

export interface Part {
  path: Path;
  value: unknown;
}

/** Every part of a value, a container before what it holds. `isAtom` keeps the walk out of a container. */
export function partsOf(
  value: unknown,
  isAtom?: (value: unknown) => boolean,
  path: Path = [],
  into: Part[] = [],
): Part[] {
  into.push({ path, value });
  if (typeof value !== "object" || value === null || isAtom?.(value)) return into;
  if (Array.isArray(value)) value.forEach((item, index) => partsOf(item, isAtom, [...path, index], into));
  else for (const [key, child] of Object.entries(value)) partsOf(child, isAtom, [...path, key], into);
  return into;
}

/** A copy in which `replace` has had its say on each part, from the top. Undefined means "look inside". */
export function mapParts(value: unknown, replace: (part: unknown, path: Path) => unknown, path: Path = []): unknown {
  const replacement = replace(value, path);
  if (replacement !== undefined) return replacement;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => mapParts(item, replace, [...path, index]));
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, mapParts(child, replace, [...path, key])]),
  );
}

/** A key that is a plain word names a field, and a short number is a grade or the like. Others may be ids, of either type. */
function keyAs(key: string, replace: (scalar: unknown) => unknown): string {
  if (/^([A-Za-z_]*|\d\d?)$/.test(key)) return key;
  const text = replace(key);
  return String(text === key && /^[1-9]\d{2,14}$/.test(key) ? replace(Number(key)) : text);
}

/** The value with each scalar, and each key of a map, as `replace` gives it. What is untouched is shared. */
export function withScalars(value: unknown, replace: (scalar: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return replace(value);
  if (Array.isArray(value)) {
    const items = value.map((item) => withScalars(item, replace));
    return items.every((item, i) => item === value[i]) ? value : items;
  }
  const entries = Object.entries(value);
  let isSame = true;
  for (const entry of entries) {
    const [key, child] = entry;
    [entry[0], entry[1]] = [keyAs(key, replace), withScalars(child, replace)];
    isSame &&= entry[0] === key && entry[1] === child;
  }
  return isSame ? value : Object.fromEntries(entries);
}
