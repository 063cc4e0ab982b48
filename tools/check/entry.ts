import type { Call } from "../model/model.js";

export type Response = { kind: "reply"; value: unknown } | { kind: "throw"; message: string };

/** How far an implementation's own clock may be from Assay's. */
export const DEFAULT_SKEW_MS = 20;

/** One call of a history. */
export interface Entry extends Call {
  id: number;
  /** The implementation's clock when the call was sent. */
  now: number;
  /** On its own clock, when it can have read that, skew included. Without a reply there is no end. */
  span?: { from: number; to: number };
  /** Absent when the reply was lost: the call may or may not have happened. */
  response?: Response;
}
