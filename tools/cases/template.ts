import { suggest } from "../io/suggest.js";
import { isNumber } from "../json/number.js";
import { isObject, valueAt, withValueAt } from "../json/value.js";
import { mapParts, partsOf } from "../json/walk.js";
import { CaseMistake, within } from "./mistake.js";
import { checkPath, pathOf } from "./patch.js";
import { type Twist, TWIST_NAMES, TWISTS } from "./twists.js";

/** Gives a sample or an earlier reply by name, or throws a `CaseMistake`. */
export type Lookup = (name: string) => unknown;

const FROM_KEYS = ["$from", "$with", "$without", "$twist"];

const isPair = (entry: unknown): entry is [unknown, unknown] => Array.isArray(entry) && entry.length === 2;

/** With no form among its keys, an object with `$entries` is plain data. */
const isEntriesForm = ({ $entries }: Record<string, unknown>): boolean =>
  Array.isArray($entries) && $entries.every(isPair) && $entries.some(([key]) => isForm(key));

export function isForm(value: unknown): value is Record<string, unknown> {
  return isObject(value) && (Object.hasOwn(value, "$from") || Object.hasOwn(value, "$literal") || isEntriesForm(value));
}

function resolveFrom(form: Record<string, unknown>, lookup: Lookup): unknown {
  const { $from, $with = {}, $without = [], $twist } = form;
  const stray = Object.keys(form).find((key) => !FROM_KEYS.includes(key));
  if (stray) throw new CaseMistake(`"${stray}" cannot stand beside $from. Changes go under $with.`, [stray]);
  if (typeof $from !== "string" || !isObject($with) || !Array.isArray($without)) {
    throw new CaseMistake("$from takes a dotted name, $with an object and $without a list of paths.");
  }
  const [name = "", ...path] = pathOf($from);
  let value = within(["$from"], () => {
    const named = lookup(String(name));
    checkPath({ [name]: named }, [name, ...path]);
    return valueAt(named, path);
  });
  for (const [key, part] of Object.entries($with)) {
    value = within(["$with", key], () => {
      checkPath(value, pathOf(key), true);
      return withValueAt(value, pathOf(key), resolve(part, lookup));
    });
  }
  for (const [index, key] of $without.entries()) {
    within(["$without", index], () => checkPath(value, pathOf(String(key))));
    value = withValueAt(value, pathOf(String(key)), undefined);
  }
  if ($twist === undefined) return value;
  if (TWIST_NAMES.includes($twist as Twist)) return TWISTS[$twist as Twist](String(value));
  throw new CaseMistake(`unknown twist "${String($twist)}".${suggest(String($twist), TWIST_NAMES)}`, ["$twist"]);
}

function resolveEntries(form: Record<string, unknown>, lookup: Lookup): unknown {
  const stray = Object.keys(form).find((key) => key !== "$entries");
  if (stray) throw new CaseMistake(`"${stray}" cannot stand beside $entries. Make it one of them.`, [stray]);
  const entries = within(["$entries"], () => resolve(form.$entries, lookup) as [string, unknown][]);
  const wrong = entries.findIndex(([key]) => typeof key !== "string" && !isNumber(key));
  if (wrong >= 0) throw new CaseMistake("a key must be a string or a number.", ["$entries", wrong, 0]);
  return Object.fromEntries(entries);
}

/** The value with its forms worked out. */
export function resolve(template: unknown, lookup: Lookup): unknown {
  return mapParts(template, (part, path) => {
    if (!isForm(part)) return undefined;
    if (Object.hasOwn(part, "$literal")) return part.$literal;
    if (Object.hasOwn(part, "$from")) return within(path, () => resolveFrom(part, lookup));
    return within(path, () => resolveEntries(part, lookup));
  });
}

/** The names that a template's `$from` forms start with, and where each stands. */
export function namesIn(template: unknown): { name: string; path: readonly (string | number)[] }[] {
  return partsOf(template, (part) => isObject(part) && Object.hasOwn(part, "$literal"))
    .filter(({ path, value }) => path.at(-1) === "$from" && typeof value === "string")
    .map(({ path, value }) => ({ name: String(pathOf(value as string)[0]), path }));
}
