import { jsonEqual, valueAt } from "assay-contracts";
import type { ConditionNode, Data, Guard, InputMapping } from "../../../generated/task-orchestration/index.js";
import type { Task } from "../state.js";

/** Undefined where the path leads nowhere. */
function read({ envelope, plan, outputs }: Task, path: string): unknown {
  return valueAt({ task: envelope, input: plan!.input, nodes: outputs }, path.split("."));
}

export function mappedInput(task: Task, mapping: InputMapping): Data {
  const entries = Object.entries(mapping).map(([key, path]) => [key, read(task, path)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function holds(task: Task, { path, operator, value }: Guard["test"]): boolean {
  const found = read(task, path);
  if (operator === "exists") return found !== undefined;
  const wanted = operator === "in" ? (value as unknown[]) : [value];
  return wanted.some((item) => jsonEqual(item, found));
}

export function chosenOutcome(task: Task, { guards, defaultOutcome }: ConditionNode["config"]): string {
  return guards.find(({ test }) => holds(task, test))?.outcome ?? defaultOutcome;
}
