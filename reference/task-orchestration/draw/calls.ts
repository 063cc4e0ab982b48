import type { Reference } from "assay-contracts";
import type { DeliveryReceipt, Implementation } from "../../../generated/task-orchestration/index.js";
import { type Execution, isFinal, isOverdue, type State, stateOf, type Task, type Wait } from "../state.js";
import { drawCatalog, TOOL_CODE } from "./catalog.js";
import { damaged, drawSoundGraph } from "./graph.js";
import { drawDecision, drawEnvelope, drawEvent, drawPlan } from "./intake.js";
import { drawData, drawFailure, drawHeader, drawLatest, drawTask, drawUuid, onlyIf, type TaskDraw } from "./values.js";

const waitsFor =
  (what: Wait["for"]) =>
  ({ wait }: Task): boolean =>
    wait?.for === what;

function idsOf(draw: TaskDraw, { envelope }: Task): [tenantId: string, taskId: string] {
  return [drawHeader(draw, envelope.tenantId).tenantId, envelope.taskId];
}

/** Going by the execution's state, not the task's, takes in the workers of cancelled tasks. */
function drawExecution(
  draw: TaskDraw,
  state: Execution["state"],
): Execution & { header: ReturnType<typeof drawHeader>; taskId: string } {
  const { envelope, executions } = drawTask(
    draw,
    (task) => task.executions.at(-1)?.state === state && task.wait?.for !== "validation",
  );
  return { ...drawLatest(draw, executions), header: drawHeader(draw, envelope.tenantId), taskId: envelope.taskId };
}

function drawDelivery(draw: TaskDraw, statuses: DeliveryReceipt["status"][]): DeliveryReceipt {
  const receipts = draw.state.flatMap(({ tasks }) =>
    tasks.flatMap(({ deliveries }) => deliveries.map(({ receipt }) => receipt)),
  );
  return draw.pick(draw.chance(0.1) ? receipts : receipts.filter(({ status }) => statuses.includes(status)));
}

export const draw: Reference<Implementation, State>["draw"] = {
  checkGraph: (d) => [damaged(d, drawSoundGraph(d, d.integer(0, 7)), d.pick([0, 1, 1, 1, 2, 4]))],
  publish: (d) => [drawCatalog(d)],
  receiveEvent: (d) => [drawEvent(d)],
  dispatchEvent: (d) => [drawDecision(d)],
  submitTask: (d) => [drawEnvelope(d)],
  planTask: drawPlan,
  advanceTask(d) {
    const isDue = (task: Task): boolean =>
      ["PLANNED", "RETRY_WAIT"].includes(stateOf(task)) || isOverdue(task, d.now + 1);
    return idsOf(d, drawTask(d, isDue));
  },
  cancelTask: (d) =>
    idsOf(
      d,
      drawTask(d, (task) => !isFinal(task) && d.chance(task.wait ? 0.15 : 0.02)),
    ),
  startExecution(d) {
    const { header, executionId } = drawExecution(d, "CLAIMED");
    return [header.tenantId, executionId];
  },
  callTool(d) {
    const { header, executionId } = drawExecution(d, "RUNNING");
    const tool = { toolCode: d.chance(0.9) ? TOOL_CODE : "shell", toolVersion: 1, arguments: drawData(d) };
    return [{ ...header, executionId, callId: drawUuid(d), ...tool, idempotencyKey: d.name("key") }];
  },
  reportTool(d) {
    const { header, executionId, calls } = drawExecution(d, "RUNNING");
    const status = d.pick(["SUCCESS", "ERROR", "UNKNOWN", "UNKNOWN"] as const);
    const error = status === "ERROR" ? drawFailure(d) : null;
    return [{ ...header, executionId, callId: drawLatest(d, calls).callId, status, data: {}, error, receipt: null }];
  },
  submitResult(d) {
    const { header, taskId, executionId } = drawExecution(d, "RUNNING");
    const status = d.pick(["SUCCESS", "SUCCESS", "NEEDS_INPUT", "NEEDS_REVIEW", "FAILED", "FAILED"] as const);
    const errors = status === "FAILED" ? Array.from({ length: d.pick([0, 1, 1, 2]) }, () => drawFailure(d)) : [];
    const ids = { ...header, resultId: drawUuid(d), taskId, executionId };
    return [{ ...ids, status, data: drawData(d), evidenceIds: [], proposedEvent: null, errors }];
  },
  validateResult(d) {
    const { tenantId, resultId } = drawLatest(d, drawTask(d, waitsFor("validation")).results);
    const verdict = d.pick(["ACCEPT", "REVIEW", "REJECT"] as const);
    return [
      { ...drawHeader(d, tenantId), resultId, verdict, ruleVersion: 1, violations: [], acceptedData: drawData(d) },
    ];
  },
  reconcileExecution(d) {
    const { header, executionId } = drawExecution(d, "UNKNOWN");
    return [{ tenantId: header.tenantId, executionId, tookEffect: d.chance(0.5), data: drawData(d) }];
  },
  provideInput(d) {
    const task = drawTask(d, waitsFor("input"));
    const [tenantId, taskId] = idsOf(d, task);
    const correlationKey = task.wait?.for === "input" ? task.wait.correlationKey : d.name("key");
    return [{ tenantId, taskId, correlationKey, data: drawData(d) }];
  },
  decideReview(d) {
    const task = drawTask(d, waitsFor("review"));
    const [tenantId] = idsOf(d, task);
    const expectedVersion = task.trail.length + d.pick([0, 0, 0, -1, -1, 1]);
    const decision = d.pick(["APPROVE", "CORRECT", "REJECT"] as const);
    return [
      tenantId,
      { reviewId: drawLatest(d, task.reviewIds), expectedVersion, decision, correctedData: drawData(d), reason: "r" },
    ];
  },
  acceptDelivery(d) {
    const { tenantId, taskId } = drawTask(
      d,
      (task) => task.deliveries.length === 0 && d.chance(isFinal(task) ? 0.6 : 0.15),
    ).envelope;
    const destination = { channel: "zalo", sessionId: "s", threadId: d.name("thread"), threadType: "group" } as const;
    return [
      {
        ...drawHeader(d, tenantId),
        commandId: drawUuid(d),
        taskId,
        destination,
        text: d.name("text"),
        evidenceIds: [],
      },
    ];
  },
  sendDelivery(d) {
    const { tenantId, commandId } = drawDelivery(d, ["ACCEPTED", "UNKNOWN"]);
    return [drawHeader(d, tenantId).tenantId, commandId];
  },
  recordReceipt(d) {
    const { tenantId, commandId } = drawDelivery(d, ["SENDING", "UNKNOWN"]);
    const ids = { ...drawHeader(d, tenantId), commandId };
    if (d.chance(0.25)) return [{ ...ids, status: "SENT", providerMessageIds: [d.newName("message")], error: null }];
    const status = d.pick(["UNKNOWN", "UNKNOWN", "UNKNOWN", "FAILED", "SENDING"] as const);
    return [{ ...ids, status, providerMessageIds: [], error: status === "FAILED" ? drawFailure(d) : null }];
  },
  getTask: (d) =>
    idsOf(
      d,
      drawTask(d, () => d.chance(0.3)),
    ),
  listTasks(d) {
    onlyIf(d, d.chance(0.2));
    return [d.pick(d.state).tenantId];
  },
};
