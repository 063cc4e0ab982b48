import type { CallTo } from "assay-contracts";
import type { ActionProposal, ActionProposalScope, Implementation } from "../../generated/action-proposals/index.js";
import { MAX_LIMIT, sameScope, scopeOf, type State, withId } from "./state.js";

type Call = CallTo<Implementation>;

/** Reads a proposal in the scope that really has it, so that a write from another scope shows. */
const getting = (state: State, scope: ActionProposalScope, id: string): Call => ({
  operation: "getActionProposal",
  args: [scopeOf(withId(state, id) ?? scope), id],
});

/** Lists each scope that one of the proposals is in. */
const listing = (proposals: readonly ActionProposal[]): Call[] =>
  proposals
    .filter((proposal) => proposals.find((first) => sameScope(first, proposal)) === proposal)
    .map((proposal) => ({ operation: "listActionProposals", args: [scopeOf(proposal), { limit: MAX_LIMIT }] }));

export function reads(state: State, written?: Call): Call[] {
  if (!written) return listing(state.proposals);
  switch (written.operation) {
    case "getActionProposal":
    case "listActionProposals":
      return [];
    case "createActionProposal":
      return [getting(state, written.args[0], written.args[0].id)];
    case "createReplacingActionProposal": {
      const [input] = written.args;
      const atRisk = state.proposals.filter(
        (other) => other.id !== input.id && other.replacementKey === input.replacementKey,
      );
      return [getting(state, input, input.id), ...listing(atRisk)];
    }
    case "supersedeActionProposal": {
      const [scope, id, { replacementProposalId }] = written.args;
      return [getting(state, scope, id), getting(state, scope, replacementProposalId)];
    }
    default:
      return [getting(state, written.args[0], written.args[1])];
  }
}
