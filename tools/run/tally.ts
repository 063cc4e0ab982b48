import type { Effect } from "../check/apply.js";
import { remembered } from "../json/memo.js";
import type { Model } from "../model/model.js";

/** What a run exercised. Plain data, which adds up across workers. */
export interface Tally {
  calls: number;
  overlappingCalls: number;
  crashes: number;
  /** The generated cases that ended at a reply which could be neither explained nor ruled out. */
  undecidedCases: number;
  /** The operations of calls that were not made, since they could change what others made. */
  withheld: Set<string>;
  rules: Map<string, number>;
  operations: Map<string, { calls: number; succeeded: number; wrote: number }>;
  /** By operation, the calls whose outcome was unknown. */
  unknown: Map<string, number>;
  /** By operation, how many generated calls succeeded, and how many each rule answered. */
  generated: Map<string, { succeeded: number; answers: Map<string, number> }>;
  /** Keyed by the JSON of `[from, to]`. */
  transitions: Map<string, number>;
}

export function createTally(): Tally {
  return {
    calls: 0,
    overlappingCalls: 0,
    crashes: 0,
    undecidedCases: 0,
    withheld: new Set(),
    rules: new Map(),
    operations: new Map(),
    unknown: new Map(),
    generated: new Map(),
    transitions: new Map(),
  };
}

function raise(counts: Map<string, number>, key: string, by = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}

function operationIn({ operations }: Tally, name: string): { calls: number; succeeded: number; wrote: number } {
  return remembered(operations, name, () => ({ calls: 0, succeeded: 0, wrote: 0 }));
}

const generatedIn = ({ generated }: Tally, name: string): { succeeded: number; answers: Map<string, number> } =>
  remembered(generated, name, () => ({ succeeded: 0, answers: new Map() }));

export function addTally(into: Tally, other: Tally): void {
  for (const [name, { succeeded, answers }] of other.generated) {
    const counts = generatedIn(into, name);
    counts.succeeded += succeeded;
    for (const [id, count] of answers) raise(counts.answers, id, count);
  }
  for (const [name, count] of other.unknown) raise(into.unknown, name, count);
  for (const name of other.withheld) into.withheld.add(name);
  into.undecidedCases += other.undecidedCases;
  into.calls += other.calls;
  into.overlappingCalls += other.overlappingCalls;
  into.crashes += other.crashes;
  for (const [id, count] of other.rules) raise(into.rules, id, count);
  for (const [key, count] of other.transitions) raise(into.transitions, key, count);
  for (const [name, { calls, succeeded, wrote }] of other.operations) {
    const counts = operationIn(into, name);
    counts.calls += calls;
    counts.succeeded += succeeded;
    counts.wrote += wrote;
  }
}

export function countCall(tally: Tally, operation: string): void {
  tally.calls++;
  operationIn(tally, operation).calls++;
}

export function countUnknown(tally: Tally, operation: string): void {
  raise(tally.unknown, operation);
}

export function countRule(tally: Tally, id: string): void {
  raise(tally.rules, id);
}

export function countTransitions(tally: Tally, model: Model, before: unknown, after: unknown): void {
  const { lifecycle } = model.reference;
  if (!lifecycle || before === after) return;
  model.guard("lifecycle", () => {
    const earlier = new Map(lifecycle.stages(before));
    for (const [id, stage] of lifecycle.stages(after)) {
      const was = earlier.get(id);
      if (was === stage) continue;
      const passed =
        typeof stage === "string" ? [was as string | undefined, stage] : [undefined, ...stage].slice(was?.length ?? 0);
      for (let i = 1; i < passed.length; i++)
        raise(tally.transitions, JSON.stringify([passed[i - 1] ?? null, passed[i]]));
    }
  });
}

const succeeds = ({ before, outcome: { rule, throws, next } }: Effect): boolean =>
  rule.kind === "rule" ? !throws : next !== before;

/** Counts a call, already counted as any other, as one that the generator made. */
export function countGenerated(tally: Tally, effect: Effect): void {
  const counts = generatedIn(tally, effect.entry.operation);
  if (succeeds(effect)) counts.succeeded++;
  raise(counts.answers, effect.outcome.rule.id);
}

/** Where several rules hold, each is reached, whichever the implementation goes by. */
export function countEffect(tally: Tally, model: Model, effect: Effect): void {
  const { entry, before, outcome, permitted } = effect;
  const { rule, next } = outcome;
  countRule(tally, rule.id);
  permitted.forEach((other, i) => {
    if (other.rule !== rule && other.rule !== permitted[i - 1]?.rule) countRule(tally, other.rule.id);
  });
  const counts = operationIn(tally, entry.operation);
  if (next !== before) counts.wrote++;
  if (succeeds(effect)) counts.succeeded++;
  countTransitions(tally, model, before, next);
}
