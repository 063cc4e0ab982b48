import type { Reference } from "assay-contracts";
import type {
  ActionProposalScope,
  CreateActionProposal,
  Implementation,
} from "../../generated/action-proposals/index.js";
import type { State } from "./state.js";

/** A plain word as it is. Anything else is quoted, so that near misses can be told apart. */
function word(value: unknown): string {
  if (typeof value === "string" && /^(?!(null|undefined|true|false)$)[a-z_][\w-]{0,39}$/i.test(value)) return value;
  const text = typeof value === "bigint" ? String(value) : JSON.stringify(value);
  if (text.length <= 40) return text;
  return `${text.slice(0, 24).replace(/\p{Surrogate}$/u, "")}…${typeof value === "string" ? `(${value.length} units)` : ""}`;
}

const fields = (values: object): string =>
  Object.entries(values)
    .map(([name, value]) => (value === undefined ? "" : ` ${name}=${word(value)}`))
    .join("");

/** A token that the store issued comes here as its alias, such as `token A`. */
const fenced = (token: string, generation: number): string =>
  ` with ${/^token [A-Z]/.test(token) ? token : `token ${word(token)}`}, generation ${generation}`;

const place = ({ tenantRef, actorRef, threadId }: ActionProposalScope): string =>
  `in ${[tenantRef, actorRef, threadId].map(word).join("/")}`;

const named = (scope: ActionProposalScope, id: string): string => `${word(id)} ${place(scope)}`;

function creation(payload: CreateActionProposal): string {
  const { id, toolName, replacementKey: key, expiresAt, input, preparationInput } = payload;
  const tool = key === undefined ? undefined : toolName;
  return named(payload, id) + fields({ tool, key, expiresAt: expiresAt ?? undefined, input, preparationInput });
}

export const show: Reference<Implementation, State>["show"] = {
  createActionProposal: creation,
  createReplacingActionProposal: creation,
  getActionProposal: named,
  listActionProposals: (scope, { after, ...query } = {}) =>
    place(scope) + fields(query) + (after ? ` after ${word(after.id)} at ${after.createdAt}` : ""),
  decideActionProposal: (scope, id, { decision, actorRef, reason, remember }) =>
    `${named(scope, id)} ${decision}${fields({ by: actorRef, reason, remember })}`,
  claimActionProposal: (scope, id, { workerId, leaseMs }) =>
    `${named(scope, id)} by ${word(workerId)} for ${leaseMs} ms`,
  extendActionProposalLease: (scope, id, { token, generation, leaseMs }) =>
    `${named(scope, id)} for ${leaseMs} ms${fenced(token, generation)}`,
  settleActionProposal: (scope, id, { status, token, generation, ...ending }) =>
    `${named(scope, id)} ${status}${fields({ ...ending, ui: undefined, text: undefined })}${fenced(token, generation)}`,
  supersedeActionProposal: (scope, id, command) => `${named(scope, id)} by ${word(command.replacementProposalId)}`,
};
