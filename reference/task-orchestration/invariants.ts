import type { Reference } from "assay-contracts";
import type { DeliveryReceipt, Implementation, Reply, TaskState } from "../../generated/task-orchestration/index.js";
import { isFinal, type State, type Task, tenantOf } from "./state.js";

const NEXT_STATES: Record<TaskState, TaskState[]> = {
  RECEIVED: ["ROUTED", "CANCELLED"],
  ROUTED: ["PLANNED", "CANCELLED"],
  PLANNED: ["RUNNING", "CANCELLED"],
  RUNNING: ["WAITING_INPUT", "WAITING_REVIEW", "RETRY_WAIT", "SUCCEEDED", "FAILED", "CANCELLED"],
  WAITING_INPUT: ["RUNNING", "CANCELLED"],
  WAITING_REVIEW: ["RUNNING", "CANCELLED"],
  RETRY_WAIT: ["RUNNING", "CANCELLED"],
  SUCCEEDED: [],
  FAILED: [],
  CANCELLED: [],
};

const NEXT_STATUSES: Record<DeliveryReceipt["status"], DeliveryReceipt["status"][]> = {
  ACCEPTED: ["SENDING"],
  SENDING: ["SENT", "FAILED", "UNKNOWN"],
  UNKNOWN: ["SENT", "FAILED"],
  SENT: [],
  FAILED: [],
};

/** Each task that a step made or changed, with what it was before. */
function changedTasks(before: State, after: State): { task: Task; was?: Task }[] {
  if (before === after) return [];
  return after.flatMap(({ tenantId, tasks }) => {
    const earlier = tenantOf(before, tenantId).tasks;
    return tasks.flatMap((task, index) => (task === earlier[index] ? [] : [{ task, was: earlier[index] }]));
  });
}

function everyTask(holds: (task: Task, was?: Task) => boolean): (before: State, after: State) => boolean {
  return (before, after) => changedTasks(before, after).every(({ task, was }) => holds(task, was));
}

export const invariants: Reference<Implementation, State>["invariants"] = {
  "a task moves only along its lifecycle": everyTask(({ trail }) =>
    trail.every((state, index) =>
      index === 0 ? state === "RECEIVED" : NEXT_STATES[trail[index - 1]!].includes(state),
    ),
  ),
  "each change of state has one event, with its version": (before, after, step) => {
    const reply = step?.reply as Reply | null | undefined;
    const events = reply?.status === "APPLIED" ? reply.events : [];
    const changes = changedTasks(before, after).flatMap(({ task: { envelope, trail }, was }) =>
      trail.map((state, index) => `${envelope.taskId} ${index + 1} ${state}`).slice(was?.trail.length),
    );
    const told = events.map((event) => `${event.instanceId} ${event.aggregateVersion} ${event.eventType}`);
    return told.length === changes.length && changes.every((change) => told.includes(change));
  },
  "of a final task, only the deliveries change": everyTask(
    (task, was) =>
      !was ||
      !isFinal(was) ||
      (Object.keys(task) as (keyof Task)[]).every((key) => key === "deliveries" || task[key] === was[key]),
  ),
  "a task waits for something exactly while it is started and open": everyTask(
    (task) => (task.wait !== null) === (task.trail.includes("RUNNING") && !isFinal(task)),
  ),
  "only a task's latest execution can be under way": everyTask(({ executions }) =>
    executions.slice(0, -1).every(({ state }) => state !== "CLAIMED" && state !== "RUNNING"),
  ),
  "a retry has the key of the attempt before it": everyTask(({ executions }) =>
    executions.every(
      ({ attempt, idempotencyKey }, index) => attempt === 1 || idempotencyKey === executions[index - 1]?.idempotencyKey,
    ),
  ),
  "a delivery only moves forward": everyTask(({ deliveries }, was) =>
    (was?.deliveries ?? []).every(({ receipt }, index) => {
      const now = deliveries[index]!.receipt;
      return now === receipt || NEXT_STATUSES[receipt.status].includes(now.status);
    }),
  ),
  "a call changes at most one tenant": (before, after) =>
    after.filter((tenant) => !before.includes(tenant)).length <= 1,
};
