import type { CallStep, CaseFile, Sequence, ShapeCase, StateCase, Step } from "../../generated/assay/index.js";
import { type Contract, operationAnswering } from "../contract/contract.js";
import { comparable, fromBigInt, isNumber } from "../json/number.js";
import { childOf, type Path } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import type { Call } from "../model/model.js";
import { applyPatches } from "./patch.js";

/** A written case with all that it needs from its file, as plain data. */
export type Case =
  | ({ layer: "shape"; schemaOnly?: true } & ShapeCase)
  | ({ layer: "state"; world: unknown } & StateCase)
  | ({ layer: "sequence"; samples: Record<string, unknown> } & Sequence);

export type CaseIn<Layer extends Case["layer"]> = Extract<Case, { layer: Layer }>;

export const DEFAULT_START: number = Date.UTC(2026, 0, 1);

/** The steps with each `repeat` written out, and where each stands in the list. */
export function unroll(steps: readonly Step[]): { step: Step; path: Path }[] {
  return steps.flatMap((step, index) => {
    if (step.repeat === undefined) return [{ step, path: [index] }];
    return Array.from({ length: step.repeat }, (_, round) =>
      step.steps.map((inner, i) => ({ step: numbered(inner, round + 1), path: [index, "steps", i] })),
    ).flat();
  });
}

function numbered(step: Step, round: number): Step {
  return mapParts(step, (part) => {
    const base = childOf(part, "$numbered");
    if (typeof base === "string") return base + String(round).padStart(4, "0");
    if (!isNumber(base)) return undefined;
    const isInteger = typeof base === "bigint" || Number.isInteger(base);
    return isInteger ? fromBigInt(BigInt(comparable(base)) + BigInt(round)) : base + round;
  }) as Step;
}

/** Each call of a step, and where it stands in the step. */
export function callsIn(step: Step): { call: CallStep; path: Path }[] {
  if (step.call !== undefined) return [{ call: step, path: [] }];
  if (step.during) return [{ call: step.during, path: ["during"] }];
  return (step.parallel ?? []).flatMap((calls, client) =>
    calls.map((call, i) => ({ call, path: ["parallel", client, i] })),
  );
}

export function stateCall(contract: Contract, { world, patches, request, phase }: CaseIn<"state">): Call {
  const { name = "", params = [] } = operationAnswering(contract, "stateCases") ?? {};
  return { operation: name, args: [applyPatches(world, patches), request, phase].slice(0, params.length) };
}

/** The operation that a shape case is put to. Without one, the schema alone judges it. */
export function shapeOperationOf(contract: Contract, { definition, schemaOnly }: CaseIn<"shape">): string | undefined {
  if (schemaOnly || (definition !== undefined && definition !== contract.manifest.bundle.root)) return undefined;
  return operationAnswering(contract, "shapeCases")?.name;
}

export function operationsOf(contract: Contract, written: Case): string[] {
  if (written.layer === "sequence")
    return unroll(written.steps)
      .flatMap(({ step }) => callsIn(step))
      .map(({ call }) => call.call);
  const name =
    written.layer === "shape" ? shapeOperationOf(contract, written) : operationAnswering(contract, "stateCases")?.name;
  return name === undefined ? [] : [name];
}

/** A file that holds this case alone. */
export function caseFileOf(contract: string, written: Case): CaseFile {
  if (written.layer === "shape") {
    const { layer: _layer, schemaOnly: _schemaOnly, ...shapeCase } = written;
    return { contract, shapeCases: [shapeCase] };
  }
  if (written.layer === "state") {
    const { layer: _layer, world, ...stateCase } = written;
    return { contract, stateCases: [stateCase], world };
  }
  const { layer: _layer, samples, ...sequence } = written;
  return { contract, sequences: [sequence], ...(Object.keys(samples).length > 0 && { samples }) };
}
