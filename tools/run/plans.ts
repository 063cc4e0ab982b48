import type { Plan, PlannedCall, PlannedStep } from "../fuzz/plan.js";
import type { Random } from "../json/random.js";
import type { Harness } from "./session.js";
import { overlapsWaits } from "./side-by-side.js";

// Plans are made for a virtual clock and an empty implementation. These fit one to an implementation that is live.

export function callsOf(step: PlannedStep): PlannedCall[] {
  if (step.kind === "call") return [step];
  return step.kind === "race" ? step.clients.flat() : step.kind === "kill" ? [step.during] : [];
}

/** The longest wait, and so the longest duration worth generating. Undefined on a virtual clock. */
export function longestWaitOf({ target: { mode }, sharing }: Harness): number | undefined {
  if (mode?.skewMs === undefined) return undefined;
  return Math.max(overlapsWaits(mode, sharing) ? 1600 : 250, 12 * mode.skewMs);
}

/** The plan without the steps that call any other operation. */
export function withOnly(plan: Plan, isAllowed: (operation: string) => boolean): Plan {
  const steps = plan.steps.filter((step) => callsOf(step).every(({ call }) => isAllowed(call.operation)));
  return steps.length === plan.steps.length ? plan : { ...plan, steps, diverges: true };
}

/**
 * On its own clock an implementation may answer either way near a deadline. So a wait that stops just short of one ends
 * clearly before it, and any other clearly after. Waits past `budgetMs` in all are left out.
 */
export function withRealWaits(plan: Plan, skewMs: number, budgetMs: number, random: Random): Plan {
  const margin = 2 * skewMs + 10;
  const waits = plan.steps.filter((step) => step.kind === "wait");
  let [left, ahead, diverges] = [budgetMs, 0, plan.diverges];
  const steps = plan.steps.flatMap((step): PlannedStep[] => {
    if (step.kind !== "wait") return [step];
    const next = waits[waits.indexOf(step) + 1];
    const stopsShort = step.ms > 2 * margin && (next?.ms === 1 || random.chance(0.1));
    const ms = stopsShort ? step.ms - margin : step.ms + margin + ahead;
    if (ms > left) return ((diverges = true), []);
    [left, ahead] = [left - ms, stopsShort ? margin : 0];
    return [{ kind: "wait", ms }];
  });
  return { ...plan, steps, diverges };
}
