import type { Reference } from "assay-contracts";
import type { ActionProposalMutationResult, Implementation } from "../../generated/action-proposals/index.js";
import { isDue, type State } from "./state.js";

const mayHaveExpired = ({ status, proposal }: ActionProposalMutationResult): boolean =>
  proposal ? proposal.decision === "expired" : status !== "not_found";

/**
 * A call is about the proposal that it names. Lists and replacing creations reach others. So does expiry: a store may
 * sweep during any call, so a call that meets a due proposal depends on all that came before it.
 */
export const partition: Reference<Implementation, State>["partition"] = (call) => {
  switch (call.operation) {
    case "createActionProposal":
      return call.args[0].id;
    case "getActionProposal":
      return call.reply && isDue(call.reply, call.now) ? undefined : call.args[1];
    case "decideActionProposal":
      return call.reply &&
        mayHaveExpired(call.reply) &&
        !(call.reply.status === "applied" && call.args[2].decision !== "expired")
        ? undefined
        : call.args[1];
    case "claimActionProposal":
      return call.reply?.status === "expired" ? undefined : call.args[1];
    case "extendActionProposalLease":
    case "settleActionProposal":
      return call.args[1];
    default:
      return undefined;
  }
};
