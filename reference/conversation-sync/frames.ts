import type {
  Client,
  Delta,
  Handling,
  LoadResponse,
  PreviewEvent,
  ProgressEvent,
  Queue,
  ServerFrame,
  Slots,
  Snapshot,
  SnapshotEvent,
  SystemFailedEvent,
} from "../../generated/conversation-sync/index.js";
import { announcedBy, NO_SLOTS, presenting, threadOf } from "./state.js";

type Body = ServerFrame["body"];
export type LiveEvent = PreviewEvent | ProgressEvent | SystemFailedEvent;

/** The client after the frame, or how it refuses the frame. False where the row does not hold. */
type Result = Client | Exclude<Handling, "apply"> | false;

export interface Row {
  id: string;
  sentence: string;
  refuses: boolean;
  result: (client: Client, frame: ServerFrame) => Result;
}

export const SLOT_OF = {
  "assistant.preview": "preview",
  "run.progress": "progress",
  "run.system_failed": "systemFailure",
} as const satisfies Record<LiveEvent["type"], keyof Slots>;

type Reading<Kind, Value> = (client: Client, body: Kind, frame: ServerFrame) => Value;

/** Row makers for one kind of frame, each named after what the client does. */
function rowsFor<Kind extends Body>(
  isKind: (body: Body) => body is Kind,
): {
  [Name in Handling]: (
    id: string,
    sentence: string,
    read: Reading<Kind, Name extends "apply" ? Client | false : boolean>,
  ) => Row;
} {
  const row = (id: string, sentence: string, refuses: boolean, read: Reading<Kind, Result>): Row => ({
    id,
    sentence,
    refuses,
    result: (client, frame) => isKind(frame.body) && read(client, frame.body, frame),
  });
  return {
    apply: (id, sentence, next) => row(id, sentence, false, next),
    ignore: (id, sentence, holds) => row(id, sentence, true, (...given) => holds(...given) && "ignore"),
    load: (id, sentence, holds) => row(id, sentence, true, (...given) => holds(...given) && "load"),
  };
}

const any = rowsFor((_body): _body is Body => true);
const live = rowsFor((body) => "sequence" in body);
const durable = rowsFor((body) => "snapshotVersion" in body);
const queue = rowsFor((body) => "queueVersion" in body);
const response = rowsFor((body) => "sync" in body);

const showing = (client: Client, event: LiveEvent): Client => ({
  ...client,
  slots: { ...client.slots, [SLOT_OF[event.type]]: event },
});

const latestSequence = ({ slots }: Client): number =>
  Math.max(...Object.values(slots).map((event) => event?.sequence ?? 0));

const atGeneration = (client: Client, snapshot: Snapshot): Client => ({ ...client, snapshot, slots: NO_SLOTS });

function advanced(client: Client, { snapshotVersion, data }: SnapshotEvent): Client {
  const { messages, runOutcomes } = client.snapshot;
  return atGeneration(client, {
    version: snapshotVersion,
    messages: [...messages, ...data.messagesAdded],
    activeRun: data.activeRun,
    pendingInteraction: data.pendingInteraction,
    runOutcomes: data.runOutcome ? [...runOutcomes, data.runOutcome] : runOutcomes,
  });
}

export const withNewerQueue = (client: Client, offered: Queue): Client =>
  offered.queueVersion > client.queue.queueVersion ? { ...client, queue: offered } : client;

function continues(
  { threadId, snapshot: { version } }: Client,
  { baseSnapshotVersion, snapshotVersion, events }: Delta,
): boolean {
  const isConsecutive = events.every(
    (event, i) => event.snapshotVersion === version + i + 1 && event.threadId === threadId,
  );
  return baseSnapshotVersion === version && snapshotVersion === version + events.length && isConsecutive;
}

const isAhead: Reading<LoadResponse, boolean> = (client, _body, frame) => announcedBy(frame) > client.snapshot.version;

