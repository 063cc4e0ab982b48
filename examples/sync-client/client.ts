import type {
  ClientProfile,
  Delta,
  LoadResponse,
  PreviewEvent,
  ProgressEvent,
  Queue,
  Reaction,
  ServerFrame,
  Snapshot,
  SnapshotEvent,
  SystemFailedEvent,
  View,
} from "../../generated/conversation-sync/index.js";
import { parseId, parseServerFrame } from "../../generated/conversation-sync/index.js";

type LiveEvent = PreviewEvent | ProgressEvent | SystemFailedEvent;
type Slots = { [Event in LiveEvent as Event["type"]]?: Event };

const NO_HISTORY: Snapshot = { version: 0, messages: [], activeRun: null, pendingInteraction: null, runOutcomes: [] };
const NO_QUEUE: Queue = { queueVersion: 0, items: [] };

function advanced(snapshot: Snapshot, { snapshotVersion, data }: SnapshotEvent): Snapshot {
  return {
    version: snapshotVersion,
    messages: [...snapshot.messages, ...data.messagesAdded],
    activeRun: data.activeRun,
    pendingInteraction: data.pendingInteraction,
    runOutcomes: data.runOutcome ? [...snapshot.runOutcomes, data.runOutcome] : snapshot.runOutcomes,
  };
}

export default function createClient(): ClientProfile {
  let threadId: string | null = null;
  let snapshot = NO_HISTORY;
  let queue = NO_QUEUE;
  let slots: Slots = {};

  /** The request that may show presentation, if any. */
  function runningRequest(): string | undefined {
    return snapshot.pendingInteraction ? undefined : snapshot.activeRun?.requestId;
  }

  function adopt(next: Snapshot): void {
    if (next.version <= snapshot.version) return;
    snapshot = next;
    slots = {};
  }

  function adoptQueue(next: Queue): void {
    if (next.queueVersion > queue.queueVersion) queue = next;
  }

  function continues({ baseSnapshotVersion: base, snapshotVersion, events }: Delta): boolean {
    const inOrder = events.every((event, i) => event.threadId === threadId && event.snapshotVersion === base + i + 1);
    return base === snapshot.version && inOrder && base + events.length === snapshotVersion;
  }

  // Each handler says whether history is missing, which only a load can mend.

  function onLive(event: LiveEvent): boolean {
    if (event.requestId !== runningRequest() || event.baseSnapshotVersion !== snapshot.version) return false;
    const shown = slots[event.type]?.sequence ?? 0;
    if (event.sequence > shown) slots = { ...slots, [event.type]: event };
    return false;
  }

  function onSnapshotEvent(event: SnapshotEvent): boolean {
    if (event.snapshotVersion > snapshot.version + 1) return true;
    adopt(advanced(snapshot, event));
    return false;
  }

  function onLoaded({ sync, queue: loadedQueue }: LoadResponse): boolean {
    if (sync.mode === "snapshot") adopt(sync.snapshot);
    else if (sync.mode === "delta" && continues(sync)) adopt(sync.events.reduce(advanced, snapshot));
    else if (sync.snapshotVersion > snapshot.version) return true;
    adoptQueue(loadedQueue);
    return false;
  }

  function onFrame({ direction, body }: ServerFrame): boolean {
    if (direction === "response") return body.thread.threadId === threadId && onLoaded(body);
    if (body.threadId !== threadId) return false;
    if (body.type === "snapshot.updated") return onSnapshotEvent(body);
    if (body.type !== "queue.changed") return onLive(body);
    adoptQueue({ queueVersion: body.queueVersion, items: body.data.items });
    return false;
  }

  function view(): View {
    return structuredClone({
      threadId,
      snapshot,
      queue,
      preview: slots["assistant.preview"]?.data ?? null,
      progress: slots["run.progress"]?.data ?? null,
      systemFailure: slots["run.system_failed"]?.data ?? null,
      runningIndicator: runningRequest() !== undefined && Object.keys(slots).length === 0,
    });
  }

  function react(needsLoad: boolean): Reaction {
    const load = needsLoad && threadId !== null ? { threadId, knownSnapshotVersion: snapshot.version } : null;
    return { load, view: view() };
  }

  return {
    join(id) {
      [threadId, snapshot, queue, slots] = [parseId(id), NO_HISTORY, NO_QUEUE, {}];
      return react(true);
    },
    receive(frame) {
      // A copy, since the caller may go on to change its frame.
      return react(onFrame(structuredClone(parseServerFrame(frame))));
    },
    reconnect() {
      slots = {};
      return react(true);
    },
    view,
  };
}
