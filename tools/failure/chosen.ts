import { type Twist, TWIST_NAMES, TWISTS } from "../cases/twists.js";
import type { Binding } from "../check/match.js";
import type { Contract } from "../contract/contract.js";
import type { Path } from "../json/value.js";
import type { Entry } from "../check/entry.js";
import { kindOf } from "../model/placeholder.js";

/** A value that the implementation chose, and the call whose reply first showed it. */
export interface Chosen extends Binding {
  entry: Entry;
}

/** Which chosen value, if any, a part of a call's arguments is, or is a twist of. The latest wins. */
export function sourceOf(
  contract: Contract,
  chosen: readonly Chosen[],
  entry: Entry,
  part: unknown,
  path: Path,
): { source: Chosen; twist?: Twist } | undefined {
  if (typeof part !== "string" && typeof part !== "number") return undefined;
  const key = String(
    path.length === 1 ? contract.operations.get(entry.operation)?.params[Number(path[0])]?.name : path.at(-1),
  );
  const isNamedFor = ({ placeholder, path: shownAt }: Chosen): boolean =>
    [kindOf(placeholder), String(shownAt.at(-1))].some((name) => key.toLowerCase().includes(name.toLowerCase()));
  // A value as short as 1, or a twist, may be equal by chance, so there the field's name must fit too.
  const source = chosen.findLast((each) => each.value === part && (String(part).length > 4 || isNamedFor(each)));
  if (source) return { source };
  for (const each of chosen.filter(isNamedFor).reverse()) {
    const twist = TWIST_NAMES.find((name) => typeof each.value === "string" && TWISTS[name](each.value) === part);
    if (twist) return { source: each, twist };
  }
  return undefined;
}
