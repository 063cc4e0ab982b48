import { jsonEqual, may, refuse, rule, type RulesFor } from "assay-contracts";
import type { ActionProposal, CreateActionProposal, Implementation } from "../../generated/action-proposals/index.js";
import { expired, type Moment, superseded } from "./endings.js";
import { isRefusable, REFUSABLE } from "./refusable.js";
import {
  areRivals,
  isAfter,
  isDue,
  MAX_NAME_UNITS,
  payloadOf,
  sameScope,
  type State,
  withId,
  withProposals,
} from "./state.js";
import { answer } from "./write.js";

type CreateRules = RulesFor<State, Implementation["createActionProposal"]>;

const isTooLong = ({ id, tenantRef, actorRef, threadId }: CreateActionProposal): boolean =>
  Math.max(id.length, tenantRef?.length ?? 0, actorRef.length, threadId.length) > MAX_NAME_UNITS;

const withFallback = (payload: CreateActionProposal): CreateActionProposal => ({
  preparationInput: payload.input,
  ...payload,
});

function inserted({ state, now, free }: Moment, payload: CreateActionProposal): ActionProposal[] {
  const created: ActionProposal = {
    ...payload,
    decision: "pending",
    decisionAudit: null,
    execution: null,
    outcome: free(undefined),
    outcomeDelivery: free(undefined),
    createdAt: now,
    updatedAt: now,
  };
  return state.proposals.toSpliced(state.proposals.findLastIndex((other) => isAfter(created, other)) + 1, 0, created);
}

const notCreated: CreateRules = [
  refuse("create.too-long", "An id or scope string of more than 255 UTF-16 units is refused.", (context, input) => {
    return isTooLong(input) && [context.throws(), context.reply({ status: "conflict" })];
  }),
  may(...REFUSABLE, (context, input) => {
    return isRefusable(input, context.now) && [context.throws(), ...answer(context, input, "conflict")];
  }),
  refuse(
    "create.other-scope",
    "An id that another scope has is a conflict, and its proposal is not shown.",
    (context, input) => {
      const stored = withId(context.state, input.id);
      return stored && !sameScope(stored, input) && context.reply({ status: "conflict" });
    },
  ),
  refuse(
    "create.repeat",
    "A payload that is equal as JSON to the stored one is unchanged, in any state.",
    (context, input) => {
      const stored = withId(context.state, input.id);
      return stored && jsonEqual(payloadOf(stored), input) && answer(context, input, "unchanged");
    },
  ),
  may("create.legacy-repeat", "An absent preparationInput may count as equal to the input.", (context, input) => {
    const stored = withId(context.state, input.id);
    return (
      stored && jsonEqual(withFallback(payloadOf(stored)), withFallback(input)) && answer(context, input, "unchanged")
    );
  }),
  refuse(
    "create.other-payload",
    "A payload that differs from the stored one in any field is a conflict.",
    (context, input) => {
      return withId(context.state, input.id) && answer(context, input, "conflict");
    },
  ),
];

const created: CreateRules[number] = rule(
  "create.created",
  "A new id is stored as sent and pending, even if it is already due, and no other proposal changes.",
  (context, input) => answer(context, input, "created", withProposals(inserted(context, input))),
);

export const create: CreateRules = [...notCreated, created];

export const createReplacing: CreateRules = [
  ...notCreated,
  rule(
    "create.replaced",
    "A replacing creation supersedes every pending proposal of its scope, tool and key, or expires it if it is due.",
    (context, input) => {
      const isReplaced = (other: ActionProposal): boolean =>
        other.decision === "pending" && areRivals(other, input) && sameScope(other, input);
      if (!context.state.proposals.some(isReplaced)) return false;
      const proposals = inserted(context, input).map((other) => {
        if (!isReplaced(other)) return other;
        return isDue(other, context.now) ? expired(context, other) : superseded(context, other, input.id);
      });
      return answer(context, input, "created", withProposals(proposals));
    },
  ),
  created,
];
