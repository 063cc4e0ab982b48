import type { Call, Permitted } from "../model/model.js";

/** A call, and what the reference would do with it. */
export interface Choice {
  call: Call;
  outcome: Permitted;
  writes: boolean;
  /** The field in which it differs from a right call. */
  field?: string;
}

/** What a batch of runs has done so far, which steers the rest of it towards what it has not. */
export interface Memory {
  noteChoice(choice: Choice): void;
  /** Its rule has not been chosen, or not by a change to this field. */
  isNew(choice: Choice): boolean;
  /** 1 for a rule chosen no more than is usual, and less the more it was. */
  rarity(choice: Choice): number;
  writesBy(operation: string): number;
  /** False for an operation that has often succeeded and hardly ever changed the state. */
  mayWrite(operation: string): boolean;
  /** Gives how many draws in a row have broken the schemas. */
  noteDraw(operation: string, wellFormed: boolean): number;
  noteCrashAt(rule: string): void;
  crashesAt(rule: string): number;
}

function createCounts(): {
  of(key: string): number;
  set(key: string, count: number): number;
  raise(key: string): number;
} {
  const counts = new Map<string, number>();
  const of = (key: string): number => counts.get(key) ?? 0;
  const set = (key: string, count: number): number => (counts.set(key, count), count);
  return { of, set, raise: (key) => set(key, of(key) + 1) };
}

export function createMemory(): Memory {
  const [rules, writes, reads, malformed, crashes] = [
    createCounts(),
    createCounts(),
    createCounts(),
    createCounts(),
    createCounts(),
  ];
  const ways = new Set<string>();
  let choices = 0;
  let distinctRules = 0;
  return {
    noteChoice({ call, outcome: { rule }, field, writes: wrote }) {
      choices++;
      if (rules.raise(rule.id) === 1) distinctRules++;
      if (field !== undefined) ways.add(`${rule.id} ${field}`);
      if (wrote) writes.raise(call.operation);
      else if (rule.kind === "rule") reads.raise(call.operation);
    },
    isNew: ({ outcome: { rule }, field }) =>
      field === undefined ? rules.of(rule.id) === 0 : !ways.has(`${rule.id} ${field}`),
    rarity: ({ outcome }) => Math.min(1, (choices / (distinctRules + 1) + 1) / (rules.of(outcome.rule.id) + 1)),
    writesBy: writes.of,
    mayWrite: (operation) => reads.of(operation) < 3 + 2 * writes.of(operation),
    noteDraw: (operation, wellFormed) => (wellFormed ? malformed.set(operation, 0) : malformed.raise(operation)),
    noteCrashAt: crashes.raise,
    crashesAt: crashes.of,
  };
}
