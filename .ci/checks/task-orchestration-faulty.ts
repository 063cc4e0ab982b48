// The reference as a module, with the fault that FAULT names. Each distorts what the rules get to see of one operation.
import { appendFileSync } from "node:fs";
import type { ReviewDecision, TaskResult } from "../../generated/task-orchestration/index.js";
import { type State, stateOf, type Task } from "../../reference/task-orchestration/state.js";
import { loadContract } from "../../tools/contract/load.js";
import { type Call, replyOf } from "../../tools/model/model.js";
import type { Choices } from "../../tools/model/placeholder.js";

type Fault = (state: State, call: Call) => [State, Call] | false;

const tasksOf = (state: State): Task[] => state.flatMap(({ tasks }) => tasks);

const withTasks = (state: State, change: (task: Task) => Task): State =>
  state.map((tenant) => ({ ...tenant, tasks: tenant.tasks.map(change) }));

const FAULTS: Record<string, Fault> = {
  resend(state, call) {
    const requeue = (task: Task): Task => ({
      ...task,
      deliveries: task.deliveries.map(({ command, receipt }) => {
        const isLost = receipt.status === "UNKNOWN" && command.commandId === call.args[1];
        return { command, receipt: isLost ? { ...receipt, status: "ACCEPTED" } : receipt };
      }),
    });
    return call.operation === "sendDelivery" && [withTasks(state, requeue), call];
  },
  "stale-review"(state, { operation, args }) {
    const [tenantId, decision] = args as [string, ReviewDecision];
    const task = operation === "decideReview" && tasksOf(state).find((t) => t.reviewIds.includes(decision.reviewId));
    return !!task && [state, { operation, args: [tenantId, { ...decision, expectedVersion: task.trail.length }] }];
  },
  revive(state, call) {
    const revive = (task: Task): Task => {
      const latest = task.executions.at(-1);
      const isLate = latest?.state === "RUNNING" && latest.executionId === (call.args[0] as TaskResult).executionId;
      if (!isLate || stateOf(task) !== "CANCELLED") return task;
      return { ...task, trail: task.trail.slice(0, -1), wait: { for: "worker" } };
    };
    return call.operation === "submitResult" && [withTasks(state, revive), call];
  },
};

const { FAULT = "", REACHED } = process.env;
const contract = await loadContract("task-orchestration");
const reached = new Set<string>();

/** Notes each state that a task rests in, and each type of node that a task has entered in a generated flow. */
function noteReach(state: State, file: string): void {
  for (const { tasks, flows } of state) {
    for (const task of tasks) {
      const flow = flows.find(({ code }) => task.plan?.mode === "FLOW" && code === task.plan.targetCode);
      const entered = flow?.config.graph.nodes.filter(({ id }) => id === task.visit?.node.id || id in task.outputs);
      for (const name of [stateOf(task), ...(entered ?? []).map(({ type }) => type)]) {
        if (!reached.has(name)) appendFileSync(file, `${name}\n`);
        reached.add(name);
      }
    }
  }
}

export default function create({ clock }: { clock: () => number }): object {
  let state: State = [];
  let serial = 0;
  const choices: Choices = {
    fresh: (kind, options) => options?.example?.(++serial) ?? `${kind}-${++serial}`,
    free: (example) => example,
  };
  function answer(call: Call): unknown {
    const [seenState, seenCall] = (contract.isWellFormed(call) && FAULTS[FAULT]?.(state, call)) || [state, call];
    const [outcome] = contract.model.step(seenState, seenCall, clock(), choices);
    if (outcome.throws) throw new Error(outcome.rule.sentence);
    if (outcome.next !== seenState) state = outcome.next as State;
    if (REACHED) noteReach(state, REACHED);
    return replyOf(outcome);
  }
  const operations = [...contract.operations.keys()];
  return Object.fromEntries(
    operations.map((operation) => [operation, (...args: unknown[]) => answer({ operation, args })]),
  );
}
