import type {
  Reconciliation,
  TaskResult,
  ToolCall,
  ToolResult,
  ValidationDecision,
} from "../../../generated/task-orchestration/index.js";
import { failAttempt, latestExecution, loseAttempt, succeedAttempt, updateExecution } from "../engine/attempts.js";
import { leave } from "../engine/flow.js";
import type { TaskTurn } from "../engine/turn.js";
import { askInput, askReview } from "../engine/waits.js";
import { isFinal, roleOf, type State, type Wait } from "../state.js";
import { aboutExecution, aboutResult, type TaskFacts } from "./facts.js";
import {
  changesTask,
  otherwise,
  refused,
  repeated,
  type Row,
  type Table,
  table,
  taskFinal,
  unknown,
  waitExpired,
} from "./table.js";

type ExecutionFacts = TaskFacts & { call: { executionId: string } };

const isAwaited = ({ task, call }: ExecutionFacts, what: Wait["for"]): boolean =>
  task.wait?.for === what && latestExecution(task).executionId === call.executionId;

const executionUnknown = unknown(
  "execution.unknown",
  "The execution must be one of this tenant's, and of the task if the call names one.",
);

const unlessLive: Row<ExecutionFacts>[] = [
  refused(
    "execution.over",
    "An earlier attempt, or one that has given its result, changes nothing.",
    (facts) => !isAwaited(facts, "worker"),
  ),
  waitExpired,
];

const unlessRunning: Row<ExecutionFacts>[] = [
  ...unlessLive,
  refused(
    "execution.not-started",
    "A CLAIMED execution must be started first.",
    ({ task }) => latestExecution(task).state === "CLAIMED",
  ),
];

export const startExecution: Table<"startExecution"> = table(
  (state: State, tenantId: string, executionId: string) => aboutExecution(state, { tenantId, executionId }),
  [
    executionUnknown,
    taskFinal,
    ...unlessLive,
    refused(
      "execution.already-started",
      "Only one worker may start an execution.",
      ({ task }) => latestExecution(task).state === "RUNNING",
    ),
    changesTask(
      "execution.started",
      "A CLAIMED execution becomes RUNNING, and keeps its deadline.",
      otherwise,
      (turn) => updateExecution(turn, { state: "RUNNING" }),
    ),
  ],
);

export const callTool: Table<"callTool"> = table(aboutExecution<ToolCall>, [
  executionUnknown,
  taskFinal,
  ...unlessRunning,
  repeated(
    "tool.repeated",
    "An execution makes one tool call for each `callId` and for each `idempotencyKey`.",
    ({ task, call }) =>
      latestExecution(task).calls.some(
        ({ callId, idempotencyKey }) => callId === call.callId || idempotencyKey === call.idempotencyKey,
      ) && [],
  ),
  refused(
    "tool.forbidden",
    "The tool must be in the role's `toolPermissions`.",
    ({ tenant, task, call }) => !roleOf(tenant, task)!.toolPermissions.includes(call.toolCode),
  ),
  refused(
    "tool.over-budget",
    "A task makes at most `maxToolCalls` tool calls, over all its executions.",
    ({ task }) => task.toolCallsLeft === 0,
  ),
  changesTask(
    "tool.called",
    "A permitted tool call is counted, and returned as an effect.",
    otherwise,
    (turn, { task, call }) => {
      const { callId, idempotencyKey } = call;
      updateExecution(turn, { calls: [...latestExecution(task).calls, { callId, idempotencyKey, answered: false }] });
      turn.task.toolCallsLeft--;
      turn.effects.push({ type: "CALL_TOOL", call });
    },
  ),
]);

function markAnswered(turn: TaskTurn, { callId }: ToolResult): void {
  const { calls } = latestExecution(turn.task);
  updateExecution(turn, { calls: calls.map((call) => (call.callId === callId ? { ...call, answered: true } : call)) });
}

export const reportTool: Table<"reportTool"> = table(aboutExecution<ToolResult>, [
  executionUnknown,
  taskFinal,
  ...unlessRunning,
  refused(
    "tool.not-awaited",
    "A tool result must answer a call of this execution that has no answer yet.",
    ({ task, call }) =>
      !latestExecution(task).calls.some(({ callId, answered }) => callId === call.callId && !answered),
  ),
  changesTask(
    "tool.outcome-unknown",
    "An UNKNOWN tool result makes the execution UNKNOWN, and its skill's `sideEffect` says what follows.",
    ({ call }) => call.status === "UNKNOWN",
    loseAttempt,
  ),
  changesTask(
    "tool.answered",
    "After a tool's SUCCESS or ERROR the execution goes on RUNNING.",
    otherwise,
    (turn, { call }) => markAnswered(turn, call),
  ),
]);

