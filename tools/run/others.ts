import type { Contract } from "../contract/contract.js";
import { outcomesIn } from "../failure/chosen.js";
import { childOf, isObject, jsonEqual, preview } from "../json/value.js";
import { ReferenceFault } from "../model/fault.js";
import type { Call, Model } from "../model/model.js";
import type { Operation } from "../schema/manifest.js";
import { Names, type Naming } from "./names.js";

// On a shared implementation, the reference is asked about each call before it is made.

/** How cases can use one implementation at the same time. */
export interface Sharing {
  naming: Naming;
  /** The operations that reach data of other cases, whatever their names. */
  shared: readonly string[];
  /** States of the reference that stand for what others have stored. Without them, any call is made. */
  others?: readonly unknown[];
}

/** The state of one case, and its time. */
interface Present {
  state: unknown;
  now: number;
}

/** The rows that `before` has and `after` has not: the items of its lists and the entries of its maps, at any depth. */
export function changedRows(before: unknown, after: unknown, depth = 0): unknown[] {
  if (before === after) return [];
  if (Array.isArray(before)) {
    const kept = new Set(Array.isArray(after) ? after : []);
    return before.filter((row) => !kept.has(row) && ![...kept].some((other) => jsonEqual(row, other)));
  }
  if (!isObject(before) || (depth > 0 && !isObject(after))) return [];
  return Object.entries(before).flatMap(([key, child]) => {
    const now = childOf(after, key);
    const isRow = now === undefined || (depth > 0 && typeof child !== "object" && now !== child);
    return isRow ? [[key, child]] : changedRows(child, now, depth + 1);
  });
}

/** Whether a call looks at the state for more than to add something new to it. */
function consultsState(model: Model, state: unknown, call: Call, now: number): boolean {
  if (typeof state !== "object" || state === null) return true;
  let [looks, makes] = [false, false];
  const watched = new Proxy(state, {
    get: (target, key) => ((looks = true), Reflect.get(target, key)),
    ownKeys: (target) => ((looks = true), Reflect.ownKeys(target)),
  });
  try {
    model.step(watched, call, now, { fresh: (kind) => ((makes = true), kind), free: (example) => example });
  } catch (error) {
    // Making the call reports it.
    if (!(error instanceof ReferenceFault)) throw error;
  }
  return looks && !makes;
}

/** Whether a call of a case, whose own data is `state`, could change rows that others made, such as those of `others`. */
export function couldChangeOthers(
  contract: Contract,
  names: Names,
  call: Call,
  { state, now }: Present,
  others: readonly unknown[],
): boolean {
  const model = contract.fastModel;
  if (contract.isPure(contract.operations.get(call.operation) as Operation)) return false;
  const keys = model.keysOf(model.prepare(call), now);
  if (keys.length > 0 && keys.every((key) => names.owns(key))) return false;
  const isNamed = names.appearIn(call.args);
  // What it picks out may be in none of the states that Assay knows.
  if (!isNamed && consultsState(model, state, call, now)) return true;
  // A call about its own names may sweep away what has expired, and so is asked before anything has.
  const changes = (before: unknown, asked: Call): boolean =>
    outcomesIn(contract, before, { ...asked, id: 0, now: isNamed ? 0 : now }).some(
      ({ next }) => changedRows(before, next).length > 0,
    );
  const twin = new Names(contract, names.naming);
  const twinCall = twin.apply({ operation: call.operation, args: names.plain(call.args) as unknown[] });
  return (twin.unchangeable === undefined && changes(state, twinCall)) || others.some((each) => changes(each, call));
}

/** Why a call, which has the case's names, must not go to an implementation that is shared. */
export function whyNotToSend(
  { contract, sharing }: { contract: Contract; sharing?: Sharing },
  names: Names,
  call: Call,
  present: Present,
): string | undefined {
  if (names.unchangeable !== undefined)
    return `its schema leaves no room for a new name in place of ${preview(names.unchangeable)}`;
  return sharing?.others && couldChangeOthers(contract, names, call, present, sharing.others)
    ? `${call.operation} could change data that others made`
    : undefined;
}
