import type { Draw, Reference } from "assay-contracts";
import type {
  Client,
  EnqueueRequest,
  Implementation,
  Progress,
  ServerFrame,
  Sync,
} from "../../generated/conversation-sync/index.js";
import { type LiveEvent, SLOT_OF } from "./frames.js";
import {
  ENDINGS,
  eventFrame,
  LAST_VERSION,
  loadFrame,
  ORIGIN,
  queueAt,
  queueFrame,
  requestAt,
  snapshotAt,
  snapshotEvent,
  syncFrom,
} from "./server.js";
import { emptyClient, presenting, type State } from "./state.js";

const PREVIEW_LIMIT = 8192;
const PROGRESS: Progress[] = [
  { kind: "thinking" },
  { kind: "planning" },
  { kind: "waiting_external" },
  { kind: "tool_scheduled", toolNames: ["search", "read"] },
  { kind: "tool_started", toolName: "search" },
];

/** The network: mostly the next number, else a later one after a loss, or one that is repeated or late. */
const arriving = (draw: Draw<State>, held: number): number => Math.max(1, held + draw.pick([1, 1, 1, 1, 2, 3, 0, -1]));

const arrivingVersion = (draw: Draw<State>, held: number): number => Math.min(arriving(draw, held), LAST_VERSION);

/** Drops the draw unless it is wanted. */
const wanted = (draw: Draw<State>, isWanted: boolean): boolean => draw.pick(isWanted ? [true] : []);

function liveEvent(draw: Draw<State>, { snapshot, slots }: Client, threadId: string): LiveEvent {
  const type = draw.pick(["assistant.preview", "assistant.preview", "run.progress", "run.system_failed"] as const);
  const held = draw.pick([slots[SLOT_OF[type]], ...Object.values(slots)])?.sequence;
  // In every other generation the first events are lost, so that the numbers soon gain a digit.
  const sequence = arriving(draw, held ?? (snapshot.version % 2 === 0 ? 7 : 0));
  const baseSnapshotVersion = draw.chance(0.85) ? snapshot.version : Math.max(0, snapshot.version + draw.pick([-1, 1]));
  const requestId = draw.chance(0.9)
    ? (snapshot.activeRun?.requestId ?? requestAt(snapshot.version))
    : draw.name("request");
  const occurredAt = draw.pick([ORIGIN.occurredAt, "2025-12-31T23:59:59Z"]);
  const scope = { ...ORIGIN, occurredAt, threadId, requestId, baseSnapshotVersion, sequence };
  const text = `${draw.pick(["So", "Now", "Then"])} ${sequence}`;
  if (type === "run.progress") return { type, ...scope, data: draw.pick(PROGRESS) };
  if (type === "run.system_failed") return { type, ...scope, data: { code: "UNAVAILABLE", message: text } };
  return {
    type,
    ...scope,
    data: { text: draw.chance(0.95) ? text : draw.pick(["", "𝄞".repeat(draw.around(PREVIEW_LIMIT))]) },
  };
}

/** The answer to a load that was asked for at this version or, if the answer is late, at another. */
function sync(draw: Draw<State>, held: number, threadId: string): Sync {
  const version = arrivingVersion(draw, held);
  if (draw.chance(0.4)) return { mode: "snapshot", snapshot: snapshotAt(threadId, version) };
  const answer = syncFrom(threadId, draw.chance(0.7) ? held : Math.max(0, held + draw.pick([-1, 1])), version);
  if (answer.mode !== "delta" || draw.chance(0.85)) return answer;
  const { events } = answer;
  return { ...answer, events: draw.pick([events.slice(1), events.slice(0, -1), events.toReversed()]) };
}

function frame(draw: Draw<State>, client: Client): ServerFrame {
  const threadId = client.threadId !== null && draw.chance(0.95) ? client.threadId : draw.name("thread");
  const [{ version }, { queueVersion }] = [client.snapshot, client.queue];
  if (draw.chance(presenting(client) === undefined ? 0.15 : 0.65)) return eventFrame(liveEvent(draw, client, threadId));
  if (draw.chance(0.45)) return eventFrame(snapshotEvent(threadId, arrivingVersion(draw, version)));
  if (draw.chance(0.3)) return queueFrame(threadId, arrivingVersion(draw, queueVersion));
  return loadFrame(threadId, sync(draw, version, threadId), arrivingVersion(draw, queueVersion) - 1);
}

/** A client that some run could have left. */
function someClient(draw: Draw<State>): Client {
  const threadId = draw.name("thread");
  const client = {
    ...emptyClient(threadId),
    snapshot: snapshotAt(threadId, draw.integer(0, 9)),
    queue: queueAt(threadId, draw.integer(0, 2)),
  };
  const requestId = presenting(client);
  if (requestId === undefined) return client;
  const event = { ...liveEvent(draw, client, threadId), requestId, baseSnapshotVersion: client.snapshot.version };
  return { ...client, slots: { ...client.slots, [SLOT_OF[event.type]]: event } };
}

function turn(draw: Draw<State>): Omit<EnqueueRequest, "threadId"> {
  const requestId = draw.chance(0.5) ? draw.name("request") : draw.newName("request");
  const content = { parts: [{ type: "text" as const, text: draw.pick(["Hello", "Again"]) }] };
  return { requestId, content, agentModelMode: "auto", allowTools: true, debug: false };
}

const mostly = (draw: Draw<State>, requestId: string | null): string =>
  draw.pick(draw.chance(0.15) ? draw.state.admitted : requestId === null ? [] : [requestId]);

export const draws: Reference<Implementation, State>["draw"] = {
  classify(draw) {
    const client = someClient(draw);
    return [client, frame(draw, client)];
  },
  // A join or a reconnect undoes what the run has built up, so both are rare.
  join(draw) {
    wanted(draw, draw.state.client.threadId === null || draw.chance(0.1));
    return [draw.name("thread")];
  },
  reconnect(draw) {
    wanted(draw, draw.chance(0.25));
    return [];
  },
  receive(draw) {
    wanted(draw, draw.state.client.threadId !== null || draw.chance(0.1));
    return [frame(draw, draw.state.client)];
  },
  submit: (draw) => [{ ...turn(draw), occurredAtUnixMs: draw.now }],
  enqueue: (draw) => [{ ...turn(draw), threadId: draw.state.workload.threadId ?? "no-such-thread" }],
  stopRun: (draw) => [
    mostly(draw, draw.state.workload.running),
    draw.chance(0.4) ? "interaction_required" : draw.pick(ENDINGS),
  ],
  resumeRun: (draw) => [mostly(draw, draw.state.workload.awaitingUser)],
};
