import type { Call } from "../model/model.js";

export type Response = { kind: "reply"; value: unknown } | { kind: "throw"; message: string };

/** One call of a history. */
export interface Entry extends Call {
  id: number;
  now: number;
  /** Absent when the reply was lost: the call may or may not have happened. */
  response?: Response;
}
