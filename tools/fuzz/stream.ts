import { remembered } from "../json/memo.js";
import type { Plan } from "./plan.js";
import { PureSearch } from "./pure.js";
import { type PlanKind, Search, type SearchOptions } from "./search/search.js";
import { HISTORIES_A_PLAN } from "./shares.js";
import type { Simulator } from "./search/simulator.js";

/**
 * The plans of one search, by number. Races and crashes are planned between the histories at fixed places, so a plan is
 * the same whichever others a thread or a shard asks for.
 */
export class PlanStream {
  readonly search: Search;
  private histories = 0;
  private readonly waiting = new Map<PlanKind, { first: number; plans: Plan[] }>();

  constructor(
    simulator: Simulator,
    options: SearchOptions,
    private readonly kinds: readonly PlanKind[],
  ) {
    this.search = new Search(simulator, options);
  }

  /** Undefined for a plan that it has passed. */
  take(kind: PlanKind, index: number, onProgress?: () => void): Plan | undefined {
    const queueOf = (of: PlanKind) => remembered(this.waiting, of, () => ({ first: 0, plans: [] }));
    const queue = queueOf(kind);
    if (index < queue.first) return undefined;
    while (queue.first + queue.plans.length <= index) {
      onProgress?.();
      this.histories++;
      for (const each of this.kinds)
        if (this.histories % HISTORIES_A_PLAN[each] === 0) queueOf(each).plans.push(this.search.next(each));
    }
    const passed = queue.plans.splice(0, index + 1 - queue.first);
    queue.first = index + 1;
    return passed.at(-1);
  }
}

/** The same for an operation that has no state. */
export class PureStream {
  private readonly search: PureSearch;
  private made = 0;

  constructor(simulator: Simulator, options: SearchOptions) {
    this.search = new PureSearch(simulator, options);
  }

  take(_kind: unknown, index: number, onProgress?: () => void): Plan | undefined {
    let plan: Plan | undefined;
    for (; this.made <= index; this.made++) {
      onProgress?.();
      plan = this.search.next();
    }
    return plan;
  }
}
