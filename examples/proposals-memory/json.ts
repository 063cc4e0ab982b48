type JsonObject = Record<string, unknown>;

const isContainer = (value: unknown): value is JsonObject => typeof value === "object" && value !== null;

export function copy<T>(value: T): T {
  if (!isContainer(value)) return value;
  if (Array.isArray(value)) return value.map(copy) as T;
  // Spreading first makes every key an own one, so a key named __proto__ stays data.
  const result: JsonObject = { ...value };
  for (const key in result) {
    const item = result[key];
    if (isContainer(item)) result[key] = copy(item);
  }
  return result as T;
}

/** Key order does not count; array order does. */
export function equal(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isContainer(a) || !isContainer(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && equal(a[key], b[key]));
}
