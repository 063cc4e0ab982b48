import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation, Intent, ProposalReference, Reply } from "../../generated/proposal-operation/index.js";
import { approve, decide } from "./approval.js";
import { invariants } from "./invariants.js";
import { BEFORE_SEND, inPhase, sameProposal, type State } from "./ledger.js";
import { answer, get, reconcile, resume, step } from "./progress.js";

function recovered(intent: Intent, now: number): Intent {
  const { phase } = intent.operation;
  if (phase === "dispatching") return inPhase(intent, "uncertain", now);
  return BEFORE_SEND.includes(phase) ? inPhase(intent, "approval_interrupted", now) : intent;
}

const showId = (id: string): string => `op ${id.replace(/^0+(?=.)/, "")}`;
const showReference = ({ pluginId, nodeId, proposalId, proposalDigest }: ProposalReference): string =>
  `${pluginId}/${nodeId}/${proposalId} digest ${proposalDigest.slice(0, 2)}…${proposalDigest.slice(-2)}`;

function showReply(reply: Reply): string {
  if (reply.status !== "ok") return reply.status;
  const { phase, reconciliation } = reply.operation;
  const evidence = reconciliation ? `, ${reconciliation.state}${reconciliation.stale ? " (stale)" : ""}` : "";
  return `${phase}${evidence}${reply.send ? ", sends" : ""}`;
}

export default defineReference<Implementation, State>({
  initial: { intents: [], terms: [], sends: [] },
  profiles: { decision: "pure" },
  malformed: refuse(
    "call.malformed",
    "A call whose arguments break their schemas throws, and changes nothing.",
    ({ throws }) => throws(),
  ),
  operations: {
    decide,
    approve,
    get,
    resume,
    step,
    answer,
    reconcile,
    setTerms: [
      rule(
        "terms.stored",
        "New terms replace the proposal's earlier ones, and move no operation by themselves.",
        ({ state, reply }, terms) => {
          const others = state.terms.filter(({ reference }) => !sameProposal(reference, terms.reference));
          return reply({ status: "ok" }, { ...state, terms: [...others, terms] });
        },
      ),
    ],
  },
  // Recovery may stamp what it changes, or keep the old stamps, as a clock at 0 does.
  restart: (state, now) =>
    [now, 0].map((at) => ({ ...state, intents: state.intents.map((intent) => recovered(intent, at)) })),
  invariants,

  show: {
    approve: (id, reference, revision) => `${showId(id)} for ${showReference(reference)} review ${revision}`,
    get: showId,
    resume: showId,
    step: showId,
    answer: (id, given) => `${showId(id)} ${given}`,
    reconcile(id, evidence) {
      if (evidence.read !== "receipt") return `${showId(id)} ${evidence.read}`;
      const { operationId, reference } = evidence.request;
      return `${showId(id)} ${evidence.state}, by a receipt for ${showId(operationId)} ${showReference(reference)}`;
    },
    setTerms: ({ reference, reviewRevision, authorized }) =>
      `${showReference(reference)} review ${reviewRevision}${authorized ? "" : ", unauthorized"}`,
  },
  showReply: {
    approve: showReply,
    get: showReply,
    resume: showReply,
    step: showReply,
    answer: showReply,
    reconcile: showReply,
  },
  lifecycle: {
    name: "operation",
    stages: ({ intents }) => intents.map(({ operation }) => [operation.operationId, operation.phase]),
  },
});
