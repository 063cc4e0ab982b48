import type { Contract } from "../../contract/contract.js";
import { freeze } from "../../model/freeze.js";
import type { Model } from "../../model/model.js";

type Step = Parameters<Model["checkInvariants"]>[2];

/** Every invariant that a step breaks. The model itself stops at the first. */
export function brokenBy(model: Model, before: unknown, after: unknown, step?: Step): string[] {
  return Object.entries(model.reference.invariants ?? {})
    .filter(([name, holds]) => !model.guard(`the invariant "${name}"`, () => holds(before, after, step)))
    .map(([name]) => name);
}

/** The contract with only this invariant enforced, or none, so that one that is broken does not hide the others. */
export function enforcing(contract: Contract, invariant?: string): Contract {
  function relaxed(model: Model): Model {
    function checkInvariants(before: unknown, after: unknown, step?: Step): void {
      if (invariant !== undefined && brokenBy(model, before, after, step).includes(invariant))
        throw model.fault(`it breaks the invariant "${invariant}".`);
    }
    function restart(state: unknown, now: number): unknown[] {
      const states = model.guard("restart", () => (model.reference.restart?.(state, now) ?? [state]).map(freeze));
      if (states.length === 0) throw model.fault("restart gives no state.");
      for (const after of states) checkInvariants(state, after);
      return states;
    }
    return { ...model, checkInvariants, restart };
  }
  return { ...contract, model: relaxed(contract.model), fastModel: relaxed(contract.fastModel) };
}
