/** What a caller leaves in the objects that it owns. A later reply that holds it came from one of those objects. */
export const MUTATED = "(changed by the caller)";

export function mutateShared(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const own = value as Record<string, unknown>;
  // Reflect.set gives way quietly where an implementation has frozen its data, which is a fair way to share it.
  for (const key of Object.keys(own)) {
    const child = own[key];
    if (typeof child === "object" && child !== null) mutateShared(child);
    else Reflect.set(own, key, MUTATED);
  }
  if (Array.isArray(value)) Reflect.set(value, value.length, MUTATED);
}

/**
 * Changes the parts of a reply that are stored data, which in the reference's reply are the frozen ones. The
 * rest is spared, since a constant such as `{ status: "not_found" }` may rightly be handed out many times.
 */
export function mutateStored(reply: unknown, expected: unknown): void {
  if (typeof reply !== "object" || reply === null || typeof expected !== "object" || expected === null) return;
  if (Object.isFrozen(expected) && Object.keys(expected).length > 0) return mutateShared(reply);
  for (const key in expected)
    mutateStored((reply as Record<string, unknown>)[key], (expected as Record<string, unknown>)[key]);
}
