import type { Context, Outcome } from "assay-contracts";
import type {
  Intent,
  Ledger,
  Phase,
  ProposalOperation,
  ProposalReference,
  Reply,
  Send,
} from "../../generated/proposal-operation/index.js";

/** `sends` is ghost state: all that the provider has received. Only the invariants read it. */
export type State = Ledger & { sends: Send[] };
export type Outcomes = Outcome<State, Reply>[];

export const BEFORE_SEND: Phase[] = ["accepted", "approving", "approved"];
export const FINAL: Phase[] = ["acknowledged", "succeeded", "refused", "uncertain"];

export const sameProposal = (a: ProposalReference, b: ProposalReference): boolean =>
  a.proposalId === b.proposalId && a.nodeId === b.nodeId && a.pluginId === b.pluginId;

export const sameReference = (a: ProposalReference, b: ProposalReference): boolean =>
  sameProposal(a, b) && a.proposalDigest === b.proposalDigest;

export const intentOf = ({ intents }: Ledger, id: string): Intent | undefined =>
  intents.find(({ operation }) => operation.operationId === id);

export const wasDispatched = ({ intents }: Ledger, reference: ProposalReference): boolean =>
  intents.some(({ operation, dispatched }) => dispatched && sameProposal(operation.reference, reference));

/** A proposal whose terms were never set stands as the owner reviewed it. */
export function isOutdated({ terms }: Ledger, reference: ProposalReference, reviewRevision: string): boolean {
  const present = terms.find((each) => sameProposal(each.reference, reference));
  return !!present && (!sameReference(present.reference, reference) || present.reviewRevision !== reviewRevision);
}

/** Unix seconds, which a clock that was set back cannot take below the previous stamp. */
export const stamp = (now: number, previous?: number | null): number => Math.max(Math.floor(now / 1000), previous ?? 1);

export function inPhase(intent: Intent, phase: Phase, now: number): Intent {
  return { ...intent, operation: { ...intent.operation, phase, updatedAt: stamp(now, intent.operation.updatedAt) } };
}

export function stored(state: State, intent: Intent): State {
  const old = intentOf(state, intent.operation.operationId);
  return {
    ...state,
    intents: old ? state.intents.map((each) => (each === old ? intent : each)) : [...state.intents, intent],
  };
}

/** The ways to write a record: its codes are the implementation's own, and what is null may be left out. */
function spellings(
  { free }: Context<State, Reply>,
  { reconciliation, ...rest }: ProposalOperation,
): ProposalOperation[] {
  const record = { ...rest, code: free(null), correctiveAction: free(null) };
  if (!reconciliation) return [{ ...record, reconciliation: null }, record];
  const { observedAt, ...evidence } = { ...reconciliation, code: free(null) };
  const forms = observedAt ? [{ ...evidence, observedAt }] : [{ ...evidence, observedAt: null }, evidence];
  return forms.map((form) => ({ ...record, reconciliation: form }));
}

/** Answers with the intent's progress, and changes nothing. */
export const report = (context: Context<State, Reply>, intent: Intent): Outcomes =>
  spellings(context, intent.operation).map((operation) => context.reply({ status: "ok", operation }));

/** Stores the intent, makes the send if there is one, and answers with both. */
export function commit(context: Context<State, Reply>, intent: Intent, send?: Send): Outcomes {
  const next = stored(send ? { ...context.state, sends: [...context.state.sends, send] } : context.state, intent);
  return spellings(context, intent.operation).map((operation) =>
    context.reply({ status: "ok", operation, ...(send && { send }) }, next),
  );
}
