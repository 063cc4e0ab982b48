import type { Execution, Task } from "../state.js";
import { TOOL_CODE } from "./catalog.js";
import {
  drawData,
  drawFailure,
  drawHeader,
  drawLatest,
  type Draws,
  drawTask,
  drawUuid,
  type Header,
  type TaskDraw,
} from "./values.js";

/** Going by the execution's state, not the task's, takes in the workers of cancelled tasks. */
function drawExecution(draw: TaskDraw, state: Execution["state"]): Execution & { header: Header; taskId: string } {
  const suits = ({ executions, wait }: Task): boolean =>
    executions.at(-1)?.state === state && wait?.for !== "validation";
  const { envelope, executions } = drawTask(draw, suits);
  return { ...drawLatest(draw, executions), header: drawHeader(draw, envelope.tenantId), taskId: envelope.taskId };
}

export const executionDraws: Draws = {
  startExecution(draw) {
    const { header, executionId } = drawExecution(draw, "CLAIMED");
    return [header.tenantId, executionId];
  },
  callTool(draw) {
    const { header, executionId } = drawExecution(draw, "RUNNING");
    const tool = { toolCode: draw.chance(0.7) ? TOOL_CODE : "shell", toolVersion: 1, arguments: drawData(draw) };
    return [{ ...header, executionId, callId: drawUuid(draw), ...tool, idempotencyKey: draw.name("key") }];
  },
  reportTool(draw) {
    const { header, executionId, calls } = drawExecution(draw, "RUNNING");
    const callId = draw.chance(0.85) ? drawLatest(draw, calls).callId : drawUuid(draw);
    const status = draw.pick(["SUCCESS", "ERROR", "UNKNOWN", "UNKNOWN"] as const);
    const error = status === "ERROR" ? drawFailure(draw) : null;
    return [{ ...header, executionId, callId, status, data: {}, error, receipt: null }];
  },
  submitResult(draw) {
    const { header, taskId, executionId } = drawExecution(draw, "RUNNING");
    const status = draw.pick([
      "SUCCESS",
      "SUCCESS",
      "SUCCESS",
      "NEEDS_INPUT",
      "NEEDS_REVIEW",
      "FAILED",
      "FAILED",
    ] as const);
    const errors = status === "FAILED" ? Array.from({ length: draw.pick([0, 1, 1, 2]) }, () => drawFailure(draw)) : [];
    const ids = { ...header, resultId: drawUuid(draw), taskId, executionId };
    return [{ ...ids, status, data: drawData(draw), evidenceIds: [], proposedEvent: null, errors }];
  },
  validateResult(draw) {
    const { envelope, results } = drawTask(draw, ({ wait }) => wait?.for === "validation");
    const resultId = draw.chance(0.9) ? drawLatest(draw, results).resultId : drawUuid(draw);
    const ids = { ...drawHeader(draw, envelope.tenantId), resultId };
    const verdict = draw.pick(["ACCEPT", "REVIEW", "REJECT"] as const);
    return [{ ...ids, verdict, ruleVersion: 1, violations: [], acceptedData: drawData(draw) }];
  },
  reconcileExecution(draw) {
    const { header, executionId } = drawExecution(draw, "UNKNOWN");
    return [{ tenantId: header.tenantId, executionId, tookEffect: draw.chance(0.5), data: drawData(draw) }];
  },
};
