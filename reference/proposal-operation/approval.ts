import { type Context, refuse, rule, type RulesFor } from "assay-contracts";
import type { Approval, Decision, Implementation, Ledger, Reply } from "../../generated/proposal-operation/index.js";
import {
  commit,
  intentOf,
  isOutdated,
  type Outcomes,
  report,
  sameProposal,
  sameReference,
  stamp,
  type State,
  wasDispatched,
} from "./ledger.js";

interface Row {
  id: string;
  sentence: string;
  permits: Decision[];
  holds: (ledger: Ledger, approval: Approval) => boolean;
}

const row = (id: string, permits: Decision[], sentence: string, holds: Row["holds"]): Row => ({
  id,
  sentence,
  permits,
  holds,
});

/** One table serves `approve` and its pure twin, `decide`. */
const TABLE = [
  row(
    "approve.repeated",
    ["repeat"],
    "An identical repeat gives the present progress and does nothing, whatever the terms are by now.",
    (ledger, { operationId, reference, reviewRevision }) => {
      const known = intentOf(ledger, operationId);
      return known?.reviewRevision === reviewRevision && sameReference(known.operation.reference, reference);
    },
  ),
  row(
    "approve.id-taken",
    ["conflict"],
    "An operation id cannot be used again with another reference or review revision.",
    (ledger, { operationId }) => !!intentOf(ledger, operationId),
  ),
  row(
    "approve.already-dispatched",
    ["conflict"],
    "A proposal that was ever dispatched cannot be approved under a new id.",
    (ledger, { reference }) => wasDispatched(ledger, reference),
  ),
  row(
    "approve.outdated",
    ["conflict"],
    "An approval must carry the digest and review revision of the proposal's present terms.",
    (ledger, { reference, reviewRevision }) => isOutdated(ledger, reference, reviewRevision),
  ),
  row(
    "approve.rival",
    ["accept", "conflict"],
    "While an unfinished operation holds the proposal, a new id may be accepted or be a conflict.",
    ({ intents }, { reference }) =>
      intents.some(({ operation }) => operation.phase !== "refused" && sameProposal(operation.reference, reference)),
  ),
  row(
    "approve.accepted",
    ["accept"],
    "Any other approval is stored as accepted before any work, even if its proposal's terms were never set.",
    () => true,
  ),
];

function carryOut(context: Context<State, Reply>, decision: Decision, approval: Approval): Outcomes {
  if (decision === "conflict") return [context.reply({ status: "conflict" })];
  const { operationId, reference, reviewRevision } = approval;
  const known = intentOf(context.state, operationId);
  if (known) return report(context, known);
  const updatedAt = stamp(context.now);
  return commit(context, {
    operation: { operationId, reference, phase: "accepted", updatedAt },
    reviewRevision,
    dispatched: false,
  });
}

const makerOf = (permits: Decision[]): typeof rule => (permits[0] === "conflict" ? refuse : rule);

export const approve: RulesFor<State, Implementation["approve"]> = TABLE.map(({ id, sentence, permits, holds }) =>
  makerOf(permits)(id, sentence, (context, operationId, reference, reviewRevision) => {
    const approval = { operationId, reference, reviewRevision };
    return holds(context.state, approval) && permits.flatMap((decision) => carryOut(context, decision, approval));
  }),
);

export const decide: RulesFor<State, Implementation["decide"]> = TABLE.map(({ id, sentence, permits, holds }) =>
  makerOf(permits)(
    id,
    sentence,
    ({ reply }, ledger, approval) => holds(ledger, approval) && permits.map((decision) => reply(decision)),
  ),
);
