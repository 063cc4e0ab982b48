import { jsonEqual, may, refuse, rule } from "assay-contracts";
import type {
  ActionProposal,
  ActionProposalExecution,
  ActionProposalLease,
  ClaimActionProposal,
  ExtendActionProposalLease,
  SettleActionProposal,
} from "../../generated/action-proposals/index.js";
import { afterLooking, isDue, withChanged } from "./state.js";
import { answer, answerAny, type ChangeRule, type Decide, notFound, refusable, refusals, row, store } from "./write.js";

export const leaseOf = (proposal: ActionProposal): ActionProposalLease | undefined =>
  proposal.execution?.lease ?? undefined;

export function hasLiveLease(proposal: ActionProposal, now: number): boolean {
  const lease = leaseOf(proposal);
  return lease !== undefined && now < lease.expiresAt;
}

const leased = (proposal: ActionProposal, lease: ActionProposalLease, now: number): ActionProposal => ({
  ...proposal,
  execution: { status: "executing", generation: lease.generation, lease },
  updatedAt: now,
});

/** What a settlement may be stored as: many stores cannot tell no result from a null one. */
function settlements(command: SettleActionProposal): ActionProposalExecution[] {
  const { token, ui, text, ...kept } = command;
  const settled = { ...kept, lease: null };
  return kept.status === "succeeded" && kept.result === undefined ? [settled, { ...settled, result: null }] : [settled];
}

const badLeaseMs = (operation: string): ChangeRule<{ leaseMs: number }> =>
  refuse(
    `${operation}.bad-lease-ms`,
    "A leaseMs that is not a positive safe integer is refused.",
    (context, scope, id, { leaseMs }) => {
      return !(Number.isSafeInteger(leaseMs) && leaseMs > 0) && refusals(context, scope, id);
    },
  );

const granted: Decide<ClaimActionProposal> = (context, proposal, { workerId, leaseMs }) => {
  const { state, now, fresh } = context;
  const generation = (leaseOf(proposal)?.generation ?? 0) + 1;
  const lease = { token: fresh("token", { within: proposal.id }), generation, workerId, expiresAt: now + leaseMs };
  return answer(context, proposal, "applied", withChanged(state, leased(proposal, lease, now)));
};

export const claim: ChangeRule<ClaimActionProposal>[] = [
  badLeaseMs("claim"),
  refusable,
  notFound("claim"),
  row(may, "claim.expired", "A claim of a due or expired proposal may answer expired.", (context, proposal) => {
    if (proposal.decision !== "expired" && !isDue(proposal, context.now)) return false;
    const next = afterLooking(context.state);
    return [...answer(context, proposal, "expired", next), ...answer(context, proposal, "conflict", next)];
  }),
  row(refuse, "claim.not-approved", "Only an approved proposal can be claimed.", (context, proposal) => {
    return proposal.decision !== "approved" && answer(context, proposal, "conflict");
  }),
  row(
    rule,
    "claim.queued",
    "Queued work is leased until now + leaseMs at generation 1, whatever the proposal's expiresAt.",
    (context, proposal, command) => {
      return proposal.execution?.status === "queued" && granted(context, proposal, command);
    },
  ),
  row(refuse, "claim.settled", "Work that has succeeded or failed cannot be claimed again.", (context, proposal) => {
    return !leaseOf(proposal) && answer(context, proposal, "conflict");
  }),
  row(refuse, "claim.live-lease", "A live lease keeps out every claim, even its own worker's.", (context, proposal) => {
    return hasLiveLease(proposal, context.now) && answer(context, proposal, "conflict");
  }),
  row(
    rule,
    "claim.recovered",
    "From its deadline on, a lease gives way to one with a new token and the next generation.",
    granted,
  ),
];

/** What extending and settling both need. */
const fence = (operation: string): ChangeRule<Pick<ActionProposalLease, "token" | "generation">>[] => [
  row(
    refuse,
    `${operation}.not-executing`,
    "Only work that is executing has a lease to extend or settle.",
    (context, proposal) => {
      return !leaseOf(proposal) && answer(context, proposal, "conflict");
    },
  ),
  row(
    refuse,
    `${operation}.stale-lease`,
    "The call needs both the token and the generation of the current lease.",
    (context, proposal, { token, generation }) => {
      const lease = leaseOf(proposal);
      return (lease?.token !== token || lease.generation !== generation) && answer(context, proposal, "conflict");
    },
  ),
  row(
    refuse,
    `${operation}.lease-over`,
    "From its deadline on, a lease can be neither extended nor settled.",
    (context, proposal) => {
      return !hasLiveLease(proposal, context.now) && answerAny(context, proposal, "expired", "conflict");
    },
  ),
];

export const extend: ChangeRule<ExtendActionProposalLease>[] = [
  badLeaseMs("extend"),
  refusable,
  notFound("extend"),
  ...fence("extend"),
  row(
    rule,
    "extend.applied",
    "Extending moves only the deadline, to now + leaseMs; an old one that is later may stay.",
    (context, proposal, { leaseMs }) => {
      const { now } = context;
      const lease = leaseOf(proposal)!;
      const asked = now + leaseMs;
      const deadlines = lease.expiresAt > asked ? [lease.expiresAt, asked] : [asked];
      return deadlines.flatMap((expiresAt) => store(context, leased(proposal, { ...lease, expiresAt }, now)));
    },
  ),
];

export const settle: ChangeRule<SettleActionProposal>[] = [
  refusable,
  notFound("settle"),
  row(may, "settle.repeat", "Repeating the stored settlement may answer unchanged.", (context, proposal, command) => {
    const isStored = settlements(command).some((execution) => jsonEqual(proposal.execution, execution));
    return isStored && answer(context, proposal, "unchanged");
  }),
  ...fence("settle"),
  row(
    rule,
    "settle.applied",
    "Settling stores the status and the result or error, clears the lease and keeps the generation.",
    (context, proposal, command) =>
      settlements(command).flatMap((execution) => {
        const settled = { ...proposal, execution, updatedAt: context.now };
        return answer(context, proposal, "applied", withChanged(context.state, settled));
      }),
  ),
];
