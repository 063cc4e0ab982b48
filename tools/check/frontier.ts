import TinyQueue from "tinyqueue";
import type { Configuration } from "./configuration.js";
import type { SearchNode, SearchPosition } from "./position.js";

const LOST_CALL_COST = 12;
const MOST_REORDERED = 30_000;

/** Which calls to try at a node: the one that returns, the other open ones, or the lost ones. */
export interface Task extends SearchNode {
  readonly kind: "own" | "open" | "lost";
  readonly rank: number;
  readonly serial: number;
  /** Set while the search is steered away from its state. */
  diverges: boolean;
}

const byRank = (a: Task, b: Task): number => +a.diverges - +b.diverges || b.rank - a.rank || b.serial - a.serial;

/** What a search has still to try, in order: the furthest first or, if it is `exhaustive`, the earliest. */
export class Frontier {
  /** How many configurations have been reached. */
  reached = 0;
  /** Most references never look at the order of a state's keys, so other orders are set aside. */
  reordered: SearchNode[] = [];
  keepsKeyOrder = false;
  skippedKeyOrders = false;
  private tasks = new TinyQueue<Task>([], byRank);
  private serial = 0;
  private diverges: ((at: SearchPosition, from: Configuration) => boolean) | undefined;

  constructor(
    private readonly exhaustive: boolean,
    private readonly lostCallCost: number = LOST_CALL_COST,
  ) {}

  get size(): number {
    return this.tasks.length;
  }

  /** False when nothing is left, or only what waits for the next event. */
  get hasWork(): boolean {
    return this.tasks.peek()?.at.event !== undefined;
  }

  take(): Task {
    return this.tasks.pop() as Task;
  }

  /** Tasks of one rank are taken latest first. */
  add(kind: Task["kind"], at: SearchPosition, from: Configuration, mustWrite: boolean): void {
    // Those that have used fewer lost calls come first, since they cover the others.
    const cost = from.lostCount + (kind === "lost" ? 1 : 0);
    const rank = this.exhaustive ? -at.index * 2 ** 20 - cost : at.index - cost * this.lostCallCost;
    const diverges = this.diverges?.(at, from) ?? false;
    this.tasks.push({ kind, at, from, mustWrite, rank, serial: this.serial++, diverges });
  }

  /** Adds a configuration, unless one that covers it has been there. */
  reach(at: SearchPosition, from: Configuration, mustWrite: boolean): void {
    this.reached++;
    const found = at.visited.add(from, this.keepsKeyOrder);
    if (found === "new") this.add("own", at, from, mustWrite);
    else if (found === "covered") return;
    else if (this.reordered.length < MOST_REORDERED) this.reordered.push({ at, from, mustWrite });
    else this.skippedKeyOrders = true;
  }

  /** Puts the states that diverge from the reply last. It changes only the order in which they are tried. */
  steer(diverges: Frontier["diverges"]): void {
    for (const task of this.tasks.data) task.diverges = diverges?.(task.at, task.from) ?? false;
    [this.diverges, this.tasks] = [diverges, new TinyQueue(this.tasks.data, byRank)];
  }

  /** Says whether that was all of the tasks. */
  keepOnly(isKept: (node: SearchNode) => boolean): boolean {
    const [tasks, reordered] = [this.tasks.data.filter(isKept), this.reordered.filter(isKept)];
    const isAll = tasks.length === this.tasks.length;
    this.skippedKeyOrders ||= reordered.length < this.reordered.length;
    [this.tasks, this.reordered] = [new TinyQueue(tasks, byRank), reordered];
    return isAll;
  }

  clear(): void {
    [this.tasks, this.reordered] = [new TinyQueue([], byRank), []];
  }
}
