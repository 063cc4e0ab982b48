import { isNumber } from "../json/number.js";
import { timeOf } from "../json/time.js";
import { isObject } from "../json/value.js";
import type { FreshOptions } from "./rule.js";

/** What a rule asks of a value that the implementation chooses. */
export interface ChoiceOptions extends FreshOptions<unknown> {
  mayRepeat?: boolean;
  near?: { time: number | string; toleranceMs: number };
}

/** How a step gets the values that a contract leaves to the implementation. */
export interface Choices {
  /** `index` counts the fresh values of one step. */
  fresh(kind: string, options: ChoiceOptions | undefined, index: number): unknown;
  free(example: unknown): unknown;
}

// A Unicode noncharacter: reserved for a program's own use, so no real value starts with it.
const MARK = "\uFDD0";

/** Stands for any value, or none. */
export const FREE = `${MARK}free`;

export function isPlaceholder(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(`${MARK}fresh `);
}

/** The kind and scope within which a placeholder's value must be new, or increase. */
export function groupOf(placeholder: string): string {
  return placeholder.slice(placeholder.indexOf(":") + 1);
}

export function kindOf(placeholder: string): string {
  return groupOf(placeholder).split(MARK, 1).join();
}

/** The words between a placeholder's name and its group. */
const termsOf = (placeholder: string): string[] => placeholder.slice(0, placeholder.indexOf(":")).split(" ").slice(2);

export function demandOf(placeholder: string): "new" | "increasing" | "any" | "near" {
  const end = placeholder.indexOf(":");
  return placeholder.lastIndexOf(" ", end) === `${MARK}fresh`.length ? "new" : (termsOf(placeholder)[0] as "any");
}

/** Whether a value is of the placeholder's sort, whatever has been chosen before. */
export function canStandFor(placeholder: string, value: unknown): boolean {
  const demand = demandOf(placeholder);
  if (demand === "any") return value !== undefined;
  if (demand !== "near") return typeof value === "string" || isNumber(value);
  const [, type, from, to] = termsOf(placeholder);
  return typeof value === type && timeOf(value) >= Number(from) && timeOf(value) <= Number(to);
}

/** What a placeholder stands for, to follow "expected". */
export function describe(placeholder: string): string {
  const [demand = "new", type, ...ends] = termsOf(placeholder);
  if (demand !== "near") return `${{ any: "any", increasing: "a greater" }[demand] ?? "a new"} ${kindOf(placeholder)}`;
  const [from, to] = ends
    .filter((end) => Number.isFinite(Number(end)))
    .map((end) => (type === "string" ? new Date(Number(end)).toISOString() : end));
  return `a time from ${from} ${to === undefined ? "on" : `to ${to}`}`;
}

/** What a call's placeholders depend on, besides its id. */
export interface Maker {
  /** Its own partition key, within which values increase. */
  key?: unknown;
  /** By how much its true instant may be before and after the one at which it is stepped. */
  earlierMs?: number;
  laterMs?: number;
}

function termsFor({ increasing, mayRepeat, near }: ChoiceOptions, { earlierMs = 0, laterMs = 0 }: Maker): string {
  if (!near) return increasing ? " increasing" : mayRepeat ? " any" : "";
  const time = timeOf(near.time);
  return ` near ${typeof near.time} ${time - near.toleranceMs - earlierMs} ${time + near.toleranceMs + laterMs}`;
}

/** Placeholders are named after their call, so that calls taken in another order reach equal states. */
export function placeholders(callId: number, bound?: ReadonlyMap<string, unknown>, maker: Maker = {}): Choices {
  return {
    fresh(kind, options = {}, index) {
      const series = options.increasing ? `${MARK}${typeof maker.key} ${String(maker.key)}` : "";
      const group = `${kind}${MARK}${options.within ?? ""}${series}`;
      const placeholder = `${MARK}fresh ${callId}.${index}${termsFor(options, maker)}:${group}`;
      return bound?.has(placeholder) ? bound.get(placeholder) : placeholder;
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
    return bound.has(value) ? bound.get(value) : value;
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
