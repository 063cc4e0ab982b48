import type {
  Catalog,
  Data,
  DeliveryReceipt,
  ExecutionPlan,
  ExecutionSummary,
  FlowNode,
  InboundEvent,
  OutboundCommand,
  RoleConfig,
  TaskDetail,
  TaskEnvelope,
  TaskResult,
  TaskState,
  VersionedCode,
} from "../../generated/task-orchestration/index.js";

export type State = readonly Tenant[];

export interface Tenant extends Catalog {
  inbox: InboundEvent[];
  decisions: { decisionId: string; eventId: string; taskIds: string[] }[];
  tasks: Task[];
}

export interface Task {
  envelope: TaskEnvelope;
  /** Every state that it has entered. The last is its state, and their number its version. */
  trail: TaskState[];
  plan: ExecutionPlan | null;
  toolCallsLeft: number;
  /** The node at which it stands, and that node's input. */
  visit: { node: FlowNode; input: Data } | null;
  wait: Wait | null;
  /** The latest output of each node that it has left. */
  outputs: Record<string, Data>;
  executions: Execution[];
  results: TaskResult[];
  reviewIds: string[];
  deliveries: Delivery[];
}

/** The one thing that a started, open task waits for. It concerns the task's latest execution, result or review. */
export type Wait = { deadline?: number } & (
  | { for: "worker" | "validation" | "retry" | "reconciliation" }
  | { for: "input"; correlationKey: string }
  | { for: "review"; data: Data }
  | { for: "child"; taskId: string }
);

export interface Execution extends ExecutionSummary {
  idempotencyKey: string;
  calls: { callId: string; idempotencyKey: string; answered: boolean }[];
}

export interface Delivery {
  command: OutboundCommand;
  receipt: DeliveryReceipt;
}

/** The only way from the state to a tenant's data, so that no rule can touch another's. */
export function tenantOf(state: State, tenantId: string): Tenant {
  const found = state.find((tenant) => tenant.tenantId === tenantId);
  return found ?? { tenantId, roles: [], skills: [], flows: [], inbox: [], decisions: [], tasks: [] };
}

export function taskOf({ tasks }: Tenant, taskId: string | null): Task | undefined {
  return tasks.find(({ envelope }) => envelope.taskId === taskId);
}

export function versionOf<Item extends VersionedCode>(items: Item[], code: string, version: number): Item | undefined {
  return items.find((item) => item.code === code && item.version === version);
}

export function latestVersion(items: VersionedCode[], code: string): number | undefined {
  const versions = items.filter((item) => item.code === code).map(({ version }) => version);
  return versions.length > 0 ? Math.max(...versions) : undefined;
}

export function roleOf({ roles }: Tenant, { envelope }: Task): RoleConfig | undefined {
  return versionOf(roles, envelope.roleCode, envelope.roleVersion)?.config;
}

export const stateOf = ({ trail }: Task): TaskState => trail.at(-1)!;

export const isFinal = (task: Task): boolean => ["SUCCEEDED", "FAILED", "CANCELLED"].includes(stateOf(task));

export const isOverdue = ({ wait }: Task, now: number): boolean => now >= (wait?.deadline ?? Infinity);

export function detailOf(task: Task): TaskDetail {
  const { envelope, plan, results, reviewIds } = task;
  return {
    envelope,
    state: stateOf(task),
    version: task.trail.length,
    plan,
    executions: task.executions.map(({ executionId, nodeId, attempt, state }) => ({
      executionId,
      nodeId,
      attempt,
      state,
    })),
    results,
    reviewIds,
    deliveries: task.deliveries.map(({ receipt }) => receipt),
  };
}
