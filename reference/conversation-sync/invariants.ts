import type { Reference, Transition } from "assay-contracts";
import type { Implementation } from "../../generated/conversation-sync/index.js";
import { announcedBy, type State, threadOf } from "./state.js";

const isLive = (step?: Transition<Implementation>): step is Transition<Implementation> & { operation: "receive" } =>
  step?.operation === "receive" && step.reply !== undefined && "sequence" in step.args[0].body;

export const invariants: Reference<Implementation, State>["invariants"] = {
  "presentation is only ever of the active request and generation": (before, { client }) =>
    before.client === client ||
    Object.values(client.slots).every((event) => {
      if (!event) return true;
      const { version, activeRun, pendingInteraction } = client.snapshot;
      const isActive = event.requestId === activeRun?.requestId && !pendingInteraction;
      return isActive && event.threadId === client.threadId && event.baseSnapshotVersion === version;
    }),
  // The step that convergence rests on: answering the loads then leaves nothing announced and not held.
  "a client that learns it is behind asks for a load from the version that it holds": (_before, { client }, step) => {
    if (step?.operation !== "receive" || !step.reply || threadOf(step.args[0]) !== client.threadId) return true;
    const { version } = client.snapshot;
    return announcedBy(step.args[0]) <= version || step.reply.load?.knownSnapshotVersion === version;
  },
  "a live event causes no load and changes nothing durable": ({ client: was }, { client: is }, step) =>
    !isLive(step) || (step.reply?.load === null && is.snapshot === was.snapshot && is.queue === was.queue),
  "only a join lowers a version": ({ client: was }, { client: is }, step) =>
    step?.operation === "join" ||
    (is.snapshot.version >= was.snapshot.version && is.queue.queueVersion >= was.queue.queueVersion),
  "a request is admitted at most once": (before, { admitted }) =>
    before.admitted === admitted || new Set(admitted).size === admitted.length,
  "requests queue only behind a run or an interaction, and there are never both": (
    _before,
    { workload: { running, awaitingUser, queued } },
  ) => (running === null ? awaitingUser !== null || queued.length === 0 : awaitingUser === null),
};
