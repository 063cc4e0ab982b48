import { type Twist, TWIST_NAMES, TWISTS } from "../cases/twists.js";
import type { Entry } from "../check/entry.js";
import type { Contract } from "../contract/contract.js";
import { isNumber } from "../json/number.js";
import type { Path } from "../json/value.js";
import { ReferenceFault } from "../model/fault.js";
import type { Permitted } from "../model/model.js";
import { kindOf, placeholders } from "../model/placeholder.js";

/** A value that the implementation chose, and the call whose reply first showed it. */
export interface Chosen {
  value: unknown;
  path: Path;
  entry: Entry;
  /** Present if it came from `fresh`. */
  placeholder?: string;
}

/** A value as short as 1 may equal another by chance. */
export const isShort = (value: unknown): boolean => String(value).length <= 4;

/** What the reference would permit in a state that the call did not meet, and so may have no answer for. */
export function outcomesIn({ model }: Contract, state: unknown, entry: Entry, seen?: unknown): Permitted[] {
  try {
    return model.step(state, entry, entry.now, placeholders(entry.id), seen);
  } catch (error) {
    if (error instanceof ReferenceFault) return [];
    throw error;
  }
}

/** The name of the parameter or field at a path in a call's arguments. */
export const fieldAt = (contract: Contract, { operation }: Entry, path: Path): string =>
  String(path.length === 1 ? contract.operations.get(operation)?.params[Number(path[0])]?.name : path.at(-1));

/** Which chosen value, if any, a part of a call's arguments is, or is a twist of. The latest wins. */
export function sourceOf(
  contract: Contract,
  chosen: readonly Chosen[],
  entry: Entry,
  part: unknown,
  path: Path,
): { source: Chosen; twist?: Twist } | undefined {
  if (typeof part !== "string" && !isNumber(part)) return undefined;
  const field = fieldAt(contract, entry, path).toLowerCase();
  const isNamedFor = ({ placeholder, path: shownAt }: Chosen): boolean =>
    [placeholder && kindOf(placeholder), String(shownAt.at(-1))].some(
      (name) => name && field.includes(name.toLowerCase()),
    );
  // A short value or a twist counts only if the field's name fits too.
  const source = chosen.findLast((each) => each.value === part && (!isShort(part) || isNamedFor(each)));
  if (source) return { source };
  for (const each of chosen.filter(isNamedFor).reverse()) {
    const twist = TWIST_NAMES.find((name) => typeof each.value === "string" && TWISTS[name](each.value) === part);
    if (twist) return { source: each, twist };
  }
  return undefined;
}
