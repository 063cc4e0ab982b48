import { type Context, may, refuse, type Rule, rule, type RulesFor } from "assay-contracts";
import type {
  Evidence,
  Implementation,
  Intent,
  Phase,
  Reconciliation,
  Reply,
} from "../../generated/proposal-operation/index.js";
import {
  BEFORE_SEND,
  commit,
  FINAL,
  inPhase,
  intentOf,
  isOutdated,
  type Outcomes,
  report,
  sameProposal,
  sameReference,
  stamp,
  type State,
  wasDispatched,
} from "./ledger.js";

/** A rule of an operation whose first argument is an operation id. */
type Row<Rest extends unknown[]> = Rule<State, [string, ...Rest], Reply>;
type Condition<Rest extends unknown[]> = (intent: Intent, state: State, ...rest: Rest) => boolean;

function onIntent<Rest extends unknown[]>(
  make: typeof rule,
  id: string,
  sentence: string,
  answer: (context: Context<State, Reply>, intent: Intent, ...rest: Rest) => Outcomes | false,
): Row<Rest> {
  return make(id, sentence, (context, operationId, ...rest) => {
    const intent = intentOf(context.state, operationId);
    return intent && answer(context, intent, ...rest);
  });
}

const outOfOrder = (id: string, sentence: string, holds: Condition<[]>): Row<[]> =>
  onIntent(
    refuse,
    id,
    sentence,
    ({ state, reply }, intent) => holds(intent, state) && [reply({ status: "out_of_order" })],
  );

const moves = <Rest extends unknown[] = []>(
  id: string,
  to: Phase,
  sentence: string,
  holds: Condition<Rest>,
): Row<Rest> =>
  onIntent<Rest>(rule, id, sentence, (context, intent, ...rest) => {
    return holds(intent, context.state, ...rest) && commit(context, inPhase(intent, to, context.now));
  });

const isIn =
  (...phases: Phase[]): Condition<[]> =>
  ({ operation }) =>
    phases.includes(operation.phase);

const unknownId: Row<[]> = refuse(
  "operation.not-found",
  "An id that was never accepted is not found.",
  ({ state, reply }, id) => {
    return !intentOf(state, id) && reply({ status: "not_found" });
  },
);

const CHECKS: [id: string, sentence: string, fails: Condition<[]>][] = [
  [
    "check.outdated",
    "Before the send, a changed digest or review revision refuses the operation.",
    ({ operation, reviewRevision }, state) => isOutdated(state, operation.reference, reviewRevision),
  ],
  [
    "check.unauthorized",
    "Before the send, withdrawn authority refuses the operation.",
    ({ operation }, { terms }) =>
      terms.some(({ reference, authorized }) => !authorized && sameProposal(reference, operation.reference)),
  ],
  [
    "check.rival-dispatched",
    "An operation is refused once another has dispatched the same proposal.",
    ({ operation }, state) => wasDispatched(state, operation.reference),
  ],
];

const checks = CHECKS.map(([id, sentence, fails]) => moves(id, "refused", sentence, fails));

const checksLater: Row<[]> = onIntent(
  may,
  "step.checks-later",
  "Only the step that sends has to run the checks: an earlier one may go on although they would fail.",
  (context, intent) => {
    const next = BEFORE_SEND[BEFORE_SEND.indexOf(intent.operation.phase) + 1];
    const wouldFail = CHECKS.some(([, , fails]) => fails(intent, context.state));
    return next !== undefined && wouldFail && commit(context, inPhase(intent, next, context.now));
  },
);

const shows = (id: string, sentence: string, holds: Condition<[]>): Row<[]> =>
  onIntent(rule, id, sentence, (context, intent) => holds(intent, context.state) && report(context, intent));

export const get: RulesFor<State, Implementation["get"]> = [
  unknownId,
  shows(
    "get.interrupted",
    "A restart turns accepted, approving and approved into approval_interrupted, until a resume.",
    isIn("approval_interrupted"),
  ),
  shows(
    "get.uncertain",
    "A dispatch that got no answer, or that a restart cut off, is uncertain for good.",
    isIn("uncertain"),
  ),
  shows("get.progress", "A read gives what was last stored, and has no effect.", () => true),
];

