import type { Draw, Reference } from "assay-contracts";
import type {
  Approval,
  Evidence,
  Implementation,
  Intent,
  Ledger,
  Phase,
  ProposalReference,
  Terms,
} from "../../generated/proposal-operation/index.js";
import { BEFORE_SEND, FINAL, sameProposal, type State } from "./ledger.js";

/** They differ in one part, in case, or only in where the parts divide. */
const PROPOSALS = [
  { pluginId: "managed.gpu", nodeId: "rack", proposalId: "a:rent" },
  { pluginId: "managed.gpu", nodeId: "rack:a", proposalId: "rent" },
  { pluginId: "managed.gpu", nodeId: "rack", proposalId: "rent" },
  { pluginId: "managed.gpu", nodeId: "rack", proposalId: "Rent" },
  { pluginId: "managed.disk", nodeId: "rack", proposalId: "rent" },
];

const idOf = (serial: number): string => serial.toString(16).padStart(32, "0");
const digest = (draw: Draw<State>): string => (draw.chance(0.8) ? "a" : "b").repeat(64);
const revision = (draw: Draw<State>): string => (draw.chance(0.8) ? "r1" : "r2");
const anyReference = (draw: Draw<State>): ProposalReference => ({
  ...draw.pick(PROPOSALS),
  proposalDigest: digest(draw),
});

function terms(draw: Draw<State>, { intents }: Ledger): Terms {
  const proposal =
    intents.length > 0 && draw.chance(0.6) ? draw.pick(intents).operation.reference : draw.pick(PROPOSALS);
  return {
    reference: { ...proposal, proposalDigest: digest(draw) },
    reviewRevision: revision(draw),
    authorized: draw.chance(0.75),
  };
}

function approval(draw: Draw<State>, { intents }: Ledger): Approval {
  const unrelated = {
    operationId: idOf(intents.length + 1),
    reference: anyReference(draw),
    reviewRevision: revision(draw),
  };
  if (intents.length === 0 || draw.chance(0.4)) return unrelated;
  const {
    operation: { operationId, reference },
    reviewRevision,
  } = draw.pick(intents);
  const repeat = { operationId, reference, reviewRevision };
  return draw.pick([repeat, { ...repeat, operationId: unrelated.operationId }, { ...unrelated, operationId }]);
}

/** Mostly an operation that the call suits, the oldest first, so that a short run reaches the send. */
function aimed(draw: Draw<State>, suits: (intent: Intent) => boolean): Intent {
  const { intents } = draw.state;
  const suited = intents.filter(suits);
  return draw.pick(draw.chance(0.15) ? intents : draw.chance(0.6) ? suited.slice(0, 1) : suited);
}

const idIn = (draw: Draw<State>, ...phases: Phase[]): string =>
  aimed(draw, ({ operation }) => phases.includes(operation.phase)).operation.operationId;

function evidence(draw: Draw<State>, { operation: { operationId, reference } }: Intent): Evidence {
  if (draw.chance(0.35)) return { read: draw.pick(["missing", "failed"] as const) };
  const others = [
    { operationId: idOf(0), reference },
    { operationId, reference: anyReference(draw) },
  ];
  const request = draw.chance(0.75) ? { operationId, reference } : draw.pick(others);
  return {
    read: "receipt",
    request,
    state: draw.pick(["absent", "absent", "active", "pending", "releasing", "attention"] as const),
  };
}

/** A ledger that some run could have left. */
function ledger(draw: Draw<State>): Ledger {
  const intents: Intent[] = [];
  for (let serial = draw.integer(0, 3); serial > 0; serial--) {
    const reference = anyReference(draw);
    const isTaken = intents.some(({ operation }) => sameProposal(operation.reference, reference));
    const dispatched = !isTaken && draw.chance(0.4);
    const phase = draw.pick<Phase>(
      dispatched ? ["dispatching", ...FINAL] : [...BEFORE_SEND, "approval_interrupted", "refused"],
    );
    intents.unshift({
      operation: { operationId: idOf(serial), reference, phase, updatedAt: 1 },
      reviewRevision: revision(draw),
      dispatched,
    });
  }
  return { intents, terms: draw.chance(0.6) ? [terms(draw, { intents, terms: [] })] : [] };
}

export const draws: Reference<Implementation, State>["draw"] = {
  decide(draw) {
    const world = ledger(draw);
    return [world, approval(draw, world)];
  },
  approve(draw) {
    const { operationId, reference, reviewRevision } = approval(draw, draw.state);
    return [operationId, reference, reviewRevision];
  },
  get: (draw) => [idOf(draw.integer(1, draw.state.intents.length + 1))],
  resume: (draw) => [idIn(draw, "approval_interrupted")],
  step: (draw) => [idIn(draw, ...BEFORE_SEND, "dispatching", "uncertain")],
  answer: (draw) => [
    idIn(draw, "dispatching", "uncertain"),
    draw.pick(["none", "acknowledged", "succeeded", "refused"] as const),
  ],
  reconcile(draw) {
    const intent = aimed(draw, ({ dispatched }) => dispatched);
    return [intent.operation.operationId, evidence(draw, intent)];
  },
  setTerms: (draw) => [terms(draw, draw.state)],
};
