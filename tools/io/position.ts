import type { Path } from "../json/value.js";
import type { Parsed, Place } from "./syntax.js";

/** Where a value stands in the text, and its key if it has one. */
export interface TextPosition {
  offset: number;
  keyOffset?: number;
}

export type Member<Node> = [key: string | number, node: Node];

/** How many members of one container are remembered. Errors are found in the order of the text, so the latest are kept. */
const MAX_REMEMBERED = 100_000;

/**
 * Finds paths in a text without a tree of it, which would take many times the memory of the value. `membersOf` is
 * read only as far as the key that is wanted, and goes on from there the next time.
 */
export function locator<Node extends TextPosition>(
  root: Node,
  membersOf: (node: Node) => Iterator<Member<Node>>,
): Parsed["offsetOf"] {
  const scans = new WeakMap<Node, { seen: Map<string, Node>; rest: Iterator<Member<Node>>; isWhole: boolean }>();

  function memberOf(node: Node, key: string): Node | undefined {
    const earlier = scans.get(node);
    const scan = earlier ?? { seen: new Map<string, Node>(), rest: membersOf(node), isWhole: true };
    scans.set(node, scan);
    while (!scan.seen.has(key)) {
      const next = scan.rest.next();
      if (next.done) return earlier && !scan.isWhole && scans.delete(node) ? memberOf(node, key) : undefined;
      if (scan.seen.size === MAX_REMEMBERED) [scan.seen, scan.isWhole] = [new Map(), false];
      scan.seen.set(String(next.value[0]), next.value[1]);
    }
    return scan.seen.get(key);
  }

  return (path: Path, part) => {
    let node = root;
    for (const key of path) {
      const member = memberOf(node, String(key));
      if (!member) return node.offset;
      node = member;
    }
    return (part === "key" ? node.keyOffset : undefined) ?? node.offset;
  };
}

const BLOCK = 1024;

/** Lines are counted on demand, and remembered once a block, so that a text of nothing but line ends costs little. */
export function placesIn(file: string, text: string, firstLine: number): Place {
  type Line = [number: number, start: number];
  const blocks: Line[] = [[firstLine, 0]];
  function lineAt(block: number, offset: number): Line {
    let [number, start] = blocks[block]!;
    for (let at = block * BLOCK; at < offset; at++) {
      if (text[at] !== "\n" && (text[at] !== "\r" || text[at + 1] === "\n")) continue;
      number++;
      start = at + 1;
    }
    return [number, start];
  }
  return (offset) => {
    const block = Math.floor(offset / BLOCK);
    while (blocks.length <= block) blocks.push(lineAt(blocks.length - 1, blocks.length * BLOCK));
    const [number, start] = lineAt(block, offset);
    return `${file}:${number}:${offset - start + 1}`;
  };
}
