import { refuse, rule } from "assay-contracts";
import type { ActionProposalDecisionCommand } from "../../generated/action-proposals/index.js";
import { expiredNow, expiredUnasked, mayHaveExpiredUnasked } from "./endings.js";
import { isDue } from "./state.js";
import { answer, answerAny, type ChangeRule, notFound, refusable, row, store, tooLate } from "./write.js";

export const decide: ChangeRule<ActionProposalDecisionCommand>[] = [
  refusable,
  notFound("decide"),
  row(
    refuse,
    "decide.repeat",
    "Repeating the stored decision, whoever does, is unchanged and keeps the audit.",
    (context, proposal, { decision }) => {
      return proposal.decision === decision && answer(context, proposal, "unchanged");
    },
  ),
  row(refuse, "decide.expired", "An expired proposal cannot be approved or rejected.", (context, proposal) => {
    return proposal.decision === "expired" && answerAny(context, proposal, "expired", "conflict");
  }),
  row(refuse, "decide.decided", "The first decision wins: any other is a conflict.", (context, proposal) => {
    return proposal.decision !== "pending" && answer(context, proposal, "conflict");
  }),
  row(
    rule,
    "decide.too-late",
    "From its expiresAt on, approving or rejecting a proposal expires it instead.",
    (context, proposal, { decision }) => {
      return isDue(proposal, context.now) && decision !== "expired" && tooLate(context, proposal);
    },
  ),
  row(rule, "decide.expire", "From its expiresAt on, an explicit expiry expires a proposal.", (context, proposal) => {
    if (!isDue(proposal, context.now)) return false;
    const applied = store(context, expiredNow(context, proposal));
    if (!mayHaveExpiredUnasked(context, proposal)) return applied;
    return [...applied, ...store(context, expiredUnasked(context, proposal), "unchanged")];
  }),
  row(
    refuse,
    "decide.not-due",
    "An explicit expiry is a conflict before expiresAt, or without one.",
    (context, proposal, { decision }) => {
      return decision === "expired" && answer(context, proposal, "conflict");
    },
  ),
  row(
    rule,
    "decide.applied",
    "A decision is stored with the command and the time as its audit, and an approval queues execution.",
    (context, proposal, { decision, ...audit }) =>
      store(context, {
        ...proposal,
        decision,
        decisionAudit: { ...audit, decision: context.free(undefined), at: context.now },
        execution: decision === "approved" ? { status: "queued", generation: 0, lease: null } : null,
        updatedAt: context.now,
      }),
  ),
];
