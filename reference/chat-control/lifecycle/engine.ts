import type { RulesFor } from "assay-contracts";
import type * as Chat from "../../../generated/chat-control/index.js";
import { WRONG_DIGEST } from "../digest.js";
import { amend, byId, targetOf, timeAt } from "../records.js";
import { done, refusedIf } from "./action.js";
import { type Host, UNSEEN } from "./host.js";
import { moveItem } from "./queue.js";

function withQuestion(host: Host, now: number, binding: Chat.Binding, question: Chat.Question): Host {
  const { intentDigest, dialogForm, choices, timeout } = question;
  const target = targetOf(binding);
  const common = {
    version: 2,
    nativeRequest: question.decision,
    toolCall: UNSEEN,
    intentDigest,
    policyRevision: binding.policyRevision,
    state: "pending",
    chosen: null,
    resolvedBy: null,
  } as const;
  const approval = {
    ...common,
    kind: "approval",
    id: question.approval,
    decision: question.decision,
    target,
    tool: UNSEEN,
    dialogForm,
    choices,
    unsupportedReason: dialogForm === "permission" ? null : dialogForm,
    intentDisplay: { text: "", visibility: "unavailable", complete: false },
    deadline: timeout === null ? null : timeAt(now + timeout),
    createdAt: timeAt(now),
  } as Chat.Approval;
  const { conversation, branch, execution } = target;
  const decision: Chat.NativeDecision = {
    ...common,
    kind: "nativeDecision",
    id: question.decision,
    conversation,
    branch,
    execution,
    nativeEvidence: null,
  };
  const decisions = byId(host.decisions, decision.id) ? host.decisions : [...host.decisions, decision];
  return { ...host, decisions, approvals: [...host.approvals, approval] };
}

function withEvent(host: Host, now: number, binding: Chat.Binding, { type, message, role, text }: Chat.Emission): Host {
  const sequence = host.events.length + 1;
  const ends = type === "message-end";
  const event: Chat.StreamEvent = {
    version: 2,
    kind: "event",
    id: `event-${sequence}`,
    target: targetOf(binding),
    streamEpoch: UNSEEN,
    sequence,
    message,
    role,
    ...(ends
      ? { type, updateMode: "replace", part: 0, lastPart: true }
      : { type, updateMode: "append", part: null, lastPart: null }),
    contentIndex: 0,
    content: [{ type: "text", text, block: 0, fragment: 0, lastFragment: ends }],
    visibility: "permitted-visible",
    request: null,
    entry: null,
    stop: null,
    createdAt: timeAt(now),
  };
  return { ...host, events: [...host.events, event] };
}

export const recordDelivery: RulesFor<Host, Chat.Implementation["recordDelivery"]> = [
  refusedIf(
    "recordDelivery.queue-race",
    "A delivery is recorded once, for an item that is dispatched.",
    (host, id) => byId(host.queue, id)?.state !== "dispatched",
  ),
  done(
    "recordDelivery.recorded",
    "The item and its receipt take the delivery as their state.",
    ({ state }, id, delivery) => {
      const item = byId(state.queue, id);
      return item && moveItem(state, item, delivery);
    },
  ),
];

export const corrupt: RulesFor<Host, Chat.Implementation["corrupt"]> = [
  refusedIf(
    "corrupt.queue-race",
    "Only a queued item's payload can be corrupted.",
    (host, id) => byId(host.queue, id)?.state !== "queued",
  ),
  done("corrupt.corrupted", "A payload is damaged without any record showing it.", ({ state }, id) => {
    const item = byId(state.queue, id);
    return item && { ...state, payloads: amend(state.payloads, item.frozenPayload, { digest: WRONG_DIGEST }) };
  }),
];

export const raiseApproval: RulesFor<Host, Chat.Implementation["raiseApproval"]> = [
  [
    refusedIf(
      "raiseApproval.fenced",
      "An approval is raised only while admission is open.",
      ({ binding }) => binding?.admission !== "open",
    ),
    refusedIf("raiseApproval.approval", "An approval's id is used once.", (host, { approval }) =>
      byId(host.approvals, approval),
    ),
    refusedIf(
      "raiseApproval.decision-completed",
      "A decision that is no longer pending is not shown again.",
      (host, { decision }) => (byId(host.decisions, decision)?.state ?? "pending") !== "pending",
    ),
  ],
  done(
    "raiseApproval.raised",
    "An approval shows a pending decision for the present target.",
    ({ state, now }, question) => state.binding && withQuestion(state, now, state.binding, question),
  ),
];

export const resolveNatively: RulesFor<Host, Chat.Implementation["resolveNatively"]> = [
  [
    refusedIf(
      "resolveNatively.decision-completed",
      "The engine resolves only a decision that exists and is pending.",
      (host, id) => byId(host.decisions, id)?.state !== "pending",
    ),
    refusedIf(
      "resolveNatively.evidence",
      "The engine's own resolution counts only with evidence.",
      (_host, _id, evidence) => evidence === null,
    ),
  ],
  done(
    "resolveNatively.resolved-natively",
    "A decision that the engine resolved keeps the evidence.",
    ({ state }, id, nativeEvidence) =>
      nativeEvidence !== null && {
        ...state,
        decisions: amend(state.decisions, id, { state: "resolved-natively", nativeEvidence }),
      },
  ),
];

export const emit: RulesFor<Host, Chat.Implementation["emit"]> = [
  refusedIf(
    "emit.engine",
    "An engine that was never launched, or is stopped or retired, emits nothing.",
    ({ binding }) => !binding || binding.state === "stopped" || binding.state === "retired",
  ),
  done(
    "emit.emitted",
    "An event joins the transcript, even while a stop is open.",
    ({ state, now }, emission) => state.binding && withEvent(state, now, state.binding, emission),
  ),
];
