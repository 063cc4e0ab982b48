import { jsonEqual } from "../json/value.js";
import type { Effect } from "./apply.js";
import { type Configuration, Visited } from "./configuration.js";
import { type Diagnosis, diagnose, diverges, readsKeyOrder } from "./diagnose.js";
import { expand, type Expanding, type SearchEnvironment } from "./expand.js";
import { Frontier } from "./frontier.js";
import { Guesses } from "./guesses.js";
import { HiddenInstants, wrongTimes } from "./hidden-instants.js";
import { settled } from "./moves.js";
import type { SearchEvent, Pending, SearchNode, SearchPosition } from "./position.js";

/** How many configurations the search may reach for one return. What it spends comes back at `REFUND` a return. */
const SEARCH_BUDGET = 1_200_000;
const REFUND = 2000;
/** For what is tried only once a history has failed. */
const SECOND_BUDGET = 30_000;
/** After this many configurations for one return, the search is steered by its reply. */
const UNSTEERED = 200;

export const PAST_BUDGET = "too many calls are open or lost at once: no order was found among those that were tried";
const UNKNOWN_INSTANTS = {
  kind: "undecided",
  reason:
    "calls stored times that their replies did not show, and a later reply fits none of the ways that were tried to share them out",
} as const;

export type Judgement =
  | { kind: "explained"; effect: Effect }
  | { kind: "unexplained"; diagnosis: Diagnosis }
  | { kind: "undecided"; reason: string };

export const UNDECIDED = { kind: "undecided", reason: PAST_BUDGET } as const;

/** How hard a search tries, and what it tries first. */
export interface SearchEffort {
  budget?: number;
  /** A lost call is tried once the other orders of this many returns have been. */
  lostCallCost?: number;
}

interface SearchSettings extends SearchEffort {
  /** Finish each event before the next. That is slower, and keeps nothing of the past. */
  exhaustive?: boolean;
  /** Those in which the history may begin. */
  states?: readonly unknown[];
}

/**
 * Looks for a linearization as a history arrives. A call's effect is put off until a return forces it (Lowe's
 * just-in-time linearization). The search goes depth first, stops at the first configuration that explains the
 * history so far, and takes up the others only if a later return needs them.
 */
export class Search implements Expanding {
  /** A configuration that explains the history so far. */
  current: Configuration;
  readonly frontier: Frontier;
  private readonly exhaustive: boolean;
  private readonly budget: number;
  /** False once alternatives have been dropped, after which no failure is certain. */
  private isComplete = true;
  private open: readonly Pending[] = [];
  private lost: readonly Pending[] = [];
  private last: SearchPosition = { index: 0, since: Infinity, visited: new Visited() };
  /** The count of configurations at which the budget ends. */
  private limit: number;
  /** How the latest event was passed, once it has been. */
  private passed: { effect: Effect | undefined } | undefined;
  private readonly guesses = new Guesses();
  private hidden: HiddenInstants | undefined;
  /** Set once the history is known to fail, while the search looks for the first return at which it does. */
  private failure: Diagnosis | undefined;
  /** Once orders of keys are set aside: the latest call that each rule has changed the state for. */
  private writes: Map<unknown, { call: Pending; before: unknown }> | undefined;

  constructor(
    readonly environment: SearchEnvironment,
    { exhaustive = false, states = [environment.model.initial], budget = SEARCH_BUDGET, lostCallCost }: SearchSettings,
  ) {
    [this.exhaustive, this.budget, this.limit] = [exhaustive, budget, budget];
    this.frontier = new Frontier(exhaustive, lostCallCost);
    this.current = settled(states[0]);
    for (const state of states.toReversed()) this.frontier.reach(this.last, settled(state), false);
  }

  /** It has dropped nothing, and has had too few returns for an exhaustive search to have a larger budget. */
  get isShort(): boolean {
    return this.isComplete && this.last.index * REFUND < this.budget;
  }

  /** The call was sent. One with no response is lost. */
  send(call: Pending): void {
    if (call.entry.span) call.guesses = this.guesses;
    if (call.entry.response) {
      [this.open, call.ruledOut] = [[...this.open, call], []];
      return;
    }
    const { operation, args, now, healedAt } = call.entry;
    const isTwin = ({ entry }: Pending): boolean =>
      entry.operation === operation && entry.now === now && entry.healedAt === healedAt && jsonEqual(entry.args, args);
    [call.bit, call.twinBit] = [1n << BigInt(this.lost.length), this.lost.findLast(isTwin)?.bit];
    this.lost = [...this.lost, call];
  }

  close(call: Pending, age: number): Judgement {
    const at = this.advance(call, call.entry.span?.to ?? call.entry.now, age);
    this.open = this.open.filter((other) => other !== call);
    call.ruledOut = undefined;
    if (!this.runFor(call) || (!this.passed && !this.isComplete))
      return this.failure ? { kind: "unexplained", diagnosis: this.failure } : UNDECIDED;
    return (!this.passed && this.lookAgain(call, at)) || { kind: "explained", effect: this.passed?.effect as Effect };
  }

  /** The calls that have not returned never will. False if the search is past its budget. */
  crash(now: number, age: number): boolean {
    this.advance(undefined, now, age);
    [this.open, this.lost] = [[], []];
    return this.run();
  }

  /** Drops the alternatives from before `age` that are more than `returns` behind. */
  forget(age: number, returns: number): void {
    const isKept = (at: SearchPosition): boolean =>
      (at.event?.age ?? age) >= age || at.index >= this.last.index - returns;
    if (!this.frontier.keepOnly(({ at }) => isKept(at))) this.isComplete = false;
    this.hidden?.keepOnly(isKept);
  }

