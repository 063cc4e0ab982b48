import type { LoadResponse, ServerFrame } from "../../generated/conversation-sync/index.js";
import { SLOT_OF } from "./frames.js";
import { threadOf } from "./state.js";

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
  const text = body.type === "assistant.preview" ? ` ${JSON.stringify(body.data.text.slice(0, 16))}` : "";
  return `${SLOT_OF[body.type]} #${body.sequence}${text} of ${body.requestId} v${body.baseSnapshotVersion}`;
}

export const showFrame = (frame: ServerFrame): string => `${JSON.stringify(threadOf(frame))} ${showBody(frame)}`;
