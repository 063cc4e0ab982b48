import { type CallTo, defineReference } from "assay-contracts";
import type * as Chat from "../../generated/chat-control/index.js";
import { OPERATIONS } from "./decisions/common.js";
import { situationOf } from "./decisions/situation.js";
import { tableFor } from "./decisions/table.js";
import { connect, disconnect, reconnect, revoke } from "./lifecycle/clients.js";
import { corrupt, emit, raiseApproval, recordDelivery, resolveNatively } from "./lifecycle/engine.js";
import { type Host, initial } from "./lifecycle/host.js";
import { invariants } from "./lifecycle/invariants.js";
import { dispatch, submit } from "./lifecycle/requests.js";
import { attest, configure, launch, reconcile } from "./lifecycle/supervisor.js";
import { inspect, readReceipt } from "./lifecycle/views.js";
import { show } from "./show.js";
import { foldRules } from "./transcript.js";

const decide = tableFor<Host, Parameters<Chat.Implementation["decide"]>, Chat.Decision>({
  acts: [...OPERATIONS, "dispatch"],
  // Patches may have broken the world's shape. Every row reads it with that in mind.
  situate: (_context, world, request, phase) => situationOf(world as Chat.World, request, phase),
  refused: (outcome) => outcome,
  admitted: ({ reply }, outcome) => reply(outcome),
});

/** Folds each page of a list of samples with all the list's events. */
function foldsOf(samples: unknown[] = []): CallTo<Chat.Implementation>[] {
  const records = samples as Chat.ChatRecord[];
  const events = records.filter((record) => record?.kind === "event");
  return records
    .filter((record) => record?.kind === "page")
    .map((page) => ({ operation: "fold", args: [page, events] }));
}

const ONLY_A_CURSOR =
  "All it can store is the next cursor of an observe. The refusal does not show its id and no read lists cursors, so no call can name it.";

export default defineReference<Chat.Implementation, Host>({
  initial,
  invariants,
  profiles: { shapes: "pure", decisions: "pure", transcript: "pure" },
  operations: {
    decide,
    fold: foldRules(),
    submit,
    dispatch,
    configure,
    launch,
    connect,
    disconnect,
    reconnect,
    revoke,
    recordDelivery,
    raiseApproval,
    resolveNatively,
    emit,
    attest,
    reconcile,
    corrupt,
    readReceipt,
    inspect,
  },
  sampleCalls: ({ streamRecords, newMessageRecords }) => [...foldsOf(streamRecords), ...foldsOf(newMessageRecords)],
  equivalentFaults: {
    "write-despite-refusal channel.unknown": ONLY_A_CURSOR,
    "write-despite-refusal grant.missing": ONLY_A_CURSOR,
    "write-despite-refusal cursor.unknown": ONLY_A_CURSOR,
    "write-despite-refusal cursor.expired": ONLY_A_CURSOR,
    "write-despite-refusal cursor.other-actor": ONLY_A_CURSOR,
    "write-despite-refusal cursor.elsewhere": ONLY_A_CURSOR,
    "write-despite-refusal cursor.stale": ONLY_A_CURSOR,
    "write-despite-refusal corrupt.queue-race":
      "It damages the payload of an item that has left the queue. No item returns to it, and only a queued item's payload is read.",
  },
  show,
  lifecycle: { name: "binding", stages: ({ bindings }) => bindings.map(({ id, state }) => [id, state]) },
});
