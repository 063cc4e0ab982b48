import type { UiCapability } from "../../generated/action-proposals/index.js";
import { MAX_NAME_UNITS } from "./state.js";

/** With the `u` flag, a surrogate matches only where it has no partner. */
const LONE_SURROGATE = /\p{Surrogate}/u;
const isUnsafe = (text: string): boolean => text.includes("\0") || LONE_SURROGATE.test(text);

/** Fields of prose or free JSON, in which nothing is an identifier or a time. */
const CONTENT = new Set([
  "input",
  "preparationInput",
  "pageContext",
  "result",
  "props",
  "reason",
  "error",
  "text",
  "detail",
]);

const isOddTime = (time: number): boolean => time < 0 || !Number.isInteger(time);

function hasRefusableContent(value: unknown): boolean {
  if (typeof value === "string") return value === "" || isUnsafe(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([key, child]) => hasRefusableContent(key) || hasRefusableContent(child));
}

/** Whether arguments hold anything that a store is free to refuse. `field` is the key that `value` stands under. */
export function isRefusable(value: unknown, now: number, field = ""): boolean {
  if (CONTENT.has(field)) return hasRefusableContent(value);
  if (typeof value === "string") {
    return value === "" ? field !== "tenantRef" : value.length > MAX_NAME_UNITS || isUnsafe(value);
  }
  if (typeof value === "number") {
    if (field === "generation") return value < 1;
    if (field === "leaseMs") return !Number.isSafeInteger(now + value);
    return (field === "expiresAt" || field === "createdAt") && isOddTime(value);
  }
  if (typeof value !== "object" || value === null) return false;
  if (field === "components" && repeatsName(value as UiCapability[])) return true;
  for (const key in value) if (isRefusable(value[key as keyof object], now, key)) return true;
  return false;
}

const repeatsName = (components: UiCapability[]): boolean =>
  new Set(components.map(({ name }) => name)).size < components.length;

export const REFUSABLE = [
  "arguments.refusable",
  "A store may refuse an empty or overlong string, unsafe text or an odd number, and then changes nothing.",
] as const;
