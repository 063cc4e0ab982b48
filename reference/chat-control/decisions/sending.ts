import type { Upload } from "../../../generated/chat-control/index.js";
import { sha256 } from "../digest.js";
import { byId, itemsOf, sameScope } from "../records.js";
import { type Refusal, refusal } from "./refusal.js";
import { type Act, bytesOf, isIntact } from "./situation.js";

const SENDS: Act[] = ["prompt", "edit-queued"];
const ATTACHES: Act[] = [...SENDS, "update-draft"];
const USES_DRAFT: Act[] = [...ATTACHES, "discard-draft"];
const CHANGES_ITEM: Act[] = ["edit-queued", "cancel-queued"];
const RECEIVES: Act[] = ["append-upload", "complete-upload"];
const USES_UPLOAD: Act[] = [...RECEIVES, "discard-upload"];

export const sizeOf = (uploads: (Upload | undefined)[]): number =>
  uploads.reduce((sum, upload) => sum + (upload?.size ?? 0), 0);

export const queue: Refusal[] = [
  refusal(
    "queue-race.state",
    "The item must exist and still be queued.",
    [...CHANGES_ITEM, "dispatch"],
    ({ item }) => item?.state !== "queued",
  ),
  refusal(
    "queue-race.revision",
    "The command must name the item's revision.",
    CHANGES_ITEM,
    ({ item, command }) => item && item.revision !== command.revision,
  ),
  refusal(
    "payload",
    "A frozen payload that is missing or has a wrong digest is never dispatched.",
    ["dispatch"],
    ({ item, payload }) => item && !isIntact(payload, item),
  ),
];

export const drafts: Refusal[] = [
  refusal("draft.not-own", "The draft must exist and be the actor's own.", USES_DRAFT, ({ draft }) => !draft),
  refusal(
    "draft.elsewhere",
    "The draft must be of the binding's conversation and branch.",
    USES_DRAFT,
    ({ draft, request: { target } }) =>
      draft && (draft.conversation !== target.conversation || draft.branch !== target.branch),
  ),
  refusal(
    "draft.revision",
    "The command must name the draft's revision.",
    USES_DRAFT,
    ({ draft, command }) => draft && draft.revision !== (command.draftRevision ?? command.revision),
  ),
  refusal("draft.state", "The draft must be unsent.", USES_DRAFT, ({ draft }) => draft && draft.state !== "unsent"),
  refusal(
    "text-policy",
    "Text that starts with a slash is not sent, since the engine would run it.",
    SENDS,
    ({ draft }) => String(draft?.text).startsWith("/"),
  ),
  refusal(
    "upload.attachment-not-own",
    "Each attachment must exist and be the actor's own.",
    ATTACHES,
    ({ attachments }) => attachments.includes(undefined),
  ),
  refusal("upload.attachment-state", "Each attachment must be staged.", ATTACHES, ({ attachments }) =>
    attachments.some((upload) => upload && upload.state !== "staged"),
  ),
  refusal(
    "upload.attachment-scope",
    "Each attachment must be meant for the binding's scope.",
    ATTACHES,
    ({ attachments, binding }) =>
      attachments.some((upload) => upload && !sameScope(upload.recipientScope, binding?.scope)),
  ),
  refusal(
    "unsupported-capability.limits",
    "No attachment is sent while the engine's limits are unverified.",
    SENDS,
    ({ attachments, world }) => attachments.length > 0 && !world.nativeLimits?.verified,
  ),
  refusal(
    "unsupported-capability.attachments",
    "A prompt has at most nativeLimits.attachments attachments.",
    SENDS,
    ({ attachments, world }) => attachments.length > world.nativeLimits?.attachments,
  ),
  refusal(
    "unsupported-capability.file-bytes",
    "An attachment has at most nativeLimits.fileBytes bytes.",
    SENDS,
    ({ attachments, world }) => attachments.some((upload) => upload && upload.size > world.nativeLimits?.fileBytes),
  ),
  refusal(
    "unsupported-capability.message-bytes",
    "Attachments add up to at most nativeLimits.messageBytes.",
    SENDS,
    ({ attachments, world }) => sizeOf(attachments) > world.nativeLimits?.messageBytes,
  ),
];

export const uploads: Refusal[] = [
  refusal(
    "capacity",
    "The bytes held plus the new upload's size must fit in private storage.",
    ["begin-upload"],
    ({ command: { size = 0 }, world }) =>
      sizeOf(itemsOf(world.uploads).filter(({ state }) => state !== "discarded")) + size > world.privateStorageCapacity,
  ),
  refusal("upload.not-own", "The upload must exist and be the actor's own.", USES_UPLOAD, ({ upload }) => !upload),
  refusal(
    "upload.revision",
    "The command must name the upload's revision.",
    USES_UPLOAD,
    ({ upload, command }) => upload && upload.revision !== command.revision,
  ),
  refusal(
    "upload.state",
    "Only an upload that is receiving takes bytes or is completed.",
    RECEIVES,
    ({ upload }) => upload && upload.state !== "receiving",
  ),
  refusal(
    "upload.offset",
    "Bytes are appended at receivedBytes.",
    ["append-upload"],
    ({ upload, command }) => upload && command.offset !== upload.receivedBytes,
  ),
  refusal(
    "upload.overflow",
    "An upload takes no more bytes than its size.",
    ["append-upload"],
    ({ upload, command: { dataBase64 = "" } }) =>
      upload && upload.receivedBytes + Buffer.byteLength(dataBase64, "base64") > upload.size,
  ),
  refusal(
    "upload.size",
    "An upload is complete only with all its bytes.",
    ["complete-upload"],
    ({ upload }) => upload && upload.receivedBytes !== upload.size,
  ),
  refusal(
    "upload.digest",
    "An upload is complete only if its bytes have its digest.",
    ["complete-upload"],
    ({ upload, world }) => upload && sha256(bytesOf(world, upload)) !== upload.digest,
  ),
  refusal(
    "upload.discarded",
    "An upload is discarded once.",
    ["discard-upload"],
    ({ upload }) => upload?.state === "discarded",
  ),
  refusal(
    "upload-in-use",
    "An upload stays while a queued item's payload holds it.",
    ["discard-upload"],
    ({ upload, world }) =>
      upload &&
      itemsOf(world.queue).some(
        (item) => item.state === "queued" && byId(byId(world.payloads, item.frozenPayload)?.uploads, upload.id),
      ),
  ),
];
