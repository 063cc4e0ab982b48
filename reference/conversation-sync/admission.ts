import { type Context, type Outcome, refuse, type Rule, rule, type RulesFor } from "assay-contracts";
import type {
  EnqueueResponse,
  Implementation,
  SubmitResponse,
  Workload,
} from "../../generated/conversation-sync/index.js";
import type { State } from "./state.js";

type Disposition = EnqueueResponse["disposition"];
type Respond<Response> = (
  context: Context<State, Response>,
  requestId: string,
  disposition: Disposition,
  next?: State,
) => Outcome<State, Response>;
type Row<Response> = Rule<State, [{ requestId: string }], Response>;

const changed = (state: State, change: Partial<Workload>): State => ({
  ...state,
  workload: { ...state.workload, ...change },
});

const admitting = (state: State, requestId: string, change: Partial<Workload>): State => ({
  ...changed(state, change),
  admitted: [...state.admitted, requestId],
});

/** The rows that both ways in share. They differ in how they respond. */
function sharedRows<Response>(respond: Respond<Response>): Record<Disposition, Row<Response>> {
  return {
    duplicate: refuse(
      "admit.duplicate",
      "A request id that was ever admitted, by either operation, is a duplicate and changes nothing.",
      (context, { requestId }) => {
        return context.state.admitted.includes(requestId) && respond(context, requestId, "duplicate");
      },
    ),
    queued: rule(
      "admit.queued",
      "Behind a run or a pending interaction, a request joins the end of the queue.",
      (context, { requestId }) => {
        const { running, awaitingUser, queued } = context.state.workload;
        if (running === null && awaitingUser === null) return false;
        return respond(
          context,
          requestId,
          "queued",
          admitting(context.state, requestId, { queued: [...queued, requestId] }),
        );
      },
    ),
    scheduled: rule(
      "admit.scheduled",
      "With no other work, a request is scheduled and runs at once.",
      (context, { requestId }) => {
        return respond(context, requestId, "scheduled", admitting(context.state, requestId, { running: requestId }));
      },
    ),
  };
}

function submitResponse(
  { state, free }: Context<State, SubmitResponse>,
  requestId: string,
  disposition: SubmitResponse["disposition"],
  { workload }: State = state,
): SubmitResponse {
  const sessionDisposition = free(state.workload.threadId === null ? "created" : "existing");
  const threadId = workload.threadId ?? undefined;
  return {
    requestId,
    threadId,
    disposition,
    sessionDisposition,
    queueVersion: free(undefined),
    admission: free(undefined),
  };
}

const submitted = sharedRows<SubmitResponse>((context, requestId, disposition, next) =>
  context.reply(submitResponse(context, requestId, disposition, next), next),
);

const enqueued = sharedRows<EnqueueResponse>(({ reply, free }, requestId, disposition, next) =>
  reply({ requestId, disposition, queueVersion: free(undefined), admission: free(undefined) }, next),
);

export const submit: RulesFor<State, Implementation["submit"]> = [
  rule("submit.first", "The first submit makes the thread, and is scheduled on it.", (context, { requestId }) => {
    if (context.state.workload.threadId !== null) return false;
    const next = admitting(context.state, requestId, { threadId: context.fresh("thread"), running: requestId });
    return context.reply(submitResponse(context, requestId, "scheduled", next), next);
  }),
  submitted.duplicate,
  refuse(
    "submit.blocked",
    "While an interaction is pending a submit admits nothing, and its request id stays unused.",
    (context, { requestId }) => {
      return (
        context.state.workload.awaitingUser !== null &&
        context.reply(submitResponse(context, requestId, "blocked_pending_interaction"))
      );
    },
  ),
  submitted.queued,
  submitted.scheduled,
];

export const enqueue: RulesFor<State, Implementation["enqueue"]> = [
  refuse(
    "enqueue.unknown-thread",
    "An enqueue for a thread that does not exist throws.",
    ({ state, throws }, { threadId }) => threadId !== state.workload.threadId && throws(),
  ),
  enqueued.duplicate,
  enqueued.queued,
  enqueued.scheduled,
];

export const stopRun: RulesFor<State, Implementation["stopRun"]> = [
  refuse(
    "stop.not-running",
    "Only the running request can stop.",
    ({ state, reply }, requestId) => requestId !== state.workload.running && reply("out_of_order"),
  ),
  rule(
    "stop.awaits-user",
    "A run that needs the user leaves an interaction pending, and the queue waits.",
    ({ state, reply }, requestId, status) => {
      return (
        status === "interaction_required" &&
        reply("applied", changed(state, { running: null, awaitingUser: requestId }))
      );
    },
  ),
  rule("stop.ended", "When a run ends, however it ends, the oldest queued request starts.", ({ state, reply }) => {
    const [running = null, ...queued] = state.workload.queued;
    return reply("applied", changed(state, { running, queued }));
  }),
];

export const resumeRun: RulesFor<State, Implementation["resumeRun"]> = [
  refuse(
    "resume.not-pending",
    "Only the request whose interaction is pending can resume.",
    ({ state, reply }, requestId) => requestId !== state.workload.awaitingUser && reply("out_of_order"),
  ),
  rule("resume.resumed", "An answered request runs again, ahead of the queue.", ({ state, reply }, requestId) =>
    reply("applied", changed(state, { running: requestId, awaitingUser: null })),
  ),
];

export const workload: RulesFor<State, Implementation["workload"]> = [
  rule(
    "workload.shown",
    "The workload holds each admitted request until it ends, with the queue in order of admission.",
    ({ state, reply }) => reply(state.workload),
  ),
];
