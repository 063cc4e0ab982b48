import { jsonText } from "../../json/text.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import type { Session } from "../session.js";

/**
 * Reads of everything that a case has written: those that it has made, those that the reference names, and each of
 * `reads` with the arguments that another call gave to the same parameters, or with an id that was handed out.
 */
export function readBackOf(
  { harness: { contract }, entries, bindings, state }: Session,
  reads: readonly string[],
): Call[] {
  const { model, operations } = contract;
  const paramsOf = (name: string): Operation["params"] => (operations.get(name) as Operation).params;
  const calls = reads.flatMap((operation): Call[] => {
    const wanted = paramsOf(operation).filter(({ required }) => required);
    const borrowed = entries.map((entry) => {
      if (entry.operation === operation) return entry.args;
      const params = paramsOf(entry.operation);
      return wanted.map(({ name }) => entry.args[params.findIndex((param) => param.name === name)]);
    });
    const byId = wanted.length === 1 ? bindings.map(({ value }) => [value]) : [];
    return [...borrowed, ...byId].map((args) => ({ operation, args }));
  });
  const named = model.guard("reads", () => model.reference.reads?.(state) ?? []);
  const wellFormed = [...named.filter(({ operation }) => reads.includes(operation)), ...calls].filter(
    contract.isWellFormed,
  );
  return [...new Map(wellFormed.map((call) => [jsonText(call), call])).values()];
}
