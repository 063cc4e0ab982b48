import { TWIST_NAMES, TWISTS } from "../cases/twists.js";
import { isObject, jsonEqual, type Path, valueAt, withValueAt } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import type { Call } from "../model/model.js";
import type { Dice } from "./dice.js";

// Implementations rightly differ on other spellings of these, so only their value is changed.
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Lengths past the usual widths of a text column. */
const PAST_COLUMNS = [300, 5000];

/** Gives a value that the run has seen under this key, if there is one. */
export type Recall = (key: string | number) => unknown;

function nearString(dice: Dice, text: string): unknown {
  if (UUID.test(text)) return text.slice(0, -1) + (text.endsWith("0") ? "1" : "0");
  const instant = INSTANT.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(instant)) return new Date(instant + dice.pick([-1000, -1, 1, 1000])).toISOString();
  if (dice.chance(0.04)) return text.padEnd(dice.pick(PAST_COLUMNS), "x");
  if (dice.chance(0.8)) {
    // It always differs, so that an implementation's random tokens do not change the course of a run.
    const twisted = TWISTS[dice.pick(TWIST_NAMES)](text);
    return twisted === text ? TWISTS.padded(text) : twisted;
  }
  return dice.pick(["", null, undefined, /^\d{1,9}$/.test(text) ? Number(text) : "other"]);
}

function nearNumber(dice: Dice, number: number): unknown {
  const near = dice.chance(0.6)
    ? number + dice.pick([1, -1])
    : dice.pick([0, -number || 1, number + 0.5, number + 2 ** 32]);
  if (dice.chance(0.15) || Math.abs(near) > Number.MAX_SAFE_INTEGER)
    return dice.pick([String(number), null, undefined]);
  return near;
}

/** A value that is easily mistaken for this one. Undefined leaves it out. */
function nearValue(dice: Dice, value: unknown): unknown {
  if (typeof value === "string") return nearString(dice, value);
  if (typeof value === "number") return nearNumber(dice, value);
  if (typeof value === "boolean") return dice.pick([!value, !value, Number(value), undefined]);
  if (Array.isArray(value)) {
    return dice.pick([value.toReversed(), value.slice(0, -1), [...value, value[0] ?? null], { ...value }, undefined]);
  }
  if (isObject(value))
    return dice.pick([{ ...value, extra: null }, { ...value, extra: 1 }, Object.values(value), null, undefined]);
  return dice.pick(["", "null", undefined, 0, false, {}]);
}

const overlap = (long: string, short: string): boolean => long.startsWith(short) && long.endsWith(short);

/** Sometimes swaps a string with its neighbour, which a store that joins the two into one key may not notice. */
function swapped(dice: Dice, args: unknown[], path: Path): unknown {
  const parentPath = path.slice(0, -1);
  const parent = valueAt(args, parentPath) as Record<string, unknown>;
  const keys = Object.keys(parent);
  const other = keys[keys.indexOf(String(path.at(-1))) + dice.pick([-1, 1])];
  const [own, next] = [valueAt(args, path) as string, other === undefined ? undefined : parent[other]];
  if (typeof next !== "string" || next === own) return undefined;
  if (!dice.chance(overlap(own, next) || overlap(next, own) ? 0.8 : 0.08)) return undefined;
  return withValueAt(withValueAt(args, path, next), [...parentPath, other as string], own);
}

/** The call with one field changed, and which. It may break the schemas. */
export function nearCall(dice: Dice, call: Call, recall: Recall): { call: Call; field: string } | undefined {
  if (call.args.length === 0) return undefined;
  // An argument is chosen first, so that a short id gets as much attention as a large payload.
  const index = dice.integer(0, call.args.length - 1);
  const parts = partsOf(call.args[index], undefined, [index]);
  // Lists are few among the parts, and have mistakes of their own.
  const lists = dice.chance(0.25) ? parts.filter((part) => Array.isArray(part.value)) : [];
  const { path, value } = dice.pick(lists.length > 0 ? lists : parts);
  let args = typeof value === "string" ? swapped(dice, call.args, path) : undefined;
  if (args === undefined) {
    const seen = dice.chance(0.3) ? recall(path.at(-1) as string | number) : undefined;
    const near = seen === undefined || jsonEqual(seen, value) ? nearValue(dice, value) : seen;
    if (near === undefined && path.length === 1 && index < call.args.length - 1) return undefined;
    args = withValueAt(call.args, path, near);
  }
  if (jsonEqual(args, call.args)) return undefined;
  return { call: { operation: call.operation, args: args as unknown[] }, field: path.slice(0, 2).join(".") };
}
