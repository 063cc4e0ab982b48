import type { Draft, FrozenPayload, QueueItem, QueueState, Upload } from "../../../generated/chat-control/index.js";
import { isIntact } from "../decisions/situation.js";
import { payloadDigest } from "../digest.js";
import { byId, timeAt } from "../records.js";
import { type Host, type Moment, revise } from "./host.js";

type DraftContent = Pick<Draft, "actor" | "conversation" | "branch" | "text" | "attachments" | "recoveredFrom">;

export function newDraft({ now, fresh }: Moment, content: DraftContent): Draft {
  return {
    version: 2,
    kind: "draft",
    id: fresh("draft"),
    revision: 1,
    state: "unsent",
    createdAt: timeAt(now),
    ...content,
  };
}

/** Submits a draft, and adds the payload that it is frozen into. */
export function freeze(host: Host, now: number, draft: Draft, uploads: Upload[]): [Host, FrozenPayload] {
  const { actor, conversation, branch, text } = draft;
  const unsealed: Omit<FrozenPayload, "digest"> = {
    version: 2,
    kind: "frozenPayload",
    id: `payload-${host.payloads.length + 1}`,
    actor,
    conversation,
    branch,
    draft: draft.id,
    draftRevision: draft.revision,
    text,
    uploads,
    createdAt: timeAt(now),
  };
  const payload = { ...unsealed, digest: payloadDigest(unsealed) };
  const drafts = revise(host.drafts, draft, { state: "submitted" });
  return [{ ...host, drafts, payloads: [...host.payloads, payload] }, payload];
}

/** The draft that an item's payload comes back as. A corrupt payload gives none. */
export function thaw(host: Host, moment: Moment, item: QueueItem): Draft | undefined {
  const payload = byId(host.payloads, item.frozenPayload);
  if (!isIntact(payload, item)) return undefined;
  const { actor, conversation, branch, text, uploads } = payload;
  const attachments = uploads.map(({ id }) => id);
  return newDraft(moment, { actor, conversation, branch, text, attachments, recoveredFrom: item.id });
}

/** Moves an item to a state, and its request's receipt with it. */
export function moveItem(host: Host, item: QueueItem, state: QueueState, change: Partial<QueueItem> = {}): Host {
  const receipt = byId(host.receipts, item.request);
  return {
    ...host,
    queue: revise(host.queue, item, { ...change, state } as Partial<QueueItem>),
    receipts: receipt ? revise(host.receipts, receipt, { state }) : host.receipts,
  };
}

export function returnItem(host: Host, moment: Moment, item: QueueItem): Host {
  const draft = thaw(host, moment, item);
  if (!draft) return moveItem(host, item, "recovery-failed", { failureReason: "payload" });
  return moveItem({ ...host, drafts: [...host.drafts, draft] }, item, "recovered-as-draft", {
    recoveredDraft: draft.id,
  });
}

export const queuedIn = (host: Host): QueueItem[] => host.queue.filter(({ state }) => state === "queued");

export const returnQueue = (host: Host, moment: Moment): Host =>
  queuedIn(host).reduce((next, item) => returnItem(next, moment, item), host);
