import type { LoadResponse, Reaction, ServerFrame, View } from "../../generated/conversation-sync/index.js";
import { SLOT_OF } from "./frames.js";
import { threadOf } from "./state.js";

const showText = (text: string): string => JSON.stringify(text.slice(0, 16));

function showSync({ sync }: LoadResponse): string {
  if (sync.mode === "snapshot") return `snapshot v${sync.snapshot.version}`;
  if (sync.mode === "unchanged") return `unchanged v${sync.snapshotVersion}`;
  const versions = sync.events.map(({ snapshotVersion }) => snapshotVersion);
  return `delta v${sync.baseSnapshotVersion} to v${sync.snapshotVersion} [${versions.join(" ")}]`;
}

function showBody({ body }: ServerFrame): string {
  if ("sync" in body) return `${showSync(body)}, queue v${body.queue.queueVersion}`;
  if (body.type === "queue.changed") return `queue v${body.queueVersion}`;
  if (body.type === "snapshot.updated") {
    const { activeRun, pendingInteraction } = body.data;
    return `update v${body.snapshotVersion}, ${activeRun?.requestId ?? "nothing"} running${pendingInteraction ? ", asking" : ""}`;
  }
  const text = body.type === "assistant.preview" ? ` ${showText(body.data.text)}` : "";
  return `${SLOT_OF[body.type]} #${body.sequence}${text} of ${body.requestId} v${body.baseSnapshotVersion}`;
}

export const showFrame = (frame: ServerFrame): string => `${JSON.stringify(threadOf(frame))} ${showBody(frame)}`;

export function showView({ snapshot, preview, progress, systemFailure, runningIndicator }: View): string {
  const shown = [runningIndicator && "running", preview && showText(preview.text), progress?.kind, systemFailure?.code];
  return [`v${snapshot.version}`, ...shown.filter(Boolean)].join(", ");
}

export const showReaction = ({ load, view }: Reaction): string => `${showView(view)}${load ? ", loads" : ""}`;
