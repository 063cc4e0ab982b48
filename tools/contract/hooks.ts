import { suggest } from "../io/suggest.js";
import { childOf, preview } from "../json/value.js";
import { Misuse } from "../model/fault.js";
import type { AnyReference } from "../model/model.js";

function givingList<Args extends unknown[], Item>(
  hook: ((...args: Args) => Item[]) | undefined,
  what: string,
  check?: (item: Item) => void,
): typeof hook {
  if (!hook) return undefined;
  return (...args) => {
    const items = hook(...args);
    if (items && !Array.isArray(items)) throw new Misuse(`must give a list of ${what}, not ${preview(items)}.`);
    if (items && check) items.forEach(check);
    return items;
  };
}

/** The reference, with a check of what its optional functions give: a misspelt read would be dropped in silence. */
export function withCheckedHooks(reference: AnyReference, operations: readonly string[]): AnyReference {
  function checkCall(call: unknown): void {
    const operation = childOf(call, "operation");
    if (typeof operation !== "string" || !Array.isArray(childOf(call, "args")))
      throw new Misuse(`must give each call as { operation, args }, not ${preview(call)}.`);
    if (!operations.includes(operation))
      throw new Misuse(`calls "${operation}", which openrpc.json does not list.${suggest(operation, operations)}`);
  }
  const draws = Object.entries(reference.draw ?? {}).map(([name, draw]) => [name, givingList(draw, "arguments")]);
  return {
    ...reference,
    draw: Object.fromEntries(draws),
    restart: givingList(reference.restart, "states"),
    deadlines: givingList(reference.deadlines, "instants"),
    reads: givingList(reference.reads, "calls", checkCall),
    sampleCalls: givingList(reference.sampleCalls, "calls", checkCall),
  };
}
