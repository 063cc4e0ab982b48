import type { CallStep, Sequence, ShapeCase, StateCase } from "../../generated/assay/index.js";
import { type Contract, describeIssue, isAnswerable, isJudged, operationAnswering } from "../contract/contract.js";
import { suggest } from "../io/suggest.js";
import { type CaseIn, callsIn, stateCall, unroll } from "./case.js";
import { CaseMistake, within } from "./mistake.js";
import { applyPatches } from "./patch.js";
import type { Scope } from "./scope.js";
import { namesIn, resolve } from "./template.js";

// Each reader finds every mistake that can be found without an implementation, so that none shows up half way.

export function readShapeCase(contract: Contract, scope: Scope, written: ShapeCase): CaseIn<"shape"> {
  const { exported, root } = contract.manifest.bundle;
  const { definition } = written;
  if (definition === undefined && root === undefined) {
    throw new CaseMistake(`it must name a definition, since openrpc.json of ${contract.name} has no x-root.`);
  }
  if (definition !== undefined && !exported.includes(definition)) {
    throw new CaseMistake(`unknown definition "${definition}".${suggest(definition, exported)}`, ["definition"]);
  }
  return { layer: "shape", ...scope.resolve(written) };
}

export function readStateCase(contract: Contract, scope: Scope, written: StateCase): CaseIn<"state"> {
  const operation = operationAnswering(contract, "stateCases");
  if (!operation) throw new CaseMistake(`${contract.name} has no operation that answers state cases.`);
  const missing = (["request", "phase"] as const).find(
    (key, i) => operation.params[i + 1] && written[key] === undefined,
  );
  if (missing) throw new CaseMistake(`it has no "${missing}", which ${operation.name} takes.`);
  const phase = operation.params[2];
  const [issue] = phase ? contract.issuesOf(phase.definition, scope.resolve(written.phase)) : [];
  if (issue) throw new CaseMistake(describeIssue(issue, "phase"), ["phase"]);
  const world = scope.world();
  if (world === undefined) throw new CaseMistake('state cases need a "world" to patch.');
  const stateCase: CaseIn<"state"> = { layer: "state", world, ...scope.resolve(written) };
  applyPatches(world, stateCase.patches);
  // A request may break its schema on purpose. Where that leaves no answer, it is the cause, and not the reference.
  const request = operation.params[1];
  const [flaw] = request ? contract.issuesOf(request.definition, stateCase.request) : [];
  if (flaw && !isAnswerable(contract, stateCall(contract, stateCase))) {
    throw new CaseMistake(describeIssue(flaw, "request"), ["request", ...flaw.path]);
  }
  return stateCase;
}

export function readSequence(contract: Contract, scope: Scope, sequence: Sequence): CaseIn<"sequence"> {
  const replies = new Set<string>();
  const samples = new Map<string, unknown>();

  function readCall(step: CallStep): void {
    const { call: operation, args = [] } = step;
    if (!contract.operations.has(operation)) {
      throw new CaseMistake(`unknown operation "${operation}".${suggest(operation, contract.operations.keys())}`, [
        "call",
      ]);
    }
    const rules = contract.model.rulesOf(operation).map(({ id }) => id);
    for (const key of ["rule", "notRule"] as const) {
      const rule = step[key];
      if (rule !== undefined && !rules.includes(rule))
        throw new CaseMistake(`${operation} has no rule "${rule}".${suggest(rule, rules)}`, [key]);
    }
    for (const { name, path } of namesIn(step)) {
      if (replies.has(name) || samples.has(name)) continue;
      if (!scope.sampleNames().includes(name)) {
        const known = [...replies, ...scope.sampleNames()];
        throw new CaseMistake(`no sample or earlier reply is named "${name}".${suggest(name, known)}`, path);
      }
      samples.set(name, scope.sample(name));
    }
    if (!namesIn(args).some(({ name }) => replies.has(name))) {
      const call = { operation, args: within(["args"], () => resolve(args, scope.sample)) as unknown[] };
      if (!isJudged(contract, call)) throw new CaseMistake(`${contract.malformation(call)}`, ["args"]);
    }
    if (step.as !== undefined) replies.add(step.as);
  }

  const calls = unroll(sequence.steps).flatMap(({ step, path: outer }) =>
    callsIn(step).map(({ call, path }) => ({ call, path: ["steps", ...outer, ...path] })),
  );
  for (const { call, path } of calls) within(path, () => readCall(call));
  if (calls.length === 0) throw new CaseMistake("it calls nothing, so it checks nothing.");
  return { layer: "sequence", samples: Object.fromEntries(samples), ...sequence };
}
