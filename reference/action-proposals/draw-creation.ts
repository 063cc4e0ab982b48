import type { Draw } from "assay-contracts";
import type { ActionProposalScope, CreateActionProposal } from "../../generated/action-proposals/index.js";
import { MAX_NAME_UNITS, payloadOf, scopeOf, type State } from "./state.js";

/** Draws each field of a payload afresh. An optional one may come out undefined. */
const FIELDS: {
  [Field in keyof CreateActionProposal]-?: (draw: Draw<State>) => CreateActionProposal[Field] | undefined;
} = {
  id: ({ chance, name, newName }) => (chance(0.25) ? name("proposal") : newName("proposal")),
  tenantRef: ({ chance, name, pick }) => (chance(0.4) ? name("tenant") : pick([null, null, "", "null"])),
  actorRef: ({ name }) => name("actor"),
  threadId: ({ name }) => name("thread"),
  originRunId: ({ name }) => name("run"),
  originMessageId: ({ name }) => name("message"),
  originToolCallId: ({ name }) => name("call"),
  toolName: ({ name }) => name("tool"),
  input: ({ json }) => json(),
  preparationInput: ({ chance, json }) => (chance(0.6) ? undefined : chance(0.4) ? null : json()),
  executionContext: ({ chance, name, json, valid }) => {
    if (chance(0.8)) return undefined;
    return chance(0.2)
      ? valid("ActionProposalExecutionContext")
      : { requestId: name("request"), pageContext: { data: json() } };
  },
  confirmation: ({ chance, name }) => ({
    title: name("title"),
    verb: name("verb"),
    ...(chance(0.3) && { detail: name("detail") }),
  }),
  approver: ({ name }) => name("approver"),
  expiresAt: ({ now, chance, pick }) => {
    if (chance(0.45)) return null;
    return chance(0.2) ? pick([0, now - 1, now]) : now + pick([1, 1000, 60_000, 3_600_000, 2 ** 32]);
  },
  idempotencyKey: ({ name }) => name("idempotency"),
  replacementKey: ({ chance, name }) => (chance(0.7) ? name("key") : undefined),
};

const FIELD_NAMES = Object.keys(FIELDS) as (keyof CreateActionProposal)[];
const SCOPE_FIELDS = ["tenantRef", "actorRef", "threadId"] as const;
const RIVAL_FIELDS = [...SCOPE_FIELDS, "toolName", "replacementKey"] as const;

/** A copy of `base` with these fields drawn again. */
function redrawn<Value extends object>(
  draw: Draw<State>,
  base: Value,
  fields: readonly (keyof CreateActionProposal)[],
): Value {
  const copy = { ...base } as Record<string, unknown>;
  for (const field of fields) {
    const value = FIELDS[field](draw);
    if (value !== undefined) copy[field] = value;
    else if (field in copy) delete copy[field];
  }
  return copy as Value;
}

export const nearScope = (draw: Draw<State>, scope: ActionProposalScope): ActionProposalScope =>
  redrawn(draw, scopeOf(scope), [draw.pick(SCOPE_FIELDS)]);

/** Shares the scope, tool and key of a stored proposal, or all but one of them. */
function rival(draw: Draw<State>, payload: CreateActionProposal): CreateActionProposal {
  const other = draw.pick(draw.state.proposals);
  const { toolName, replacementKey } = other;
  const twin = { ...payload, ...scopeOf(other), toolName, ...(replacementKey !== undefined && { replacementKey }) };
  return draw.chance(0.35) ? redrawn(draw, twin, [draw.pick(RIVAL_FIELDS)]) : twin;
}

export function drawCreation(draw: Draw<State>): [CreateActionProposal] {
  const { state, chance, pick } = draw;
  const hasAny = state.proposals.length > 0;
  if (hasAny && chance(0.15)) {
    const stored = payloadOf(pick(state.proposals));
    if (chance(0.08)) return [{ ...stored, preparationInput: stored.input }];
    return [chance(0.3) ? stored : redrawn(draw, stored, [pick(FIELD_NAMES)])];
  }
  const payload = redrawn(draw, {} as CreateActionProposal, FIELD_NAMES);
  if (chance(0.08)) return [{ ...payload, [pick(["id", ...SCOPE_FIELDS])]: draw.textAround(MAX_NAME_UNITS) }];
  return [hasAny && chance(0.9) ? rival(draw, payload) : payload];
}
