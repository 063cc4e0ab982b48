import { remembered } from "../../json/memo.js";
import type { Json } from "../../json/value.js";
import { all, and, any, type Formula, listing, not, type Of } from "../formula/formula.js";
import { type Solution, type Subsolver, either, EMPTY, found, LARGEST_WITNESS, type Literals } from "./solution.js";
import { only, OUT_OF_STEPS, sizeRange, TOO_LARGE, unknown } from "./solution.js";
import { distinctValues } from "./distinct.js";

/** Items that are counted: at least `least` of them if it is a floor, else fewer than that. */
type Counter = Of<"count"> & { isFloor: boolean };

interface ArrayDemands {
  min: number;
  max: number;
  /** The set for each of the first items. The last entry is for all the rest. */
  slots: Formula[];
  counters: Counter[];
}

/** The last item of a row, with the tallies up to it. */
interface ItemRow {
  member: Formula;
  previous?: ItemRow;
  tallies: number[];
  size: number;
}

const ALIKE = unknown("it could not be settled which items of the array can be equal");

export function arrayIn(literals: Literals, context: Subsolver): Solution {
  const { yes, no } = literals;
  const range = sizeRange(literals);
  const [wanted, barred] = [only("item", yes), only("item", no)];
  const bans = only("count", no).filter(({ least }) => least === 1);
  const counters = [
    ...only("count", yes).map((it) => ({ ...it, isFloor: true })),
    ...only("count", no).flatMap((it) => (it.least > 1 ? [{ ...it, isFloor: false }] : [])),
  ];
  const ends = [...[...wanted, ...barred].map((it) => it.index + 1), ...[...bans, ...counters].map((it) => it.from)];
  const slots = Array.from({ length: Math.max(0, ...ends) + 1 }, (_, index) =>
    all([
      ...wanted.filter((it) => it.index === index).map(({ member }) => member),
      ...barred.filter((it) => it.index === index).map(({ member }) => not(member)),
      ...bans.filter(({ from }) => from <= index).map(({ member }) => not(member)),
    ]),
  );
  const shape = { min: Math.max(range.min, ...wanted.map((it) => it.index + 1)), max: range.max, slots, counters };
  const members = shortestRow(shape, context);
  if (!Array.isArray(members)) return members;
  if (only("repeats", yes).length > 0) return withTwins(shape, context);
  if (only("repeats", no).length === 0) return filled(members, context.solve);

  const answer = filled(members, distinctValues(context));
  if (answer !== EMPTY) return answer;
  // No row is shorter than this one, so too few values for it are too few for any.
  const pool = any(slots);
  if (
    filled(
      members.map(() => pool),
      distinctValues(context),
    ) === EMPTY
  )
    return EMPTY;
  const floors = counters.filter(({ isFloor }) => isFloor);
  const isShort = ({ member, least }: Counter): boolean =>
    filled(Array<Formula>(least).fill(and(pool, member)), distinctValues(context)) === EMPTY;
  if (floors.some(isShort)) return EMPTY;
  const backwards = filled(members.toReversed(), distinctValues(context));
  return backwards.is === "found" ? found((backwards.value as Json[]).toReversed(), backwards.size) : ALIKE;
}

function filled(members: Formula[], valueIn: (formula: Formula) => Solution): Solution {
  const items: Json[] = [];
  let size = 1;
  for (const member of members) {
    const answer = valueIn(member);
    if (answer.is !== "found") return answer;
    items.push(answer.value);
    size += answer.size + 1;
  }
  return found(items, Math.max(size, 2));
}

/** The sets for the items of the shortest array of a shape: a breadth-first search over the counters' tallies. */
function shortestRow({ min, max, slots, counters }: ArrayDemands, { solve, spend }: Subsolver): Formula[] | Solution {
  if (min > max) return EMPTY;
  const tail = slots.length - 1;
  const ways = new Map<number, Omit<ItemRow, "previous">[]>();

  /** Each choice of the counters that an item adds to. */
  function waysAt(index: number): Omit<ItemRow, "previous">[] {
    let choices = [{ member: slots[index]!, tallies: [] as number[] }];
    for (const { from, member: counted, isFloor } of counters)
      choices = choices
        .flatMap(({ member, tallies }) => [
          { member: isFloor || index < from ? member : and(member, not(counted)), tallies: [...tallies, 0] },
          ...(index < from ? [] : [{ member: isFloor ? and(member, counted) : member, tallies: [...tallies, 1] }]),
        ])
        .filter(({ member }) => spend(20) && solve(member) !== EMPTY);
    return choices.flatMap((choice) => {
      const answer = solve(choice.member);
      return answer.is === "empty" ? [] : [{ ...choice, size: answer.is === "found" ? answer.size : LARGEST_WITNESS }];
    });
  }

  const isComplete = ({ tallies }: ItemRow): boolean =>
    counters.every((it, i) => !it.isFloor || tallies[i] === it.least);
  const seen = new Set<string>();
  let rows: ItemRow[] = [{ member: slots[0]!, tallies: counters.map(() => 0), size: 0 }];
  for (let length = 0; length <= max && rows.length > 0; length++) {
    const [best] = length < min ? [] : rows.filter(isComplete).sort((a, b) => a.size - b.size);
    if (best) {
      const members: Formula[] = [];
      for (let row = best; row.previous; row = row.previous) members.push(row.member);
      return members.reverse();
    }
    if (length > tail && min > LARGEST_WITNESS / 2) return TOO_LARGE;
    const next = new Map<string, ItemRow>();
    const options = length < max ? remembered(ways, Math.min(length, tail), waysAt) : [];
    if (!spend(5 * rows.length * options.length)) return OUT_OF_STEPS;
    for (const previous of rows)
      for (const { member, tallies: added, size } of options) {
        const tallies = counters.map(({ least }, i) => Math.min(least, previous.tallies[i]! + added[i]!));
        const key = tallies.join();
        if (seen.has(key) || counters.some((it, i) => !it.isFloor && tallies[i] === it.least)) continue;
        if (previous.size + size < (next.get(key)?.size ?? Infinity))
          next.set(key, { member, previous, tallies, size: previous.size + size });
      }
    if (length >= Math.max(min, tail)) for (const key of next.keys()) seen.add(key);
    rows = [...next.values()];
  }
  return EMPTY;
}

/** Two of the items past the prefix are as good as any other two. */
function withTwins(shape: ArrayDemands, context: Subsolver): Solution {
  const { slots, counters } = shape;
  const slotAt = (index: number): Formula => slots[Math.min(index, slots.length - 1)]!;
  let best = EMPTY;
  for (let second = 1; second <= slots.length && second < shape.max && best.is !== "found"; second++)
    for (let first = 0; first < second; first++) {
      const both = and(slotAt(first), slotAt(second));
      const narrowed = (twin: Formula): Formula[] | Solution => {
        const row = Array.from({ length: slots.length + 2 }, (_, i) =>
          i === first || i === second ? twin : slotAt(i),
        );
        return shortestRow({ ...shape, min: Math.max(shape.min, second + 1), slots: row }, context);
      };
      const loose = narrowed(both);
      if (!Array.isArray(loose)) {
        best = either(best, loose);
        continue;
      }
      for (const set of [and(loose[first]!, loose[second]!), loose[first]!, loose[second]!, both]) {
        const twin = context.solve(set);
        const members = twin.is === "found" ? narrowed(listing([twin.value])) : EMPTY;
        best = either(best, Array.isArray(members) ? filled(members, context.solve) : ALIKE);
        if (counters.length === 0) break;
      }
    }
  return best;
}
