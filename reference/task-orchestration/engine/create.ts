import type { TaskEnvelope } from "../../../generated/task-orchestration/index.js";
import { latestVersion, roleOf, type Task } from "../state.js";
import { freshKey, freshUuid, moveTo, type TaskTurn, type Turn } from "./turn.js";

/** Routes a RECEIVED task if its role is published. */
export function route(turn: TaskTurn): void {
  if (!roleOf(turn.tenant, turn.task)) return;
  moveTo(turn, "ROUTED");
  turn.effects.push({ type: "PLAN_TASK", envelope: turn.task.envelope });
}

export function createTask(turn: Turn, envelope: TaskEnvelope): void {
  const task: Task = {
    envelope,
    trail: [],
    plan: null,
    toolCallsLeft: 0,
    visit: null,
    wait: null,
    outputs: {},
    executions: [],
    results: [],
    reviewIds: [],
    deliveries: [],
  };
  turn.tenant.tasks = [...turn.tenant.tasks, task];
  moveTo({ ...turn, task }, "RECEIVED");
  route({ ...turn, task });
}

/** Makes a task for the latest version of a published role, and gives the id that the implementation chose. */
export function assignTask(turn: Turn, order: Omit<TaskEnvelope, "taskId" | "idempotencyKey" | "roleVersion">): string {
  const taskId = freshUuid(turn, "task");
  const roleVersion = latestVersion(turn.tenant.roles, order.roleCode)!;
  createTask(turn, { ...order, taskId, roleVersion, idempotencyKey: freshKey(turn, "task key") });
  return taskId;
}
