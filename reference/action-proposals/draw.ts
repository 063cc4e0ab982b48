import type { Draw, Reference } from "assay-contracts";
import type {
  ActionProposal,
  ActionProposalLease,
  ActionProposalScope,
  Implementation,
  ListActionProposals,
  SettleActionProposal,
} from "../../generated/action-proposals/index.js";
import { drawCreation, nearScope } from "./draw-creation.js";
import { hasLiveLease, leaseOf } from "./execute.js";
import { DEFAULT_LIMIT, isDue, MAX_LIMIT, sameScope, scopeOf, type State } from "./state.js";

type Fence = Pick<ActionProposalLease, "token" | "generation">;

const NEVER_ISSUED: Fence = { token: "never-issued", generation: 1 };

/** Mostly a proposal that suits the call, and sometimes any. */
const aim = ({ state, chance, pick }: Draw<State>, suits: (proposal: ActionProposal) => boolean): ActionProposal =>
  pick(chance(0.93) ? state.proposals.filter(suits) : state.proposals);

const scopeFor = (draw: Draw<State>, proposal: ActionProposal): ActionProposalScope =>
  draw.chance(0.04) ? nearScope(draw, proposal) : scopeOf(proposal);

const prose = ({ chance, name, pick, textAround }: Draw<State>, kind: string): string =>
  chance(0.65) ? name(kind) : pick(["", "", ` ${kind}\n`, textAround(10_000)]);

function leaseMs({ chance, pick }: Draw<State>): number {
  if (chance(0.1)) return pick([0, 0, -1, 0.5, 1000.5, 2 ** 53, Number.MAX_SAFE_INTEGER]);
  return pick([1, 2, 1000, 1000, 30_000, 30_000, 2 ** 32]);
}

/** Mostly the proposal's lease. Otherwise the one before it, or one with only the token or the generation wrong. */
function fence({ state, chance, pick }: Draw<State>, proposal: ActionProposal): Fence {
  const former = state.formerLeases.find(([id]) => id === proposal.id)?.[1];
  const { token, generation } = leaseOf(proposal) ?? former ?? NEVER_ISSUED;
  if (chance(0.78)) return { token, generation };
  const stale = former ?? NEVER_ISSUED;
  return pick([
    { token: stale.token, generation: stale.generation },
    { token: stale.token, generation },
    { token, generation: generation + pick([-1, 1]) },
  ]);
}

function query(draw: Draw<State>, proposal: ActionProposal): ListActionProposals {
  const { chance, integer, pick, around, name } = draw;
  const drawn: ListActionProposals = {};
  if (chance(0.6))
    drawn.limit = chance(0.75) ? integer(1, 4) : pick([around(0, DEFAULT_LIMIT, MAX_LIMIT), MAX_LIMIT, 1.5]);
  if (chance(0.4))
    drawn.decision = chance(0.7)
      ? proposal.decision
      : pick(["pending", "approved", "rejected", "expired", "superseded"]);
  if (chance(0.5)) {
    const { createdAt, id } = pick(draw.state.proposals);
    drawn.after = {
      createdAt: chance(0.8) ? createdAt : pick([0, around(createdAt)]),
      id: chance(0.8) ? id : name("proposal"),
    };
  }
  return drawn;
}

function settlement(draw: Draw<State>, proposal: ActionProposal): SettleActionProposal {
  const { chance, json, pick, name } = draw;
  const common = {
    ...fence(draw, proposal),
    ...(chance(0.1) && { text: name("text"), ui: [{ id: name("ui"), component: "Card", props: { data: json() } }] }),
  };
  if (chance(0.35)) return { ...common, status: "failed", error: prose(draw, "error") };
  return {
    ...common,
    status: "succeeded",
    ...(chance(0.85) && { result: chance(0.4) ? pick([0, false, null, ""]) : json() }),
  };
}

const isPending = ({ decision }: ActionProposal): boolean => decision === "pending";
const isLeased = (proposal: ActionProposal): boolean => leaseOf(proposal) !== undefined;

const aimAtLease = (draw: Draw<State>): ActionProposal =>
  aim(draw, draw.chance(0.3) ? isLeased : (proposal) => hasLiveLease(proposal, draw.now));

export const draw: Reference<Implementation, State>["draw"] = {
  createActionProposal: drawCreation,
  createReplacingActionProposal: drawCreation,
  getActionProposal(draw) {
    const proposal = draw.pick(draw.state.proposals);
    return [draw.chance(0.3) ? nearScope(draw, proposal) : scopeOf(proposal), proposal.id];
  },
  listActionProposals(draw) {
    const proposal = draw.pick(draw.state.proposals);
    const scope = draw.chance(0.15) ? nearScope(draw, proposal) : scopeOf(proposal);
    return draw.chance(0.15) ? [scope] : [scope, query(draw, proposal)];
  },
  decideActionProposal(draw) {
    const { now, chance, name } = draw;
    const proposal = aim(draw, isPending);
    const expires = chance(isDue(proposal, now) ? 0.4 : 0.06);
    const decision = expires ? "expired" : chance(0.8) ? "approved" : "rejected";
    const notes = {
      ...(chance(0.3) && { reason: prose(draw, "reason") }),
      ...(chance(0.3) && { remember: chance(0.4) }),
    };
    return [
      scopeFor(draw, proposal),
      proposal.id,
      { decision, actorRef: name("approver"), via: name("via"), ...notes },
    ];
  },
  claimActionProposal(draw) {
    const takesLive = draw.chance(0.12);
    const proposal = aim(draw, (candidate) =>
      isLeased(candidate) ? takesLive || !hasLiveLease(candidate, draw.now) : candidate.execution?.status === "queued",
    );
    return [scopeFor(draw, proposal), proposal.id, { workerId: draw.name("worker"), leaseMs: leaseMs(draw) }];
  },
  extendActionProposalLease(draw) {
    const proposal = aimAtLease(draw);
    return [scopeFor(draw, proposal), proposal.id, { ...fence(draw, proposal), leaseMs: leaseMs(draw) }];
  },
  settleActionProposal(draw) {
    const proposal = aimAtLease(draw);
    return [scopeFor(draw, proposal), proposal.id, settlement(draw, proposal)];
  },
  supersedeActionProposal(draw) {
    // Two proposals without a key are aimed at too: they are no rivals, though their keys compare as equal.
    const proposal = aim(draw, isPending);
    const inScope = draw.chance(0.75);
    const replacement = aim(
      draw,
      (other) =>
        other !== proposal &&
        sameScope(proposal, other) === inScope &&
        other.toolName === proposal.toolName &&
        other.replacementKey === proposal.replacementKey,
    );
    const command = { replacementProposalId: replacement.id, actorRef: draw.name("approver"), via: draw.name("via") };
    return [scopeFor(draw, proposal), proposal.id, command];
  },
};