  pass({ next, returning }: SearchEvent, to: Configuration, effect?: Effect): void {
    this.frontier.reach(next, to, false);
    if (next !== this.last) return;
    [this.current, this.passed] = [to, { effect }];
    const { reordered, skippedKeyOrders } = this.frontier;
    if (returning && effect && (reordered.length > 0 || skippedKeyOrders) && effect.outcome.next !== effect.before)
      (this.writes ??= new Map()).set(effect.outcome.rule, { call: returning, before: effect.before });
  }

  ruleOut({ ruledOut = [] }: Pending, node: SearchNode): void {
    if (this.failure) this.frontier.reach(node.at, node.from, node.mustWrite);
    else if (ruledOut.length < SECOND_BUDGET) ruledOut.push(node);
  }

  noteHiddenInstant(call: Pending, effect: Effect, at: SearchPosition): void {
    (this.hidden ??= new HiddenInstants()).note(call, effect, at);
  }

  private advance(returning: Pending | undefined, now: number, age: number): SearchPosition {
    const at = this.last;
    this.last = { index: at.index + 1, since: returning?.entry.now ?? now, visited: new Visited() };
    at.event = { returning, now, open: this.open, lost: this.lost, age, next: this.last };
    this.passed = undefined;
    this.limit = Math.min(this.frontier.reached + this.budget, this.limit + REFUND);
    this.hidden?.keepOnly();
    return at;
  }

  /** Works until the last event is passed or nothing is left to try. False if it gets to `limit` first. */
  private run(limit = this.limit): boolean {
    while ((this.exhaustive || !this.passed) && this.frontier.hasWork) {
      if (this.frontier.reached >= limit) return false;
      expand(this, this.frontier.take());
    }
    return true;
  }

  /** A read shows the order of many appends at once, so it is worth steering by. */
  private runFor(call: Pending): boolean {
    const { frontier } = this;
    if (this.exhaustive) return this.run();
    if (this.run(Math.min(this.limit, frontier.reached + UNSTEERED + frontier.size))) return true;
    frontier.steer((at, { state }) => diverges(call, state, at.since));
    const isInBudget = this.run();
    frontier.steer(undefined);
    return isInBudget;
  }

  private runFrom(nodes: readonly SearchNode[]): boolean {
    for (const { at, from, mustWrite } of nodes) this.frontier.reach(at, from, mustWrite);
    return this.run(this.frontier.reached + Math.min(SECOND_BUDGET, this.budget));
  }

  /** Nothing explains the return. This tries what was set aside, and gives a judgement unless some of that does. */
  private lookAgain(call: Pending, at: SearchPosition): Judgement | undefined {
    const diagnosed = (): Diagnosis => diagnose(call, at.visited.all, this.environment.values);
    if (this.failure) return { kind: "unexplained", diagnosis: diagnosed() };
    if (this.tryKeyOrders()) return undefined;
    let diagnosis: Diagnosis | undefined = diagnosed();
    if (this.hidden) {
      const starts = new Map<SearchPosition, SearchNode[]>();
      const limit = this.frontier.reached + 4 * Math.min(SECOND_BUDGET, this.budget);
      let isInBudget = true;
      diagnosis = this.hidden.tryInstants(diagnosis, (first) => {
        if (!(isInBudget &&= this.frontier.reached < limit)) return "worse";
        if (!starts.has(first))
          starts.set(
            first,
            first.visited.all.map((from) => ({ at: first, from, mustWrite: false })),
          );
        for (let each: SearchPosition | undefined = first; each; each = each.event?.next) each.visited = new Visited();
        this.frontier.clear();
        isInBudget &&= this.runFrom(starts.get(first) as SearchNode[]);
        return this.passed ? undefined : at.visited.all.length > 0 ? diagnosed() : "worse";
      });
      if (!diagnosis) return undefined;
      // Where the reply has no wrong time, slack has already allowed for the instants that were not tried.
      if ((!isInBudget && wrongTimes(diagnosis).length > 0) || this.hidden.couldExplain(diagnosis))
        return UNKNOWN_INSTANTS;
    }
    if (diagnosis.differences.length > 0 && diagnosis.differences.every(this.guesses.allows)) return UNKNOWN_INSTANTS;
    // An earlier write may have looked at the order too, as one that evicts the oldest key does.
    const readers = [{ call, before: diagnosis.before }, ...(this.writes?.values() ?? [])];
    if (this.frontier.skippedKeyOrders && readers.some((each) => readsKeyOrder(each.call, each.before)))
      return UNDECIDED;
    // The replies of open calls are known in advance. So a read that saw a write fails first, though it is the write's
    // own reply that is wrong. From here on a call's reply counts only when it returns.
    [this.failure, this.limit] = [diagnosis, this.frontier.reached + Math.min(SECOND_BUDGET, this.budget)];
    this.frontier.clear();
    this.runFrom(this.open.flatMap(({ ruledOut = [] }) => ruledOut));
    return this.passed ? undefined : { kind: "unexplained", diagnosis };
  }

  private tryKeyOrders(): boolean {
    const { frontier } = this;
    if (frontier.reordered.length === 0) return false;
    frontier.keepsKeyOrder = true;
    if (!this.runFrom(frontier.reordered.splice(0))) frontier.skippedKeyOrders = true;
    return this.passed !== undefined;
  }
}
