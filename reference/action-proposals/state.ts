import type {
  ActionProposal,
  ActionProposalCursor,
  ActionProposalScope,
  CreateActionProposal,
} from "../../generated/action-proposals/index.js";

export type State = {
  /** In the order of a list, so that calls taken in either order reach equal states. */
  proposals: readonly ActionProposal[];
  /** The due proposal that the last read showed as pending, and when: the store cannot have expired it before. */
  shownPending: { id: string; at: number } | null;
};

export const MAX_NAME_UNITS = 255;
export const DEFAULT_LIMIT = 100;
export const MAX_LIMIT = 1000;

export const scopeOf = ({ tenantRef, actorRef, threadId }: ActionProposalScope): ActionProposalScope => ({
  tenantRef,
  actorRef,
  threadId,
});

export const sameScope = (a: ActionProposalScope, b: ActionProposalScope): boolean =>
  a.threadId === b.threadId && a.actorRef === b.actorRef && a.tenantRef === b.tenantRef;

export const withId = (state: State, id: string): ActionProposal | undefined =>
  state.proposals.find((proposal) => proposal.id === id);

export function find(state: State, scope: ActionProposalScope, id: string): ActionProposal | undefined {
  const proposal = withId(state, id);
  return proposal && sameScope(proposal, scope) ? proposal : undefined;
}

export const isDue = ({ decision, expiresAt }: ActionProposal, now: number): boolean =>
  decision === "pending" && expiresAt !== null && now >= expiresAt;

/** JavaScript compares strings by UTF-16 unit, which is the contract's order. */
export const isAfter = (a: ActionProposalCursor, b: ActionProposalCursor): boolean =>
  a.createdAt === b.createdAt ? a.id > b.id : a.createdAt > b.createdAt;

/** Whether one may supersede the other, given that they share a scope. */
export const areRivals = (a: CreateActionProposal, b: CreateActionProposal): boolean =>
  a.id !== b.id && a.toolName === b.toolName && a.replacementKey !== undefined && a.replacementKey === b.replacementKey;

export function payloadOf(proposal: ActionProposal): CreateActionProposal {
  const {
    decision,
    decisionAudit,
    execution,
    supersededBy,
    outcome,
    outcomeDelivery,
    createdAt,
    updatedAt,
    ...payload
  } = proposal;
  return payload;
}

export const withProposals = (proposals: readonly ActionProposal[]): State => ({
  proposals,
  shownPending: null,
});

export const withChanged = (state: State, changed: ActionProposal): State =>
  withProposals(state.proposals.map((proposal) => (proposal.id === changed.id ? changed : proposal)));

/** The state after a call in which the store may have expired what is due without saying so. */
export const afterLooking = (state: State): State => (state.shownPending ? { ...state, shownPending: null } : state);
