import { isObject } from "../json/value.js";
import type { FreshOptions } from "./rule.js";

/** How a step gets the values that a contract leaves to the implementation. */
export interface Choices {
  /** `index` counts the fresh values of one step. */
  fresh(kind: string, options: FreshOptions<string | number | bigint> | undefined, index: number): unknown;
  free(example: unknown): unknown;
}

// A Unicode noncharacter: reserved for a program's own use, so no real value starts with it.
const MARK = "\uFDD0";

/** Stands for any value, or none. */
export const FREE = `${MARK}free`;

export function isPlaceholder(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(`${MARK}fresh `);
}

/** The kind and scope within which a placeholder's value must be new. */
export function groupOf(placeholder: string): string {
  return placeholder.slice(placeholder.indexOf(":") + 1);
}

export function kindOf(placeholder: string): string {
  return groupOf(placeholder).split(MARK, 1).join();
}

/** Placeholders are named after their call, so that calls taken in another order reach equal states. */
export function placeholders(callId: number, bound?: ReadonlyMap<string, unknown>): Choices {
  return {
    fresh(kind, options, index) {
      const placeholder = `${MARK}fresh ${callId}.${index}:${kind}${MARK}${options?.within ?? ""}`;
      return bound?.get(placeholder) ?? placeholder;
    },
    free: () => FREE,
  };
}

/** Whether a value holds something that only the implementation knows. */
export function holdsUnknown(value: unknown): boolean {
  if (typeof value === "string") return value.startsWith(MARK);
  if (Array.isArray(value)) return value.some(holdsUnknown);
  if (isObject(value)) for (const key in value) if (holdsUnknown(value[key])) return true;
  return false;
}

/** The value with its placeholders replaced. Parts that hold none are shared. */
export function substitute(value: unknown, bound: ReadonlyMap<string, unknown>): unknown {
  if (typeof value === "string") {
    if (!isPlaceholder(value)) return value;
    return bound.get(value) ?? value;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => substitute(item, bound));
    return items.some((item, i) => item !== value[i]) ? items : value;
  }
  if (!isObject(value)) return value;
  let changed = false;
  const entries = Object.entries(value).map(([key, child]) => {
    const entry = [substitute(key, bound), substitute(child, bound)];
    changed ||= entry[0] !== key || entry[1] !== child;
    return entry;
  });
  return changed ? Object.fromEntries(entries) : value;
}

export function isMadeBy(placeholder: string, callId: number): boolean {
  return placeholder.startsWith(`${MARK}fresh ${callId}.`);
}
