import { defineReference, refuse } from "assay-contracts";
import type { Implementation, Workload } from "../../generated/conversation-sync/index.js";
import { enqueue, resumeRun, stopRun, submit, workload } from "./admission.js";
import { classify, join, receive, reconnect, view } from "./client.js";
import { invariants } from "./invariants.js";
import { showFrame, showReaction, showView } from "./show.js";
import { emptyClient, type State } from "./state.js";

function stageOf({ running, awaitingUser, queued }: Workload, requestId: string): string {
  if (requestId === running) return "running";
  if (requestId === awaitingUser) return "awaiting_user";
  return queued.includes(requestId) ? "queued" : "ended";
}

export default defineReference<Implementation, State>({
  initial: {
    client: emptyClient(null),
    workload: { threadId: null, running: null, awaitingUser: null, queued: [] },
    admitted: [],
  },
  profiles: { decision: "pure", client: "sequential" },
  malformed: refuse(
    "call.malformed",
    "A call whose arguments break their schemas throws, and changes nothing.",
    ({ throws }) => throws(),
  ),
  operations: { classify, join, receive, reconnect, view, submit, enqueue, stopRun, resumeRun, workload },
  invariants,

  show: {
    receive: showFrame,
    submit: ({ requestId }) => JSON.stringify(requestId),
    enqueue: ({ requestId, threadId }) => `${JSON.stringify(requestId)} on ${JSON.stringify(threadId)}`,
  },
  showReply: {
    join: showReaction,
    receive: showReaction,
    reconnect: showReaction,
    view: showView,
    submit: ({ disposition }) => disposition,
    enqueue: ({ disposition }) => disposition,
  },
  lifecycle: { name: "request", stages: (state) => state.admitted.map((id) => [id, stageOf(state.workload, id)]) },
});
