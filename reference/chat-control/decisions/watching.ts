import type { Target } from "../../../generated/chat-control/index.js";
import { has, sameTarget, targetOf } from "../records.js";
import { type Refusal, refusal } from "./refusal.js";
import { hasPassed, type Situation } from "./situation.js";

/** The request's target and the binding's differ only where `generation` holds as well, so either may be compared. */
export const isStale = (target: Target, { request, binding }: Situation): boolean =>
  !sameTarget(target, request.target) || !sameTarget(target, binding && targetOf(binding));

export const cursors: Refusal[] = [
  refusal(
    "cursor.unknown",
    "A cursor must be one that the host gave.",
    ["observe"],
    ({ cursor, command }) => command.cursor !== null && !cursor,
  ),
  refusal(
    "cursor.expired",
    "A cursor is over from the instant of its expiresAt.",
    ["observe"],
    ({ cursor, world }) => cursor && hasPassed(cursor.expiresAt, world),
  ),
  refusal(
    "cursor.other-actor",
    "A cursor serves only the actor that it was given to.",
    ["observe"],
    ({ cursor, actor }) => cursor && cursor.actor !== actor,
  ),
  refusal(
    "cursor.elsewhere",
    "A cursor serves only its own conversation and branch.",
    ["observe"],
    ({ cursor, request: { target } }) =>
      cursor && (cursor.conversation !== target.conversation || cursor.branch !== target.branch),
  ),
  refusal(
    "cursor.stale",
    "A cursor serves only its own source epoch and snapshot.",
    ["observe"],
    ({ cursor, world, binding }) =>
      cursor && (cursor.sourceEpoch !== world.sourceEpoch || cursor.snapshotDigest !== binding?.snapshotDigest),
  ),
];

export const approvals: Refusal[] = [
  refusal(
    "decision-completed",
    "A native decision that is no longer pending takes no answer.",
    ["approval"],
    ({ decision }) => decision && decision.state !== "pending",
  ),
  refusal(
    "approval.state",
    "The approval must exist and be pending.",
    ["approval"],
    ({ approval }) => approval?.state !== "pending",
  ),
  refusal(
    "approval.target",
    "An approval serves only the target and controller generation that it was raised for.",
    ["approval"],
    (s) => s.approval && isStale(s.approval.target, s),
  ),
  refusal(
    "approval.digest",
    "The answer must name the approval's intentDigest.",
    ["approval"],
    ({ approval, command }) => approval && approval.intentDigest !== command.intentDigest,
  ),
  refusal(
    "approval.policy",
    "The approval must be of the binding's policy revision.",
    ["approval"],
    ({ approval, binding }) => approval && approval.policyRevision !== binding?.policyRevision,
  ),
  refusal(
    "approval-uncertain",
    "From its deadline on, an approval takes no answer.",
    ["approval"],
    ({ approval, world }) => approval?.deadline && hasPassed(approval.deadline, world),
  ),
  refusal(
    "unsupported-capability.dialog",
    "Only a permission dialog can be answered.",
    ["approval"],
    ({ approval }) => approval && approval.dialogForm !== "permission",
  ),
  refusal(
    "choice.unknown",
    "The choice must be one of the approval's.",
    ["approval"],
    ({ approval, choice }) => approval && !choice,
  ),
  refusal("choice.disabled", "The choice must be enabled.", ["approval"], ({ choice }) => choice && !choice.enabled),
  refusal(
    "choice.permission-change",
    "No answer may change permissions, even if it is enabled.",
    ["approval"],
    ({ choice }) => choice?.effect === "permission-change",
  ),
  refusal(
    "choice.unverified-cancel",
    "A cancel needs a verified mapping, even if it is enabled.",
    ["approval"],
    ({ choice, world }) =>
      choice?.effect === "cancel" &&
      (choice.cancelSafety === "unverified" || !has(world.verifiedCancelMappings, choice.mappingEvidence)),
  ),
];
