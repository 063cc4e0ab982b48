import type { Model } from "../model/model.js";
import { judged } from "./apply.js";
import type { Entry } from "./entry.js";
import { IssuedValues } from "./issued.js";
import { Partitions } from "./partitions.js";
import { type Pending, pending } from "./position.js";
import { type Judgement, Search, type SearchEffort } from "./search.js";

/** Judges a history as it happens. It must not be used after any judgement but `explained`. */
export interface Checker {
  /** The call was sent. Its response must be known by now: one with none is lost, and is never closed. */
  open(entry: Entry): void;
  close(entry: Entry): Judgement;
  /** The open calls are lost, and the implementation restarts. False if that is past the budget. */
  crash(now: number): boolean;
  /** One of the states that explain the history so far. */
  readonly state: unknown;
}

/** For a history that fits in memory, and whose state is wanted after each call. It starts from the empty state. */
export function createChecker(model: Model, effort: SearchEffort = {}): Checker {
  const partitions = new Partitions();
  const search = new Search({ model, values: new IssuedValues(), areRelated: partitions.areJoined }, effort);
  const open = new Map<Entry, Pending>();
  return {
    open(entry) {
      const sent = judged(model, entry);
      const call = pending(sent, partitions.join(sent.keys));
      if (entry.response) open.set(entry, call);
      search.send(call);
    },
    close(entry) {
      const call = open.get(entry) as Pending;
      open.delete(entry);
      return search.close(call, 0);
    },
    crash: (now) => search.crash(now, 0),
    get state() {
      return search.current.state;
    },
  };
}
