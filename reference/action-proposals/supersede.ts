import { may, refuse, rule } from "assay-contracts";
import type { SupersedeActionProposal } from "../../generated/action-proposals/index.js";
import { superseded } from "./endings.js";
import { areRivals, find, isDue, withId } from "./state.js";
import { answer, answerAny, type ChangeRule, notFound, refusable, row, store, tooLate } from "./write.js";

export const supersede: ChangeRule<SupersedeActionProposal>[] = [
  refusable,
  notFound("supersede"),
  row(
    refuse,
    "supersede.no-replacement",
    "The replacement must be in the same scope.",
    (context, proposal, command) => {
      return (
        !find(context.state, proposal, command.replacementProposalId) &&
        answerAny(context, proposal, "not_found", "conflict")
      );
    },
  ),
  row(
    refuse,
    "supersede.unrelated",
    "The replacement must be another proposal of the same tool, and both must have the same replacementKey.",
    (context, proposal, command) => {
      return (
        !areRivals(proposal, withId(context.state, command.replacementProposalId)!) &&
        answer(context, proposal, "conflict")
      );
    },
  ),
  row(
    refuse,
    "supersede.repeat",
    "Superseding again by the same replacement is unchanged.",
    (context, proposal, command) => {
      return proposal.supersededBy === command.replacementProposalId && answer(context, proposal, "unchanged");
    },
  ),
  row(refuse, "supersede.expired", "An expired proposal cannot be superseded.", (context, proposal) => {
    return proposal.decision === "expired" && answerAny(context, proposal, "conflict", "expired");
  }),
  row(
    refuse,
    "supersede.decided",
    "A proposal that is decided, or superseded by another, cannot be superseded.",
    (context, proposal) => {
      return proposal.decision !== "pending" && answer(context, proposal, "conflict");
    },
  ),
  row(
    may,
    "supersede.spent-replacement",
    "A replacement that is due or not pending may be a conflict.",
    (context, proposal, command) => {
      const replacement = withId(context.state, command.replacementProposalId)!;
      return (
        (replacement.decision !== "pending" || isDue(replacement, context.now)) && answer(context, proposal, "conflict")
      );
    },
  ),
  row(
    rule,
    "supersede.too-late",
    "From its expiresAt on, superseding a proposal expires it instead.",
    (context, proposal) => {
      return isDue(proposal, context.now) && tooLate(context, proposal);
    },
  ),
  row(
    rule,
    "supersede.applied",
    "A pending proposal becomes superseded, with supersededBy and an audit.",
    (context, proposal, command) => {
      return store(context, superseded(context, proposal, command.replacementProposalId));
    },
  ),
];
