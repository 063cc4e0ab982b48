import { type Contract, isJudged, openInstrumented } from "../../contract/contract.js";
import { memoised, remembered } from "../../json/memo.js";
import { childOf, jsonEqual } from "../../json/value.js";
import { ReferenceFault } from "../../model/fault.js";
import { type AnyRule, type Call, type Model, type Permitted, replyOf } from "../../model/model.js";
import type { Choices } from "../../model/placeholder.js";
import { type Comparison, ComparisonLog } from "./comparisons.js";

/** All that the reference's next step depends on. */
export interface Snapshot {
  state: unknown;
  now: number;
  /** The serial number of the last fresh value. */
  serial: number;
  /** The write that led to it. */
  madeBy?: Trial;
}

export const isSame = (a: Snapshot, b: Snapshot): boolean =>
  a.state === b.state && a.now === b.now && a.serial === b.serial;

/** Far from the usual counts and amounts, so that a numeric id is not taken for one. */
export const FIRST_SERIAL = 612;

/** Far above what the search adds call by call. Only a write that multiplies, such as a copy, gets there. */
const MOST = { items: 20_000, characters: 2_000_000 };

function hasOutgrown(before: unknown, after: unknown): boolean {
  if (typeof after === "string") return after.length > MOST.characters;
  if (before === after || typeof after !== "object" || after === null) return false;
  if (Array.isArray(after)) return after.length > MOST.items;
  const keys = Object.keys(after);
  return keys.length > MOST.items || keys.some((key) => hasOutgrown(childOf(before, key), childOf(after, key)));
}

/** A call tried on the reference alone. */
export interface Trial {
  call: Call;
  before: Snapshot;
  after: Snapshot;
  rule: AnyRule;
  permitted: readonly [Permitted, ...Permitted[]];
  /** It is neither refused nor answered by a throw. */
  succeeds: boolean;
  writes: boolean;
  /** The fresh values that it issued. */
  issued: readonly unknown[];
  /** The kind of each. */
  kinds: readonly string[];
  branches: readonly number[];
  /** For a refusal, the branches of its own rule. For any other call, all. */
  deciding: readonly number[];
  /** The last comparison or condition that it evaluated. */
  lastSite: number;
  /** These two are kept once they have been asked for. */
  comparisons: Comparison[] | undefined;
  changes: readonly number[] | undefined;
}

/** The reference failed on a call that was only being tried. Once made, that call can be shown and shrunk. */
export class FailedTrial {
  constructor(
    readonly call: Call,
    readonly before: Snapshot,
    readonly fault: ReferenceFault,
  ) {}
}

/** Tries calls on the reference, which is instrumented if it was bundled. */
export class Simulator {
  /** A model that freezes is slower, and shows a rule that changes its state in place. */
  model: Model;
  private latest: Trial | undefined;

  constructor(
    readonly contract: Contract,
    readonly models: Pick<Contract, "model" | "fastModel">,
    private readonly log: ComparisonLog,
  ) {
    this.model = models.fastModel;
  }

  /** Undefined for a call that the contract does not judge, or that would make the state too large. */
  try(before: Snapshot, call: Call): Trial | undefined {
    if (!isJudged(this.contract, call)) return undefined;
    const { state, now } = before;
    const issued: unknown[] = [];
    const kinds: string[] = [];
    const choices: Choices = {
      fresh(kind, options) {
        kinds.push(kind);
        const serial = before.serial + issued.length + 1;
        issued.push(options?.example ? options.example(serial) : `${kind}-${serial}`);
        return issued.at(-1);
      },
      free: (example) => example,
    };
    this.log.clear();
    try {
      const permitted = this.model.stepPrepared(
        state,
        this.model.prepare(call),
        now,
        choices,
        undefined,
        this.log.beginRow,
      );
      const [{ rule, next, throws }] = permitted;
      const writes = !jsonEqual(next, state);
      if (writes && hasOutgrown(state, next)) return undefined;
      const after: Snapshot = writes ? { state: next, now, serial: before.serial + issued.length } : before;
      const succeeds = rule.kind === "rule" && !throws;
      const { branches, lastSite } = this.log;
      const deciding = succeeds ? branches : this.log.branchesOfRow();
      const trial: Trial = {
        call,
        before,
        after,
        rule,
        permitted,
        succeeds,
        writes,
        issued,
        kinds,
        branches,
        deciding,
        lastSite,
        comparisons: undefined,
        changes: undefined,
      };
      if (writes) after.madeBy = trial;
      return (this.latest = trial);
    } catch (error) {
      throw error instanceof ReferenceFault ? new FailedTrial(call, before, error) : error;
    }
  }

  /** Undefined for a throw. */
  replyOf({ permitted: [outcome], rule, call, before }: Trial): unknown {
    if (typeof outcome.reply !== "function") return outcome.throws ? undefined : replyOf(outcome);
    this.latest = undefined;
    this.log.clear();
    try {
      return this.model.guard(`rule ${rule.id}`, () => replyOf(outcome));
    } catch (error) {
      throw error instanceof ReferenceFault ? new FailedTrial(call, before, error) : error;
    }
  }

  sameAnswer(a: Trial | undefined, b: Trial | undefined): boolean {
    return a?.rule === b?.rule && jsonEqual(a && this.replyOf(a), b && this.replyOf(b));
  }

  /** Empty where the reference is not instrumented. */
  comparisonsOf(trial: Trial): Comparison[] {
    if (trial.branches.length === 0) return [];
    if (!trial.comparisons && trial !== this.latest) this.try(trial.before, trial.call);
    return (trial.comparisons ??= this.log.comparisons());
  }

  /** How far down its operation's rules a call got. */
  progressOf({ call, rule, succeeds }: Trial): number {
    if (succeeds) return Infinity;
    return rule.id === this.model.reference.malformed?.id ? -1 : this.rulesOf(call.operation).indexOf(rule.id);
  }

  private readonly rulesOf = memoised((operation: string) => this.model.rulesOf(operation).map(({ id }) => id));
}

async function openSimulator(contract: Contract): Promise<Simulator> {
  const instrumented = await openInstrumented(contract);
  const log = new ComparisonLog(instrumented?.sites ?? []);
  instrumented?.observe(log);
  return new Simulator(contract, instrumented ?? contract, log);
}

const simulators = new WeakMap<Model, Promise<Simulator>>();

/** One for a contract and for its copies that differ only in whether they freeze. */
export const simulatorOf = (contract: Contract): Promise<Simulator> =>
  remembered(simulators, contract.fastModel, () => openSimulator(contract));
