import type { Draw, Reference } from "assay-contracts";
import type {
  Data,
  Error as Failure,
  Implementation,
  TaskEnvelope,
} from "../../../generated/task-orchestration/index.js";
import type { State, Task } from "../state.js";

export type TaskDraw = Draw<State>;
export type Draws = NonNullable<Reference<Implementation, State>["draw"]>;
export type Header = Pick<TaskEnvelope, "schemaVersion" | "tenantId" | "traceId">;

const TENANTS = ["aaaaaaaa-0000-4000-8000-00000000aaaa", "bbbbbbbb-0000-4000-8000-00000000bbbb"] as const;

/** Drops the draw unless the condition holds, so that the run's steps go where they lead somewhere. */
export function onlyIf({ pick }: TaskDraw, condition: boolean): void {
  pick(condition ? [condition] : []);
}

export function drawTenantId({ chance }: TaskDraw): string {
  return TENANTS[chance(0.92) ? 0 : 1];
}

export function drawUuid({ integer }: TaskDraw): string {
  return `dddddddd-0000-4000-8000-${integer(0x10000000, 0x7fffffff).toString(16).padStart(12, "0")}`;
}

/** The keys that every document begins with. Now and then the tenant is not the one that owns the rest. */
export function drawHeader(draw: TaskDraw, tenantId: string): Header {
  return {
    schemaVersion: "2.0",
    tenantId: draw.chance(0.03) ? draw.pick(TENANTS) : tenantId,
    traceId: draw.name("trace"),
  };
}

/** Mostly a task that the call suits. */
export function drawTask({ state, pick, chance }: TaskDraw, suits: (task: Task) => unknown): Task {
  const tasks = state.flatMap((tenant) => tenant.tasks);
  return pick(chance(0.1) ? tasks : tasks.filter(suits));
}

/** Mostly the latest, which is the one that counts. */
export function drawLatest<Item>({ pick, chance }: TaskDraw, items: Item[]): Item {
  return pick(chance(0.85) ? items.slice(-1) : items);
}

/** Few enough that guards often hold, and close enough that a loose comparison is seen. */
export const VALUES = ["a", "a", "b", 1, "1", 0, false, null, ["a"], { k: "a", j: 1 }, { j: 1, k: "a" }];

export function drawData({ pick, chance, json }: TaskDraw): Data {
  return { ...(chance(0.8) && { k: pick(VALUES) }), ...(chance(0.2) && { j: json() }) };
}

export function drawFailure({ chance }: TaskDraw): Failure {
  return { code: "E", message: "failed", retryable: chance(0.8), details: [] };
}
