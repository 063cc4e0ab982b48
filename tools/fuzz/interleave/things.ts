import { remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import type { Kind } from "./scripts.js";

const RECENT = 5;
const MOST_LINKS = 4;

/** What one name or id of an interleaving stands for. */
export interface Thing {
  value: unknown;
  /** All of its kind, the latest to be written last. */
  fellows: Thing[];
  /** Stands for each write that has named it, or that has named a thing which is linked to it. */
  past: number[];
  /** Older things that a write has named along with it, as an order has its customer. */
  links: Thing[];
}

function moveToEnd(thing: Thing): void {
  const { fellows } = thing;
  fellows.copyWithin(fellows.lastIndexOf(thing), fellows.lastIndexOf(thing) + 1);
  fellows[fellows.length - 1] = thing;
}

/** The things that an interleaving has met. */
export class Things {
  private readonly byValue = new Map<unknown, Thing>();
  private readonly byKind = new Map<Kind, Thing[]>();

  constructor(private readonly random: Random) {}

  get(value: unknown): Thing | undefined {
    return this.byValue.get(value);
  }

  /** One of the last few of a kind, the later the likelier. */
  recent(kind: Kind): Thing | undefined {
    const { random } = this;
    const things = this.byKind.get(kind);
    return things?.at(-1 - random.below(random.integer(1, Math.min(things.length, RECENT))));
  }

  countOf(kind: Kind): number {
    return this.byKind.get(kind)?.length ?? 0;
  }

  meet(kind: Kind, value: unknown): Thing {
    const thing = this.byValue.get(value) ?? {
      value,
      fellows: remembered(this.byKind, kind, () => []),
      past: [],
      links: [],
    };
    if (this.byValue.has(value)) moveToEnd(thing);
    else thing.fellows.push(thing);
    this.byValue.set(value, thing);
    return thing;
  }

  /** `write` stands for a write that named these. */
  noteWrite(write: number, named: readonly Thing[]): void {
    for (const { links } of named) {
      for (const link of links) {
        if (named.includes(link) || link.past.at(-1) === write) continue;
        link.past.push(write);
        if (this.random.chance(0.7)) moveToEnd(link);
      }
    }
    for (const [place, thing] of named.entries()) {
      const { past, links } = thing;
      for (const other of named) {
        const isOlder = other !== thing && other.past.length > past.length;
        if (isOlder && links.length < MOST_LINKS && !links.includes(other)) links.push(other);
      }
      past.push(write + 1 + place);
    }
  }
}
