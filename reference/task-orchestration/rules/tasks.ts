import type {
  ContextBundle,
  ExecutionPlan,
  FlowNode,
  ReviewNode,
  RoleConfig,
  WaitNode,
} from "../../../generated/task-orchestration/index.js";
import { failAttempt, latestExecution, loseAttempt } from "../engine/attempts.js";
import { finish, leave, start } from "../engine/flow.js";
import { moveTo, type TaskTurn } from "../engine/turn.js";
import { claim, resume } from "../engine/waits.js";
import { isOverdue, roleOf, type State, stateOf, type Task, versionOf } from "../state.js";
import { aboutTask } from "./facts.js";
import { changesTask, otherwise, refused, type Table, table, taskFinal, taskUnknown } from "./table.js";

const isBeyond = ({ skillVersions }: RoleConfig, node: FlowNode): boolean =>
  node.type === "skill" && !versionOf(skillVersions, node.config.skillCode, node.config.skillVersion);

export const planTask: Table<"planTask"> = table(
  (state: State, plan: ExecutionPlan, context: ContextBundle) => {
    const facts = aboutTask(state, plan);
    if (!facts) return undefined;
    const { tenant, task } = facts;
    const { envelope } = task;
    const isFlow = plan.mode === "FLOW";
    // Only a RECEIVED task lacks its role, and that is refused before the role is read.
    const role = roleOf(tenant, task)!;
    const flow = isFlow ? versionOf(tenant.flows, plan.targetCode, plan.targetVersion)?.config : undefined;
    return { tenant, task, envelope, plan, context, isFlow, role, flow };
  },
  [
    taskUnknown,
    taskFinal,
    refused(
      "plan.foreign-context",
      "The context must name the plan's own tenant and task.",
      ({ plan, context }) => context.tenantId !== plan.tenantId || context.taskId !== plan.taskId,
    ),
    refused("plan.out-of-order", "Only a ROUTED task takes a plan.", ({ task }) => stateOf(task) !== "ROUTED"),
    refused(
      "plan.task-type",
      "The task's type must be among its role's `taskTypes`.",
      ({ role, envelope }) => !role.taskTypes.includes(envelope.taskType),
    ),
    refused(
      "plan.not-allowed",
      "The target's code and version must be in the role's `skillVersions` or `allowedFlows`.",
      ({ role, plan, isFlow }) =>
        !versionOf(isFlow ? role.allowedFlows : role.skillVersions, plan.targetCode, plan.targetVersion),
    ),
    refused("plan.unpublished", "The target must be published.", ({ tenant, plan, isFlow, flow }) =>
      isFlow ? !flow : !versionOf(tenant.skills, plan.targetCode, plan.targetVersion),
    ),
    refused(
      "plan.flow-excludes",
      "A flow's `taskTypes` and `allowedRoles` must hold the task's type and role.",
      ({ flow, envelope }) =>
        flow && !(flow.taskTypes.includes(envelope.taskType) && flow.allowedRoles.includes(envelope.roleCode)),
    ),
    refused("plan.flow-skill", "Every skill node of a flow must be in the role's `skillVersions`.", ({ flow, role }) =>
      flow?.graph.nodes.some((node) => isBeyond(role, node)),
    ),
    changesTask(
      "plan.planned",
      "A plan within the role is stored, and the task is PLANNED.",
      otherwise,
      (turn, { plan, context }) => {
        turn.task.plan = plan;
        turn.task.toolCallsLeft = context.budget.maxToolCalls;
        moveTo(turn, "PLANNED");
      },
    ),
  ],
);

const waitsForWorker = (task: Task, state: "CLAIMED" | "RUNNING"): boolean =>
  task.wait?.for === "worker" && latestExecution(task).state === state;

export const advanceTask: Table<"advanceTask"> = table(
  (state: State, tenantId: string, taskId: string) => aboutTask(state, { tenantId, taskId }),
  [
    taskUnknown,
    taskFinal,
    changesTask(
      "advance.started",
      "A PLANNED task becomes RUNNING, and walks its flow from `start` until a node waits or it ends.",
      ({ task }) => stateOf(task) === "PLANNED",
      start,
    ),
    changesTask(
      "advance.retried",
      "A retry claims the next attempt, with the same input and idempotency key.",
      ({ task }) => task.wait?.for === "retry",
      (turn) => {
        resume(turn);
        claim(turn, latestExecution(turn.task));
      },
    ),
    refused(
      "advance.unreconciled",
      "An UNKNOWN outcome of a RECONCILE skill is not retried before it is reconciled.",
      ({ task }) => task.wait?.for === "reconciliation",
    ),
    refused(
      "advance.nothing-due",
      "Any other task has nothing due until `now >=` its deadline.",
      ({ task }, now) => !isOverdue(task, now),
    ),
    changesTask(
      "timeout.claimed",
      "An execution still CLAIMED at its deadline has FAILED, and is retried while attempts remain.",
      ({ task }) => waitsForWorker(task, "CLAIMED"),
      failAttempt,
    ),
    changesTask(
      "timeout.running",
      "An execution still RUNNING at its deadline is UNKNOWN, and its skill's `sideEffect` says what follows.",
      ({ task }) => waitsForWorker(task, "RUNNING"),
      loseAttempt,
    ),
    changesTask(
      "timeout.waiting",
      "At its deadline a `wait_input` or `human_review` node takes its `timeoutOutcome`.",
      otherwise,
      (turn, { task }) => leave(turn, (task.visit!.node as WaitNode | ReviewNode).config.timeoutOutcome),
    ),
  ],
);

const cancel = (turn: TaskTurn): void => finish(turn, "CANCELLED");

export const cancelTask: Table<"cancelTask"> = table(
  (state: State, tenantId: string, taskId: string) => aboutTask(state, { tenantId, taskId }),
  [
    taskUnknown,
    taskFinal,
    changesTask(
      "cancel.busy",
      "A task is cancelled even while a worker runs its execution, which stays RUNNING.",
      ({ task }) => waitsForWorker(task, "RUNNING"),
      cancel,
    ),
    changesTask(
      "cancel.parent",
      "Cancelling a task cancels the child that it waits for, after it.",
      ({ task }) => task.wait?.for === "child",
      cancel,
    ),
    changesTask(
      "cancel.cancelled",
      "Any open task can be cancelled, and a parent that waits for it takes `failure`.",
      otherwise,
      cancel,
    ),
  ],
);
