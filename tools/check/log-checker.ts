import { jsonEqual } from "../json/value.js";
import type { Model } from "../model/model.js";
import { judged } from "./apply.js";
import type { Entry } from "./entry.js";
import type { SearchEnvironment } from "./expand.js";
import { IssuedValues } from "./issued.js";
import { Partitions } from "./partitions.js";
import { type Pending, pending } from "./position.js";
import { type Judgement, PAST_BUDGET, Search, type SearchEffort } from "./search.js";

/** Other orders are kept for this many calls of the log or returns of their key, whichever is longer. */
const KEPT_CALLS = 20_000;
const KEPT_RETURNS = 200;
/** Freezing shows a reference that changes its state in place, and costs too much for a whole log. */
const FROZEN_CALLS = 500;
/** Each pass costs the whole log, so after this many the next one joins all keys, or follows every order of all. */
const OPTIMISTIC_PASSES = 3;

/** How to judge a log. The first pass assumes what is cheapest, and each later one knows what the last ran into. */
export interface LogPass {
  readonly number: number;
  /** Keys to judge together from the start, or all. */
  readonly joined: readonly (readonly unknown[])[] | "all";
  /** Keys for which every order is followed at once, or all. */
  readonly exhaustive: readonly unknown[] | "all";
}

export const FIRST_PASS: LogPass = { number: 1, joined: [], exhaustive: [] };

/** The log must be judged again from its start. */
export interface Again {
  kind: "again";
  pass: LogPass;
}

const WHOLE = Symbol("all keys");

/**
 * Judges a log of any length in bounded memory. Each key has a search and a state of its own, so what is unsettled
 * about one key never multiplies with another's.
 */
export class LogChecker {
  private readonly partitions = new Partitions();
  private readonly searches = new Map<unknown, Search>();
  private readonly calls = new Map<Entry, Pending>();
  private readonly environment: SearchEnvironment;
  /** Their search is past its budget. The other keys may still show a failure. */
  private readonly undecided = new Set<unknown>();
  private age = 0;
  /** The states that the crashes so far may have left a key that has had no call. */
  private untouched: readonly unknown[];

  constructor(
    private readonly models: { model: Model; fastModel: Model },
    private readonly pass: LogPass,
    /** With an `effort`, a search that is past it is not made again. */
    private readonly limits: { calls?: number; returns?: number; effort?: SearchEffort } = {},
  ) {
    this.untouched = [models.fastModel.initial];
    if (pass.joined !== "all") for (const keys of pass.joined) this.partitions.join(keys);
    this.environment = { model: models.fastModel, values: new IssuedValues(), areRelated: this.partitions.areJoined };
  }

  open(entry: Entry): Again | undefined {
    const model = this.age++ < FROZEN_CALLS ? this.models.model : this.models.fastModel;
    const sent = judged(model, entry);
    let { keys } = sent;
    if (!this.isWhole && keys.length !== 1) {
      if (keys.length === 0) return this.joining("all");
      // A key that has had no call yet can join another at no cost.
      const used = [...new Set(keys.map((key) => this.partitions.rootOf(key)))].filter(
        (key) => this.searches.has(key) || this.undecided.has(key),
      );
      if (used.length > 1) return this.joining(used);
      keys = [...used, ...keys];
    }
    const call = pending(sent, this.partitions.join(keys));
    if (entry.response) this.calls.set(entry, call);
    const partition = this.partitionOf(call);
    if (!this.undecided.has(partition)) this.searchOf(partition).send(call);
    const { calls = KEPT_CALLS, returns = KEPT_RETURNS } = this.limits;
    if (this.age % calls === 0) for (const search of this.searches.values()) search.forget(this.age - calls, returns);
    return undefined;
  }

  close(entry: Entry): Judgement | Again {
    const call = this.calls.get(entry) as Pending;
    this.calls.delete(entry);
    const { values } = this.environment;
    const partition = (values.owner = this.partitionOf(call));
    if (this.undecided.has(partition)) return { kind: "undecided", reason: PAST_BUDGET };
    const search = this.searchOf(partition);
    const judgement = search.close(call, this.age);
    // Whether a chosen value is new is the one thing that keys share.
    if (values.otherOwner !== undefined) return this.joining([partition, values.otherOwner]);
    if (judgement.kind !== "undecided") return judgement;
    if (this.limits.effort || this.isExhaustive(partition) || search.isShort || judgement.reason !== PAST_BUDGET) {
      this.undecided.add(partition);
      this.searches.delete(partition);
      return judgement;
    }
    const { number, joined, exhaustive } = this.pass;
    const keys = number >= OPTIMISTIC_PASSES || exhaustive === "all" ? "all" : [...exhaustive, partition];
    return { kind: "again", pass: { number: number + 1, joined, exhaustive: keys } };
  }

  /** False if that is past the budget. */
  crash(now: number): boolean {
    const { model, values } = this.environment;
    const states = this.untouched.flatMap((state) => model.restart(state, now));
    this.untouched = states.filter((state, i) => states.findIndex((other) => jsonEqual(other, state)) === i);
    return [...this.searches].every(([partition, search]) => {
      values.owner = partition;
      return search.crash(now, this.age);
    });
  }

  /** Whether a call's reply satisfies its schema, which was found when it was opened. */
  fitsSchema(entry: Entry): boolean {
    return entry.response?.kind !== "reply" || this.calls.get(entry)?.prepared.observed !== undefined;
  }

  get isWhole(): boolean {
    return this.pass.joined === "all" || !this.models.model.reference.partition;
  }

  private partitionOf({ key }: Pending): unknown {
    return this.isWhole ? WHOLE : this.partitions.rootOf(key);
  }

  private isExhaustive(partition: unknown): boolean {
    const { exhaustive } = this.pass;
    return exhaustive === "all" || exhaustive.some((key) => this.partitions.areJoined(key, partition));
  }

  private searchOf(partition: unknown): Search {
    let search = this.searches.get(partition);
    if (!search) {
      search = new Search(this.environment, {
        ...this.limits.effort,
        exhaustive: this.isExhaustive(partition),
        states: this.untouched,
      });
      this.searches.set(partition, search);
    }
    return search;
  }

  private joining(keys: readonly unknown[] | "all"): Again {
    const { number, joined, exhaustive } = this.pass;
    const isAll = keys === "all" || joined === "all" || number >= OPTIMISTIC_PASSES;
    return { kind: "again", pass: { number: number + 1, joined: isAll ? "all" : [...joined, keys], exhaustive } };
  }
}
