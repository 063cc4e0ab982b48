import type { Capability, Operation } from "../../../generated/chat-control/index.js";
import { requestDigest } from "../digest.js";
import { has, sameScope } from "../records.js";
import { EVERY_ACT, type Refusal, refusal } from "./refusal.js";
import { type Act, hasPassed } from "./situation.js";

export const CAPABILITY: Record<Operation, Capability> = {
  observe: "observe",
  prompt: "send",
  "edit-queued": "send",
  "cancel-queued": "send",
  takeover: "take-control",
  approval: "approve",
  interrupt: "interrupt",
  "force-stop": "force-stop",
  "acquire-recovery-control": "recover-control",
  recover: "recover",
  "list-drafts": "draft",
  "create-draft": "draft",
  "update-draft": "draft",
  "discard-draft": "draft",
  "begin-upload": "upload",
  "append-upload": "upload",
  "complete-upload": "upload",
  "discard-upload": "upload",
  "issue-confirmation": "confirm",
  "answer-confirmation": "confirm",
};

export const OPERATIONS = Object.keys(CAPABILITY) as Operation[];
export const READS: Act[] = ["observe", "list-drafts"];
const WRITES: Act[] = ["dispatch", ...OPERATIONS.filter((operation) => !READS.includes(operation))];
const FEEDS_ENGINE: Act[] = ["prompt", "dispatch", "edit-queued", "approval"];
export const CONTROLLERS: Act[] = [...FEEDS_ENGINE, "cancel-queued", "interrupt", "force-stop", "recover"];

/** Tier 1: whether the sender may ask at all. */
export const authority: Refusal[] = [
  refusal("channel.unknown", "The connection must be one that the host knows.", EVERY_ACT, (s) => !s.connection),
  refusal(
    "channel.revoked",
    "A revoked connection can do nothing, and its work is not dispatched.",
    EVERY_ACT,
    ({ connection }) => connection?.state === "revoked",
  ),
  refusal(
    "channel.disconnected",
    "A request is admitted only from a connection that is connected.",
    OPERATIONS,
    ({ connection }) => connection && connection.state !== "connected",
  ),
  refusal(
    "channel.unauthenticated",
    "A request is admitted only over an authenticated channel.",
    OPERATIONS,
    ({ connection, world }) => connection && !has(world.authenticatedChannels, connection.authenticatedChannelRef),
  ),
  refusal("grant.missing", "The connection's grant must exist.", EVERY_ACT, ({ grant }) => !grant),
  refusal("grant.inactive", "The grant must be active.", EVERY_ACT, ({ grant }) => grant && grant.state !== "active"),
  refusal(
    "grant.expired",
    "A grant is over from the instant of its expiresAt.",
    EVERY_ACT,
    ({ grant, world }) => grant && hasPassed(grant.expiresAt, world),
  ),
  refusal(
    "grant.other-actor",
    "The grant must be the connection's actor's.",
    EVERY_ACT,
    ({ grant, actor }) => grant && grant.actor !== actor,
  ),
  refusal(
    "grant.revised",
    "The grant must be at the connection's grantRevision.",
    EVERY_ACT,
    ({ grant, connection }) => grant && grant.revision !== connection?.grantRevision,
  ),
  refusal("scope.unbound", "Nothing is admitted before an engine is launched.", EVERY_ACT, ({ binding }) => !binding),
  refusal(
    "scope.grant",
    "The grant's scope must be the binding's, in all five ids.",
    EVERY_ACT,
    ({ grant, binding }) => grant && !sameScope(grant.scope, binding?.scope),
  ),
  refusal(
    "scope.connection",
    "The connection must be to the binding's conversation.",
    EVERY_ACT,
    ({ connection, binding }) => connection && connection.conversation !== binding?.scope?.conversation,
  ),
  refusal(
    "mapping",
    "The binding's source root must be an approved mapping.",
    EVERY_ACT,
    ({ binding, world }) => binding && !has(world.approvedMappings, binding.sourceRootRef),
  ),
  refusal(
    "capability",
    "The grant must hold the operation's capability.",
    EVERY_ACT,
    ({ grant, command }) => grant && !has(grant.capabilities, CAPABILITY[command.operation!]),
  ),
];

/** Tier 2: whether the request is for this engine, and this engine can take it. */
export const reach: Refusal[] = [
  refusal(
    "unsupported-capability.transport",
    "The private-host transport is not supported.",
    EVERY_ACT,
    ({ connection }) => connection?.transport === "private-host",
  ),
  refusal(
    "unsupported-capability.operation",
    "The operation must be one of verifiedOperations.",
    EVERY_ACT,
    ({ command, world }) => !has(world.verifiedOperations, command.operation),
  ),
  refusal(
    "target.conversation",
    "The target must name the binding's conversation.",
    EVERY_ACT,
    ({ request, binding }) => request.target.conversation !== binding?.scope?.conversation,
  ),
  refusal(
    "target.branch",
    "The target must name the binding's branch or, to observe, one of viewBranches.",
    EVERY_ACT,
    ({ act, request: { target }, binding, world }) =>
      target.branch !== binding?.branch && !(act === "observe" && has(world.viewBranches, target.branch)),
  ),
  refusal(
    "target.execution",
    "The target must name the binding's execution.",
    EVERY_ACT,
    ({ request, binding }) => request.target.execution !== binding?.execution,
  ),
];

/** Tier 3: before all that may have changed since, so that a retry learns what became of its request. */
export const retries: Refusal[] = [
  refusal(
    "conflicting-request",
    "An actor cannot use a request id again for another target or command.",
    OPERATIONS,
    ({ world: { requestIndex: earlier }, actor, request }) =>
      earlier && earlier.actor === actor && earlier.digest !== requestDigest(request),
  ),
  {
    id: "existing",
    sentence: "A retry answers the present state of the actor's earlier request, and does nothing again.",
    acts: OPERATIONS,
    answer: ({ world: { requestIndex: earlier }, actor, request }) =>
      earlier && earlier.actor === actor && earlier.digest === requestDigest(request) && `existing:${earlier.state}`,
  },
];

/** Tier 4, as far as operations share it. */
export const control: Refusal[] = [
  refusal(
    "generation",
    "The target must name the binding's controller generation.",
    [...CONTROLLERS, "takeover", "acquire-recovery-control", "issue-confirmation", "answer-confirmation"],
    ({ request, binding }) => request.target.controllerGeneration !== binding?.controllerGeneration,
  ),
  refusal(
    "audit",
    "Only reads go on while the audit log cannot be written.",
    WRITES,
    ({ world }) => !world.auditWritable,
  ),
  refusal(
    "controller",
    "Only the controller's connection may steer the engine.",
    CONTROLLERS,
    ({ request, binding }) => request.connection !== binding?.controllerConnection,
  ),
  refusal(
    "preflight.trust",
    "The engine gets no work while trust is unverified.",
    [...FEEDS_ENGINE, "recover"],
    ({ world }) => !world.trustVerified,
  ),
  refusal(
    "preflight.policy",
    "The engine gets no work while policy is unverified.",
    [...FEEDS_ENGINE, "recover"],
    ({ world }) => !world.policyVerified,
  ),
  refusal(
    "fenced",
    "Admission is closed while a stop is in progress.",
    [...FEEDS_ENGINE, "takeover", "interrupt"],
    ({ binding }) => binding?.admission !== "open",
  ),
  refusal(
    "already-controller",
    "The controller cannot take over from itself.",
    ["takeover"],
    ({ request, binding }) => request.connection === binding?.controllerConnection,
  ),
];
