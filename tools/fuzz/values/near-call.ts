import { TWIST_NAMES, TWISTS } from "../../cases/twists.js";
import { isObject, jsonEqual, type Path, valueAt, withValueAt } from "../../json/value.js";
import { partsOf } from "../../json/walk.js";
import type { Call } from "../../model/model.js";
import type { Random } from "../../json/random.js";
import { decimalText, isDecimalText, placesIn, unitsOf } from "./decimals.js";
import { dateOf, dayOf, isDate } from "./instants.js";
import { isMeasure } from "./measures.js";

// Implementations rightly differ on other spellings of these, so only their value is changed.
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Lengths past the usual widths of a text column. */
const PAST_COLUMNS = [300, 5000];

/** Each text that careless code may take for this one. */
export const twistsOf = (text: string): string[] =>
  UUID.test(text) || isMeasure(text) ? [] : TWIST_NAMES.map((name) => TWISTS[name](text)).filter((it) => it !== text);

function nearString(random: Random, text: string): unknown {
  if (UUID.test(text)) return text.slice(0, -1) + (text.endsWith("0") ? "1" : "0");
  if (isDate(text)) return dateOf(dayOf(text) + random.pick([-1, 1]));
  if (isDecimalText(text)) return decimalText(unitsOf(text) + random.pick([-1, 1]), placesIn(text));
  const instant = INSTANT.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(instant)) return new Date(instant + random.pick([-1000, -1, 1, 1000])).toISOString();
  if (random.chance(0.04)) return text.padEnd(random.pick(PAST_COLUMNS), "x");
  if (random.chance(0.8)) {
    // It always differs, so that an implementation's random tokens do not change the course of a run.
    const twisted = TWISTS[random.pick(TWIST_NAMES)](text);
    return twisted === text ? TWISTS.padded(text) : twisted;
  }
  return random.pick(["", null, undefined, /^\d{1,9}$/.test(text) ? Number(text) : "other"]);
}

function nearNumber(random: Random, number: number): unknown {
  const near = random.chance(0.6)
    ? number + random.pick([1, -1])
    : random.pick([0, -number || 1, number + 0.5, number + 2 ** 32]);
  if (random.chance(0.15) || Math.abs(near) > Number.MAX_SAFE_INTEGER)
    return random.pick([String(number), null, undefined]);
  return near;
}

/** A value that is easily mistaken for this one. Undefined leaves it out. */
function nearValue(random: Random, value: unknown): unknown {
  if (typeof value === "string") return nearString(random, value);
  if (typeof value === "number") return nearNumber(random, value);
  if (typeof value === "boolean") return random.pick([!value, !value, Number(value), undefined]);
  if (Array.isArray(value)) {
    return random.pick([value.toReversed(), value.slice(0, -1), [...value, value[0] ?? null], { ...value }, undefined]);
  }
  if (isObject(value))
    return random.pick([{ ...value, extra: null }, { ...value, extra: 1 }, Object.values(value), null, undefined]);
  return random.pick(["", "null", undefined, 0, false, {}]);
}

const overlap = (long: string, short: string): boolean => long.startsWith(short) && long.endsWith(short);

/** Sometimes swaps a string with its neighbour, which a store that joins the two into one key may not notice. */
function swapped(random: Random, args: unknown[], path: Path): unknown {
  const parentPath = path.slice(0, -1);
  const parent = valueAt(args, parentPath) as Record<string, unknown>;
  const keys = Object.keys(parent);
  const other = keys[keys.indexOf(String(path.at(-1))) + random.pick([-1, 1])];
  const [own, next] = [valueAt(args, path) as string, other === undefined ? undefined : parent[other]];
  if (typeof next !== "string" || next === own) return undefined;
  if (!random.chance(overlap(own, next) || overlap(next, own) ? 0.8 : 0.08)) return undefined;
  return withValueAt(withValueAt(args, path, next), [...parentPath, other as string], own);
}

/** The call with one field changed, and which. It may break the schemas. */
export function nearCall(random: Random, call: Call): { call: Call; field: string } | undefined {
  if (call.args.length === 0) return undefined;
  // An argument is chosen first, so that a short id gets as much attention as a large payload.
  const index = random.integer(0, call.args.length - 1);
  const parts = partsOf(call.args[index], undefined, [index]);
  // Lists are few among the parts, and have mistakes of their own.
  const lists = random.chance(0.25) ? parts.filter((part) => Array.isArray(part.value)) : [];
  const { path, value } = random.pick(lists.length > 0 ? lists : parts);
  let args = typeof value === "string" ? swapped(random, call.args, path) : undefined;
  if (args === undefined) {
    const near = nearValue(random, value);
    if (near === undefined && path.length === 1 && index < call.args.length - 1) return undefined;
    args = withValueAt(call.args, path, near);
  }
  if (jsonEqual(args, call.args)) return undefined;
  return { call: { operation: call.operation, args: args as unknown[] }, field: path.slice(0, 2).join(".") };
}
