import type { Decision } from "../../../generated/chat-control/index.js";
import type { Act, Situation } from "./situation.js";

export const EVERY_ACT = "all";

/** One row of the table that `decide`, `submit` and `dispatch` share. */
export interface Refusal {
  id: string;
  sentence: string;
  acts: readonly Act[] | typeof EVERY_ACT;
  /** Something falsy where the row does not hold. */
  answer: (situation: Situation) => Decision | false | null | undefined;
}

/** The id begins with the code: `grant.expired` answers `refused:grant`. */
export function refusal(
  id: string,
  sentence: string,
  acts: Refusal["acts"],
  holds: (situation: Situation) => unknown,
): Refusal {
  const outcome = `refused:${id.split(".")[0]}`;
  return { id, sentence, acts, answer: (situation) => !!holds(situation) && outcome };
}
