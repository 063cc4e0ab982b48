import type { Draw } from "assay-contracts";
import type * as Chat from "../../../generated/chat-control/index.js";
import { hasPassed } from "../decisions/situation.js";
import { sha256 } from "../digest.js";
import type { Host } from "../lifecycle/host.js";
import { queuedIn } from "../lifecycle/queue.js";
import { byId, targetOf, timeAt } from "../records.js";
import { TEXTS } from "./streams.js";

/** A drawn file is the start of these bytes, so that its size tells what to append. */
const BYTES = Buffer.from([0, 255, 254, 13, 10, 65, 195, 40]);

/** A weight, which is 0 for a command that has nothing to act on, and how to make the command. */
type Option = [weight: number | boolean, make: () => Chat.Command];

const ifAny = (items: unknown[], weight: number): number => (items.length > 0 ? weight : 0);

function draftOptions(draw: Draw<Host>, actor: string, sends: boolean): Option[] {
  const { state, pick } = draw;
  // Now and then, anything of anyone's.
  const careless = draw.chance(0.1);
  const drafts = state.drafts.filter((draft) => careless || (draft.actor === actor && draft.state === "unsent"));
  const uploads = state.uploads.filter(
    (upload) => careless || (upload.actor === actor && upload.state !== "discarded"),
  );
  const staged = uploads.filter((upload) => careless || upload.state === "staged");
  const receiving = uploads.filter((upload) => careless || upload.state === "receiving");
  const items = careless ? state.queue : queuedIn(state);
  const text = (): string => (draw.chance(0.1) ? "/reset" : pick(TEXTS));
  const aDraft = ({ id, revision } = pick(drafts)): { draft: string; revision: number } => ({ draft: id, revision });
  const toSend = ({ id, revision } = pick(drafts)): { draft: string; draftRevision: number } => ({
    draft: id,
    draftRevision: revision,
  });
  const anItem = ({ id, revision } = pick(items)): { item: string; revision: number } => ({ item: id, revision });
  return [
    [drafts.length === 0 ? 8 : 2, () => ({ operation: "create-draft", text: text() })],
    [
      ifAny(drafts, staged.length > 0 ? 5 : 1),
      () => ({
        operation: "update-draft",
        ...aDraft(),
        text: text(),
        attachments: staged.filter(() => draw.chance(0.8)).map(({ id }) => id),
      }),
    ],
    [ifAny(drafts, 1), () => ({ operation: "discard-draft", ...aDraft() })],
    [
      1,
      () => ({
        operation: "list-drafts",
        cursor: drafts.length > 0 && draw.chance(0.4) ? pick(drafts).id : null,
        limit: draw.integer(1, 3),
      }),
    ],
    [sends && ifAny(drafts, 10), () => ({ operation: "prompt", ...toSend() })],
    [sends && ifAny(drafts, ifAny(items, 4)), () => ({ operation: "edit-queued", ...anItem(), ...toSend() })],
    [sends && ifAny(items, 2), () => ({ operation: "cancel-queued", ...anItem() })],
    [
      receiving.length === 0 && 3,
      () => {
        const size = pick([0, 1, 3, 8]);
        const digest = sha256(draw.chance(0.9) ? BYTES.subarray(0, size) : "something else");
        return {
          operation: "begin-upload",
          filename: draw.name("file"),
          mimeType: "application/octet-stream",
          size,
          digest,
        };
      },
    ],
    [
      ifAny(receiving, 8),
      () => {
        const { id: upload, revision, size, receivedBytes: offset } = pick(receiving);
        if ((offset === size) === draw.chance(0.9)) return { operation: "complete-upload", upload, revision };
        const dataBase64 = BYTES.toString("base64", offset, pick([size, size, size + 1, offset + 2]));
        return { operation: "append-upload", upload, revision, offset, dataBase64 };
      },
    ],
    [
      ifAny(uploads, 1),
      () => {
        const { id, revision } = pick(uploads);
        return { operation: "discard-upload", upload: id, revision };
      },
    ],
  ];
}

