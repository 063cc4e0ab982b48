import { refuse, rule, type RulesFor } from "assay-contracts";
import type {
  Block,
  Entry,
  Fragment,
  Implementation,
  Message,
  Page,
  StreamEvent,
} from "../../generated/chat-control/index.js";

/** A message while it is put together. */
interface Assembly {
  role: Message["role"];
  ended: Map<number, { fragments: Fragment[]; isLast: boolean }>;
  /** Deltas, by the part that they were added to. */
  open: Map<number, Fragment[]>;
}

type Piece = Pick<StreamEvent, "type" | "message" | "role" | "part" | "lastPart" | "content">;

const isDelta = ({ type }: Piece): boolean => type.endsWith("-delta");

const lastPartOf = ({ ended }: Assembly): number | undefined => [...ended].find(([, part]) => part.isLast)?.[0];

function add(assembly: Assembly, piece: Piece): void {
  const { ended, open } = assembly;
  assembly.role = piece.role ?? assembly.role;
  if (piece.type === "message-end") {
    const fragments = piece.content.toSorted((a, b) => a.fragment - b.fragment);
    ended.set(piece.part ?? 0, { fragments, isLast: piece.lastPart === true });
  } else if (lastPartOf(assembly) === undefined) {
    const part = Math.max(-1, ...ended.keys()) + 1;
    open.set(part, [...(open.get(part) ?? []), ...piece.content]);
  }
}

function joined(fragments: Fragment[]): Block[] {
  const blocks = new Map<number, Block>();
  for (const fragment of fragments.toSorted((a, b) => a.block - b.block)) {
    const block: Block =
      fragment.type === "tool-call"
        ? { type: fragment.type, text: fragment.argumentsText, call: fragment.call, name: fragment.name }
        : { type: fragment.type, text: fragment.text };
    const begun = blocks.get(fragment.block);
    blocks.set(fragment.block, begun ? { ...begun, text: begun.text + block.text } : block);
  }
  return [...blocks.values()];
}

function finished(id: string, assembly: Assembly): Message {
  const { role, ended, open } = assembly;
  const parts = [...new Set([...ended.keys(), ...open.keys()])].sort((a, b) => a - b);
  const last = lastPartOf(assembly);
  return {
    id,
    role,
    complete: last !== undefined && [...ended.keys()].filter((part) => part < last).length === last,
    blocks: joined(parts.flatMap((part) => ended.get(part)?.fragments ?? open.get(part) ?? [])),
  };
}

/** The messages that stored entries and the events after them come to, in the order of their first appearance. */
export function messagesOf(entries: Entry[], events: Piece[]): Message[] {
  const assemblies = new Map<string, Assembly>();
  for (const piece of [...entries.map((entry): Piece => ({ ...entry, type: "message-end" })), ...events]) {
    if (piece.message === null || !(isDelta(piece) || piece.type === "message-end")) continue;
    const assembly = assemblies.get(piece.message) ?? { role: null, ended: new Map(), open: new Map() };
    assemblies.set(piece.message, assembly);
    add(assembly, piece);
  }
  return [...assemblies].map(([id, assembly]) => finished(id, assembly));
}

/** The events that are above every sequence before them. */
function newIn(events: StreamEvent[], page: Page): StreamEvent[] {
  let reached = page.throughSequence;
  return events.filter(({ sequence }) => sequence > reached && (reached = sequence));
}

export function foldRules<State>(): RulesFor<State, Implementation["fold"]> {
  type Stream = [page: Page, events: StreamEvent[]];
  const folds = (id: string, sentence: string, holds: (live: StreamEvent[], all: StreamEvent[]) => boolean) =>
    rule<State, Stream, Message[] | "new-page">(id, sentence, ({ reply }, page, events) => {
      const live = newIn(events, page);
      return holds(live, events) && reply(messagesOf(page.entries, live));
    });

  // The last four give the same answer. They differ in what a failure tells the implementer to look at.
  return [
    refuse("fold.other-epoch", "An event of another stream epoch asks for a new page.", ({ reply }, page, events) => {
      return events.some(({ streamEpoch }) => streamEpoch !== page.streamEpoch) && reply("new-page");
    }),
    refuse("fold.gap", "A gap in the sequence asks for a new page.", ({ reply }, page, events) => {
      return (
        newIn(events, page).some(({ sequence }, i) => sequence !== page.throughSequence + i + 1) && reply("new-page")
      );
    }),
    folds(
      "fold.repeat",
      "An event that the page or an earlier event has covered changes nothing.",
      (live, all) => live.length < all.length,
    ),
    folds("fold.message-end", "A message-end replaces its part, with any deltas that it had.", (live) =>
      live.some(({ type }) => type === "message-end"),
    ),
    folds("fold.delta", "A delta is appended to its message, unless the last part has ended.", (live) =>
      live.some(isDelta),
    ),
    folds("fold.page", "Parts join in the order of part, and fragments in that of block and fragment.", () => true),
  ];
}
