import { type Context, may, refuse, rule, type RulesFor } from "assay-contracts";
import type {
  ActionProposal,
  ActionProposalScope,
  Implementation,
  ListActionProposals,
} from "../../generated/action-proposals/index.js";
import { expiredUnasked, shown } from "./endings.js";
import { isRefusable, REFUSABLE } from "./refusable.js";
import { afterLooking, DEFAULT_LIMIT, find, isAfter, isDue, MAX_LIMIT, sameScope, type State } from "./state.js";

export const get: RulesFor<State, Implementation["getActionProposal"]> = [
  may(...REFUSABLE, ({ now, throws }, ...args) => isRefusable(args, now) && throws()),
  refuse(
    "get.not-found",
    "A proposal is found only by its exact id, tenant, actor and thread.",
    ({ state, reply }, scope, id) => {
      return !find(state, scope, id) && reply(null);
    },
  ),
  rule("get.due", "A due proposal is shown as it was stored, or as expired.", (context, scope, id) => {
    const { state, now, observed, reply } = context;
    const proposal = find(state, scope, id)!;
    if (!isDue(proposal, now)) return false;
    const seen = shown(context, proposal, observed);
    return reply(seen, seen === proposal ? { ...state, shownPending: { id, at: now } } : afterLooking(state));
  }),
  rule("get.found", "A proposal is shown as the calls so far have left it.", ({ state, reply }, scope, id) => {
    return reply(find(state, scope, id)!, afterLooking(state));
  }),
];

function page(
  context: Context<State, ActionProposal[]>,
  scope: ActionProposalScope,
  { limit = DEFAULT_LIMIT, decision, after }: ListActionProposals = {},
): ActionProposal[] {
  const { state, now, observed } = context;
  const proposals: ActionProposal[] = [];
  for (let proposal of state.proposals) {
    if (!sameScope(proposal, scope) || (after && !isAfter(proposal, after))) continue;
    if (observed && isDue(proposal, now)) {
      const next = observed[proposals.length];
      const isListed = next?.id === proposal.id;
      if (isListed ? next.decision === "expired" : decision === "pending") proposal = expiredUnasked(context, proposal);
    }
    if (decision !== undefined && proposal.decision !== decision) continue;
    if (proposals.push(proposal) === limit) break;
  }
  return proposals;
}

export const list: RulesFor<State, Implementation["listActionProposals"]> = [
  refuse("list.bad-limit", "A limit that is not an integer from 1 to 1000 is refused.", ({ throws }, _scope, query) => {
    const limit = query?.limit ?? DEFAULT_LIMIT;
    return !(Number.isInteger(limit) && limit >= 1 && limit <= MAX_LIMIT) && throws();
  }),
  may(...REFUSABLE, ({ now, throws }, ...args) => isRefusable(args, now) && throws()),
  rule(
    "list.page",
    "A list takes the scope, the decision and what is after the cursor, orders by createdAt and then id in UTF-16 units, and then applies the limit, by default 100.",
    (context, scope, query) => context.reply(page(context, scope, query), afterLooking(context.state)),
  ),
];