/** The next step toward a confirmed operation: ask, answer, use. */
function towardConfirmed(draw: Draw<Host>, sender: Chat.Connection, operation: Chat.ConfirmedOperation): Option {
  const { state, now } = draw;
  const latest = state.confirmations.findLast((c) => c.connection === sender.id && c.operation === operation);
  const isCurrent =
    latest?.stop === state.binding?.stop &&
    latest?.connectionGeneration === sender.generation &&
    !hasPassed(latest.expiresAt, { now: timeAt(now) });
  const stage = latest && (isCurrent || draw.chance(0.4)) ? latest.state : undefined;
  const confirmation = latest?.id ?? "";
  if (stage === "pending") {
    return [
      10,
      () => ({ operation: "answer-confirmation", confirmation, answer: draw.chance(0.85) ? "confirm" : "decline" }),
    ];
  }
  if (stage === "confirmed" || (stage && draw.chance(0.2))) {
    return [
      10,
      () =>
        operation === "recover"
          ? { operation, confirmation, stop: state.binding?.stop ?? "none" }
          : { operation, confirmation },
    ];
  }
  return [
    operation === "force-stop" ? 2 : 10,
    () => ({ operation: "issue-confirmation", operationToConfirm: operation }),
  ];
}

function controlOptions(draw: Draw<Host>, binding: Chat.Binding, sender: Chat.Connection, steers: boolean): Option[] {
  const { state, pick } = draw;
  const isOpen = binding.admission === "open" || draw.chance(0.1);
  const isUnattended = byId(state.connections, binding.controllerConnection)?.state !== "connected";
  const isHalted = binding.state !== "active" && binding.state !== "retired";
  const approvals = state.approvals.filter((approval) => approval.state === "pending" || draw.chance(0.2));
  const confirmed = (wanted: boolean, operation: Chat.ConfirmedOperation): Option[] =>
    wanted || draw.chance(0.03) ? [towardConfirmed(draw, sender, operation)] : [];
  return [
    [
      state.events.length > 0 ? 3 : 1,
      () => ({
        operation: "observe",
        cursor: state.cursors.length > 0 && draw.chance(0.6) ? pick(state.cursors).id : null,
        limit: pick([1, 1, 5]),
      }),
    ],
    [
      isOpen && (isUnattended ? 40 : sender.mode === "observer" ? 3 : draw.chance(0.2)),
      () => ({ operation: "takeover" }),
    ],
    [steers && isOpen, () => ({ operation: "interrupt" })],
    [
      steers && isOpen && ifAny(approvals, 6),
      () => {
        const { id, choices, intentDigest } = pick(approvals);
        return { operation: "approval", approval: id, choice: pick(choices).id, intentDigest };
      },
    ],
    ...confirmed(steers && binding.state !== "stopped" && binding.state !== "retired", "force-stop"),
    ...confirmed(steers && binding.state === "stopped", "recover"),
    ...confirmed(isHalted && isUnattended, "acquire-recovery-control"),
  ];
}

/** Mostly what a well-behaved client would send next; sometimes a retry, or an observer that tries to steer. */
export function drawRequest(draw: Draw<Host>): [Chat.ClientRequest] {
  const { state, pick } = draw;
  const binding = pick(state.binding ? [state.binding] : []);
  const present = state.connections.filter((connection) => connection.state === "connected" || draw.chance(0.1));
  const sender = (draw.chance(0.65) && byId(present, binding.controllerConnection)) || pick(present);
  const envelope = { version: 2, kind: "clientRequest", connection: sender.id } as const;
  if (state.requests.length > 0 && draw.chance(0.06)) {
    const { clientRequest, target, command } = pick(state.requests);
    return [{ ...envelope, id: clientRequest, target, command }];
  }
  const steers = sender.mode === "controller" || draw.chance(0.1);
  const options = [
    ...controlOptions(draw, binding, sender, steers),
    ...draftOptions(draw, sender.actor, steers && (binding.admission === "open" || draw.chance(0.2))),
  ];
  const make = pick(options.flatMap(([weight, make]) => Array.from({ length: Number(weight) }, () => make)));
  return [{ ...envelope, id: draw.newName("request"), target: targetOf(binding), command: make() }];
}
