import type { Contract } from "../contract/contract.js";
import { mapParts, withScalars } from "../json/walk.js";
import type { Entry } from "../check/entry.js";
import { kindOf } from "../model/placeholder.js";
import { type Chosen, isShort, sourceOf } from "./chosen.js";
import type { Called } from "../check/log.js";

/** Chosen values differ from run to run, so they are shown as "token A", "token B" and so on. */
export interface Aliases {
  /** Names the values that this call's reply first showed. */
  note(called: Called): string[];
  /** The call's arguments, with aliases. */
  apply(entry: Entry): unknown[];
  hide(reply: unknown): unknown;
}

export function createAliases(contract: Contract): Aliases {
  const chosen: Chosen[] = [];
  const aliasOf = (source: Chosen): string => {
    const kind = kindOf(source.placeholder ?? "");
    const index = chosen.filter(({ placeholder = "" }) => kindOf(placeholder) === kind).indexOf(source);
    return `${kind} ${String.fromCharCode(65 + (index % 26)).repeat(1 + Math.floor(index / 26))}`;
  };
  return {
    note({ entry, effect }) {
      const added = (effect?.bindings ?? []).map((binding) => ({ ...binding, entry }));
      chosen.push(...added);
      return added.map(aliasOf);
    },
    apply(entry) {
      const args = mapParts(entry.args, (part, path) => {
        const { source, twist } = (typeof part === "string" && sourceOf(contract, chosen, entry, part, path)) || {};
        return source && `${aliasOf(source)}${twist ? ` (${twist})` : ""}`;
      });
      // The keys of a map may be chosen values too.
      return withScalars(args, hidden) as unknown[];
    },
    hide: (reply) => (chosen.length === 0 ? reply : withScalars(reply, hidden)),
  };

  function hidden(scalar: unknown): unknown {
    const source = isShort(scalar) ? undefined : chosen.findLast(({ value }) => value === scalar);
    return source ? aliasOf(source) : scalar;
  }
}
