import type { Context } from "assay-contracts";
import type { Data, Effect, Reply, TaskState, WorkflowEvent } from "../../../generated/task-orchestration/index.js";
import { type State, type Task, taskOf, type Tenant } from "../state.js";

/**
 * The work of one call. `tenant` and `task` are shallow copies, so their fields may be assigned; whatever those fields
 * hold is still shared with the frozen state, and must be replaced.
 */
export interface Turn {
  readonly context: Context<State, Reply>;
  readonly tenant: Tenant;
  readonly events: WorkflowEvent[];
  readonly effects: Effect[];
}

export interface TaskTurn extends Turn {
  readonly task: Task;
}

/** Goes on with the same turn, on a copy of one of the tenant's tasks. */
export function turnTo(turn: Turn, { envelope }: Task): TaskTurn {
  const original = taskOf(turn.tenant, envelope.taskId)!;
  const task = { ...original };
  turn.tenant.tasks = turn.tenant.tasks.map((other) => (other === original ? task : other));
  return { ...turn, task };
}

const exampleUuid = (serial: number): string => `00000000-0000-4000-8000-${String(serial).padStart(12, "0")}`;

export function freshUuid({ context, tenant }: Turn, kind: string): string {
  return context.fresh(kind, { within: tenant.tenantId, example: exampleUuid });
}

export function freshKey({ context, tenant }: Turn, kind: string): string {
  return context.fresh(kind, { within: tenant.tenantId });
}

export function deadlineIn({ context }: Turn, seconds: number): number {
  return Math.min(context.now + seconds * 1000, Number.MAX_SAFE_INTEGER);
}

/** The one way to change a task's state, so that each change has its version and its event. */
export function moveTo(turn: TaskTurn, state: TaskState, data: Data = turn.context.free({})): void {
  const { task, context } = turn;
  const { schemaVersion, tenantId, traceId, taskId, sourceEventIds } = task.envelope;
  task.trail = [...task.trail, state];
  turn.events.push({
    schemaVersion,
    tenantId,
    traceId: context.free(traceId),
    eventId: freshUuid(turn, "event"),
    instanceId: taskId,
    aggregateVersion: task.trail.length,
    eventType: state,
    causationId: context.free(sourceEventIds.at(-1)!),
    data,
  });
}
