import type {
  Assignment,
  ContextBundle,
  DispatchDecision,
  ExecutionPlan,
  InboundEvent,
  TaskEnvelope,
} from "../../../generated/task-orchestration/index.js";
import { isFinal, roleOf, stateOf, type Tenant, tenantOf } from "../state.js";
import { ROLE_CODE, TASK_TYPE } from "./graph.js";
import { drawData, drawHeader, drawTask, drawTenantId, drawUuid, onlyIf, type TaskDraw } from "./values.js";

/** A run that keeps making tasks takes none of them far. */
function drawIdleTenant(draw: TaskDraw): Tenant {
  const tenant = tenantOf(draw.state, drawTenantId(draw));
  onlyIf(draw, tenant.tasks.every(isFinal) || draw.chance(0.1));
  return tenant;
}

export function drawEvent(draw: TaskDraw): InboundEvent {
  const { pick, name, chance } = draw;
  const { tenantId, inbox, decisions } = tenantOf(draw.state, drawTenantId(draw));
  onlyIf(draw, chance(inbox.length > decisions.length ? 0.1 : 0.3));
  return {
    ...drawHeader(draw, tenantId),
    eventId: drawUuid(draw),
    providerEventId: name("message"),
    sessionId: name("session"),
    channel: pick(["zalo", "wechat"] as const),
    threadId: "t",
    senderId: "s",
    text: "",
    evidenceIds: chance(0.5) ? [drawUuid(draw)] : [],
    albumId: null,
    occurredAt: "2026-01-01T00:00:00Z",
    direction: pick(["INBOUND", "INBOUND", "SYSTEM", "OUTBOUND_ECHO"] as const),
  };
}

export function drawDecision(draw: TaskDraw): DispatchDecision {
  const { pick, chance, integer } = draw;
  const { tenantId, inbox, decisions, tasks } = pick(draw.state);
  const { eventId } = pick(
    inbox.filter((event) => chance(0.1) || !decisions.some((made) => made.eventId === event.eventId)),
  );
  const ids = { ...drawHeader(draw, tenantId), decisionId: drawUuid(draw), eventId, reason: "r", policyVersion: 1 };
  const assignment = (): Assignment => ({
    taskType: TASK_TYPE,
    roleCode: ROLE_CODE,
    input: drawData(draw),
    ordinal: pick([0, 2, 10]),
  });
  const action = pick(["IGNORE", "ASSIGN", "ATTACH"] as const);
  const assignments = action === "ASSIGN" ? Array.from({ length: integer(1, 3) }, assignment) : [];
  const attachTaskId = action === "ATTACH" ? pick(tasks).envelope.taskId : null;
  return { ...ids, action, assignments, attachTaskId } as DispatchDecision;
}

export function drawEnvelope(draw: TaskDraw): TaskEnvelope {
  const { pick, chance } = draw;
  const { tenantId, inbox, tasks } = drawIdleTenant(draw);
  return {
    ...drawHeader(draw, tenantId),
    taskId: drawUuid(draw),
    taskType: TASK_TYPE,
    roleCode: ROLE_CODE,
    roleVersion: chance(0.95) ? 1 : 2,
    shipmentId: null,
    sourceEventIds: [inbox.length > 0 && chance(0.5) ? pick(inbox).eventId : drawUuid(draw)],
    evidenceIds: [],
    idempotencyKey: chance(0.5) ? draw.name("key") : draw.newName("key"),
    input: drawData(draw),
    parentTaskId: chance(0.05) ? pick(tasks).envelope.taskId : null,
  };
}

export function drawPlan(draw: TaskDraw): [ExecutionPlan, ContextBundle] {
  const task = drawTask(draw, (candidate) => stateOf(candidate) === "ROUTED");
  const { tenantId, taskId, parentTaskId } = task.envelope;
  const role = roleOf(tenantOf(draw.state, tenantId), task);
  // A child that runs a flow is likely to delegate again, and never to end.
  const mode = draw.chance(parentTaskId ? 0.2 : 0.6) ? "FLOW" : "SKILL";
  const target = draw.pick(
    (mode === "FLOW" ? role?.allowedFlows : role?.skillVersions) ?? [{ code: "none", version: 1 }],
  );
  const ids = { ...drawHeader(draw, tenantId), taskId };
  const budget = { maxTokens: 1, maxToolCalls: draw.integer(1, 2), maxImages: 1 };
  return [
    {
      ...ids,
      planVersion: 1,
      mode,
      targetCode: target.code,
      targetVersion: target.version,
      input: drawData(draw),
      reason: "r",
    },
    { ...ids, snapshotVersion: 1, facts: [], references: [], missingFields: [], budget },
  ];
}
