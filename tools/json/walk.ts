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

/** The value with each scalar as `replace` gives it. What is untouched is shared. */
export function withScalars(value: unknown, replace: (scalar: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return replace(value);
  let copy = value as Record<string, unknown>;
  if (Array.isArray(value)) {
    const items = value.map((item) => withScalars(item, replace));
    return items.every((item, i) => item === value[i]) ? value : items;
  }
  for (const key in value) {
    const child = withScalars(copy[key], replace);
    if (child === copy[key]) continue;
    if (copy === value) copy = { ...value };
    copy[key] = child;
  }
  return copy;
}
