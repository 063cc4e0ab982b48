import type { Reference } from "assay-contracts";
import type { Implementation, ProposalOperation } from "../../generated/proposal-operation/index.js";
import { FINAL, intentOf, sameProposal, sameReference, type State } from "./ledger.js";

/** Holds if no operation is lost, and each one that changed did so as `allowed` says. */
const everyChange =
  (allowed: (was: ProposalOperation, is: ProposalOperation) => boolean) =>
  (before: State, after: State): boolean =>
    before.intents === after.intents ||
    before.intents.every(({ operation: was }, i) => {
      const is = after.intents[i]?.operation;
      return is === was || (is !== undefined && allowed(was, is));
    });

const keepsProgress = everyChange((was, is) => is.phase === was.phase && is.updatedAt === was.updatedAt);

export const invariants: Reference<Implementation, State>["invariants"] = {
  "an operation is sent at most once": (before, { sends }) =>
    before.sends === sends || new Set(sends.map(({ operationId }) => operationId)).size === sends.length,
  "a proposal is sent at most once": (before, { sends }) =>
    before.sends === sends ||
    sends.every((a) => sends.every((b) => a === b || !sameProposal(a.reference, b.reference))),
  "a send takes its operation from approved to dispatching": (before, after) =>
    after.sends.slice(before.sends.length).every(({ operationId: id }) => {
      return (
        intentOf(before, id)?.operation.phase === "approved" && intentOf(after, id)?.operation.phase === "dispatching"
      );
    }),
  "a final phase is never left": everyChange((was, is) => !FINAL.includes(was.phase) || is.phase === was.phase),
  "the reference never changes": everyChange((was, is) => sameReference(was.reference, is.reference)),
  "updatedAt never falls": everyChange((was, is) => is.updatedAt >= was.updatedAt),
  "observedAt never falls": everyChange(
    (was, is) => (is.reconciliation?.observedAt ?? 0) >= (was.reconciliation?.observedAt ?? 0),
  ),
  "reconciliation leaves the phase and its time alone": (before, after, step) =>
    step?.operation !== "reconcile" || keepsProgress(before, after),
};
