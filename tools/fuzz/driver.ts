import type { Called } from "../check/log.js";
import type { Entry } from "../check/entry.js";
import type { Call } from "../model/model.js";

/** A history in the making, as the fuzzer sees it. Once it has `stopped`, every move does nothing. */
export interface Driver {
  readonly stopped: boolean;
  /** One of the states that explain the history so far. */
  readonly state: unknown;
  readonly now: number;
  readonly entries: readonly Entry[];
  /** The call with the names that this run goes by, where it shares the implementation. */
  named?(call: Call): Call;
  call(call: Call): Promise<Called | undefined>;
  advance(ms: number): Promise<void>;
  race(clients: Call[][]): Promise<void>;
  crash(): Promise<void>;
  /** Makes a call, and crashes if it has not returned in time or, with `orOnReply`, the moment that it does. */
  crashAt(call: Call, afterMs: number, orOnReply: boolean): Promise<boolean>;
}
