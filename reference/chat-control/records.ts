import type { Binding, Scope, Target } from "../../generated/chat-control/index.js";

/** A patched world may have anything where a list should be, and nulls among its items. */
export const itemsOf = <Item>(list: readonly Item[] | undefined): Item[] =>
  Array.isArray(list) ? list.filter((item) => item !== null) : [];

export const has = (list: readonly unknown[] | undefined, item: unknown): boolean =>
  Array.isArray(list) && list.includes(item);

export function byId<Item extends { id: string }>(list: readonly Item[] | undefined, id: unknown): Item | undefined {
  return typeof id === "string" && Array.isArray(list) ? list.find((item) => item?.id === id) : undefined;
}

/** The list with some fields of one record changed. */
export function amend<Item extends { id: string }>(list: Item[], id: string, change: NoInfer<Partial<Item>>): Item[] {
  return list.map((item) => (item.id === id ? { ...item, ...change } : item));
}

export const timeAt = (epochMs: number): string => new Date(epochMs).toISOString().replace(".000", "");

/** Epoch milliseconds, with the digits that `Date.parse` drops as a fraction. */
export function instantOf(time: string): number {
  const finer = /\.\d{3}(\d+)/.exec(time)?.[1] ?? "0";
  return Date.parse(time) + Number(`0.${finer}`);
}

const SCOPE = ["host", "seat", "project", "workspace", "conversation"] as const;
const TARGET = ["conversation", "branch", "execution", "controllerGeneration"] as const;

export const sameScope = (a?: Scope, b?: Scope): boolean => SCOPE.every((key) => a?.[key] === b?.[key]);

export const sameTarget = (a?: Target, b?: Target): boolean => TARGET.every((key) => a?.[key] === b?.[key]);

export function targetOf({ scope, branch, execution, controllerGeneration }: Binding): Target {
  return { conversation: scope?.conversation, branch, execution, controllerGeneration };
}
