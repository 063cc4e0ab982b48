import { fingerprint } from "../../json/fingerprint.js";
import { memoised, remembered } from "../../json/memo.js";
import type { Call } from "../../model/model.js";
import { type Sampler, samplerOf } from "../../sample/draw/sampler.js";
import type { Operation } from "../../schema/manifest.js";
import { Affinity } from "../values/affinity.js";
import type { Lessons } from "../values/arguments.js";
import { createFields, type Fields } from "../values/fields.js";
import { HORIZON_MS } from "../values/instants.js";
import { type Leaf, leavesOfArgs } from "../values/leaves.js";
import { Ways } from "../values/ways.js";
import type { Simulator, Trial } from "./simulator.js";

const EXAMPLES_A_RULE = 6;
/** A rule that has been reached less often than this is worth a longer search. */
const RARE = 12;

/** How often something was tried, and how often it worked. */
export class Rate {
  tries = 0;
  wins = 0;

  /** A half before any try. */
  get estimate(): number {
    return (this.wins + 1) / (this.tries + 2);
  }

  note(won: boolean): void {
    this.tries++;
    if (won) this.wins++;
  }
}

/** What one search has learned about a contract, which all its runs share. */
export class Knowledge implements Lessons {
  readonly fields: Fields;
  readonly sampler: Sampler;
  readonly affinity = new Affinity();
  readonly ways = new Ways();
  /** By operation and rule, the arguments of some calls that reached it. */
  readonly examples = new Map<string, Map<string, { count: number; args: unknown[][] }>>();
  /** The calls of written sequences, which do not count as generated when a run makes them again. */
  readonly written = new WeakSet<Call>();
  /** Numbers at which some rule turns, whatever the state. */
  readonly limits: number[] = [];
  /** By operation, the arguments of a read whose list was long. */
  readonly fullReads = new Map<string, { args: unknown[]; length: number }>();
  /** How many writes the operation with the most has made. */
  mostWrites = 0;
  private readonly rates = new Map<unknown, Rate>();
  /** By operation, up to two different replies of calls that changed nothing. */
  private readonly replies = new Map<string, Set<number>>();
  private readonly writes = new Map<string, Rate>();

  constructor(
    readonly simulator: Simulator,
    readonly operations: readonly Operation[],
    readonly world: unknown,
    readonly longestWaitMs: number,
  ) {
    const { bundle } = simulator.contract.manifest;
    this.fields = createFields(bundle);
    this.sampler = samplerOf(bundle);
  }

  /** The implementation has its own clock, so a wait takes that long. */
  get waitsAreReal(): boolean {
    return this.longestWaitMs < HORIZON_MS;
  }

  leavesOf({ operation, args }: Call): Leaf[] {
    return leavesOfArgs(this.fields.of(this.simulator.contract.operations.get(operation) as Operation).params, args);
  }

  rateOf(key: string | number): Rate {
    let rate = this.rates.get(key);
    if (!rate) this.rates.set(key, (rate = new Rate()));
    return rate;
  }

  /** How often a read of this operation could be cut into pages. */
  pagingOf(operation: string): Rate {
    return this.rateOf(`pages ${operation}`);
  }

  /** It mostly succeeds without changing the state. A write that mostly finds nothing to do says the same each time. */
  isRead(operation: string): boolean {
    const rate = this.writes.get(operation);
    return (
      rate !== undefined && rate.estimate < 0.4 && (rate.wins === 0 || (this.replies.get(operation)?.size ?? 0) > 1)
    );
  }

  /** The median of the writes by each operation that writes. */
  get usualWrites(): number {
    const counts = this.operations.filter(({ name }) => !this.isRead(name)).map(({ name }) => this.writesBy(name));
    return counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;
  }

  hasRareRule(operation: string): boolean {
    return this.countsOf(operation).some((count) => count < RARE);
  }

  hasUnreachedRule(operation: string): boolean {
    return this.countsOf(operation).includes(0);
  }

  /** Whether a call came to a rule that has never held, or as near to one as any call has. */
  isNearUnreached(trial: Trial): boolean {
    const counts = this.countsOf(trial.call.operation);
    const furthest = counts.findLastIndex((count) => count > 0 && count < Infinity);
    return counts.includes(0) && this.simulator.progressOf(trial) >= Math.min(counts.indexOf(0), furthest);
  }

  /** How often each rule of an operation has held. One that need never hold counts as common. */
  private countsOf(operation: string): number[] {
    const reached = this.examples.get(operation);
    return this.requiredRulesOf(operation).map((id) => (id === undefined ? Infinity : (reached?.get(id)?.count ?? 0)));
  }

  private readonly requiredRulesOf = memoised((operation: string) => {
    const { model } = this.simulator;
    return model
      .rulesOf(operation)
      .map(({ id, kind }) => (kind === "may" || id === model.reference.malformed?.id ? undefined : id));
  });

  writesBy(operation: string): number {
    return this.writes.get(operation)?.wins ?? 0;
  }

  noteTaken(trial: Trial): void {
    const { call, rule, succeeds, writes } = trial;
    const replies = remembered(this.replies, call.operation, () => new Set());
    if (succeeds && !writes && replies.size < 2) replies.add(fingerprint(this.simulator.replyOf(trial)));
    if (succeeds) remembered(this.writes, call.operation, () => new Rate()).note(writes);
    this.mostWrites = Math.max(this.mostWrites, this.writesBy(call.operation));
    if (rule.id === this.simulator.model.reference.malformed?.id) return;
    const ofOperation = remembered(this.examples, call.operation, () => new Map());
    const kept = remembered(ofOperation, rule.id, () => ({ count: 0, args: [] }));
    // The first few stay, since written sequences gave them or they were hard to find.
    const half = EXAMPLES_A_RULE / 2;
    kept.args[kept.count < half ? kept.count : half + (kept.count % half)] = call.args;
    kept.count++;
  }
}
