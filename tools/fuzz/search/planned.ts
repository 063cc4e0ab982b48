import { partsOf } from "../../json/walk.js";
import { ReferenceFault } from "../../model/fault.js";
import type { Plan, PlannedCall, PlannedStep } from "../plan.js";
import { FailedTrial, type Trial } from "./simulator.js";

/** The way to a call on which the reference failed. It may have been tried in a state that no run was in. */
function planTo({ call, before, fault }: FailedTrial): Plan {
  const writes: Trial[] = [];
  for (let trial = before.madeBy; trial; trial = trial.before.madeBy) writes.unshift(trial);
  const calls = writes.map((trial): PlannedCall => {
    const shows = partsOf(trial.permitted[0].reply).filter(({ value }) => trial.issued.includes(value));
    return {
      kind: "call",
      call: trial.call,
      now: trial.before.now,
      rule: trial.rule.id,
      shows: shows.map(({ path, value }) => [path, value]),
    };
  });
  calls.push({ kind: "call", call, now: before.now, rule: "", shows: [] });
  const steps = calls.flatMap((step, i): PlannedStep[] => {
    const ms = step.now - (calls[i - 1] ?? step).now;
    return ms > 0 ? [{ kind: "wait", ms }, step] : [step];
  });
  return { start: (calls[0] as PlannedCall).now, steps, fault };
}

/** The plan that `make` leaves in `steps`. If the reference fails, it is one that shows how. */
export function planned(start: number, steps: PlannedStep[], make: () => void): Plan {
  try {
    make();
    return { start, steps };
  } catch (error) {
    if (error instanceof FailedTrial) return planTo(error);
    if (error instanceof ReferenceFault) return { start, steps, fault: error };
    throw error;
  }
}
