import type { Judged } from "./apply.js";
import type { Configuration, Visited } from "./configuration.js";

/** A call in the search. */
export interface Pending extends Judged {
  /** The key that stands for its partition. With none, it touches all. */
  readonly key: unknown;
  /** For a lost call: its bit, and that of the last equal one, which may as well take effect first. */
  bit?: bigint;
  twinBit?: bigint;
  /** While it is open: where it could have made a change that its reply rules out. */
  ruledOut?: SearchNode[];
}

export const pending = ({ entry, model, prepared, keys }: Judged, key: unknown): Pending => ({
  entry,
  model,
  prepared,
  keys,
  key,
});

/** The point of a history just before a return or a crash. The last position waits for its event. */
export interface SearchPosition {
  readonly index: number;
  /** When the call that returned last was sent. */
  readonly since: number;
  visited: Visited;
  event?: SearchEvent;
}

export interface SearchEvent {
  /** Absent for a crash. */
  readonly returning: Pending | undefined;
  /** The latest that the implementation's clock can have been. */
  readonly now: number;
  readonly open: readonly Pending[];
  readonly lost: readonly Pending[];
  /** Rises with each call of the whole history. */
  readonly age: number;
  readonly next: SearchPosition;
}

/** A configuration at a position. */
export interface SearchNode {
  readonly at: SearchPosition;
  readonly from: Configuration;
  /** The call that returns was explained as a read before the last move, which only helps it to be a write. */
  readonly mustWrite: boolean;
}
