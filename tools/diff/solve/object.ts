import { STRING } from "../../logic/kinds.js";
import { remembered } from "../../json/memo.js";
import type { Json } from "../../json/value.js";
import { all, among, and, type Formula, not, type Of, ofKinds, sized, TRUE } from "../formula/formula.js";
import { holds } from "../formula/holds.js";
import { type Solution, type Subsolver, either, EMPTY, found, type Literals, only } from "./solution.js";
import { OUT_OF_STEPS, sizeRange, unknown } from "./solution.js";
import { distinctValues } from "./distinct.js";

/** A property to be: its key, or the set that its key is from, and the set that its value is from. */
interface KeyDemands {
  name: string | Formula;
  member: Formula;
}

const FEW_NAMES = unknown("the object needs several keys, and there may be too few names for them");

export function objectIn(literals: Literals, context: Subsolver): Solution {
  const { solve, spend } = context;
  const { min, max } = sizeRange(literals);
  const bans = only("some", literals.no);
  const constraints = new Map<string, Formula[]>();
  for (const { key, member } of only("at", literals.yes)) remembered(constraints, key, () => []).push(member);
  const required = new Set(constraints.keys());
  for (const { key, member } of only("at", literals.no)) remembered(constraints, key, () => []).push(not(member));
  if (Math.max(min, required.size) > max) return EMPTY;

  const isPossible = (formula: Formula): boolean => solve(formula) !== EMPTY;
  function slotAt(key: string): KeyDemands {
    const banned = bans.filter(({ name }) => holds(name, key)).map(({ member }) => not(member));
    return { name: key, member: all([...constraints.get(key)!, ...banned]) };
  }

  /** Keys in `wanted` that could be added: the named ones, then the others in groups that the same bans apply to. */
  function* vacancies(slots: KeyDemands[], wanted: Formula, member: Formula): Iterable<KeyDemands> {
    const used = new Set(slots.map(({ name }) => name));
    spend(constraints.size);
    for (const key of constraints.keys())
      if (!used.has(key) && holds(wanted, key)) yield { name: key, member: and(slotAt(key).member, member) };
    yield* groups({ name: and(ofKinds(STRING), wanted, not(among(constraints.keys()))), member }, 0);
  }

  function* groups(slot: KeyDemands & { name: Formula }, index: number): Iterable<KeyDemands> {
    if (!isPossible(slot.name) || !isPossible(slot.member)) return;
    const ban = bans[index];
    // Out of steps, the group is left wider than it is. That is safe, as it is then given no name.
    if (!ban || !spend(20)) return yield slot;
    yield* groups({ name: and(slot.name, not(ban.name)), member: slot.member }, index + 1);
    yield* groups({ name: and(slot.name, ban.name), member: and(slot.member, not(ban.member)) }, index + 1);
  }

  /** Gives each demand for "some key" to a property that is there already, or to a new one. */
  function place(slots: KeyDemands[], [demand, ...rest]: Of<"some">[]): Solution {
    if (!spend(20 + slots.length)) return OUT_OF_STEPS;
    if (!demand) return build(slots);
    let best = EMPTY;
    for (const [index, { name, member }] of slots.entries()) {
      const shared = typeof name === "string" ? name : and(name, demand.name);
      if (typeof shared === "string" ? !holds(demand.name, shared) : !isPossible(shared)) continue;
      const slot = { name: shared, member: and(member, demand.member) };
      if (isPossible(slot.member)) best = either(best, place(slots.with(index, slot), rest));
      if (best.is === "found") return best;
    }
    for (const slot of slots.length < max ? vacancies(slots, demand.name, demand.member) : []) {
      if (isPossible(slot.member)) best = either(best, place([...slots, slot], rest));
      if (best.is === "found" && rest.length > 0) return best;
    }
    return best;
  }

  function build(slots: KeyDemands[]): Solution {
    const nextName = distinctValues(context);
    const entries: [string, Json][] = [];
    let size = 1;
    function add({ name, member }: KeyDemands): Solution {
      const value = solve(member);
      if (value.is !== "found") return value;
      // An empty key is easily misread, so it is the last resort.
      let key = typeof name === "string" ? found(name) : nextName(and(name, sized(STRING, 1)));
      if (key.is !== "found" && typeof name !== "string") key = either(key, nextName(name));
      if (key.is !== "found") return key;
      entries.push([key.value as string, value.value]);
      size += key.size + value.size + 2;
      return key;
    }
    for (const slot of slots) {
      const added = add(slot);
      if (added.is !== "found") return added === EMPTY ? FEW_NAMES : added;
    }
    let shortage = EMPTY;
    const spare = entries.length < min ? [...vacancies(slots, TRUE, TRUE)] : [];
    const cost = ({ name, member }: KeyDemands): number => {
      const value = solve(member);
      return value.is === "found" ? value.size + (typeof name === "string" ? name.length : 1) : Number.MAX_VALUE;
    };
    for (const slot of spare.sort((a, b) => cost(a) - cost(b)))
      while (entries.length < min) {
        const added = add(slot);
        if (added.is === "unknown") shortage = added;
        if (added.is !== "found" || typeof slot.name === "string") break;
      }
    return entries.length < min ? shortage : found(Object.fromEntries(entries), Math.max(size, 2));
  }

  const slots = [...required].map(slotAt);
  // A clash of tags is the usual end, and the cheapest to see.
  if (slots.some(({ member }) => member.op === "kinds" && member.kinds === 0)) return EMPTY;
  return slots.every(({ member }) => isPossible(member)) ? place(slots, only("some", literals.yes)) : EMPTY;
}
