import { defineReference, refuse, rule } from "assay-contracts";
import type { Implementation } from "../../generated/task-orchestration/index.js";
import { invariants } from "./invariants.js";
import { partition } from "./partition.js";
import { publish } from "./rules/catalog.js";
import { acceptDelivery, recordReceipt, sendDelivery } from "./rules/deliveries.js";
import {
  callTool,
  reconcileExecution,
  reportTool,
  startExecution,
  submitResult,
  validateResult,
} from "./rules/executions.js";
import { checkGraph } from "./rules/graphs.js";
import { dispatchEvent, receiveEvent, submitTask } from "./rules/intake.js";
import { decideReview, provideInput } from "./rules/people.js";
import { advanceTask, cancelTask, planTask } from "./rules/tasks.js";
import { show, showReply } from "./show.js";
import { detailOf, type State, type Task, taskOf, tenantOf } from "./state.js";

const allTasks = (state: State): Task[] => state.flatMap(({ tasks }) => tasks);

export default defineReference<Implementation, State>({
  initial: [],
  profiles: { graphs: "pure" },
  malformed: refuse(
    "call.malformed",
    "A call whose arguments break their schemas throws, and changes nothing.",
    ({ throws }) => throws(),
  ),
  operations: {
    checkGraph,
    publish,
    receiveEvent,
    dispatchEvent,
    submitTask,
    planTask,
    advanceTask,
    cancelTask,
    startExecution,
    callTool,
    reportTool,
    submitResult,
    validateResult,
    reconcileExecution,
    provideInput,
    decideReview,
    acceptDelivery,
    sendDelivery,
    recordReceipt,
    getTask: [
      rule(
        "read.task",
        "A task is read as the calls so far have left it, and only by its own tenant.",
        ({ state, reply }, tenantId, taskId) => {
          const task = taskOf(tenantOf(state, tenantId), taskId);
          return reply(task ? detailOf(task) : null);
        },
      ),
    ],
    listTasks: [
      rule(
        "read.tasks",
        "A tenant's list has its own tasks, oldest first, as the calls so far have left them.",
        ({ state, reply }, tenantId) => reply(tenantOf(state, tenantId).tasks.map(detailOf)),
      ),
    ],
  },
  invariants,
  partition,
  show,
  showReply,
  lifecycle: {
    name: "task",
    stages: (state) => allTasks(state).map(({ envelope, trail }) => [`${envelope.tenantId} ${envelope.taskId}`, trail]),
  },
});
