import type { Context } from "assay-contracts";
import type { ActionProposal, ActionProposalDecisionAudit } from "../../generated/action-proposals/index.js";
import { isDue, type State } from "./state.js";

export type Moment = Pick<Context<State, unknown>, "state" | "now" | "free">;

/** Only the time is fixed in an audit that the store writes itself. */
const ownAudit = ({ now, free }: Moment, via: string, replacementId?: string): ActionProposalDecisionAudit => ({
  decision: free(undefined),
  actorRef: free("system"),
  via: free(via),
  reason: free(undefined),
  remember: free(undefined),
  replacementProposalId: free(replacementId),
  at: now,
});

export const superseded = (moment: Moment, proposal: ActionProposal, by: string): ActionProposal => ({
  ...proposal,
  decision: "superseded",
  decisionAudit: ownAudit(moment, "replacement", by),
  supersededBy: by,
  updatedAt: moment.now,
});

export const expiredNow = (moment: Moment, proposal: ActionProposal): ActionProposal => ({
  ...proposal,
  decision: "expired",
  decisionAudit: ownAudit(moment, "expiry"),
  updatedAt: moment.now,
});

/** A due proposal in a store that expires it unasked, and has written that at some time or not yet. */
export const expiredUnasked = ({ now, free }: Moment, proposal: ActionProposal): ActionProposal => ({
  ...proposal,
  decision: "expired",
  decisionAudit: free({ actorRef: "system", via: "expiry", at: now }),
  updatedAt: free(now),
});

export const mayHaveExpiredUnasked = ({ state: { shownPending }, now }: Moment, { id }: ActionProposal): boolean =>
  shownPending?.id !== id || shownPending.at !== now;

/** A due proposal after a call that has to expire it. */
export const expired = (moment: Moment, proposal: ActionProposal): ActionProposal =>
  mayHaveExpiredUnasked(moment, proposal) ? expiredUnasked(moment, proposal) : expiredNow(moment, proposal);

/** A due proposal may be shown as pending or as expired: this takes the way that the store took in `seen`. */
export const shown = (moment: Moment, proposal: ActionProposal, seen?: ActionProposal | null): ActionProposal =>
  seen?.decision === "expired" && isDue(proposal, moment.now) ? expiredUnasked(moment, proposal) : proposal;
