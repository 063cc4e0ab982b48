import type { Reference } from "assay-contracts";
import type { Implementation, Reply, TaskDetail, VersionedCode } from "../../generated/task-orchestration/index.js";
import type { State } from "./state.js";

/** The ids of one run differ at their ends. One that the implementation chose comes as a short alias already. */
const short = (id: string): string => id.replace(/^[\da-f-]{32}/i, "…");

/** Every id is shown with its tenant, since the same id can mean another thing there. */
const owned = (tenantId: string, id: string): string => `${short(id)} of ${short(tenantId)}`;

const listed = (kind: string, items: VersionedCode[]): string[] =>
  items.map(({ code, version }) => `${kind} ${code}@${version}`);

export const show: Reference<Implementation, State>["show"] = {
  checkGraph: ({ nodes, edges }) =>
    `${nodes.map(({ id, type }) => `${id}:${type}`).join(" ")}; ${edges.map(({ from, outcome, to }) => `${from} -${outcome}→ ${to}`).join(", ")}`,
  publish: ({ tenantId, roles, skills, flows }) =>
    `for ${short(tenantId)} ${[...listed("role", roles), ...listed("skill", skills), ...listed("flow", flows)].join(", ")}`,
  receiveEvent: ({ tenantId, eventId, direction, channel, sessionId, providerEventId }) =>
    `${owned(tenantId, eventId)} ${direction} ${channel}/${sessionId}/${providerEventId}`,
  dispatchEvent: ({ tenantId, decisionId, eventId, action, assignments, attachTaskId }) => {
    const targets = attachTaskId
      ? [short(attachTaskId)]
      : assignments.map(({ roleCode, ordinal }) => `${roleCode}#${ordinal}`);
    return [owned(tenantId, decisionId), "on", short(eventId), action, ...targets].join(" ");
  },
  submitTask: ({ tenantId, taskId, roleCode, roleVersion, idempotencyKey }) =>
    `${owned(tenantId, taskId)} as ${roleCode}@${roleVersion}, key ${idempotencyKey}`,
  planTask: ({ tenantId, taskId, mode, targetCode, targetVersion }) =>
    `${owned(tenantId, taskId)} ${mode} ${targetCode}@${targetVersion}`,
  advanceTask: owned,
  cancelTask: owned,
  startExecution: owned,
  callTool: ({ tenantId, executionId, callId, toolCode }) =>
    `${owned(tenantId, executionId)} call ${short(callId)} ${toolCode}`,
  reportTool: ({ tenantId, executionId, callId, status }) =>
    `${owned(tenantId, executionId)} call ${short(callId)} ${status}`,
  submitResult: ({ tenantId, executionId, resultId, status }) =>
    `${owned(tenantId, executionId)} result ${short(resultId)} ${status}`,
  validateResult: ({ tenantId, resultId, verdict }) => `${owned(tenantId, resultId)} ${verdict}`,
  reconcileExecution: ({ tenantId, executionId, tookEffect }) =>
    `${owned(tenantId, executionId)} ${tookEffect ? "took effect" : "had no effect"}`,
  provideInput: ({ tenantId, taskId, correlationKey }) => `${owned(tenantId, taskId)} under ${correlationKey}`,
  decideReview: (tenantId, { reviewId, decision, expectedVersion }) =>
    `${owned(tenantId, reviewId)} ${decision} at version ${expectedVersion}`,
  acceptDelivery: ({ tenantId, commandId, taskId }) => `${owned(tenantId, commandId)} for task ${short(taskId)}`,
  sendDelivery: owned,
  recordReceipt: ({ tenantId, commandId, status }) => `${owned(tenantId, commandId)} ${status}`,
  getTask: owned,
  listTasks: short,
};

function change(reply: Reply): string {
  if (reply.status === "REFUSED") return `REFUSED ${reply.reason}`;
  if (reply.status === "REPEATED") return [reply.status, ...reply.taskIds.map(short)].join(" ");
  const states = reply.events.map(({ eventType }) => eventType).join(" → ");
  return [states || reply.status, ...reply.effects.map(({ type }) => type)].join(", ");
}

const standing = ({ state, version }: TaskDetail): string => `${state} v${version}`;

export const showReply: Reference<Implementation, State>["showReply"] = {
  ...Object.fromEntries(Object.keys(show).map((operation) => [operation, change])),
  checkGraph: (problems) => problems.map((problem) => Object.values(problem).join(" ")).join(", ") || "sound",
  getTask: (task) => (task ? standing(task) : "none"),
  listTasks: (tasks) => tasks.map(standing).join(", ") || "none",
};
