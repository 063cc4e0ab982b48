import type { DispatchDecision, InboundEvent, TaskEnvelope } from "../../../generated/task-orchestration/index.js";
import { assignTask, createTask } from "../engine/create.js";
import { type TaskTurn, type Turn, turnTo } from "../engine/turn.js";
import { isFinal, latestVersion, type State, taskOf, type Tenant, tenantOf } from "../state.js";
import {
  changesTenant,
  otherwise,
  refused,
  repeated,
  type Table,
  table,
  taskFinal,
  taskUnknown,
  unknown,
} from "./table.js";

const eventOf = ({ inbox }: Tenant, eventId: string): InboundEvent | undefined =>
  inbox.find((event) => event.eventId === eventId);

const isSameMessage = (a: InboundEvent, b: InboundEvent): boolean =>
  a.channel === b.channel && a.sessionId === b.sessionId && a.providerEventId === b.providerEventId;

export const receiveEvent: Table<"receiveEvent"> = table(
  (state: State, event: InboundEvent) => ({ tenant: tenantOf(state, event.tenantId), event }),
  [
    repeated(
      "event.repeated",
      "An event is new once for each tenant, channel, session and `providerEventId`.",
      ({ tenant, event }) => tenant.inbox.some((other) => isSameMessage(other, event)) && [],
    ),
    refused("event.id-taken", "A new event needs an `eventId` that its tenant has not used.", ({ tenant, event }) =>
      eventOf(tenant, event.eventId),
    ),
    changesTenant(
      "event.stored",
      "A new event is stored, and makes no task by itself.",
      otherwise,
      ({ tenant }, { event }) => {
        tenant.inbox = [...tenant.inbox, event];
      },
    ),
  ],
);

/** The tasks that a call would make come from these events. */
const echo = refused<{ tenant: Tenant; sources: string[] }>(
  "event.echo",
  "An OUTBOUND_ECHO never makes a task.",
  ({ tenant, sources }) => sources.some((eventId) => eventOf(tenant, eventId)?.direction === "OUTBOUND_ECHO"),
);

function assignAll(turn: Turn, decision: DispatchDecision, { eventId, evidenceIds }: InboundEvent): string[] {
  const { schemaVersion, tenantId, traceId } = decision;
  const origin = { schemaVersion, tenantId, traceId, evidenceIds, shipmentId: null, parentTaskId: null };
  return decision.assignments
    .toSorted((a, b) => a.ordinal - b.ordinal)
    .map(({ taskType, roleCode, input }) =>
      assignTask(turn, { ...origin, taskType, roleCode, input, sourceEventIds: [eventId] }),
    );
}

function attach({ task }: TaskTurn, event: InboundEvent): void {
  const { envelope } = task;
  if (envelope.sourceEventIds.includes(event.eventId)) return;
  const evidenceIds = [...envelope.evidenceIds, ...event.evidenceIds];
  task.envelope = { ...envelope, sourceEventIds: [...envelope.sourceEventIds, event.eventId], evidenceIds };
}

function remember({ tenant }: Turn, { decisionId, eventId }: DispatchDecision, taskIds: string[] = []): void {
  tenant.decisions = [...tenant.decisions, { decisionId, eventId, taskIds }];
}

export const dispatchEvent: Table<"dispatchEvent"> = table(
  (state: State, decision: DispatchDecision) => {
    const tenant = tenantOf(state, decision.tenantId);
    const event = eventOf(tenant, decision.eventId);
    const sources = decision.action === "ASSIGN" ? [decision.eventId] : [];
    return event && { tenant, decision, event, sources, target: taskOf(tenant, decision.attachTaskId) };
  },
  [
    unknown("event.unknown", "A decision must be about an event that this tenant has received."),
    repeated(
      "dispatch.repeated",
      "A `decisionId` seen before makes nothing new, and gives the tasks that it made.",
      ({ tenant, decision }) => tenant.decisions.find(({ decisionId }) => decisionId === decision.decisionId)?.taskIds,
    ),
    refused("event.decided", "An event is decided once.", ({ tenant, event }) =>
      tenant.decisions.some(({ eventId }) => eventId === event.eventId),
    ),
    echo,
    refused(
      "dispatch.unknown-role",
      "Every assignment needs a published role, or no task is made.",
      ({ tenant, decision }) => decision.assignments.some(({ roleCode }) => !latestVersion(tenant.roles, roleCode)),
    ),
    refused("task.unknown", taskUnknown.sentence, ({ decision, target }) => decision.action === "ATTACH" && !target),
    refused("task.final", taskFinal.sentence, ({ target }) => target && isFinal(target)),
    changesTenant(
      "dispatch.assigned",
      "ASSIGN makes and routes one task for each assignment, in `ordinal` order.",
      ({ decision }) => decision.action === "ASSIGN",
      (turn, { decision, event }) => remember(turn, decision, assignAll(turn, decision, event)),
    ),
    changesTenant(
      "dispatch.attached",
      "ATTACH adds the event and its evidence to the task's envelope, and leaves its state alone.",
      ({ target }) => target,
      (turn, { decision, event, target }) => {
        attach(turnTo(turn, target!), event);
        remember(turn, decision);
      },
    ),
    changesTenant("dispatch.ignored", "IGNORE decides the event, and makes no task.", otherwise, (turn, { decision }) =>
      remember(turn, decision),
    ),
  ],
);

export const submitTask: Table<"submitTask"> = table(
  (state: State, envelope: TaskEnvelope) => ({
    tenant: tenantOf(state, envelope.tenantId),
    envelope,
    sources: envelope.sourceEventIds,
  }),
  [
    repeated(
      "submit.repeated",
      "An `idempotencyKey` seen before makes nothing new, and gives the task that has it.",
      ({ tenant, envelope }) => {
        const earlier = tenant.tasks.find((task) => task.envelope.idempotencyKey === envelope.idempotencyKey);
        return earlier && [earlier.envelope.taskId];
      },
    ),
    refused("task.id-taken", "A new task needs a `taskId` that its tenant has not used.", ({ tenant, envelope }) =>
      taskOf(tenant, envelope.taskId),
    ),
    echo,
    refused(
      "task.unknown",
      taskUnknown.sentence,
      ({ tenant, envelope: { parentTaskId } }) => parentTaskId && !taskOf(tenant, parentTaskId),
    ),
    changesTenant(
      "submit.created",
      "A new task is RECEIVED, and then ROUTED if its version of its role is published.",
      otherwise,
      (turn, { envelope }) => createTask(turn, envelope),
    ),
  ],
);
