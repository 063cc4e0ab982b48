import type * as Chat from "../../../generated/chat-control/index.js";
import { proofOf } from "../decisions/situation.js";
import { proofDigest } from "../digest.js";
import { amend, byId, targetOf, timeAt } from "../records.js";
import { type Host, type Moment, withBinding } from "./host.js";
import { queuedIn, returnQueue } from "./queue.js";

/** The binding's stop, until it is finished. */
export function openStop(host: Host): Chat.Stop | undefined {
  const stop = byId(host.stops, host.binding?.stop);
  return stop?.state === "fenced" || stop?.state === "uncertain" ? stop : undefined;
}

/** Closes admission and returns the queue. Gives the new stop's id too. */
export function beginStop(
  host: Host,
  moment: Moment,
  binding: Chat.Binding,
  cause: Pick<Chat.Stop, "mode" | "request" | "revokedConnection">,
): [Host, string] {
  const earlier = openStop(host);
  const emptied = returnQueue(host, moment);
  const returned = queuedIn(host).flatMap(({ id }) => byId(emptied.queue, id) ?? []);
  const stop: Chat.Stop = {
    version: 2,
    kind: "stop",
    id: moment.fresh("stop"),
    ...cause,
    target: targetOf(binding),
    state: "fenced",
    supersedes: earlier?.id ?? null,
    queueDrafts: returned.flatMap(({ recoveredDraft }) => recoveredDraft ?? []),
    queueFailures: returned.filter(({ state }) => state === "recovery-failed").map(({ id }) => id),
    cohortRef: binding.cohortRef,
    supervisorEvidence: null,
    effectsEvidence: null,
    turnEvidence: null,
    externalEffects: "unknown",
    nativeQueue: "unknown",
    approvalDisposition: "unknown",
    createdAt: timeAt(moment.now),
  };
  const stops = [...(earlier ? amend(host.stops, earlier.id, { state: "superseded" }) : host.stops), stop];
  const state = cause.mode === "force-stop" ? "stopping" : binding.state;
  return [withBinding({ ...emptied, stops }, { ...binding, state, admission: "closed", stop: stop.id }), stop.id];
}

const EVIDENCE = {
  turnProof: "turnEvidence",
  cohortProof: "supervisorEvidence",
  effectReport: "effectsEvidence",
} as const;

/** Makes a proof of an attestation, trusts it, and puts it in the place of any earlier one of its kind. */
export function fileProof(host: Host, now: number, stop: Chat.Stop, attestation: Chat.Attestation): Host {
  const { conversation, execution } = stop.target;
  const id = `proof-${host.proofs.length + 1}`;
  const common = {
    version: 2,
    id,
    conversation,
    execution,
    cohortRef: stop.cohortRef,
    observedAt: timeAt(now),
  } as const;
  const sealed = <Unsealed extends Omit<Chat.Proof, "verificationDigest">>(
    proof: Unsealed,
  ): Unsealed & { verificationDigest: string } => ({ ...proof, verificationDigest: proofDigest(proof) });
  const proof: Chat.Proof =
    attestation.kind === "turnProof"
      ? sealed({
          ...common,
          ...attestation,
          nativePending: [],
          approvalDisposition: "cancelled" as const,
          effectsEvidence: null,
          decisionOutcomes: [],
        })
      : attestation.kind === "cohortProof"
        ? sealed({ ...common, ...attestation, membershipEpoch: host.membershipEpoch })
        : sealed({ ...common, ...attestation });
  return {
    ...host,
    proofs: [...host.proofs, proof],
    trustedProofs: { ...host.trustedProofs, [id]: proof.verificationDigest },
    stops: amend(host.stops, stop.id, { [EVIDENCE[proof.kind]]: id }),
  };
}

export function isCohortGone({ proofs }: Host, stop: Chat.Stop): boolean {
  const cohort = proofOf(proofs, "cohortProof", stop.supervisorEvidence);
  return (
    !!cohort?.membershipComplete &&
    cohort.members.every(({ terminatedAt }) => terminatedAt !== null) &&
    stop.effectsEvidence !== null
  );
}

export function isTurnOver({ proofs }: Host, stop: Chat.Stop): boolean {
  const turn = proofOf(proofs, "turnProof", stop.turnEvidence);
  return turn?.nativeQueue === "cleared" && ["interrupted", "completed", "idle"].includes(turn.turnState);
}

/** The turn's questions end with it. */
export function cancelDecisions(host: Host): Host {
  const decisions = host.decisions.map((decision): Chat.NativeDecision =>
    decision.state === "pending" ? { ...decision, state: "cancelled" } : decision,
  );
  return { ...host, decisions };
}
