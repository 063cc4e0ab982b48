import { rule, type Rule } from "assay-contracts";
import type { FlowGraph, GraphProblems } from "../../../generated/task-orchestration/index.js";
import { CHECKS, problemsOf } from "../graph-problems.js";
import type { State } from "../state.js";

const problemsOfCall = new WeakMap<object, GraphProblems>();

/** Every rule replies with all the problems. The kind of the first says which rule it is. */
function firstProblem(kind: string | undefined, sentence: string): Rule<State, [FlowGraph], GraphProblems> {
  return rule(`graph.${kind ?? "sound"}`, sentence, (context, graph) => {
    const problems = problemsOfCall.get(context) ?? problemsOf(graph);
    problemsOfCall.set(context, problems);
    return problems[0]?.kind === kind && context.reply(problems);
  });
}

export const checkGraph = [
  ...CHECKS.map(({ kind, sentence }) => firstProblem(kind, sentence)),
  firstProblem(undefined, "A graph with none of the listed problems gives an empty list."),
];
