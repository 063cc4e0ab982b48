import type * as Chat from "../../../generated/chat-control/index.js";
import { bytesOf, type CommandFields, type Situation } from "../decisions/situation.js";
import { amend, timeAt } from "../records.js";
import { messagesOf } from "../transcript.js";
import { type Host, type Moment, revise, withBinding, withController } from "./host.js";
import { freeze, newDraft, returnItem, returnQueue, thaw } from "./queue.js";
import { beginStop } from "./stops.js";
import { draftView, uploadView } from "./views.js";

const CONFIRMATION_MS = 60_000;
const CURSOR_MS = 600_000;

/** A situation that nothing refused, so every record that its command needs is there. */
export type Admitted = { [Key in Exclude<keyof Situation, "command" | "attachments">]: NonNullable<Situation[Key]> } & {
  command: Required<CommandFields>;
  attachments: Chat.Upload[];
};

/** Gives the next state, and what the reply holds besides its outcome. */
type Effect = (host: Host, admitted: Admitted, moment: Moment) => [Host, Omit<Chat.Submitted, "outcome">?];

export const nextRequestId = (host: Host): string => `request-${host.requests.length + 1}`;

const consume = (host: Host, { id }: Chat.Confirmation): Host => ({
  ...host,
  confirmations: amend(host.confirmations, id, { state: "consumed" }),
});

function stop(host: Host, binding: Chat.Binding, moment: Moment, mode: Chat.StopMode): ReturnType<Effect> {
  const [next, id] = beginStop(host, moment, binding, { mode, request: nextRequestId(host), revokedConnection: null });
  return [next, { id }];
}

