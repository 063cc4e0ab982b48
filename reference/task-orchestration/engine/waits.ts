import type { Data, SkillConfig, SkillNode } from "../../../generated/task-orchestration/index.js";
import { type Execution, stateOf, type Task, type Tenant, versionOf } from "../state.js";
import { deadlineIn, freshKey, freshUuid, moveTo, type TaskTurn } from "./turn.js";

/** Ends the present wait. Every way on leads through RUNNING. */
export function resume(turn: TaskTurn): void {
  turn.task.wait = null;
  if (stateOf(turn.task) !== "RUNNING") moveTo(turn, "RUNNING");
}

export function askInput(turn: TaskTurn, correlationKey: string, data: Data, deadline?: number): void {
  const { task } = turn;
  moveTo(turn, "WAITING_INPUT");
  task.wait = { for: "input", correlationKey, deadline };
  turn.effects.push({
    type: "ASK_INPUT",
    taskId: task.envelope.taskId,
    correlationKey,
    data,
    deadline: deadline ?? null,
  });
}

export function askReview(turn: TaskTurn, data: Data, deadline?: number): void {
  const { task } = turn;
  const reviewId = freshUuid(turn, "review");
  moveTo(turn, "WAITING_REVIEW");
  task.reviewIds = [...task.reviewIds, reviewId];
  task.wait = { for: "review", data, deadline };
  const [{ taskId }, version] = [task.envelope, task.trail.length];
  turn.effects.push({ type: "ASK_REVIEW", taskId, reviewId, version, data, deadline: deadline ?? null });
}

const skillNodeOf = ({ visit }: Task): SkillNode => visit!.node as SkillNode;

/** The skill at which a task stands, with its node's overrides. */
export function skillOf({ skills }: Tenant, task: Task): SkillConfig {
  const { skillCode, skillVersion, ...overrides } = skillNodeOf(task).config;
  return { ...versionOf(skills, skillCode, skillVersion)!.config, ...overrides };
}

/** Claims a first attempt at the skill at which the task stands, or the attempt after `previous`. */
export function claim(turn: TaskTurn, previous?: Execution): void {
  const { task, tenant } = turn;
  const { id, config } = skillNodeOf(task);
  const executionId = freshUuid(turn, "execution");
  const idempotencyKey = previous?.idempotencyKey ?? freshKey(turn, "execution key");
  const attempt = (previous?.attempt ?? 0) + 1;
  const deadline = deadlineIn(turn, skillOf(tenant, task).timeoutSeconds);
  task.executions = [
    ...task.executions,
    { executionId, nodeId: id, attempt, state: "CLAIMED", idempotencyKey, calls: [] },
  ];
  task.wait = { for: "worker", deadline };
  turn.effects.push({
    type: "RUN_SKILL",
    taskId: task.envelope.taskId,
    executionId,
    skill: { code: config.skillCode, version: config.skillVersion },
    input: task.visit!.input,
    idempotencyKey,
    deadline,
  });
}
