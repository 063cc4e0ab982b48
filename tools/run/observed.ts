import type { Effect } from "../check/apply.js";
import type { Entry } from "../check/entry.js";
import { matches } from "../check/match.js";
import type { Contract } from "../contract/contract.js";
import { type Chosen, isShort, outcomesIn } from "../failure/chosen.js";
import { isEnumerated } from "../failure/signature.js";
import { childOf, type Path, valueAt, withValueAt } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { replyOf } from "../model/model.js";
import { FREE } from "../model/placeholder.js";

// `fresh` tells Assay that the implementation chose a value. `observed`, `free` and a list of outcomes do not, so the
// reference is asked whether it would have permitted another.

/** Values like this one, which its schema may well accept too. */
export function variantsOf(value: unknown): unknown[] {
  if (typeof value === "number") return [value + 1009, value + 1];
  if (typeof value === "bigint") return [value + 1n];
  const text = String(value);
  const other = (character: string): string => ({ 0: "1", a: "b" })[character] ?? (/\d/.test(character) ? "0" : "a");
  return [text.replace(/\d(?=\D*$)/, other), text.replace(/[a-z](?=[^a-z]*$)/, other), `${text}0`].filter(
    (each) => each !== text,
  );
}

function findAll(value: unknown, isWanted: (value: unknown) => boolean, path: (string | number)[], into: Path[]): void {
  if (typeof value !== "object" || value === null) return void (isWanted(value) && into.push([...path]));
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    // A `$from` could not name such a key.
    if (typeof key === "string" && key.includes(".")) continue;
    path.push(key);
    findAll(childOf(value, key), isWanted, path, into);
    path.pop();
  }
}

/** The parts of a reply, of those that `isWanted`, which another correct implementation may give differently. */
export function observedIn(
  contract: Contract,
  { entry, before, outcome, bindings }: Effect,
  earlier: readonly Chosen[],
  isWanted: (value: unknown) => boolean,
): Chosen[] {
  const reply = entry.response?.kind === "reply" ? entry.response.value : undefined;
  const paths: Path[] = [];
  findAll(reply, (value) => isWanted(value) && !bindings.some((each) => each.value === value), [], paths);
  if (paths.length === 0) return [];

  const repliesIn = (state: unknown, call: Entry, seen?: unknown): unknown[] =>
    outcomesIn(contract, state, call, seen)
      .filter(({ rule }) => rule === outcome.rule)
      .map((each) => replyOf(each));
  // With other earlier choices, whatever is derived from them comes out differently too.
  const choices = new Set<unknown>(earlier.map(({ value }) => value).filter((value) => !isShort(value)));
  const otherwise = (whole: unknown): unknown =>
    choices.size === 0 ? whole : mapParts(whole, (part) => (choices.has(part) ? variantsOf(part)[0] : undefined));
  const own = repliesIn(otherwise(before), { ...entry, args: otherwise(entry.args) as unknown[] });

  function isOpen(path: Path): boolean {
    const value = valueAt(reply, path);
    const isFree = (pattern: unknown): boolean => path.some((_, i) => valueAt(pattern, path.slice(0, i)) === FREE);
    const differs = (pattern: unknown): boolean => {
      const part = valueAt(pattern, path);
      return part === undefined ? !isShort(value) || isFree(pattern) : part !== value;
    };
    const permits = (other: unknown): boolean => {
      const seen = withValueAt(reply, path, other);
      return repliesIn(before, entry, seen).some((pattern) => matches(pattern, seen, () => true));
    };
    if (!own.some(differs) && !variantsOf(value).some(permits)) return false;
    return !isEnumerated(contract, entry.operation, reply, path, value);
  }

  return paths.filter(isOpen).map((path) => ({ value: valueAt(reply, path), path, entry }));
}