export const effects: Record<Chat.Operation, Effect> = {
  observe(host, { command, world, actor, binding }, { now, fresh }) {
    const all = messagesOf([], host.events);
    const start = all.findIndex(({ id }) => id === world.cursor?.lastEntry) + 1;
    const messages = all.slice(start, start + command.limit);
    if (start + command.limit >= all.length) return [host, { messages, nextCursor: null }];
    const cursor: Chat.Cursor = {
      version: 2,
      kind: "cursor",
      id: fresh("cursor"),
      purpose: "history",
      actor,
      conversation: binding.scope.conversation,
      branch: binding.branch,
      snapshotDigest: binding.snapshotDigest,
      sourceEpoch: host.sourceEpoch,
      lastEntry: messages.at(-1)?.id ?? null,
      expiresAt: timeAt(now + CURSOR_MS),
    };
    return [
      { ...host, cursors: [...host.cursors, cursor] },
      { messages, nextCursor: cursor.id },
    ];
  },

  prompt(host, { request, actor, draft, attachments, binding, grant }, { now, fresh }) {
    const [next, payload] = freeze(host, now, draft, attachments);
    const item: Chat.QueueItem = {
      version: 2,
      kind: "queueItem",
      id: fresh("item"),
      request: nextRequestId(host),
      actor,
      target: request.target,
      revision: 1,
      state: "queued",
      draft: draft.id,
      frozenPayload: payload.id,
      payloadDigest: payload.digest,
      policyRevision: binding.policyRevision,
      grantRevision: grant.revision,
      nativeRequest: null,
      recoveredDraft: null,
      failureReason: null,
      createdAt: timeAt(now),
    };
    return [{ ...next, queue: [...host.queue, item] }, { id: item.id }];
  },

  "edit-queued"(host, { item, draft, attachments }, moment) {
    const replaced = thaw(host, moment, item);
    const [next, payload] = freeze(host, moment.now, draft, attachments);
    const queue = revise(host.queue, item, {
      draft: draft.id,
      frozenPayload: payload.id,
      payloadDigest: payload.digest,
      failureReason: replaced ? item.failureReason : "payload",
    });
    return [{ ...next, queue, drafts: next.drafts.concat(replaced ?? []) }];
  },

  "cancel-queued": (host, { item }, moment) => [returnItem(host, moment, item)],

  takeover: (host, { binding, connection }, moment) => [
    withController(returnQueue(host, moment), binding, connection.id),
  ],

  approval(host, { approval, decision, choice, actor }) {
    const resolution = { state: "resolved", chosen: choice.id, resolvedBy: actor } as const;
    const next: Host = {
      ...host,
      approvals: amend(host.approvals, approval.id, resolution),
      decisions: amend(host.decisions, decision.id, resolution),
      outbox: [...host.outbox, { kind: "reply", subject: decision.id, text: choice.nativeChoice }],
    };
    return [next, { nativeChoice: choice.nativeChoice }];
  },

  interrupt: (host, { binding }, moment) => stop(host, binding, moment, "interrupt"),

  "force-stop": (host, { binding, confirmation }, moment) =>
    stop(consume(host, confirmation), binding, moment, "force-stop"),

  "acquire-recovery-control": (host, { binding, confirmation, connection }) => [
    withController(consume(host, confirmation), binding, connection.id),
  ],

  recover: (host, { binding, confirmation }) => [
    withBinding(consume(host, confirmation), { ...binding, state: "retired" }),
  ],

  "list-drafts"(host, { command, actor }) {
    const own = host.drafts.filter((draft) => draft.actor === actor);
    const rest = own
      .slice(own.findIndex(({ id }) => id === command.cursor) + 1)
      .filter(({ state }) => state === "unsent");
    const drafts = rest.slice(0, command.limit).map(draftView);
    const uploads = host.uploads.filter((upload) => upload.actor === actor && upload.state !== "discarded");
    const last = rest.length > command.limit ? drafts.at(-1) : undefined;
    return [host, { drafts, uploads: uploads.map(uploadView), nextCursor: last?.id ?? null }];
  },

  "create-draft"(host, { command: { text }, actor, request }, moment) {
    const { conversation, branch } = request.target;
    const draft = newDraft(moment, { actor, conversation, branch, text, attachments: [], recoveredFrom: null });
    return [{ ...host, drafts: [...host.drafts, draft] }, { id: draft.id }];
  },

  "update-draft": (host, { draft, command: { text, attachments } }) => [
    { ...host, drafts: revise(host.drafts, draft, { text, attachments }) },
  ],

  "discard-draft": (host, { draft }) => [{ ...host, drafts: revise(host.drafts, draft, { state: "discarded" }) }],

  "begin-upload"(host, { command: { filename, mimeType, size, digest }, actor, binding }, { now, fresh }) {
    const upload: Chat.Upload = {
      version: 2,
      kind: "upload",
      id: fresh("upload"),
      actor,
      conversation: binding.scope.conversation,
      recipientScope: binding.scope,
      revision: 1,
      state: "receiving",
      filename,
      mimeType,
      size,
      digest,
      receivedBytes: 0,
      privateBlobRef: `blob-${host.uploads.length + 1}`,
      transferAck: null,
      createdAt: timeAt(now),
    };
    return [{ ...host, uploads: [...host.uploads, upload] }, { id: upload.id }];
  },

  "append-upload"(host, { upload, command }) {
    const bytes = Buffer.concat([bytesOf(host, upload), Buffer.from(command.dataBase64, "base64")]);
    const blobBytes = { ...host.blobBytes, [upload.privateBlobRef]: bytes.toString("base64") };
    return [{ ...host, blobBytes, uploads: revise(host.uploads, upload, { receivedBytes: bytes.length }) }];
  },

  "complete-upload": (host, { upload }) => [{ ...host, uploads: revise(host.uploads, upload, { state: "staged" }) }],

  "discard-upload": (host, { upload }) => [{ ...host, uploads: revise(host.uploads, upload, { state: "discarded" }) }],

  "issue-confirmation"(host, { command, request, actor, connection, binding }, { now, fresh }) {
    const confirmation: Host["confirmations"][number] = {
      version: 2,
      kind: "confirmation",
      id: fresh("confirmation"),
      state: "pending",
      actor,
      connection: connection.id,
      connectionGeneration: connection.generation,
      target: request.target,
      operation: command.operationToConfirm,
      stop: binding.stop,
      expiresAt: timeAt(now + CONFIRMATION_MS),
    };
    return [{ ...host, confirmations: [...host.confirmations, confirmation] }, { id: confirmation.id }];
  },

  "answer-confirmation"(host, { confirmation, command }) {
    const state = command.answer === "confirm" ? "confirmed" : "declined";
    return [{ ...host, confirmations: amend(host.confirmations, confirmation.id, { state }) }];
  },
};
