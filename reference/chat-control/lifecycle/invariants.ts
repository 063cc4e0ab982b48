import type { Reference } from "assay-contracts";
import type { EngineInput, Implementation, QueueItem } from "../../../generated/chat-control/index.js";
import { isIntact } from "../decisions/situation.js";
import { byId } from "../records.js";
import type { Host } from "./host.js";

const sentIn = (host: Host, kind: EngineInput["kind"], subject: string): number =>
  host.outbox.filter((input) => input.kind === kind && input.subject === subject).length;

const newInputs = (before: Host, after: Host, kind: EngineInput["kind"]): EngineInput[] =>
  after.outbox.slice(before.outbox.length).filter((input) => input.kind === kind);

/** Whether the text that an item held is still somewhere, or is marked as failed. */
function isAccountedFor(item: QueueItem, before: Host, after: Host): boolean {
  const later = byId(after.queue, item.id);
  const text = byId(before.payloads, item.frozenPayload)?.text;
  return (
    (later?.state === "queued" && later.frozenPayload === item.frozenPayload) ||
    sentIn(after, "prompt", item.id) > 0 ||
    after.drafts.some((draft) => draft.recoveredFrom === item.id && draft.text === text) ||
    !!later?.failureReason
  );
}

export const invariants: Reference<Implementation, Host>["invariants"] = {
  "there is at most one controller": (_before, { connections, binding }) =>
    connections.every(({ id, mode }) => (mode === "controller") === (id === binding?.controllerConnection)),

  "a conversation has at most one live binding": (_before, { bindings, binding }) =>
    bindings.every(({ id, state }) => state === "retired" || id === binding?.id),

  "generations never fall": (before, after) =>
    (after.binding?.controllerGeneration ?? 0) >= (before.binding?.controllerGeneration ?? 0) &&
    before.connections.every(({ generation }, index) => (after.connections[index]?.generation ?? 0) >= generation),

  "a refusal or a retry changes nothing": (before, after, step) => {
    const reply = step?.reply;
    const outcome = typeof reply === "object" && reply !== null && "outcome" in reply ? reply.outcome : reply;
    return before === after || typeof outcome !== "string" || !/^(refused|existing):/.test(outcome);
  },

  "what is dispatched is what was frozen": (before, after) =>
    newInputs(before, after, "prompt").every(({ subject, text }) => {
      const item = byId(before.queue, subject);
      const payload = byId(before.payloads, item?.frozenPayload);
      return isIntact(payload, item) && payload.text === text;
    }),

  "an item is dispatched at most once, even if its delivery is unknown": (before, after) =>
    newInputs(before, after, "prompt").every(({ subject }) => sentIn(after, "prompt", subject) === 1),

  "a native decision gets at most one reply": (before, after) =>
    newInputs(before, after, "reply").every(
      ({ subject }) => sentIn(after, "reply", subject) === 1 && byId(before.decisions, subject)?.state === "pending",
    ),

  "admitted text is never lost": (before, after) =>
    before.queue === after.queue ||
    before.queue.every((item) => item.state !== "queued" || isAccountedFor(item, before, after)),

  "nobody sees another actor's drafts or uploads": (before, _after, step) => {
    if (step?.operation !== "submit" || !step.reply) return true;
    const actor = byId(before.connections, step.args[0].connection)?.actor;
    return [...(step.reply.drafts ?? []), ...(step.reply.uploads ?? [])].every((seen) => seen.actor === actor);
  },
};
