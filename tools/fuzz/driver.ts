import type { Binding } from "../check/match.js";
import type { Entry } from "../check/entry.js";
import type { Call } from "../model/model.js";

/** A history in the making, as the fuzzer sees it. Once it has `stopped`, every move does nothing. */
export interface Driver {
  readonly stopped: boolean;
  /** One of the states that explain the history so far. */
  readonly state: unknown;
  readonly now: number;
  readonly entries: readonly Entry[];
  /** The values that the implementation has chosen. */
  readonly bindings: readonly Binding[];
  /** Only a read can tell what the last call did: it hid a value that it chose, or left many candidate states. */
  readonly needsRead: boolean;
  call(call: Call): Promise<unknown>;
  advance(ms: number): Promise<void>;
  race(clients: Call[][]): Promise<void>;
  crash(): Promise<void>;
  /** Makes a call, and crashes if it has not returned in time or, with `orOnReply`, the moment that it does. */
  crashAt(call: Call, afterMs: number, orOnReply: boolean): Promise<boolean>;
}
