import type { Contract } from "../../contract/contract.js";
import type { Random } from "../../json/random.js";
import { valueAt, withValueAt } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import { faultsOf, type SchemaFault } from "../../sample/faults.js";
import type { Operation } from "../../schema/manifest.js";
import { drawValid } from "../values/hints.js";

/** One way in which one argument can break its schema. */
export interface ArgumentFault {
  operation: Operation;
  index: number;
  fault: SchemaFault;
}

export function argumentFaultsOf(
  { manifest: { bundle } }: Contract,
  operations: readonly Operation[],
): ArgumentFault[] {
  return operations.flatMap((operation) =>
    operation.params.flatMap(({ definition }, index) =>
      faultsOf(bundle, definition)
        .filter(({ laps }) => laps === 0)
        .map((fault) => ({ operation, index, fault })),
    ),
  );
}

/** A call with that fault and no other. It keeps what it can of `right`, so that a lax implementation would act on it. */
export function malformedCall(
  contract: Contract,
  random: Random,
  { operation, index, fault }: ArgumentFault,
  right: readonly unknown[] = [],
): Call | undefined {
  const { definition } = operation.params[index] as Operation["params"][number];
  const whole = fault.resolve()?.draw(random, fault.path.length + 1);
  if (whole === undefined || contract.is(definition, whole)) return undefined;
  const args = operation.params
    .slice(0, Math.max(index + 1, right.length, operation.params.findLastIndex(({ required }) => required) + 1))
    .map((param, i) => (i < right.length ? right[i] : drawValid(contract, random, param.definition)));
  const holder = valueAt(args[index], fault.path.slice(0, -1));
  const fits = fault.path.length > 0 && typeof holder === "object" && holder !== null;
  const grafted = fits ? withValueAt(args[index], fault.path, valueAt(whole, fault.path)) : whole;
  const issues = (value: unknown): string =>
    contract
      .issuesOf(definition, value)
      .map(({ message }) => message)
      .join();
  return { operation: operation.name, args: args.with(index, issues(grafted) === issues(whole) ? grafted : whole) };
}
