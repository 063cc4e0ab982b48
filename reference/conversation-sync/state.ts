import type {
  Client,
  LoadRequest,
  ServerFrame,
  Slots,
  View,
  Workload,
} from "../../generated/conversation-sync/index.js";

/** The two profiles test different programs, and share nothing. `admitted` lists every request id that was taken. */
export type State = { client: Client; workload: Workload; admitted: string[] };

export const NO_SLOTS: Slots = { preview: null, progress: null, systemFailure: null };

export const emptyClient = (threadId: string | null): Client => ({
  threadId,
  snapshot: { version: 0, messages: [], activeRun: null, pendingInteraction: null, runOutcomes: [] },
  queue: { queueVersion: 0, items: [] },
  slots: NO_SLOTS,
});

/** The request that may have presentation. */
export const presenting = ({ snapshot }: Client): string | undefined =>
  snapshot.pendingInteraction ? undefined : snapshot.activeRun?.requestId;

export function viewOf(client: Client): View {
  const { threadId, snapshot, queue } = client;
  const { preview, progress, systemFailure } = client.slots;
  return {
    threadId,
    snapshot,
    queue,
    preview: preview?.data ?? null,
    progress: progress?.data ?? null,
    systemFailure: systemFailure?.data ?? null,
    runningIndicator: presenting(client) !== undefined && !preview && !progress && !systemFailure,
  };
}

export const loadFor = ({ threadId, snapshot }: Client): LoadRequest | null =>
  threadId === null ? null : { threadId, knownSnapshotVersion: snapshot.version };

export const threadOf = ({ body }: ServerFrame): string => ("sync" in body ? body.thread : body).threadId;

/** The snapshot version that a frame proves the server to have reached. Only a durable frame counts as proof. */
export function announcedBy({ body }: ServerFrame): number {
  if ("sync" in body) return body.sync.mode === "snapshot" ? body.sync.snapshot.version : body.sync.snapshotVersion;
  return body.type === "snapshot.updated" ? body.snapshotVersion : 0;
}
