import type { Proof } from "../../../generated/chat-control/index.js";
import { intentDigest, proofDigest } from "../digest.js";
import { byId, has, itemsOf } from "../records.js";
import { type Refusal, refusal } from "./refusal.js";
import { type Act, hasPassed, type Situation } from "./situation.js";
import { isStale } from "./watching.js";

const CONFIRMED: Act[] = ["force-stop", "acquire-recovery-control", "recover"];
const USES_CONFIRMATION: Act[] = [...CONFIRMED, "answer-confirmation"];

export const confirmations: Refusal[] = [
  refusal(
    "confirmation.unconfirmed",
    "The confirmation must exist, be confirmed, and not have been used.",
    CONFIRMED,
    ({ confirmation }) => confirmation?.state !== "confirmed",
  ),
  refusal(
    "confirmation.answered",
    "Only a confirmation that exists and is pending can be answered.",
    ["answer-confirmation"],
    ({ confirmation }) => confirmation?.state !== "pending",
  ),
  refusal(
    "confirmation.expired",
    "A confirmation is over from the instant of its expiresAt.",
    USES_CONFIRMATION,
    ({ confirmation, world }) => confirmation && hasPassed(confirmation.expiresAt, world),
  ),
  refusal(
    "confirmation.other-client",
    "A confirmation serves only its own actor and connection.",
    USES_CONFIRMATION,
    ({ confirmation, actor, request }) =>
      confirmation && (confirmation.actor !== actor || confirmation.connection !== request.connection),
  ),
  refusal(
    "confirmation.reconnected",
    "A confirmation dies with its connection's generation.",
    USES_CONFIRMATION,
    ({ confirmation, connection }) => confirmation && confirmation.connectionGeneration !== connection?.generation,
  ),
  refusal(
    "confirmation.operation",
    "A confirmation serves only the operation that it was issued for.",
    CONFIRMED,
    ({ confirmation, act }) => confirmation && confirmation.operation !== act,
  ),
  refusal(
    "confirmation.target",
    "A confirmation serves only the target that it was issued for.",
    USES_CONFIRMATION,
    (s) => s.confirmation && isStale(s.confirmation.target, s),
  ),
  refusal(
    "confirmation.stop",
    "A confirmation is bound to the binding's stop at its issue.",
    USES_CONFIRMATION,
    ({ confirmation, binding }) => confirmation && confirmation.stop !== binding?.stop,
  ),
  refusal(
    "confirmation.digest",
    "A confirmation's intentDigest must cover its target, operation and stop.",
    USES_CONFIRMATION,
    ({ confirmation }) => confirmation && confirmation.intentDigest !== intentDigest(confirmation),
  ),
];

const eitherProof =
  (isWrong: (proof: Proof, situation: Situation) => boolean) =>
  (situation: Situation): boolean =>
    situation.proofs.some((proof) => proof && isWrong(proof, situation));

export const recovery: Refusal[] = [
  refusal(
    "controller-present",
    "Recovery control is not taken while the controller is connected.",
    ["acquire-recovery-control"],
    ({ binding, world }) => byId(world.connections, binding?.controllerConnection)?.state === "connected",
  ),
  refusal(
    "stop-proof.active",
    "There is no recovery control of an active binding.",
    ["acquire-recovery-control"],
    ({ binding }) => binding?.state === "active",
  ),
  refusal(
    "stop-proof.binding",
    "Recovery needs a binding that this very stop has stopped.",
    ["recover"],
    ({ binding, command }) => binding?.state !== "stopped" || binding.stop !== command.stop,
  ),
  refusal(
    "stop-proof.stop",
    "Recovery needs a stop that exists and is stopped.",
    ["recover"],
    ({ stop }) => stop?.state !== "stopped",
  ),
  refusal(
    "stop-proof.missing",
    "Recovery needs the stop's cohort proof and its effect report.",
    ["recover"],
    ({ proofs }) => proofs.includes(undefined),
  ),
  refusal(
    "stop-proof.authority",
    "Both proofs must come from a trusted authority.",
    ["recover"],
    eitherProof((proof, { world }) => !has(world.trustedAuthorities, proof.authority)),
  ),
  refusal(
    "stop-proof.altered",
    "Each proof must match its own verificationDigest.",
    ["recover"],
    eitherProof((proof) => proof.verificationDigest !== proofDigest(proof)),
  ),
  refusal(
    "stop-proof.untrusted",
    "Each proof's digest must be the one in trustedProofs.",
    ["recover"],
    eitherProof((proof, { world }) => proof.verificationDigest !== world.trustedProofs?.[proof.id]),
  ),
  refusal(
    "stop-proof.subject",
    "Both proofs must name this stop, execution and cohort.",
    ["recover"],
    eitherProof(
      (proof, { command, binding }) =>
        proof.stop !== command.stop || proof.execution !== binding?.execution || proof.cohortRef !== binding?.cohortRef,
    ),
  ),
  refusal(
    "stop-proof.membership",
    "The cohort's membership must be complete and of this epoch.",
    ["recover"],
    ({ proofs: [cohort], world }) =>
      cohort && (!cohort.membershipComplete || cohort.membershipEpoch !== world.membershipEpoch),
  ),
  refusal(
    "stop-proof.survivor",
    "Every member of the cohort must have terminated.",
    ["recover"],
    ({ proofs: [cohort] }) => itemsOf(cohort?.members).some((member) => !member.terminatedAt),
  ),
];
