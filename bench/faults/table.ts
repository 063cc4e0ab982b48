import { setImmediate as nextTurn } from "node:timers/promises";
import type { ActionProposal } from "../../generated/action-proposals/index.js";

export function copy<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

/** Stands for a database: each statement is atomic, and takes a little while to get there and to come back. */
export class Table {
  readonly rows = new Map<string, ActionProposal>();
  #jitter = 1;

  async read(id: string): Promise<ActionProposal | undefined> {
    return (await this.#statement(() => copy(this.rows.get(id) ?? null))) ?? undefined;
  }

  select(query: (rows: ActionProposal[]) => ActionProposal[]): Promise<ActionProposal[]> {
    return this.#statement(() => copy(query([...this.rows.values()])));
  }

  /** Keeps the very objects that it is given. */
  write(rows: readonly ActionProposal[]): Promise<void> {
    return this.#statement(() => rows.forEach((row) => this.rows.set(row.id, row)));
  }

  async #statement<Result>(run: () => Result): Promise<Result> {
    await this.#travel();
    const result = run();
    await this.#travel();
    return result;
  }

  /** Uneven, so that statements overtake each other, but the same for the same calls. */
  async #travel(): Promise<void> {
    this.#jitter = (this.#jitter * 48271) % 2147483647;
    await undefined;
    for (let turns = this.#jitter % 3; turns > 0; turns--) await nextTurn();
  }
}

/** A queue for each name. */
export class Locks {
  protected readonly tails = new Map<string, Promise<unknown>>();

  async hold<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.tails.get(name) ?? Promise.resolve()).then(work);
    const tail = result.catch(() => {});
    this.tails.set(name, tail);
    try {
      return await result;
    } finally {
      this.forget(name, tail);
    }
  }

  /** In one order for everyone, so that there is no deadlock. */
  holdAll<Result>(names: readonly string[], work: () => Promise<Result>): Promise<Result> {
    return [...new Set(names)].sort().reduce((inner, name) => () => this.hold(name, inner), work)();
  }

  protected forget(name: string, tail: Promise<unknown>): void {
    if (this.tails.get(name) === tail) this.tails.delete(name);
  }
}
