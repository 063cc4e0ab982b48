import type { DeliveryReceipt, OutboundCommand } from "../../../generated/task-orchestration/index.js";
import type { TaskTurn } from "../engine/turn.js";
import type { Delivery, State } from "../state.js";
import { aboutDelivery, aboutTask, type TaskFacts } from "./facts.js";
import { changesTask, otherwise, refused, repeated, type Table, table, taskUnknown, unknown } from "./table.js";

function deliveryNamed(
  state: State,
  ids: Pick<OutboundCommand, "tenantId" | "commandId">,
): (TaskFacts & Delivery) | undefined {
  const facts = aboutDelivery(state, ids);
  return facts && { ...facts, ...facts.task.deliveries.find(({ command }) => command.commandId === ids.commandId)! };
}

function storeReceipt({ task }: TaskTurn, receipt: DeliveryReceipt): void {
  task.deliveries = task.deliveries.map((delivery) =>
    delivery.command.commandId === receipt.commandId ? { ...delivery, receipt } : delivery,
  );
}

const deliveryUnknown = unknown("delivery.unknown", "The command must be one that this tenant has had accepted.");

export const acceptDelivery: Table<"acceptDelivery"> = table(
  (state: State, command: OutboundCommand) => {
    const facts = aboutTask(state, command);
    return facts && { ...facts, earlier: aboutDelivery(state, command) };
  },
  [
    taskUnknown,
    repeated(
      "delivery.repeated",
      "A `commandId` that the tenant has used changes nothing.",
      ({ earlier }) => earlier && [],
    ),
    changesTask(
      "delivery.accepted",
      "A new command is ACCEPTED, whatever its task's state, and is not sent yet.",
      otherwise,
      ({ task }, { call: command }) => {
        const { schemaVersion, tenantId, traceId, commandId } = command;
        const receipt: DeliveryReceipt = {
          schemaVersion,
          tenantId,
          traceId,
          commandId,
          status: "ACCEPTED",
          providerMessageIds: [],
          error: null,
        };
        task.deliveries = [...task.deliveries, { command, receipt }];
      },
    ),
  ],
);

export const sendDelivery: Table<"sendDelivery"> = table(
  (state: State, tenantId: string, commandId: string) => deliveryNamed(state, { tenantId, commandId }),
  [
    deliveryUnknown,
    refused(
      "send.outcome-unknown",
      "An UNKNOWN delivery may have gone out, so it is never sent again.",
      ({ receipt }) => receipt.status === "UNKNOWN",
    ),
    refused(
      "send.already-sent",
      "A delivery that is SENDING, SENT or FAILED has had its one send.",
      ({ receipt }) => receipt.status !== "ACCEPTED",
    ),
    changesTask(
      "send.sending",
      "An ACCEPTED delivery becomes SENDING, and its command is returned as an effect.",
      otherwise,
      (turn, { command, receipt }) => {
        storeReceipt(turn, { ...receipt, status: "SENDING" });
        turn.effects.push({ type: "SEND_MESSAGE", command });
      },
    ),
  ],
);

const isEvidence = ({ status }: DeliveryReceipt): boolean => status === "SENT" || status === "FAILED";

export const recordReceipt: Table<"recordReceipt"> = table(
  (state: State, news: DeliveryReceipt) => {
    const facts = deliveryNamed(state, news);
    return facts && { ...facts, news };
  },
  [
    deliveryUnknown,
    changesTask(
      "receipt.recorded",
      "A SENDING delivery takes a SENT, FAILED or UNKNOWN receipt, and its task stays as it is.",
      ({ receipt, news }) => receipt.status === "SENDING" && (isEvidence(news) || news.status === "UNKNOWN"),
      (turn, { news }) => storeReceipt(turn, news),
    ),
    changesTask(
      "receipt.evidence",
      "Only evidence moves an UNKNOWN delivery on: a SENT or FAILED receipt.",
      ({ receipt, news }) => receipt.status === "UNKNOWN" && isEvidence(news),
      (turn, { news }) => storeReceipt(turn, news),
    ),
    refused("receipt.out-of-order", "A receipt must move a delivery on from SENDING or UNKNOWN.", otherwise),
  ],
);
