import type {
  ChatEvent,
  EventFrame,
  LoadResponseFrame,
  Message,
  PendingInteraction,
  Queue,
  RunStatus,
  Snapshot,
  SnapshotEvent,
  Sync,
} from "../../generated/conversation-sync/index.js";

// The server that the fuzzer plays. Its history is a function of the thread and the version, so that any frame can
// be made again, late or early, with no state.

export const LAST_VERSION = 40;
export const ORIGIN = { surfaceId: "cs1:cp:desk", occurredAt: "2026-01-01T00:00:00Z" };

const TIME = ORIGIN.occurredAt;
/** What each version of a turn does. The run is active after all but `asks` and `ends`. */
const TURN = ["starts", "speaks", "asks", "resumes", "ends"] as const;
const SPEAKERS: Record<string, Message["role"][]> = {
  starts: ["user"],
  speaks: ["assistant"],
  resumes: ["user", "assistant"],
};
export const ENDINGS: RunStatus[] = ["completed", "system_failed", "interrupted", "agent_failed"];

const turnAt = (version: number): number => Math.ceil(version / TURN.length);
export const requestAt = (version: number): string => `request-${turnAt(version)}`;

const versionsAfter = (base: number, last: number): number[] =>
  Array.from({ length: last - base }, (_, i) => base + i + 1);

function message(threadId: string, version: number, role: Message["role"]): Message {
  const content = { parts: [{ type: "text" as const, text: `${role} in ${threadId}` }] };
  return { messageId: `${role}-${version}`, requestId: requestAt(version), role, content, createdAt: TIME };
}

function question(requestId: string): PendingInteraction {
  const text = { title: "Send it?", message: "" };
  const preview = {
    ...text,
    actionCode: "send",
    tone: "normal" as const,
    details: [],
    proceedLabel: "Yes",
    rejectLabel: "No",
  };
  return { ...text, requestId, batchId: "batch", items: [{ actionId: "action", kind: "approval", preview }] };
}

export function snapshotEvent(threadId: string, version: number): SnapshotEvent {
  const [requestId, turn, does] = [requestAt(version), turnAt(version), TURN[(version - 1) % TURN.length]!];
  const status = does === "asks" ? "interaction_required" : does === "ends" && ENDINGS[turn % ENDINGS.length];
  // The protocol lets a run stay active while it asks, so every other turn does.
  const isActive = !status || (does === "asks" && turn % 2 === 0);
  // Every third turn hands over to the next in the event that ends it.
  const running = isActive ? requestId : does === "ends" && turn % 3 === 1 && requestAt(version + 1);
  const data = {
    sessionActivityAtUnixMs: version,
    messagesAdded: SPEAKERS[does]?.map((role) => message(threadId, version, role)) ?? [],
    activeRun: running ? { requestId: running, startedAt: TIME } : null,
    pendingInteraction: does === "asks" ? question(requestId) : null,
    runOutcome: status ? { requestId, status } : null,
  };
  return { type: "snapshot.updated", ...ORIGIN, threadId, requestId, snapshotVersion: version, data };
}

export function snapshotAt(threadId: string, version: number): Snapshot {
  const changes = versionsAfter(0, version).map((each) => snapshotEvent(threadId, each).data);
  return {
    version,
    messages: changes.flatMap(({ messagesAdded }) => messagesAdded),
    activeRun: changes.at(-1)?.activeRun ?? null,
    pendingInteraction: changes.at(-1)?.pendingInteraction ?? null,
    runOutcomes: changes.flatMap(({ runOutcome }) => runOutcome ?? []),
  };
}

export function queueAt(threadId: string, queueVersion: number): Queue {
  const items = versionsAfter(0, queueVersion % 3).map((place) => ({
    requestId: `waiting-${queueVersion}-${9 - place}`,
    threadId,
    content: { parts: [] },
    createdAt: TIME,
  }));
  return { queueVersion, items };
}

export const eventFrame = (body: ChatEvent): EventFrame => ({ target: "/chat/event", direction: "event", body });

export function queueFrame(threadId: string, queueVersion: number): EventFrame {
  const data = { items: queueAt(threadId, queueVersion).items, activeRun: null };
  return eventFrame({ type: "queue.changed", ...ORIGIN, threadId, queueVersion, data });
}

/** The short answer of a server at `version` to a client that knows `known`. */
export function syncFrom(threadId: string, known: number, version: number): Sync {
  if (known >= version) return { mode: "unchanged", snapshotVersion: version };
  const events = versionsAfter(known, version).map((each) => snapshotEvent(threadId, each));
  return { mode: "delta", baseSnapshotVersion: known, snapshotVersion: version, events };
}

export function loadFrame(threadId: string, sync: Sync, queueVersion: number): LoadResponseFrame {
  const thread = {
    threadId,
    title: "Chat",
    state: "active" as const,
    createdAt: TIME,
    updatedAt: TIME,
    archivedAt: null,
    purgeAfter: null,
  };
  const body = { thread, session: { activityAtUnixMs: 0 }, sync, queue: queueAt(threadId, queueVersion) };
  return { target: "/chat/thread/load", direction: "response", body };
}
