import TinyQueue from "tinyqueue";
import { jsonEqual } from "../json/value.js";
import type { Model } from "../model/model.js";
import type { Effect, Judged } from "./apply.js";
import { type Configuration, type Taken, takenIn, Visited } from "./configuration.js";
import { type Diagnosis, diagnose, distanceFrom, readsKeyOrder } from "./diagnose.js";
import type { IssuedValues } from "./issued.js";
import { after, afterReturn, type Moves, movesOf, noteRead, settled, unexplained } from "./moves.js";

/** How many configurations the search may reach for one return. What it spends comes back at `REFUND` a return. */
const SEARCH_BUDGET = 1_200_000;
export const PAST_BUDGET =
  "too many calls are open or lost at once: no order was found among the million that were tried";
const REFUND = 2000;
/** For what is tried only once a history has failed. */
const SECOND_BUDGET = 30_000;
/** After this many configurations for one return, those whose state is nearest to its reply go first. */
const UNGUIDED = 200;
/** A lost call is tried once the other orders of this many returns have been. */
const LOST_CALL_COST = 12;

export type Judgement =
  | { kind: "explained"; effect: Effect }
  | { kind: "unexplained"; diagnosis: Diagnosis }
  | { kind: "undecided" };

/** A call in the search. */
export interface Pending extends Judged {
  /** Its partition's key. With none, it touches all. */
  readonly key: unknown;
  /** For a lost call: its bit, and that of the last equal one, which may as well take effect first. */
  bit?: bigint;
  twinBit?: bigint;
  /** While it is open: where it could have made a change that its reply rules out. */
  ruledOut?: Task[];
}

/** A return or a crash, with the calls that were open at it. The last position waits for its event. */
interface Position {
  readonly index: number;
  readonly visited: Visited;
  event?: Event;
}

interface Event {
  /** Absent for a crash. */
  readonly returning: Pending | undefined;
  readonly now: number;
  readonly open: readonly Pending[];
  readonly lost: readonly Pending[];
  /** Rises with each call of the whole history. */
  readonly age: number;
  readonly next: Position;
}

/** Which calls to try in a configuration: the one that returns, the other open ones, or the lost ones. */
interface Task {
  readonly kind: "own" | "open" | "lost";
  readonly at: Position;
  readonly from: Configuration;
  /** The call that returns was explained as a read before the last move, which only helps it to be a write. */
  readonly mustWrite: boolean;
  readonly rank: number;
  /** While the search is guided, how far its state is from the reply. */
  distance: number;
  readonly serial: number;
}

/** What the searches of one history share. */
export interface Surroundings {
  readonly model: Model;
  readonly values: IssuedValues;
  /** Whether calls with these keys may bear on each other. */
  areRelated(a: unknown, b: unknown): boolean;
}

const byRank = (a: Task, b: Task): number => a.distance - b.distance || b.rank - a.rank || b.serial - a.serial;

/**
 * Looks for a linearization as a history arrives. A call's effect is put off until a return forces it (Lowe's
 * just-in-time linearization). The search goes depth first, stops at the first configuration that explains the
 * history so far, and takes up the others only if a later return needs them.
 *
 * An `exhaustive` one finishes each event before the next. That is slower, and keeps nothing of the past.
 */
