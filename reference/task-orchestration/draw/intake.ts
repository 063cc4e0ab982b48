import type {
  Assignment,
  DispatchDecision,
  InboundEvent,
  TaskEnvelope,
} from "../../../generated/task-orchestration/index.js";
import { isFinal, type Tenant, tenantOf } from "../state.js";
import { ROLE_CODE, TASK_TYPE } from "./graph.js";
import { drawData, drawHeader, type Draws, drawTenantId, drawUuid, onlyIf, type TaskDraw } from "./values.js";

/** A run that keeps making tasks takes none of them far. */
function drawIdleTenant(draw: TaskDraw): Tenant {
  const tenant = tenantOf(draw.state, drawTenantId(draw));
  onlyIf(draw, tenant.tasks.every(isFinal) || draw.chance(0.1));
  return tenant;
}

function drawEvent(draw: TaskDraw): InboundEvent {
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

function drawDecision(draw: TaskDraw): DispatchDecision {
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

function drawEnvelope(draw: TaskDraw): TaskEnvelope {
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

export const intakeDraws: Draws = {
  receiveEvent: (draw) => [drawEvent(draw)],
  dispatchEvent: (draw) => [drawDecision(draw)],
  submitTask: (draw) => [drawEnvelope(draw)],
};
