import { rule, type RulesFor } from "assay-contracts";
import type * as Chat from "../../../generated/chat-control/index.js";
import { type Host, receiptFor } from "./host.js";

function pick<Whole, Key extends keyof Whole>(whole: Whole, ...keys: Key[]): Pick<Whole, Key> {
  const part = {} as Pick<Whole, Key>;
  for (const key of keys) part[key] = whole[key];
  return part;
}

export const draftView = (draft: Chat.Draft): Chat.DraftView =>
  pick(draft, "id", "actor", "revision", "text", "attachments", "state", "recoveredFrom");

export const uploadView = (upload: Chat.Upload): Chat.UploadView =>
  pick(upload, "id", "actor", "revision", "filename", "size", "receivedBytes", "state");

function inspectionOf({ binding, ...host }: Host): Chat.Inspection {
  return {
    binding:
      binding &&
      pick(binding, "execution", "state", "admission", "controllerConnection", "controllerGeneration", "stop"),
    connections: host.connections.map((connection) => pick(connection, "id", "mode", "state", "generation")),
    drafts: host.drafts.map(draftView),
    uploads: host.uploads.map(uploadView),
    queue: host.queue.map((item) => pick(item, "id", "revision", "state", "draft", "recoveredDraft", "failureReason")),
    approvals: host.approvals.map((approval) => pick(approval, "id", "state", "chosen")),
    decisions: host.decisions.map((decision) => pick(decision, "id", "state", "chosen", "nativeEvidence")),
    confirmations: host.confirmations.map((confirmation) => pick(confirmation, "id", "state", "stop")),
    stops: host.stops.map((stop) =>
      pick(stop, "id", "mode", "state", "supersedes", "queueDrafts", "queueFailures", "revokedConnection"),
    ),
  };
}

export const inspect: RulesFor<Host, Chat.Implementation["inspect"]> = [
  rule(
    "inspect.records",
    "The records show the effect of every admitted call, and of no refused one.",
    ({ state, reply }) => reply(inspectionOf(state)),
  ),
];

export const readReceipt: RulesFor<Host, Chat.Implementation["readReceipt"]> = [
  rule(
    "readReceipt.found",
    "A prompt's receipt follows its queue item; any other is completed.",
    ({ state, reply }, actor, request) => {
      const receipt = receiptFor(state, actor, request);
      return receipt && reply(pick(receipt, "state", "revision"));
    },
  ),
  rule("readReceipt.none", "A read, a refused request and another actor's request leave no receipt.", ({ reply }) =>
    reply(null),
  ),
];