export class Search {
  /** A configuration that explains the history so far. */
  current: Configuration;
  /** False once alternatives have been dropped, after which no failure is certain. */
  private isComplete = true;
  private open: readonly Pending[] = [];
  private lost: readonly Pending[] = [];
  private last: Position = { index: 0, visited: new Visited() };
  private tasks = new TinyQueue<Task>([], byRank);
  private serial = 0;
  private guide: ((state: unknown) => number) | undefined;
  private budget = SEARCH_BUDGET;
  /** How the latest event was passed, once it has been. */
  private passed: { effect: Effect | undefined } | undefined;
  /** Most references never look at the order of a state's keys, so other orders wait until nothing else is left. */
  private reordered: Task[] = [];
  private keepsKeyOrder = false;
  private skippedKeyOrders = false;
  /** Set once the history is known to fail, while the search looks for the first return at which it does. */
  private failure: Diagnosis | undefined;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly exhaustive: boolean,
  ) {
    this.current = settled(surroundings.model.initial);
    this.reach(this.last, this.current, false);
  }

  /** It has dropped nothing, and has had too few returns for an exhaustive search to have a larger budget. */
  get isShort(): boolean {
    return this.isComplete && this.last.index * REFUND < SEARCH_BUDGET;
  }

  /** The call was sent. One with no response is lost. */
  send(call: Pending): void {
    if (call.entry.response) {
      [this.open, call.ruledOut] = [[...this.open, call], []];
      return;
    }
    const { operation, args, now } = call.entry;
    const isTwin = ({ entry }: Pending): boolean =>
      entry.operation === operation && entry.now === now && jsonEqual(entry.args, args);
    [call.bit, call.twinBit] = [1n << BigInt(this.lost.length), this.lost.findLast(isTwin)?.bit];
    this.lost = [...this.lost, call];
  }

  close(call: Pending, age: number): Judgement {
    const at = this.advance(call, call.entry.now, age);
    this.open = this.open.filter((other) => other !== call);
    call.ruledOut = undefined;
    const isInBudget = this.runFor(call);
    if (!isInBudget || (!this.passed && !this.isComplete))
      return this.failure ? { kind: "unexplained", diagnosis: this.failure } : { kind: "undecided" };
    if (!this.passed && !this.failure) this.tryKeyOrders();
    if (!this.passed) {
      const diagnosis = diagnose(call, at.visited.all, this.surroundings.values);
      if (this.skippedKeyOrders && readsKeyOrder(call, diagnosis.before)) return { kind: "undecided" };
      if (this.failure || !this.tryRuledOut(diagnosis)) return { kind: "unexplained", diagnosis };
    }
    return { kind: "explained", effect: this.passed?.effect as Effect };
  }

  /** The calls that have not returned never will. False if the search is past its budget. */
  crash(now: number, age: number): boolean {
    this.advance(undefined, now, age);
    [this.open, this.lost] = [[], []];
    return this.run();
  }

  /** Drops the alternatives from before `age` that are more than `returns` behind. */
  forget(age: number, returns: number): void {
    const isKept = ({ at }: Task): boolean => (at.event?.age ?? age) >= age || at.index >= this.last.index - returns;
    const tasks = this.tasks.data.filter(isKept);
    if (tasks.length < this.tasks.length) [this.tasks, this.isComplete] = [new TinyQueue(tasks, byRank), false];
    this.skippedKeyOrders ||= !this.reordered.every(isKept);
    this.reordered = this.reordered.filter(isKept);
  }

  private advance(returning: Pending | undefined, now: number, age: number): Position {
    const at = this.last;
    this.last = { index: at.index + 1, visited: new Visited() };
    at.event = { returning, now, open: this.open, lost: this.lost, age, next: this.last };
    this.passed = undefined;
    this.budget = Math.min(SEARCH_BUDGET, this.budget + REFUND);
    return at;
  }

  /** Works until the last event is passed or nothing is left to try. False if the budget runs out first. */
  private run(until = 0): boolean {
    while ((this.exhaustive || !this.passed) && this.tasks.peek()?.at.event) {
      if (this.budget <= until) return false;
      const task = this.tasks.pop() as Task;
      if (task.kind === "own") this.tryOwn(task, task.at.event as Event);
      else this.tryOthers(task, task.at.event as Event);
    }
    return true;
  }

  /** A read shows the order of many appends at once. Steering towards it only changes which order is tried first. */
  private runFor(call: Pending): boolean {
    if (this.exhaustive) return this.run();
    if (this.run(Math.max(0, this.budget - UNGUIDED - this.tasks.length))) return true;
    this.guideBy((state) => distanceFrom(call, state));
    const isInBudget = this.run();
    this.guideBy(undefined);
    return isInBudget;
  }

  private guideBy(guide: Search["guide"]): void {
    for (const task of this.tasks.data) task.distance = guide?.(task.from.state) ?? 0;
    [this.guide, this.tasks] = [guide, new TinyQueue(this.tasks.data, byRank)];
  }

  private tryKeyOrders(): void {
    if (this.reordered.length === 0) return;
    [this.keepsKeyOrder, this.budget] = [true, SECOND_BUDGET];
    for (const { at, from, mustWrite } of this.reordered.splice(0)) this.reach(at, from, mustWrite);
    if (!this.run()) this.skippedKeyOrders = true;
    if (this.passed) this.budget = SEARCH_BUDGET;
    else [this.tasks, this.keepsKeyOrder] = [new TinyQueue([], byRank), false];
  }

  /**
   * The replies of open calls are known in advance. So a read that saw a write fails first, though it is the write's
   * own reply that is wrong. From here on a call's reply counts only when it returns.
   */
  private tryRuledOut(diagnosis: Diagnosis): boolean {
    [this.failure, this.budget] = [diagnosis, SECOND_BUDGET];
    for (const call of this.open)
      for (const { at, from, mustWrite } of call.ruledOut ?? []) this.reach(at, from, mustWrite);
    this.run();
    return this.passed !== undefined;
  }

  private task(kind: Task["kind"], at: Position, from: Configuration, mustWrite: boolean): Task {
    // Those that have used fewer lost calls come first, since they cover the others.
    const cost = from.lostCount + (kind === "lost" ? 1 : 0);
    const rank = this.exhaustive ? -at.index * 2 ** 20 - cost : at.index - cost * LOST_CALL_COST;
    return { kind, at, from, mustWrite, rank, distance: this.guide?.(from.state) ?? 0, serial: this.serial++ };
  }

  private reach(at: Position, from: Configuration, mustWrite: boolean): void {
    this.budget--;
    const found = at.visited.add(from, this.keepsKeyOrder);
    if (found === "new") this.tasks.push(this.task("own", at, from, mustWrite));
    else if (found === "covered") return;
    else if (this.reordered.length < SECOND_BUDGET) this.reordered.push(this.task("own", at, from, mustWrite));
    else this.skippedKeyOrders = true;
  }

  /** Tasks of one rank are taken latest first, so the preferred way past an event is given last. */
  private pass({ next }: Event, to: Configuration, step?: Taken): void {
    this.reach(next, to, false);
    if (next === this.last) [this.current, this.passed] = [to, { effect: step?.effect }];
  }

  /** The calls that could have to take effect before the event. Those of other keys may as well come after it. */
  private related(calls: readonly Pending[], { returning, open, lost }: Event): readonly Pending[] {
    const key = returning?.key;
    const hasNoKey = (call: Pending): boolean => call.key === undefined;
    const isAll = key === undefined || open.some(hasNoKey) || lost.some(hasNoKey);
    return calls.filter((call) => call !== returning && (isAll || this.surroundings.areRelated(call.key, key)));
  }

  private tryOwn({ at, from, mustWrite }: Task, event: Event): void {
    const { returning: call, now } = event;
    const { model, values } = this.surroundings;
    const taken = call && takenIn(from.taken, call);
    if (call && taken?.explained) return this.pass(event, afterReturn(from, call), taken);
    if (taken && typeof taken.effect.outcome.reply !== "function") return;

    const others =
      event.open.length > 1 ? this.related(event.open, event).filter((each) => !takenIn(from.taken, each)) : [];
    const hasLost = event.lost.length > from.lostCount;
    const moves = call && !taken ? movesOf(call, from, values, others.length > 0 || hasLost) : undefined;
    noteRead(from, moves?.read);
    const read = call && takenIn(from.reads, call);
    if (hasLost) this.tasks.push(this.task("lost", at, from, read !== undefined));
    if (others.length > 0) this.tasks.push(this.task("open", at, from, read !== undefined));
    if (!call) {
      for (const state of model.restart(from.state, now).reverse()) this.pass(event, settled(state, from));
      return;
    }
    if (moves && moves.writes.length > 0) {
      this.noteReads(from, others);
      for (const write of moves.writes.toReversed()) {
        for (const to of after(from, write, values)) {
          if (write.step.explained) this.pass(event, afterReturn(to, call), write.step);
          else this.reach(at, to, false);
        }
      }
    }
    if (read && !mustWrite) this.pass(event, afterReturn(from, call), read);
  }

  /** Before a state is left, the open calls that it explains as reads are noted. */
  private noteReads(from: Configuration, calls: readonly Pending[]): void {
    for (const call of calls)
      if (!takenIn(from.reads, call)) noteRead(from, movesOf(call, from, this.surroundings.values, false).read);
  }

  private tryOthers({ kind, at, from, mustWrite }: Task, event: Event): void {
    const { values } = this.surroundings;
    const open = this.related(event.open, event).filter((call) => !takenIn(from.taken, call));
    let calls = open;
    if (kind === "lost") {
      this.noteReads(from, open);
      const isUsed = (bit: bigint | undefined): boolean => bit === undefined || (from.lost & bit) !== 0n;
      calls = this.related(event.lost, event).filter(({ bit, twinBit }) => !isUsed(bit) && isUsed(twinBit));
    }
    const moves = calls.map((call) => movesOf(call, from, values, true));
    if (kind === "open") for (const { read } of moves) noteRead(from, read);
    // The call that was sent first is given last, and so tried first.
    for (let i = calls.length - 1; i >= 0; i--) {
      const [call, { writes, ruledOut }] = [calls[i] as Pending, moves[i] as Moves];
      for (const write of writes.toReversed())
        for (const to of after(from, write, values, call.bit)) this.reach(at, to, mustWrite);
      for (const effect of call.ruledOut ? ruledOut : []) {
        for (const to of after(from, unexplained(call, effect, from), values)) {
          if (this.failure) this.reach(at, to, mustWrite);
          else if (call.ruledOut && call.ruledOut.length < SECOND_BUDGET)
            call.ruledOut.push(this.task("own", at, to, mustWrite));
        }
      }
    }
  }
}