function storesResult(
  id: string,
  sentence: string,
  when: (result: TaskResult) => boolean,
  act: (turn: TaskTurn, result: TaskResult) => void,
): Row<TaskFacts & { call: TaskResult }> {
  return changesTask(
    id,
    sentence,
    ({ call }) => when(call),
    (turn, { task, call }) => {
      turn.task.results = [...task.results, call];
      act(turn, call);
    },
  );
}

function reviewResult(turn: TaskTurn, { data }: TaskResult): void {
  updateExecution(turn, { state: "SUCCEEDED" });
  askReview(turn, data);
}

export const submitResult: Table<"submitResult"> = table(aboutExecution<TaskResult>, [
  executionUnknown,
  repeated(
    "result.repeated",
    "A `resultId` that the tenant has stored changes nothing.",
    ({ tenant, call }) =>
      tenant.tasks.some(({ results }) => results.some(({ resultId }) => resultId === call.resultId)) && [],
  ),
  refused("result.late", "A result for a task that is cancelled, or otherwise final, changes nothing.", ({ task }) =>
    isFinal(task),
  ),
  ...unlessRunning,
  storesResult(
    "result.stored",
    "A SUCCESS result is stored and ends the deadline, but counts only once it is validated.",
    ({ status }) => status === "SUCCESS",
    ({ task }) => {
      task.wait = { for: "validation" };
    },
  ),
  storesResult(
    "result.needs-input",
    "NEEDS_INPUT ends the execution, and waits for input under the node's id.",
    ({ status }) => status === "NEEDS_INPUT",
    (turn, { data }) => {
      updateExecution(turn, { state: "SUCCEEDED" });
      askInput(turn, turn.task.visit!.node.id, data);
    },
  ),
  storesResult(
    "result.needs-review",
    "NEEDS_REVIEW ends the execution, and opens a review of the result's data.",
    ({ status }) => status === "NEEDS_REVIEW",
    reviewResult,
  ),
  storesResult(
    "result.retryable",
    "A FAILED result with errors, all retryable, is retried while attempts remain.",
    ({ errors }) => errors.length > 0 && errors.every(({ retryable }) => retryable),
    failAttempt,
  ),
  storesResult(
    "result.failed",
    "Any other FAILED result is not retried: the node takes `failure`.",
    otherwise,
    (turn) => {
      updateExecution(turn, { state: "FAILED" });
      leave(turn, "failure");
    },
  ),
]);

export const validateResult: Table<"validateResult"> = table(aboutResult<ValidationDecision>, [
  unknown("result.unknown", "The result must be one that this tenant has stored."),
  taskFinal,
  refused(
    "validation.not-awaited",
    "Only a SUCCESS result is validated, and only once.",
    ({ task, call }) => task.wait?.for !== "validation" || task.results.at(-1)!.resultId !== call.resultId,
  ),
  changesTask(
    "validation.accepted",
    "ACCEPT ends the execution, and the node takes `success` with `acceptedData`.",
    ({ call }) => call.verdict === "ACCEPT",
    (turn, { call }) => succeedAttempt(turn, call.acceptedData),
  ),
  changesTask(
    "validation.review",
    "REVIEW ends the execution, and opens a review of the result's own data.",
    ({ call }) => call.verdict === "REVIEW",
    (turn, { task }) => reviewResult(turn, task.results.at(-1)!),
  ),
  changesTask(
    "validation.rejected",
    "REJECT fails the attempt, which is retried while attempts remain.",
    otherwise,
    failAttempt,
  ),
]);

export const reconcileExecution: Table<"reconcileExecution"> = table(aboutExecution<Reconciliation>, [
  executionUnknown,
  taskFinal,
  refused(
    "reconcile.not-awaited",
    "Only the UNKNOWN execution of a RECONCILE skill is reconciled, and only once.",
    (facts) => !isAwaited(facts, "reconciliation"),
  ),
  changesTask(
    "reconcile.took-effect",
    "An execution that took effect has SUCCEEDED: the node takes `success` with the given data.",
    ({ call }) => call.tookEffect,
    (turn, { call }) => succeedAttempt(turn, call.data),
  ),
  changesTask(
    "reconcile.no-effect",
    "An execution that had no effect has FAILED, and is retried while attempts remain.",
    otherwise,
    failAttempt,
  ),
]);
