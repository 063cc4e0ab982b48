import type { Called } from "../../check/log.js";
import type { Plan, PlannedCall, PlannedStep } from "../../fuzz/plan.js";
import type { Session } from "../session.js";

/** Past this many steps, trying each one costs more than it gives. */
const SHORT = 20;

function planOf({ log, start, stop }: Session): Plan | undefined {
  const planned = ({ entry: { operation, args, now }, effect }: Called): PlannedCall => ({
    kind: "call",
    call: { operation, args },
    now,
    rule: effect?.outcome.rule.id ?? (stop?.kind === "violation" ? stop.rule : ""),
    shows: effect?.bindings.map(({ path, value }) => [path, value]) ?? [],
  });
  const steps: PlannedStep[] = [];
  for (const logged of log) {
    if (logged.kind === "crash") return undefined;
    if (logged.kind === "call") steps.push(planned(logged));
    else if (logged.kind === "advance") steps.push({ kind: "wait", ms: logged.ms });
    else {
      const clients = [...new Set(logged.calls.map(({ client }) => client))];
      steps.push({
        kind: "race",
        clients: clients.map((id) => logged.calls.filter(({ client }) => client === id).map(planned)),
      });
    }
  }
  return { start, steps };
}

/**
 * The session with one step left out, as plans whose calls are aimed again at the rules that they reached. So a version,
 * an amount or an id that depended on the lost step is made to fit.
 */
export function* plansWithoutOneStep(session: Session): Iterable<Plan> {
  const plan = session.log.length <= SHORT ? planOf(session) : undefined;
  for (let index = (plan?.steps.length ?? 0) - 2; plan && index >= 0; index--)
    yield { ...plan, steps: plan.steps.toSpliced(index, 1), diverges: true };
}
