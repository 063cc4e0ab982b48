import type { Data } from "../../../generated/task-orchestration/index.js";
import type { Execution, Task } from "../state.js";
import { leave } from "./flow.js";
import { moveTo, type TaskTurn } from "./turn.js";
import { resume, skillOf } from "./waits.js";

export const latestExecution = ({ executions }: Task): Execution => executions.at(-1)!;

export function updateExecution({ task }: TaskTurn, change: Partial<Execution>): void {
  task.executions = task.executions.with(-1, { ...latestExecution(task), ...change });
}

function waitToRetry(turn: TaskTurn, first: "retry" | "reconciliation"): void {
  resume(turn);
  moveTo(turn, "RETRY_WAIT");
  turn.task.wait = { for: first };
}

function retryOrGiveUp(turn: TaskTurn): void {
  const { task, tenant } = turn;
  if (latestExecution(task).attempt < skillOf(tenant, task).maxAttempts) waitToRetry(turn, "retry");
  else leave(turn, "failure");
}

export function succeedAttempt(turn: TaskTurn, output: Data): void {
  updateExecution(turn, { state: "SUCCEEDED" });
  leave(turn, "success", output);
}

export function failAttempt(turn: TaskTurn): void {
  updateExecution(turn, { state: "FAILED" });
  retryOrGiveUp(turn);
}

/** Nobody knows what the attempt did, so it is repeated only where that can do no harm. */
export function loseAttempt(turn: TaskTurn): void {
  updateExecution(turn, { state: "UNKNOWN" });
  if (skillOf(turn.tenant, turn.task).sideEffect === "RECONCILE") waitToRetry(turn, "reconciliation");
  else retryOrGiveUp(turn);
}
