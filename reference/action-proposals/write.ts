import { type Context, may, type Outcome, refuse, type Rule, type rule } from "assay-contracts";
import type {
  ActionProposal,
  ActionProposalMutationResult,
  ActionProposalScope,
} from "../../generated/action-proposals/index.js";
import { expired, mayHaveExpiredUnasked, shown } from "./endings.js";
import { isRefusable, REFUSABLE } from "./refusable.js";
import { find, type State, withChanged } from "./state.js";

type Result<Status> = { status: Status; proposal?: ActionProposal };
type Status = ActionProposalMutationResult["status"];
type Change = Context<State, ActionProposalMutationResult>;
type Outcomes = Outcome<State, ActionProposalMutationResult>[];

/** A rule of an operation that changes one proposal. */
export type ChangeRule<Command> = Rule<
  State,
  [scope: ActionProposalScope, id: string, command: Command],
  ActionProposalMutationResult
>;

/** Answers `status`, with the proposal as it stands at some later moment or, if the store leaves it out, without. */
export function answer<Status>(
  context: Context<State, Result<Status>>,
  named: ActionProposalScope & { id: string },
  status: NoInfer<Status>,
  next?: State,
): Outcome<State, Result<Status>>[] {
  const { state, observed, reply } = context;
  if (observed && !observed.proposal) return [reply({ status }, next)];
  const read = (later: State): Result<Status> => {
    const proposal = find(later, named, named.id);
    return proposal ? { status, proposal: shown(context, proposal, observed?.proposal) } : { status };
  };
  // No later moment can explain another status, so the checker need not wait for one.
  return [reply(observed?.status === status ? read : read(next ?? state), next)];
}

export const answerAny = (
  context: Change,
  named: ActionProposalScope & { id: string },
  ...statuses: Status[]
): Outcomes => statuses.flatMap((status) => answer(context, named, status));

export const store = (context: Change, changed: ActionProposal, status: Status = "applied"): Outcomes =>
  answer(context, changed, status, withChanged(context.state, changed));

/** The answers to a call that comes too late for a due proposal. */
export function tooLate(context: Change, proposal: ActionProposal): Outcomes {
  const after = expired(context, proposal);
  const outcomes = store(context, after, "expired");
  return mayHaveExpiredUnasked(context, proposal) ? [...outcomes, ...store(context, after, "conflict")] : outcomes;
}

export type Decide<Command> = (context: Change, proposal: ActionProposal, command: Command) => Outcomes | false;

/** A row of a table about the proposal that the call names. It does not hold where the scope has none. */
export function row<Command>(
  kind: typeof rule,
  id: string,
  sentence: string,
  decide: NoInfer<Decide<Command>>,
): ChangeRule<Command> {
  return kind(id, sentence, (context, scope, proposalId, command) => {
    const proposal = find(context.state, scope, proposalId);
    return proposal && decide(context, proposal, command);
  });
}

export const refusals = (context: Change, scope: ActionProposalScope, id: string): Outcomes => [
  context.throws(),
  ...answerAny(context, { ...scope, id }, "conflict", "not_found", "expired"),
];

export const refusable: ChangeRule<unknown> = may(...REFUSABLE, (context, ...args) => {
  return isRefusable(args, context.now) && refusals(context, args[0], args[1]);
});

export const notFound = (operation: string): ChangeRule<unknown> =>
  refuse(
    `${operation}.not-found`,
    "A proposal is found only by its exact id, tenant, actor and thread.",
    ({ state, reply }, scope, id) => !find(state, scope, id) && reply({ status: "not_found" }),
  );