export const resume: RulesFor<State, Implementation["resume"]> = [
  unknownId,
  outOfOrder(
    "resume.not-interrupted",
    "Only approval_interrupted can be resumed, and never an operation that may have been sent.",
    ({ operation }) => operation.phase !== "approval_interrupted",
  ),
  checks,
  moves(
    "resume.resumed",
    "accepted",
    "A resumed operation that passes its checks starts again from accepted.",
    () => true,
  ),
];

export const step: RulesFor<State, Implementation["step"]> = [
  unknownId,
  outOfOrder(
    "step.already-sent",
    "An operation that reached dispatching is never sent again, not even after a restart.",
    ({ dispatched }) => dispatched,
  ),
  outOfOrder(
    "step.idle",
    "The worker leaves a refused operation alone, and an interrupted one until it is resumed.",
    isIn("refused", "approval_interrupted"),
  ),
  checksLater,
  checks,
  moves("step.approving", "approving", "One step takes accepted to approving, and sends nothing.", isIn("accepted")),
  moves("step.approved", "approved", "One step takes approving to approved, and sends nothing.", isIn("approving")),
  onIntent(
    rule,
    "step.dispatched",
    "One step takes approved to dispatching, stores that, and then sends the request.",
    (context, intent) => {
      const { operationId, reference } = intent.operation;
      return commit(
        context,
        { ...inPhase(intent, "dispatching", context.now), dispatched: true },
        { operationId, reference },
      );
    },
  ),
];

const answered = (given: string, to: Phase, sentence: string): Row<[string]> =>
  moves<[string]>(`answer.${given}`, to, sentence, (_intent, _state, answer) => answer === given);

export const answer: RulesFor<State, Implementation["answer"]> = [
  unknownId,
  outOfOrder(
    "answer.early",
    "The provider cannot answer before the send.",
    isIn(...BEFORE_SEND, "approval_interrupted"),
  ),
  outOfOrder(
    "answer.late",
    "A final phase is never left, so a late or second answer is refused, even for uncertain.",
    isIn(...FINAL),
  ),
  answered("acknowledged", "acknowledged", "A send that the provider acknowledges is acknowledged."),
  answered("succeeded", "succeeded", "A send that the provider completes has succeeded."),
  answered("refused", "refused", "A send that the provider declines is refused."),
  answered("none", "uncertain", "A send with no answer is uncertain."),
];

const records = (
  id: string,
  sentence: string,
  found: (evidence: Evidence, intent: Intent, observedAt: number) => Reconciliation | false,
): Row<[Evidence]> =>
  onIntent<[Evidence]>(rule, id, `${sentence} Nothing but the reconciliation changes.`, (context, intent, evidence) => {
    const reconciliation = found(evidence, intent, stamp(context.now, intent.operation.reconciliation?.observedAt));
    return reconciliation && commit(context, { ...intent, operation: { ...intent.operation, reconciliation } });
  });

export const reconcile: RulesFor<State, Implementation["reconcile"]> = [
  unknownId,
  outOfOrder(
    "reconcile.never-sent",
    "An operation that was never dispatched has nothing to reconcile.",
    ({ dispatched }) => !dispatched,
  ),
  records(
    "reconcile.failed-read",
    "A failed read keeps the earlier state and time, and sets stale.",
    ({ read }, { operation }) => {
      return read === "failed" && { state: "unknown", ...operation.reconciliation, stale: true };
    },
  ),
  records(
    "reconcile.receipt",
    "A receipt for this exact request gives the state.",
    (evidence, { operation }, observedAt) => {
      if (evidence.read !== "receipt") return false;
      const { operationId, reference } = evidence.request;
      const isOurs = operationId === operation.operationId && sameReference(reference, operation.reference);
      return isOurs && { state: evidence.state, observedAt, stale: false };
    },
  ),
  records(
    "reconcile.no-receipt",
    "A missing record, or a receipt for another request, gives unknown and never absent.",
    (_evidence, _intent, observedAt) => ({ state: "unknown", observedAt, stale: false }),
  ),
];
