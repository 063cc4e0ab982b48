import { fingerprint, mixed, orderedFingerprint } from "../json/fingerprint.js";
import { remembered } from "../json/memo.js";
import { jsonEqual } from "../json/value.js";
import type { Effect, Judged, Situation } from "./apply.js";
import type { Issued } from "./issued.js";
import { isAsWide, type Slack } from "./slack.js";

/** An open call that has taken effect. */
export interface Taken {
  readonly call: Judged;
  readonly effect: Effect;
  /** False while its reply, which may be read at a later moment, has fitted no state. */
  readonly explained: boolean;
  /** What had been issued before it. */
  readonly issued: Issued | undefined;
}

/** The ids of the last calls of a linearization, latest first. */
export interface Order {
  readonly id: number;
  readonly previous: Order | undefined;
  readonly length: number;
}

/** One way in which a history can have happened up to some event, in Lowe's word. */
export interface Configuration extends Situation {
  readonly taken: readonly Taken[];
  /**
   * Open calls that a state so far explains with no change. Each may return as it is, or still take effect as a write,
   * so reads never make the search branch.
   */
  reads: readonly Taken[];
  /** A bit for each lost call that has taken effect, and their number. */
  readonly lost: bigint;
  readonly lostCount: number;
  readonly slack: Slack;
  order: Order | undefined;
}

const LONGEST_ORDER = 128;

export function idsOf(order: Order | undefined): number[] {
  const ids: number[] = [];
  for (let link = order; link; link = link.previous) ids.push(link.id);
  return ids.reverse();
}

/** Only the end of an order is kept, so that a long log does not stay in memory. */
export function followedBy(order: Order | undefined, id: number): Order {
  const previous =
    order?.length === LONGEST_ORDER
      ? idsOf(order)
          .slice(LONGEST_ORDER / 2)
          .reduce<Order | undefined>(followedBy, undefined)
      : order;
  return { id, previous, length: (previous?.length ?? 0) + 1 };
}

export function takenIn(all: readonly Taken[], call: Judged): Taken | undefined {
  for (const each of all) if (each.call === call) return each;
  return undefined;
}

/** A reply that is still to be read may hold anything of the state in which its call took effect. */
function areAlike(a: Taken, b: Taken | undefined): boolean {
  if (a === b) return true;
  if (a.explained !== b?.explained) return false;
  return (
    a.explained ||
    (a.effect.index === b.effect.index &&
      a.effect.outcome.rule === b.effect.outcome.rule &&
      jsonEqual(a.effect.outcome.next, b.effect.outcome.next) &&
      jsonEqual(a.effect.before, b.effect.before))
  );
}

/** Whatever can follow `b` can follow `a`, which has used no more lost calls and has explained no fewer reads. */
function covers(a: Configuration, b: Configuration): boolean {
  return (
    a.lostCount <= b.lostCount &&
    isAsWide(a.slack, b.slack) &&
    (a.lostCount === 0 || (a.lost & b.lost) === a.lost) &&
    a.issued?.hash === b.issued?.hash &&
    a.taken.length === b.taken.length &&
    a.taken.every((each) => areAlike(each, takenIn(b.taken, each.call))) &&
    b.reads.every(({ call }) => takenIn(a.reads, call) !== undefined) &&
    jsonEqual(a.state, b.state)
  );
}

function hasSameKeyOrder(a: unknown, b: unknown): boolean {
  if (a === b || typeof a !== "object" || a === null) return true;
  const [ours, theirs] = [Object.entries(a), Object.entries(b as object)].map((entries) =>
    entries.filter(([, child]) => child !== undefined),
  ) as [[string, unknown][], [string, unknown][]];
  return ours.every(([key, child], i) => theirs[i]?.[0] === key && hasSameKeyOrder(child, theirs[i][1]));
}

/** The configurations reached at one event. Most events have one, which is then never hashed. */
export class Visited {
  readonly all: Configuration[] = [];
  private byHash: Map<number, Configuration[]> | undefined;
  private keepsKeyOrder = false;

  /** A `reordered` one is covered but for the order of its state's keys. Only a `new` one is added. */
  add(configuration: Configuration, keepsKeyOrder: boolean): "new" | "covered" | "reordered" {
    if (this.all.length > 0) {
      if (!this.byHash || keepsKeyOrder !== this.keepsKeyOrder) {
        [this.byHash, this.keepsKeyOrder] = [new Map(), keepsKeyOrder];
        for (const each of this.all) this.bucketOf(each).push(each);
      }
      const bucket = this.bucketOf(configuration);
      let isReordered = false;
      for (const other of bucket) {
        if (!covers(other, configuration)) continue;
        if (hasSameKeyOrder(other.state, configuration.state)) return "covered";
        isReordered = true;
      }
      if (isReordered && !keepsKeyOrder) return "reordered";
      bucket.push(configuration);
    }
    this.all.push(configuration);
    return "new";
  }

  private bucketOf({ state, issued, taken }: Configuration): Configuration[] {
    let hash = (this.keepsKeyOrder ? orderedFingerprint : fingerprint)(state) + (issued?.hash ?? 0);
    for (const { call } of taken) hash += mixed(call.entry.id);
    // Small integers are the fastest keys.
    hash &= 0x3fffffff;
    return remembered(this.byHash as Map<number, Configuration[]>, hash, () => []);
  }
}
