import type { ContextBundle, ExecutionPlan } from "../../../generated/task-orchestration/index.js";
import { isFinal, isOverdue, roleOf, stateOf, type Task, tenantOf } from "../state.js";
import { drawData, drawHeader, drawLatest, type Draws, drawTask, onlyIf, type TaskDraw } from "./values.js";

function drawIds(draw: TaskDraw, { envelope }: Task): [tenantId: string, taskId: string] {
  return [drawHeader(draw, envelope.tenantId).tenantId, envelope.taskId];
}

function drawPlan(draw: TaskDraw): [ExecutionPlan, ContextBundle] {
  const task = drawTask(draw, (candidate) => stateOf(candidate) === "ROUTED");
  const { tenantId, taskId, parentTaskId } = task.envelope;
  const role = roleOf(tenantOf(draw.state, tenantId), task);
  // A child that runs a flow is likely to delegate again, and never to end.
  const mode = draw.chance(parentTaskId ? 0.2 : 0.6) ? "FLOW" : "SKILL";
  const allowed = mode === "FLOW" ? role?.allowedFlows : role?.skillVersions;
  const { code, version } = draw.pick(allowed ?? [{ code: "none", version: 1 }]);
  const target = { targetCode: code, targetVersion: draw.chance(0.95) ? version : version + 1 };
  const ids = { ...drawHeader(draw, tenantId), taskId };
  const budget = { maxTokens: 1, maxToolCalls: draw.pick([1, 1, 2]), maxImages: 1 };
  return [
    { ...ids, planVersion: 1, mode, ...target, input: drawData(draw), reason: "r" },
    { ...ids, snapshotVersion: 1, facts: [], references: [], missingFields: [], budget },
  ];
}

export const taskDraws: Draws = {
  planTask: drawPlan,
  advanceTask(draw) {
    const isReady = (task: Task): boolean => ["PLANNED", "RETRY_WAIT"].includes(stateOf(task));
    const due = drawTask(draw, (task) => isReady(task) || isOverdue(task, draw.now + 1));
    return drawIds(draw, due);
  },
  cancelTask(draw) {
    // Mostly one whose worker is still busy, and will report late.
    const rate = ({ executions, wait }: Task): number =>
      executions.at(-1)?.state === "RUNNING" ? 0.6 : wait ? 0.05 : 0;
    const open = drawTask(draw, (task) => !isFinal(task) && draw.chance(rate(task)));
    return drawIds(draw, open);
  },
  provideInput(draw) {
    const task = drawTask(draw, ({ wait }) => wait?.for === "input");
    const [tenantId, taskId] = drawIds(draw, task);
    const correlationKey = task.wait?.for === "input" ? task.wait.correlationKey : draw.name("key");
    return [{ tenantId, taskId, correlationKey, data: drawData(draw) }];
  },
  decideReview(draw) {
    const task = drawTask(draw, ({ wait }) => wait?.for === "review");
    const [tenantId] = drawIds(draw, task);
    const reviewId = drawLatest(draw, task.reviewIds);
    const expectedVersion = task.trail.length + draw.pick([0, 0, 0, -1, -1, 1]);
    const decision = draw.pick(["APPROVE", "CORRECT", "REJECT"] as const);
    return [tenantId, { reviewId, expectedVersion, decision, correctedData: drawData(draw), reason: "r" }];
  },
  getTask(draw) {
    onlyIf(draw, draw.chance(0.3));
    return drawIds(draw, draw.pick(draw.pick(draw.state).tasks));
  },
  listTasks(draw) {
    onlyIf(draw, draw.chance(0.1));
    return [draw.pick(draw.state).tenantId];
  },
};
