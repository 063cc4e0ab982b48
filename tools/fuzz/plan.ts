import type { Path } from "../json/value.js";
import type { Call } from "../model/model.js";

/** A call, and what the reference made of it when it was planned. */
export interface PlannedCall {
  kind: "call";
  call: Call;
  now: number;
  /** The rule that it is meant to reach. */
  rule: string;
  /** The values that its reply was the first to show. An implementation may have others there. */
  shows: readonly [path: Path, value: unknown][];
  /** For a call that an interleaving may play again: what came of it. */
  succeeds?: boolean;
  writes?: boolean;
  /** An argument is a near miss of another value, such as a token in upper case. */
  twisted?: boolean;
  /** It comes from a written sequence. */
  written?: boolean;
}

export type PlannedStep =
  | PlannedCall
  | { kind: "wait"; ms: number }
  | { kind: "race"; clients: PlannedCall[][] }
  /** Kills if the call has not returned in time or, with `orOnReply`, the moment that it does. */
  | { kind: "kill"; during: PlannedCall; afterMs: number; orOnReply: boolean }
  | { kind: "restart" };

/** One run, found on the reference alone. */
export interface Plan {
  start: number;
  steps: PlannedStep[];
  /** Its calls may not reach their rules as they stand. */
  diverges?: boolean;
  /** Its calls are made as they stand, whichever rules they reach. */
  fixed?: boolean;
  /** What the reference did wrong at the last step, if it did. */
  fault?: Error;
}
