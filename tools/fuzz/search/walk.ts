import { remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import type { Path } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import type { PlannedCall, PlannedStep } from "../plan.js";
import { type Entity, History, type Source, sourceOfArguments } from "../values/history.js";
import { changesBetween, collectReply, type Leaf, pathOf } from "../values/leaves.js";
import { createNames } from "../values/names.js";
import type { Palette } from "../values/scalars.js";
import { isBoundary } from "./comparisons.js";
import { codeOf, type Coverage, featureOf } from "./coverage.js";
import { type Features, featuresOf, listLengthOf, ownFeaturesOf } from "./features.js";
import type { Knowledge } from "./knowledge.js";
import { isSame, type Simulator, type Snapshot, type Trial } from "./simulator.js";

/** A state of the reference, and the steps that lead to it. Refusals and most reads are no part of them. */
export interface Prefix {
  parent?: Prefix;
  step?: PlannedStep;
  source?: Source;
  /** The step's call, as the reference answered it. */
  trial?: Trial;
  snapshot: Snapshot;
  depth: number;
  /** Its names are easily confused, so that equal values prove nothing about the fields that hold them. */
  confusing: boolean;
  /** The fresh values that no reply has shown. */
  hidden: readonly unknown[];
  /** The size of most of its numbers. */
  scale?: number;
}

/** An entry of the corpus: a call that reached something, with the states before and after it. */
export interface Find {
  before: Prefix;
  trial: Trial;
  after: Prefix;
  depth: number;
  /** How many runs have started from it. */
  uses: number;
}

const DEEPEST_START = 40;

export const prefixesTo = (prefix: Prefix | undefined): Prefix[] => {
  const path: Prefix[] = [];
  for (; prefix; prefix = prefix.parent) path.push(prefix);
  return path.reverse();
};

/** One run in the making: it goes on from a prefix, on the reference alone, and keeps the steps worth playing. */
export class Walk {
  readonly simulator: Simulator;
  readonly history = new History();
  readonly palette: Palette;
  steps: PlannedStep[] = [];
  /** The thing that the last write or wait was about. */
  focus: Entity | undefined;
  /** The refusals that it has met. */
  readonly refused: Trial[] = [];
  /** How many of its writes were of a kind that is not yet common. */
  progress = 0;
  /** It retraces steps that were played elsewhere, so they count as neither generated nor covered. */
  retraces = false;
  private latest: { call: Call; leaves: readonly Leaf[] } | undefined;
  private readonly made = new Set<Trial>();
  private readonly scored = new Map<Trial, Features>();

  constructor(
    readonly knowledge: Knowledge,
    readonly coverage: Coverage<Find>,
    readonly random: Random,
    public prefix: Prefix,
    confusing: boolean,
  ) {
    const { simulator, sampler, longestWaitMs } = knowledge;
    this.simulator = simulator;
    const names = createNames(random, confusing, simulator.model.reference.drawsUnsafeText === true, (name) =>
      this.history.holders.has(name),
    );
    // Amounts near a limit let a few calls add up to it.
    const limit = random.chance(0.35) ? random.pick(knowledge.limits) : undefined;
    const own = limit ? Math.ceil(limit / random.pick([5, 10, 25])) : random.pick([1, 1, 10, 10, 100, 1000]);
    const scale = (random.chance(0.7) && prefix.scale) || own;
    this.palette = { random, names, sampler, scale, longestWaitMs, now: () => this.snapshot.now };
    for (const { step, source, snapshot } of prefixesTo(prefix)) {
      if (step) this.steps.push(step);
      if (step?.kind === "wait") this.history.wait(snapshot.now, source);
      else if (source) this.history.add(source, snapshot.now);
    }
    for (const value of prefix.hidden) this.history.hidden.add(value);
    if (prefix.source) this.focus = this.history.subjectOf(prefix.source, random);
  }

  get snapshot(): Snapshot {
    return this.prefix.snapshot;
  }

  try(call: Call | undefined, snapshot = this.snapshot): Trial | undefined {
    return call && this.simulator.try(snapshot, call);
  }

  /** A call that was tried before, as it fares now. */
  again(trial: Trial): Trial | undefined {
    const { snapshot } = this;
    if (!isSame(trial.before, snapshot)) return this.try(trial.call);
    return { ...trial, before: snapshot, after: trial.writes ? trial.after : snapshot };
  }

  operationOf({ operation }: Call): Operation {
    return this.simulator.contract.operations.get(operation) as Operation;
  }

  leavesOf(call: Call): readonly Leaf[] {
    if (this.latest?.call !== call) this.latest = { call, leaves: this.knowledge.leavesOf(call) };
    return this.latest.leaves;
  }

  /** At least 1 for a call that reaches something new. `mark` stands for how it was made, where that is of interest. */
  rarityOf(trial: Trial, mark?: number): number {
    const [rule, branches, combinations] = this.featuresOf(trial);
    const { coverage } = this;
    const marked = mark === undefined ? 0 : coverage.rarityOf([featureOf(rule[0] as number, mark)]);
    const rarity = Math.min(1, coverage.rarityOf(branches)) + Math.min(1, coverage.rarityOf(combinations)) + marked;
    return rarity + 4 / (coverage.countOf(rule[0] as number) + 1) ** 2 + coverage.rarityOf(rule);
  }

  /** Whether one of its comparisons is at or beside equality, as it has seldom been under its rule. */
  isAtRareBoundary(trial: Trial): boolean {
    const [, branches] = this.featuresOf(trial);
    return trial.deciding.some((branch, i) => isBoundary(branch) && this.coverage.countOf(branches[i] as number) < 3);
  }

  /** The features of a call that need no history, so that it may be one from another state. */
  ownFeaturesOf(trial: Trial): number[] {
    return ownFeaturesOf(this.simulator, trial, this.leavesOf(trial.call)).flat();
  }

  /** Makes a call that changes nothing, if what it reaches is rare enough. */
  probe(trial: Trial | undefined, mark?: number, least = 0.02): void {
    if (!trial || trial.writes || trial.before !== this.snapshot || this.made.has(trial)) return;
    if (this.random.chance(least + 3 * this.rarityOf(trial, mark))) this.take(trial, mark);
  }

  /** Makes a call. Undefined if it needs a value that no caller can know. */
  take(trial: Trial, mark?: number): PlannedCall | undefined {
    const { call, rule, before, after, writes } = trial;
    const { history, coverage, prefix } = this;
    const leaves = this.leavesOf(call);
    if (history.hidden.size > 0 && leaves.some(({ value }) => history.hidden.has(value))) return undefined;
    const features = this.featuresOf(trial);
    const shows: [Path, unknown][] = [];
    const planned: PlannedCall = {
      kind: "call",
      call,
      now: before.now,
      rule: rule.id,
      shows,
      succeeds: trial.succeeds,
      writes,
    };
    if (mark !== undefined) planned.twisted = true;
    if (this.retraces) this.knowledge.written.add(call);
    if (this.knowledge.written.has(call)) planned.written = true;
    this.steps.push(planned);
    this.made.add(trial);
    if (!trial.succeeds && this.simulator.progressOf(trial) >= 0) this.refused.push(trial);
    const { knowledge } = this;
    if (writes && (2 * knowledge.writesBy(call.operation) <= knowledge.mostWrites || this.rarityOf(trial) > 0.1))
      this.progress++;
    knowledge.noteTaken(trial);
    if (trial.succeeds || writes) {
      const source = this.sourceOf(trial, [...leaves], shows);
      history.add(source, before.now);
      if (writes || shows.length > 0) this.extend(planned, after, source, trial);
      if (writes) this.focus = history.subjectOf(source, this.random);
    }
    const find = { before: prefix, trial, after: this.prefix, depth: this.prefix.depth, uses: 0 };
    const isRead = trial.succeeds && !writes && call.args.length > 0;
    if (isRead && prefix.depth <= DEEPEST_START && listLengthOf(this.simulator.replyOf(trial)) > 1)
      coverage.keepList(call.operation, find);
    for (const [tier, each] of features.entries()) {
      if (!this.retraces) coverage.count(each);
      if (this.prefix.depth <= DEEPEST_START) coverage.keep(each, tier, find);
    }
    if (mark !== undefined) coverage.count([featureOf(features[0][0] as number, mark)]);
    return planned;
  }

  /** Makes a read whose only purpose is to show the state. */
  readBack(trial: Trial): void {
    const { call, before, rule, writes } = trial;
    if (writes || this.history.hidden.size > 0 || this.random.chance(0.15)) this.take(trial);
    else this.steps.push({ kind: "call", call, now: before.now, rule: rule.id, shows: [], succeeds: trial.succeeds });
  }

  /** `noticed` is a call whose answer the wait changes. */
  wait(ms: number, noticed?: Call): void {
    if (ms <= 0) return;
    const step = { kind: "wait", ms } as const;
    const source = noticed && sourceOfArguments(noticed, this.leavesOf(noticed));
    this.steps.push(step);
    this.extend(step, { ...this.snapshot, now: this.snapshot.now + ms }, source);
    this.history.wait(this.snapshot.now, source);
  }

  /** Goes on from the state that a crash leaves. The caller plans the crash. */
  restart(): void {
    const [state] = this.simulator.model.restart(this.snapshot.state, this.snapshot.now);
    if (state !== this.snapshot.state) this.extend({ kind: "restart" }, { ...this.snapshot, state });
  }

  private extend(step: PlannedStep, snapshot: Snapshot, source?: Source, trial?: Trial): void {
    const { prefix: parent, palette, history } = this;
    const confusing = parent.confusing || palette.names.confusing;
    const depth = parent.depth + (step.kind === "restart" ? DEEPEST_START / 2 : 1);
    this.prefix = {
      parent,
      step,
      source,
      trial,
      snapshot,
      depth,
      confusing,
      hidden: [...history.hidden],
      scale: palette.scale,
    };
    this.scored.clear();
  }

  private sourceOf(trial: Trial, leaves: Leaf[], shows: [Path, unknown][]): Source {
    const { call, rule, before, after, writes, issued } = trial;
    const { holders, hidden } = this.history;
    const { fields } = this.knowledge;
    const argumentCount = leaves.length;
    for (const value of issued) hidden.add(value);
    collectReply(leaves, fields.of(this.operationOf(call)).result, this.simulator.replyOf(trial));
    const isGiven = (value: unknown): boolean => leaves.findIndex((leaf) => leaf.value === value) < argumentCount;
    for (const leaf of leaves.slice(argumentCount)) {
      const { value, field } = leaf;
      const isNewText =
        typeof value === "string" && !holders.has(value) && field.variantOf(value)?.values === undefined;
      if (hidden.delete(value) || (isNewText && !isGiven(value))) shows.push([pathOf(leaf).slice(1), value]);
    }
    let effect = codeOf(rule.id);
    if (writes) {
      const isValue = (key: string): boolean => holders.has(key) || leaves.some(({ value }) => String(value) === key);
      const changes = changesBetween(fields.state, before.state, after.state, (key) => isValue(key) || hidden.has(key));
      if (!this.prefix.confusing) this.learnNames(leaves.slice(0, argumentCount), changes.leaves);
      leaves.push(...changes.leaves);
      for (const [field, count] of changes.counts) effect ^= featureOf(field.id, Math.min(count, 2));
    }
    // A value that is in neither the reply nor the state was made for an outcome that did not come about.
    for (const value of issued) if (!leaves.some((leaf) => leaf.value === value)) hidden.delete(value);
    return { call, writes, leaves, argumentCount, issued, effect, rule: codeOf(rule.id), reveals: shows.length > 0 };
  }

  /** An argument that becomes a key of the state names something, and suits what else is kept under such keys. */
  private learnNames(given: readonly Leaf[], changed: readonly Leaf[]): void {
    const { affinity } = this.knowledge;
    for (const { field, value } of given) {
      if (typeof value !== "string" || field.variantOf(value)?.values) continue;
      if (!this.history.holders.has(value)) affinity.noteInvented(field);
      const keys = changed.filter((leaf) => leaf.value === value && leaf.key === value).map((leaf) => leaf.field);
      if (keys.length === 0 || given.some((other) => other.value === value && other.field !== field)) continue;
      field.identifies = true;
      affinity.credit(field, keys);
    }
  }

  private featuresOf(trial: Trial): Features {
    return remembered(this.scored, trial, () =>
      featuresOf(this.knowledge, this.history, trial, this.leavesOf(trial.call)),
    );
  }
}
