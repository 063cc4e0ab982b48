import type { ActionProposal } from "../../generated/action-proposals/index.js";
import type { State } from "./state.js";

type Invariant = (before: State, after: State) => boolean;

/** Holds if every proposal is still there, and each that changed satisfies `holds`. Both lists are in one order. */
const ofEachChange =
  (holds: (was: ActionProposal, is: ActionProposal) => boolean): Invariant =>
  (before, after) => {
    if (before.proposals === after.proposals) return true;
    let kept = 0;
    for (const is of after.proposals) {
      const was = before.proposals[kept];
      if (was?.id !== is.id) continue;
      if (was !== is && !holds(was, is)) return false;
      kept++;
    }
    return kept === before.proposals.length;
  };

export const invariants: Record<string, Invariant> = {
  "a proposal keeps its input and idempotency key": ofEachChange(
    (was, is) => is.input === was.input && is.idempotencyKey === was.idempotencyKey,
  ),
  "the first decision and its audit are final": ofEachChange(
    (was, is) => was.decision === "pending" || (is.decision === was.decision && is.decisionAudit === was.decisionAudit),
  ),
  "a proposal has an execution exactly when it is approved": ofEachChange(
    (_was, is) => (is.decision === "approved") === (is.execution !== null),
  ),
  "the generation never falls": ofEachChange(
    (was, is) => (is.execution?.generation ?? 0) >= (was.execution?.generation ?? 0),
  ),
  "settled work never changes": ofEachChange(
    ({ execution }) => execution?.status !== "succeeded" && execution?.status !== "failed",
  ),
};
