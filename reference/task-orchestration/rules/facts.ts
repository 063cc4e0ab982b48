import { type State, type Task, type Tenant, tenantOf } from "../state.js";

export interface TaskFacts {
  tenant: Tenant;
  task: Task;
}

type About<Ids> = <Call extends Ids & { tenantId: string }>(
  state: State,
  call: Call,
) => (TaskFacts & { call: Call }) | undefined;

/** Makes a look-up for the facts of a call: the call itself, its tenant, and the task that owns what it names. */
function about<Ids>(owns: (task: Task, ids: Ids) => boolean): About<Ids> {
  return (state, call) => {
    const tenant = tenantOf(state, call.tenantId);
    const task = tenant.tasks.find((candidate) => owns(candidate, call));
    return task && { tenant, task, call };
  };
}

export const aboutTask = about<{ taskId: string }>(({ envelope }, { taskId }) => envelope.taskId === taskId);

export const aboutExecution = about<{ executionId: string; taskId?: string }>(
  ({ envelope, executions }, { executionId, taskId = envelope.taskId }) =>
    taskId === envelope.taskId && executions.some((execution) => execution.executionId === executionId),
);

export const aboutResult = about<{ resultId: string }>(({ results }, { resultId }) =>
  results.some((result) => result.resultId === resultId),
);

export const aboutReview = about<{ reviewId: string }>(({ reviewIds }, { reviewId }) => reviewIds.includes(reviewId));

export const aboutDelivery = about<{ commandId: string }>(({ deliveries }, { commandId }) =>
  deliveries.some(({ command }) => command.commandId === commandId),
);
