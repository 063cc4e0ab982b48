import type { Draw } from "assay-contracts";
import type { Entry, Fragment, Page, StreamEvent, World } from "../../../generated/chat-control/index.js";

type Piece = Pick<StreamEvent, "type" | "message" | "role" | "part" | "lastPart" | "content">;
type Ending = Piece & Pick<Entry, "message" | "role" | "part" | "lastPart">;

export const TEXTS = ["fix the build", "and then ", "stop", " /tmp is full", "naïve ✓ 🙂", 'a "quoted"\nline'];

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

function fragmentOf(type: Fragment["type"], text: string, block: number, fragment: number): Fragment {
  const place = { block, fragment, lastFragment: false };
  if (type === "tool-call") return { type, call: `call-${block}`, name: "search", argumentsText: text, ...place };
  return type === "text" ? { type, text, ...place } : { type, text, visibility: "permitted-visible", ...place };
}

/** One message as an engine streams it: for each part, perhaps some deltas and then its end. It may break off. */
function drawMessage(draw: Draw<unknown>, message: string): Piece[] {
  const role = draw.pick(["user", "assistant", "assistant", "tool"] as const);
  const fragments = times(draw.integer(1, 3), (block) => {
    const type = draw.pick(["text", "text", "thinking", "tool-call"] as const);
    const count = draw.integer(1, 3);
    return times(count, (i) => ({ ...fragmentOf(type, draw.pick(TEXTS), block, i), lastFragment: i === count - 1 }));
  }).flat();
  const pieces: Piece[] = [];
  for (let part = 0; fragments.length > 0; part++) {
    const content = fragments.splice(0, draw.integer(1, 4));
    for (const fragment of content.slice(0, draw.integer(0, 2))) {
      const delta = { part: null, lastPart: null, role: draw.chance(0.7) ? role : null };
      pieces.push({ type: `${fragment.type}-delta`, message, content: [fragment], ...delta });
    }
    const lastPart = fragments.length === 0;
    pieces.push({
      type: "message-end",
      message,
      role,
      part,
      lastPart,
      content: draw.chance(0.2) ? content.toReversed() : content,
    });
  }
  if (draw.chance(0.15)) return pieces.filter(isEnding).toReversed();
  if (draw.chance(0.15)) return [...pieces, draw.pick(pieces)];
  return draw.chance(0.3) ? pieces.slice(0, draw.integer(1, pieces.length)) : pieces;
}

const isEnding = (piece: Piece): piece is Ending => piece.type === "message-end";

/** Some messages streamed side by side, cut at some point into a page and live events. These may overlap, repeat or skip. */
export function drawStream(draw: Draw<unknown>): [Page, StreamEvent[]] {
  const { page, now: createdAt } = draw.world as World & { page: Page };
  const { conversation, branch, streamEpoch } = page;
  const sources = times(draw.integer(0, 3), (index) => drawMessage(draw, `message-${9 - index}`));
  const pieces: Piece[] = [];
  while (sources.some((source) => source.length > 0)) {
    pieces.push(...draw.pick(sources).splice(0, draw.integer(1, 3)));
    if (draw.chance(0.1))
      pieces.push({ type: "status", message: null, role: null, part: null, lastPart: null, content: [] });
  }

  const throughSequence = draw.chance(0.3) ? 0 : draw.integer(0, pieces.length);
  const common = { version: 2, request: null, createdAt } as const;
  const entries = pieces
    .slice(0, throughSequence)
    .filter(isEnding)
    .map(({ message, role, part, lastPart, content }, index): Entry => ({
      ...common,
      kind: "entry",
      id: `entry-${index}`,
      conversation,
      branch,
      parent: null,
      execution: null,
      nativeEntry: null,
      message,
      role,
      part,
      lastPart,
      content,
    }));
  const target = { conversation, branch, execution: "run", controllerGeneration: 1 };
  const events = pieces
    .map(
      (piece, index) =>
        ({
          ...common,
          kind: "event",
          id: `event-${index + 1}`,
          target,
          streamEpoch,
          sequence: index + 1,
          entry: null,
          stop: null,
          contentIndex: piece.content[0]?.block ?? null,
          updateMode: isEnding(piece) ? "replace" : "append",
          visibility: "permitted-visible",
          ...piece,
        }) as StreamEvent,
    )
    .slice(draw.chance(0.2) ? draw.integer(0, throughSequence) : throughSequence);

  const at = draw.integer(0, events.length);
  const event = events[at];
  const mishap = draw.chance(0.35) && draw.pick(["repeat", "loss", "epoch"]);
  if (event && mishap === "repeat") events.splice(draw.integer(at + 1, events.length), 0, event);
  if (event && mishap === "loss") events.splice(at, 1);
  if (event && mishap === "epoch") events[at] = { ...event, streamEpoch: "later" };
  return [{ ...page, entries, throughSequence }, events];
}
