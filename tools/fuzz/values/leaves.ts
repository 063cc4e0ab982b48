import { childOf, type Path } from "../../json/value.js";
import { schemasAtIndex } from "../../logic/alternative.js";
import type { Field } from "./fields.js";

/** An object or a list, and where it stands. */
export interface Holder {
  key: string | number;
  holder: Holder | undefined;
}

/** A scalar in a call's arguments, in its reply, or in the part of the state that it changed. */
export interface Leaf extends Holder {
  field: Field;
  value: unknown;
}

const MOST_LEAVES = 96;
/** Of a long list, the first item and the last few stand for all. */
const LAST_ITEMS = 3;

export const pathOf = ({ key, holder }: Holder): Path => (holder ? [...pathOf(holder), key] : [key]);

/** Adds the scalars of a value, as far as its schema describes them or, with `untyped`, further. */
function collectLeaves(
  into: Leaf[],
  field: Field,
  value: unknown,
  key: string | number,
  holder?: Holder,
  untyped = false,
): void {
  if (typeof value !== "object" || value === null) {
    if (value !== undefined) into.push({ field, value, key, holder });
    return;
  }
  if (into.length >= MOST_LEAVES) return;
  const variant = field.variantOf(value);
  if (!variant && !untyped) return;
  const own = { key, holder };
  if (Array.isArray(value)) {
    for (let i = value.length - 1; i >= 0; i = i > value.length - LAST_ITEMS || i === 0 ? i - 1 : 0)
      collectLeaves(into, variant ? field.member(variant, i) : field, value[i], i, own, untyped);
  } else {
    for (const name in value) {
      const member = variant ? field.member(variant, name) : field.untypedMember(name);
      collectLeaves(into, member, (value as Record<string, unknown>)[name], name, own, untyped);
    }
  }
}

/** A reply whose schema names no part still holds ids and cursors. In any other, an untyped part is users' data. */
export function collectReply(into: Leaf[], field: Field, reply: unknown): void {
  const isSilent = field.variants.every(
    ({ keys, alternative }) => keys.length === 0 && schemasAtIndex(alternative, 0).length === 0,
  );
  collectLeaves(into, field, reply, 0, undefined, isSilent);
}

export function leavesOfArgs(params: readonly Field[], args: readonly unknown[]): Leaf[] {
  const leaves: Leaf[] = [];
  for (let i = 0; i < params.length; i++) collectLeaves(leaves, params[i] as Field, args[i], i);
  return leaves;
}

/** What a write did to the state. */
export interface Changes {
  /** The scalars of each object that it made or changed. */
  leaves: Leaf[];
  /** How often each field changed. */
  counts: Map<Field, number>;
}

/** `isValue` tells a key that is data, such as an id, from the name of a field. */
export function changesBetween(root: Field, from: unknown, to: unknown, isValue: (key: string) => boolean): Changes {
  const leaves: Leaf[] = [];
  const counts = new Map<Field, number>();
  const count = (field: Field): true => (counts.set(field, (counts.get(field) ?? 0) + 1), true);

  function visitList(field: Field, before: unknown, after: unknown[], holder: Holder): boolean {
    const old: unknown[] = Array.isArray(before) ? before : [];
    let [start, end] = [0, 0];
    while (start < after.length && after[start] === old[start]) start++;
    while (start + end < Math.min(after.length, old.length) && after.at(-1 - end) === old.at(-1 - end)) end++;
    const [oldPart, newPart] = [old.slice(start, old.length - end), after.slice(start, after.length - end)];
    const [had, has] = [new Set(oldPart), new Set(newPart)];
    const gone = oldPart.filter((item) => !has.has(item));
    let changed = old.length !== after.length && count(field.untypedMember(old.length < after.length ? "+" : "-"));
    for (const [i, item] of newPart.filter((each) => !had.has(each)).entries())
      changed = visit(field, gone[i], item, i, holder) || changed;
    return changed;
  }

  function visit(field: Field, before: unknown, after: unknown, key: string | number, holder?: Holder): boolean {
    if (typeof after !== "object" || after === null) {
      if (leaves.length < MOST_LEAVES && after !== undefined) leaves.push({ field, value: after, key, holder });
      return before !== after && (before === undefined || count(field));
    }
    if (before === after) return false;
    const [own, first] = [{ key, holder }, leaves.length];
    let changed = Array.isArray(after) && visitList(field, before, after, own);
    for (const name of Array.isArray(after) ? [] : Object.keys(after)) {
      const [old, value] = [childOf(before, name), (after as Record<string, unknown>)[name]];
      const isKey = isValue(name);
      if ((isKey && old === value) || !visit(isKey ? field : field.untypedMember(name), old, value, name, own))
        continue;
      if (isKey) leaves.push({ field: field.untypedMember("key"), value: name, key: name, holder: own });
      changed = true;
    }
    // A reference may copy what it does not change.
    if (!changed) leaves.length = first;
    return changed;
  }

  visit(root, from, to, 0);
  return { leaves, counts };
}
