import type {
  Data,
  DelegateNode,
  ExecutionPlan,
  FlowGraph,
  FlowNode,
} from "../../../generated/task-orchestration/index.js";
import { edgeFrom } from "../graph-problems.js";
import { taskOf, type Tenant, versionOf } from "../state.js";
import { assignTask } from "./create.js";
import { chosenOutcome, mappedInput } from "./paths.js";
import { deadlineIn, moveTo, type TaskTurn, turnTo } from "./turn.js";
import { askInput, askReview, claim, resume } from "./waits.js";

/** A SKILL plan runs as the smallest flow around its skill. */
function graphOf({ flows }: Tenant, { mode, targetCode, targetVersion }: ExecutionPlan): FlowGraph {
  if (mode === "FLOW") return versionOf(flows, targetCode, targetVersion)!.config.graph;
  return {
    schemaVersion: "2.0",
    nodes: [
      { id: "start", type: "start", config: {} },
      { id: "skill", type: "skill", config: { skillCode: targetCode, skillVersion: targetVersion } },
      { id: "end", type: "end", config: {} },
    ],
    edges: [
      { from: "start", outcome: "success", to: "skill" },
      { from: "skill", outcome: "success", to: "end" },
    ],
  };
}

export function start(turn: TaskTurn): void {
  const plan = turn.task.plan!;
  const first = graphOf(turn.tenant, plan).nodes.find(({ type }) => type === "start")!;
  enter(turn, first, plan.input);
}

/** Walks on until a node waits or the task ends. One must: a sound graph has no cycle of conditions alone. */
function enter(turn: TaskTurn, node: FlowNode, handedOn: Data): void {
  const { task } = turn;
  const input = node.inputMapping ? mappedInput(task, node.inputMapping) : handedOn;
  task.visit = { node, input };
  switch (node.type) {
    case "start":
      return leave(turn, "success");
    case "condition":
      return leave(turn, chosenOutcome(task, node.config));
    case "skill":
      return claim(turn);
    case "delegate_task":
      return delegate(turn, node.config, input);
    case "wait_input":
      return askInput(turn, node.config.correlationKey, input, deadlineIn(turn, node.config.timeoutSeconds));
    case "human_review":
      return askReview(turn, input, deadlineIn(turn, node.config.timeoutSeconds));
    case "end":
      return finish(turn, "SUCCEEDED", input);
  }
}

/** Leaves the present node by an outcome. A node that made no output hands on its input. */
export function leave(turn: TaskTurn, outcome: string, output: Data = turn.task.visit!.input): void {
  const { task, tenant } = turn;
  const { id } = task.visit!.node;
  const { nodes, edges } = graphOf(tenant, task.plan!);
  const edge = edgeFrom(edges, id, outcome);
  const next = nodes.find((node) => node.id === edge?.to);
  resume(turn);
  task.outputs = { ...task.outputs, [id]: output };
  if (next) enter(turn, next, output);
  else finish(turn, "FAILED");
}

function delegate(turn: TaskTurn, { taskType, roleCode }: DelegateNode["config"], input: Data): void {
  const { envelope } = turn.task;
  const taskId = assignTask(turn, { ...envelope, taskType, roleCode, input, parentTaskId: envelope.taskId });
  turn.task.wait = { for: "child", taskId };
}

/** Ends the task, cancels a child that it was waiting for, and resumes a parent that was waiting for it. */
export function finish(turn: TaskTurn, state: "SUCCEEDED" | "FAILED" | "CANCELLED", output?: Data): void {
  const { task, tenant } = turn;
  const child = task.wait?.for === "child" && taskOf(tenant, task.wait.taskId);
  const parent = tenant.tasks.find(({ wait }) => wait?.for === "child" && wait.taskId === task.envelope.taskId);
  task.wait = null;
  moveTo(turn, state, output);
  if (child) finish(turnTo(turn, child), "CANCELLED");
  if (parent) leave(turnTo(turn, parent), state === "SUCCEEDED" ? "success" : "failure", output);
}
