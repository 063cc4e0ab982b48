import type { Success } from "../../../generated/chat-control/index.js";
import { type Act, isIntact, type Situation } from "./situation.js";

/** What an act comes to when nothing refuses it. */
export interface Admission {
  id: string;
  sentence: string;
  act: Act;
  outcome: Success;
  holds: (situation: Situation) => boolean;
}

const admit = (act: Act, outcome: Success, sentence: string, holds: Admission["holds"] = () => true): Admission => ({
  id: `${act}.${outcome}`,
  sentence,
  act,
  outcome,
  holds,
});

/** The first that holds decides. */
export const successes: Admission[] = [
  admit("observe", "observing", "Any client may read the transcript, in any generation and during a stop."),
  admit("prompt", "queued", "The controller's own unsent draft is frozen and queued."),
  admit(
    "dispatch",
    "dispatched",
    "What was frozen is dispatched, whatever became of the draft, even if its sender left.",
  ),
  admit("edit-queued", "queue-edited", "A queued item takes another draft, and the text that it held comes back."),
  admit(
    "cancel-queued",
    "recovered-as-draft",
    "A cancelled item comes back as a draft, even during a stop.",
    ({ payload, item }) => isIntact(payload, item),
  ),
  admit(
    "cancel-queued",
    "recovery-failed",
    "A cancelled item with a corrupt payload is marked, and no draft is invented.",
  ),
  admit("takeover", "transferred", "An observer becomes the controller in a new generation, and the queue comes back."),
  admit("approval", "approval-resolved", "The controller's first answer to a pending decision goes to the engine."),
  admit("interrupt", "interrupt-fenced", "An interrupt closes admission and returns the queue as drafts."),
  admit("force-stop", "force-stop-fenced", "A confirmed force-stop begins a stop, even while admission is closed."),
  admit(
    "acquire-recovery-control",
    "recovery-control-acquired",
    "With a confirmation, a client takes a halted binding that has no controller present.",
  ),
  admit("recover", "recovery-eligible", "With a confirmation, a binding that is proven stopped is retired."),
  admit("list-drafts", "drafts-listed", "Any client may list its actor's own drafts and uploads, and no others."),
  admit("create-draft", "draft-created", "Any client may start a draft, whatever its text."),
  admit("update-draft", "draft-updated", "An actor's own unsent draft takes new text and attachments."),
  admit("discard-draft", "draft-discarded", "An actor may discard its own unsent draft."),
  admit("begin-upload", "upload-receiving", "Any client may begin an upload that fits in storage."),
  admit("append-upload", "upload-receiving", "An upload takes its next bytes, up to its size."),
  admit("complete-upload", "upload-staged", "An upload with all its bytes and the right digest is staged."),
  admit("discard-upload", "upload-discarded", "An actor may discard its own upload when no queued item holds it."),
  admit("issue-confirmation", "confirmation-issued", "Any client may ask for a confirmation, which lasts 60 s."),
  admit(
    "answer-confirmation",
    "confirmation-confirmed",
    "A pending confirmation is confirmed by the connection that asked.",
    ({ command }) => command.answer === "confirm",
  ),
  admit(
    "answer-confirmation",
    "confirmation-declined",
    "A pending confirmation is declined by the connection that asked.",
  ),
];
