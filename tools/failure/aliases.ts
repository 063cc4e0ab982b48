import type { Contract } from "../contract/contract.js";
import { mapParts } from "../json/walk.js";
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
    apply: (entry) =>
      mapParts(entry.args, (part, path) => {
        const { source, twist } = (typeof part === "string" && sourceOf(contract, chosen, entry, part, path)) || {};
        return source && `${aliasOf(source)}${twist ? ` (${twist})` : ""}`;
      }) as unknown[],
    hide: (reply) => (chosen.length === 0 ? reply : hidden(reply)),
  };

  /** Shares what holds no chosen value, since a reply may be very large. */
  function hidden(part: unknown): unknown {
    if (typeof part !== "object" || part === null) {
      const source = isShort(part) ? undefined : chosen.findLast(({ value }) => value === part);
      return source ? aliasOf(source) : part;
    }
    let copy: object | undefined;
    for (const key of Array.isArray(part) ? part.keys() : Object.keys(part)) {
      const child: unknown = Reflect.get(part, key);
      const shown = hidden(child);
      if (shown !== child) Reflect.set((copy ??= Array.isArray(part) ? [...part] : { ...part }), key, shown);
    }
    return copy ?? part;
  }
}
