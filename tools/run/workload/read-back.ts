import { setTimeout as sleep } from "node:timers/promises";
import type { Contract } from "../../contract/contract.js";
import { jsonText } from "../../json/text.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import type { Session } from "../session.js";

export const paramsOf = ({ operations }: Contract, name: string): Operation["params"] =>
  (operations.get(name) as Operation).params;

/**
 * Reads of everything that a case has written: those that it has made, those that the reference names, and each of
 * `reads` with the arguments that another call gave to the same parameters, or with an id that was handed out.
 */
export function readsOf({ harness: { contract }, entries, judge, state }: Session, reads: readonly string[]): Call[] {
  const { model } = contract;
  const calls = reads.flatMap((operation): Call[] => {
    const wanted = paramsOf(contract, operation).filter(({ required }) => required);
    const borrowed = entries.map((entry) => {
      if (entry.operation === operation) return entry.args;
      const params = paramsOf(contract, entry.operation);
      return wanted.map(({ name }) => entry.args[params.findIndex((param) => param.name === name)]);
    });
    const byId = wanted.length === 1 ? judge.bindings.map(({ value }) => [value]) : [];
    return [...borrowed, ...byId].map((args) => ({ operation, args }));
  });
  const named = model.guard("reads", () => model.reference.reads?.(state) ?? []);
  const wellFormed = [...named.filter(({ operation }) => reads.includes(operation)), ...calls].filter(
    contract.isWellFormed,
  );
  return [...new Map(wellFormed.map((call) => [jsonText(call), call])).values()];
}

/** Reads everything that a case has written, again after each pause while the outcome is unknown. Gives a read that stayed so. */
export async function readBack(
  session: Session,
  reads: readonly string[],
  pausesMs: readonly number[],
): Promise<Call | undefined> {
  for (const call of readsOf(session, reads)) {
    for (let tries = 0; (await session.resumed(() => session.call(call)))?.unknown; tries++) {
      if (tries === pausesMs.length) return call;
      await sleep(pausesMs[tries]);
    }
  }
  return undefined;
}
