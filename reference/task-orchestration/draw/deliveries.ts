import type { DeliveryReceipt } from "../../../generated/task-orchestration/index.js";
import { isFinal, type Task } from "../state.js";
import { drawFailure, drawHeader, type Draws, drawTask, drawUuid, type Header, type TaskDraw } from "./values.js";

/** Mostly a delivery with one of these statuses. */
function drawDelivery(draw: TaskDraw, statuses: DeliveryReceipt["status"][]): Header & { commandId: string } {
  const all = draw.state.flatMap(({ tasks }) => tasks.flatMap(({ deliveries }) => deliveries));
  const { command } = draw.pick(
    draw.chance(0.1) ? all : all.filter(({ receipt }) => statuses.includes(receipt.status)),
  );
  return { ...drawHeader(draw, command.tenantId), commandId: command.commandId };
}

export const deliveryDraws: Draws = {
  acceptDelivery(draw) {
    const suits = (task: Task): boolean => isFinal(task) && task.deliveries.length === 0;
    const { tenantId, taskId } = drawTask(draw, suits).envelope;
    const ids = { ...drawHeader(draw, tenantId), commandId: drawUuid(draw), taskId };
    const destination = {
      channel: "zalo",
      sessionId: "s",
      threadId: draw.name("thread"),
      threadType: "group",
    } as const;
    return [{ ...ids, destination, text: draw.name("text"), evidenceIds: [] }];
  },
  sendDelivery(draw) {
    const { tenantId, commandId } = drawDelivery(draw, ["ACCEPTED", "UNKNOWN"]);
    return [tenantId, commandId];
  },
  recordReceipt(draw) {
    const ids = drawDelivery(draw, ["SENDING", "UNKNOWN"]);
    if (draw.chance(0.25)) return [{ ...ids, status: "SENT", providerMessageIds: [draw.newName("m")], error: null }];
    const status = draw.pick(["UNKNOWN", "UNKNOWN", "UNKNOWN", "FAILED", "SENDING"] as const);
    return [{ ...ids, status, providerMessageIds: [], error: status === "FAILED" ? drawFailure(draw) : null }];
  },
};
