import { type Context, type Outcome, refuse, rule, type Rule } from "assay-contracts";
import type { Implementation, RefusalReason, Reply } from "../../../generated/task-orchestration/index.js";
import { type TaskTurn, type Turn, turnTo } from "../engine/turn.js";
import { isFinal, isOverdue, type State, type Tenant } from "../state.js";
import type { TaskFacts } from "./facts.js";

export type Table<Name extends keyof Implementation> = Rule<State, Parameters<Implementation[Name]>, Reply>[];

/** A rule about the facts of a call. There are none if the call names something that its tenant does not have. */
export interface Row<Facts> {
  make: typeof rule;
  id: string;
  sentence: string;
  answer: (facts: Facts | undefined, context: Context<State, Reply>) => Outcome<State, Reply> | false | undefined;
}

type Test<Facts> = (facts: Facts, now: number) => unknown;

export const otherwise = (): boolean => true;

/** An operation's rules, in order of precedence. Its facts are looked up once for each call. */
export function table<Args extends unknown[], Facts>(
  factsOf: (state: State, ...args: Args) => Facts | undefined,
  rows: NoInfer<Row<Facts>>[],
): Rule<State, Args, Reply>[] {
  let latest: { context: unknown; facts: Facts | undefined } | undefined;
  return rows.map(({ make, id, sentence, answer }) =>
    make<State, Args, Reply>(id, sentence, (context, ...args) => {
      if (latest?.context !== context) latest = { context, facts: factsOf(context.state, ...args) };
      return answer(latest.facts, context);
    }),
  );
}

/** Refuses a call that has no facts. */
export function unknown(id: RefusalReason, sentence: string): Row<unknown> {
  return {
    make: refuse,
    id,
    sentence,
    answer: (facts, { reply }) => !facts && reply({ status: "REFUSED", reason: id }),
  };
}

export function refused<Facts>(id: RefusalReason, sentence: string, when: Test<Facts>): Row<Facts> {
  const answer: Row<Facts>["answer"] = (facts, { now, reply }) =>
    Boolean(facts && when(facts, now)) && reply({ status: "REFUSED", reason: id });
  return { make: refuse, id, sentence, answer };
}

/** Answers a call that has been made before. `earlier` gives the tasks that it made then, if it has. */
export function repeated<Facts>(
  id: string,
  sentence: string,
  earlier: (facts: Facts) => string[] | false | undefined,
): Row<Facts> {
  const answer: Row<Facts>["answer"] = (facts, { reply }) => {
    const taskIds = facts === undefined ? undefined : earlier(facts);
    return taskIds && reply({ status: "REPEATED", taskIds });
  };
  return { make: refuse, id, sentence, answer };
}

export function changesTenant<Facts extends { tenant: Tenant }>(
  id: string,
  sentence: string,
  when: Test<Facts>,
  act: (turn: Turn, facts: Facts) => void,
): Row<Facts> {
  const answer: Row<Facts>["answer"] = (facts, context) => {
    if (!facts || !when(facts, context.now)) return false;
    const turn: Turn = { context, tenant: { ...facts.tenant }, events: [], effects: [] };
    act(turn, facts);
    // Sorted, so that calls for different tenants reach one state in either order.
    const others = context.state.filter((tenant) => tenant !== facts.tenant);
    const next = [...others, turn.tenant].sort((a, b) => (a.tenantId < b.tenantId ? -1 : 1));
    return context.reply({ status: "APPLIED", events: turn.events, effects: turn.effects }, next);
  };
  return { make: rule, id, sentence, answer };
}

export function changesTask<Facts extends TaskFacts>(
  id: string,
  sentence: string,
  when: Test<Facts>,
  act: (turn: TaskTurn, facts: Facts) => void,
): Row<Facts> {
  return changesTenant(id, sentence, when, (turn, facts) => act(turnTo(turn, facts.task), facts));
}

export const taskUnknown = unknown("task.unknown", "The task must be one of this tenant's.");

export const taskFinal = refused<TaskFacts>(
  "task.final",
  "Nothing moves a task that has succeeded, failed or been cancelled.",
  ({ task }) => isFinal(task),
);

export const waitExpired = refused<TaskFacts>(
  "wait.expired",
  "From its deadline on, a wait takes no answer, whether or not `advanceTask` has acted on it yet.",
  ({ task }, now) => isOverdue(task, now),
);
