import type * as Chat from "../../../generated/chat-control/index.js";
import { OPERATIONS } from "../decisions/common.js";
import { intentDigest, requestDigest } from "../digest.js";
import { amend, byId, timeAt } from "../records.js";

/** A world, less what `worldFor` works out for each request. */
export type Host = Omit<Chat.World, "now" | "cursor" | "page" | "requestIndex" | "confirmations"> & {
  cursors: Chat.Cursor[];
  receipts: Chat.Receipt[];
  /** Without digests, which would cover a stop's id before the implementation has shown it. */
  confirmations: Omit<Chat.Confirmation, "intentDigest">[];
};

/** When a change happens, and where its new ids come from. */
export interface Moment {
  now: number;
  fresh: (kind: string) => string;
}

/** For the fields that no action sets and no read shows. */
export const UNSEEN = "host";

export const initial: Host = {
  binding: null,
  bindings: [],
  grants: [],
  connections: [],
  authenticatedChannels: [],
  drafts: [],
  uploads: [],
  blobBytes: {},
  payloads: [],
  queue: [],
  requests: [],
  receipts: [],
  approvals: [],
  decisions: [],
  confirmations: [],
  stops: [],
  proofs: [],
  trustedProofs: {},
  cursors: [],
  events: [],
  outbox: [],
  viewBranches: [],
  membershipEpoch: UNSEEN,
  sourceEpoch: UNSEEN,
  approvedMappings: ["project"],
  trustedAuthorities: ["supervisor"],
  verifiedCancelMappings: [],
  verifiedOperations: OPERATIONS,
  trustVerified: true,
  policyVerified: true,
  auditWritable: true,
  privateStorageCapacity: 104_857_600,
  nativeLimits: { attachments: 10, fileBytes: 20_971_520, messageBytes: 104_857_600, verified: true },
};

export function receiptFor(host: Host, actor: string | undefined, clientRequest: string): Chat.Receipt | undefined {
  const admitted = host.requests.find((request) => request.clientRequest === clientRequest && request.actor === actor);
  return admitted && byId(host.receipts, admitted.id);
}

/** The host as the decision table sees it, for one request. */
export function worldFor(host: Host, now: number, request: Chat.ClientRequest): Chat.World {
  const { command } = request;
  const receipt = receiptFor(host, byId(host.connections, request.connection)?.actor, request.id);
  const earlier = byId(host.requests, receipt?.request);
  const confirmation = "confirmation" in command && byId(host.confirmations, command.confirmation);
  return {
    ...host,
    now: timeAt(now),
    page: null,
    cursor: ("cursor" in command && byId(host.cursors, command.cursor)) || null,
    confirmations: confirmation ? [{ ...confirmation, intentDigest: intentDigest(confirmation) }] : [],
    requestIndex:
      receipt && earlier ? { actor: earlier.actor, digest: requestDigest(earlier), state: receipt.state } : null,
  };
}

export function withBinding(host: Host, binding: Chat.Binding): Host {
  return { ...host, binding, bindings: [...host.bindings.filter(({ id }) => id !== binding.id), binding] };
}

export function withController(host: Host, binding: Chat.Binding, controller: string): Host {
  const connections = host.connections.map((connection): Chat.Connection => ({
    ...connection,
    mode: connection.id === controller ? "controller" : "observer",
  }));
  return withBinding(
    { ...host, connections },
    { ...binding, controllerConnection: controller, controllerGeneration: binding.controllerGeneration + 1 },
  );
}

/** The list with one record changed, at its next revision. */
export function revise<Item extends { id: string; revision: number }>(
  list: Item[],
  { id, revision }: Item,
  change: NoInfer<Partial<Item>>,
): Item[] {
  return amend(list, id, { ...change, revision: revision + 1 });
}