/** What a client does with a frame. The first row that holds decides. */
export const FRAME_TABLE: Row[] = [
  any.ignore(
    "frame.other-thread",
    "A frame for another thread is dropped, as is every frame before the first join.",
    (client, _body, frame) => threadOf(frame) !== client.threadId,
  ),

  live.ignore(
    "live.other-generation",
    "A live event for another base version is dropped, and causes no load even if that version is higher.",
    ({ snapshot }, event) => event.baseSnapshotVersion !== snapshot.version,
  ),
  live.ignore(
    "live.not-running",
    "A live event is dropped while no run is active or an interaction is pending.",
    (client) => presenting(client) === undefined,
  ),
  live.ignore(
    "live.other-request",
    "A live event for any request but the active one is dropped.",
    (client, event) => event.requestId !== presenting(client),
  ),
  live.ignore(
    "live.stale",
    "A live event is dropped unless its sequence is above that of the event in its slot.",
    ({ slots }, event) => event.sequence <= (slots[SLOT_OF[event.type]]?.sequence ?? 0),
  ),
  live.apply(
    "live.own-order",
    "Each slot keeps its own order: an event is shown, whole and with no load, even if another slot has seen a later sequence.",
    (client, event) => event.sequence <= latestSequence(client) && showing(client, event),
  ),
  live.apply(
    "live.gap",
    "An event after a gap in sequence causes no load, and replaces its slot whole: text never appends.",
    (client, event) => {
      const before = client.slots[SLOT_OF[event.type]]?.sequence ?? latestSequence(client);
      return event.sequence > before + 1 && showing(client, event);
    },
  ),
  live.apply(
    "live.replaces",
    "A live event replaces its slot whole and changes nothing else: text never appends, and a system failure ends no run.",
    showing,
  ),

  durable.ignore(
    "snapshot.stale",
    "A snapshot event up to the version held is ignored.",
    ({ snapshot }, event) => event.snapshotVersion <= snapshot.version,
  ),
  durable.load(
    "snapshot.gap",
    "A snapshot event that skips a version is not applied, and causes a load from the version held.",
    ({ snapshot }, event) => event.snapshotVersion > snapshot.version + 1,
  ),
  durable.apply(
    "snapshot.next",
    "The next snapshot event is applied, and its new generation empties the slots and resets their order.",
    advanced,
  ),

  queue.ignore(
    "queue.stale",
    "A queue event up to the queue version held is ignored.",
    (client, event) => event.queueVersion <= client.queue.queueVersion,
  ),
  queue.apply(
    "queue.newer",
    "A queue event with any higher version replaces the queue, and nothing else.",
    (client, { queueVersion, data }) => ({ ...client, queue: { queueVersion, items: data.items } }),
  ),

  response.ignore(
    "load.stale",
    "A load response with neither a newer snapshot version nor a newer queue is ignored.",
    (client, body, frame) => !isAhead(client, body, frame) && withNewerQueue(client, body.queue) === client,
  ),
  response.apply(
    "load.queue-only",
    "A load response with no newer snapshot version still brings its newer queue, and leaves the slots alone.",
    (client, body, frame) => !isAhead(client, body, frame) && withNewerQueue(client, body.queue),
  ),
  response.apply(
    "load.snapshot",
    "A newer snapshot replaces the one held and empties the slots; its queue is taken if newer.",
    (client, body) =>
      body.sync.mode === "snapshot" && withNewerQueue(atGeneration(client, body.sync.snapshot), body.queue),
  ),
  response.apply(
    "load.delta",
    "A delta that runs without a break from the version held is applied in order; its queue is taken if newer.",
    (client, body) =>
      body.sync.mode === "delta" &&
      continues(client, body.sync) &&
      withNewerQueue(body.sync.events.reduce(advanced, client), body.queue),
  ),
  response.load(
    "load.misfit",
    "A response that is ahead but does not continue from the version held leaves the snapshot and slots alone, and causes another load.",
    () => true,
  ),
];
