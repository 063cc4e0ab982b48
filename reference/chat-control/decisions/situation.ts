import type * as Chat from "../../../generated/chat-control/index.js";
import { payloadDigest } from "../digest.js";
import { byId, instantOf, itemsOf } from "../records.js";

/** What is being decided: the admission of a command, or the dispatch of a prompt. */
export type Act = Chat.Operation | "dispatch";

type KeyOf<Union> = Union extends unknown ? keyof Union : never;

/** Any command, with the fields of the others absent. */
export type CommandFields = { [Key in KeyOf<Chat.Command>]?: Extract<Chat.Command, Record<Key, unknown>>[Key] };

/** A request, with each record that it names looked up once. A record that is missing is undefined. */
export interface Situation {
  act: Act;
  world: Chat.World;
  request: Chat.ClientRequest;
  command: CommandFields;
  binding: Chat.Binding | undefined;
  connection: Chat.Connection | undefined;
  grant: Chat.Grant | undefined;
  actor: string | undefined;
  /** Undefined too when it is another actor's, so that no rule can look into it. The same goes for uploads. */
  draft: Chat.Draft | undefined;
  upload: Chat.Upload | undefined;
  attachments: (Chat.Upload | undefined)[];
  item: Chat.QueueItem | undefined;
  payload: Chat.FrozenPayload | undefined;
  cursor: Chat.Cursor | undefined;
  approval: Chat.Approval | undefined;
  decision: Chat.NativeDecision | undefined;
  choice: Chat.Choice | undefined;
  confirmation: Chat.Confirmation | undefined;
  stop: Chat.Stop | undefined;
  /** The stop's cohort proof and effect report. */
  proofs: [Chat.CohortProof | undefined, Chat.EffectReport | undefined];
}

export function situationOf(world: Chat.World, request: Chat.ClientRequest, phase: Chat.Phase): Situation {
  const command: CommandFields = phase === "dispatch" ? { ...request.command, operation: "prompt" } : request.command;
  const connection = byId(world.connections, request.connection);
  const actor = connection?.actor;
  const own = <Item extends { id: string; actor: string }>(list: Item[], id?: string): Item | undefined => {
    const record = byId(list, id);
    return record?.actor === actor ? record : undefined;
  };
  const draft = own(world.drafts, command.draft);
  const item = phase === "dispatch" ? itemAdmittedFor(world, request) : byId(world.queue, command.item);
  const approval = byId(world.approvals, command.approval);
  const stop = byId(world.stops, command.stop);
  const attached = command.attachments ?? draft?.attachments;
  return {
    act: phase === "dispatch" ? phase : request.command.operation,
    world,
    request,
    command,
    binding: world.binding ?? undefined,
    connection,
    grant: byId(world.grants, connection?.grant),
    actor,
    draft,
    upload: own(world.uploads, command.upload),
    attachments: itemsOf(attached).map((id) => own(world.uploads, id)),
    item,
    payload: byId(world.payloads, item?.frozenPayload),
    cursor: world.cursor && world.cursor.id === command.cursor ? world.cursor : undefined,
    approval,
    decision: byId(world.decisions, approval?.decision),
    choice: byId(approval?.choices, command.choice),
    confirmation: byId(world.confirmations, command.confirmation),
    stop,
    proofs: [
      proofOf(world.proofs, "cohortProof", stop?.supervisorEvidence),
      proofOf(world.proofs, "effectReport", stop?.effectsEvidence),
    ],
  };
}

/** A world that does not link an item to the request is taken to have queued it first. */
function itemAdmittedFor(world: Chat.World, { id, connection }: Chat.ClientRequest): Chat.QueueItem | undefined {
  const admitted = itemsOf(world.requests).find((r) => r.clientRequest === id && r.connection === connection);
  const queue = itemsOf(world.queue);
  return queue.find((item) => item.request === admitted?.id) ?? queue[0];
}

export function proofOf<Kind extends Chat.Proof["kind"]>(
  proofs: Chat.Proof[],
  kind: Kind,
  id: string | null | undefined,
): Extract<Chat.Proof, { kind: Kind }> | undefined {
  const proof = byId(proofs, id);
  return proof?.kind === kind ? (proof as Extract<Chat.Proof, { kind: Kind }>) : undefined;
}

/** A time that cannot be read has passed: it must not keep a right alive. */
export const hasPassed = (time: string, world: Pick<Chat.World, "now">): boolean =>
  !(instantOf(time) > instantOf(world.now));

export const isIntact = (payload?: Chat.FrozenPayload, item?: Chat.QueueItem): payload is Chat.FrozenPayload =>
  !!payload && payload.digest === item?.payloadDigest && payload.digest === payloadDigest(payload);

export const bytesOf = (world: Pick<Chat.World, "blobBytes">, upload: Chat.Upload): Buffer => {
  const base64 = world.blobBytes?.[upload.privateBlobRef];
  return Buffer.from(typeof base64 === "string" ? base64 : "", "base64");
};
