import { remembered } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { changesOf } from "../search/changes.js";
import { isBoundary } from "../search/comparisons.js";
import { featureOf } from "../search/coverage.js";
import { answerOf, listLengthOf } from "../search/features.js";
import type { Simulator, Trial } from "../search/simulator.js";
import type { Kind } from "./scripts.js";

const RECENT = 7;
const MOST_LINKS = 4;
/** So many of the writes on a thing count towards what a call on it reaches. */
const REMEMBERED = 3;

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

  /** With more of a kind than this, calls seldom meet. */
  private readonly enough: number;

  constructor(private readonly random: Random) {
    this.enough = random.pick([2, 3, 3, 4, 5]);
  }

  get(value: unknown): Thing | undefined {
    return this.byValue.get(value);
  }

  /** One of the last few of a kind, the later the likelier. */
  recent(kind: Kind): Thing | undefined {
    const { random } = this;
    const things = this.byKind.get(kind);
    return things?.at(-1 - random.below(random.integer(1, Math.min(things.length, RECENT))));
  }

  areEnough(kind: Kind): boolean {
    return (this.byKind.get(kind)?.length ?? 0) >= this.enough;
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

/** Stands for a call's answer, and for the fields of the state that it changed. */
export const signatureOf = (trial: Trial): number =>
  changesOf(trial).reduce((sum, change) => sum + change, answerOf(trial));

/** What a call reaches, together with what has last happened to each thing that it names. */
export function featuresAfter(simulator: Simulator, trial: Trial, named: readonly (Thing | undefined)[]): number[] {
  const signature = signatureOf(trial);
  const boundary = trial.deciding.findLast(isBoundary) ?? 0;
  const features = [featureOf(signature, boundary)];
  if (trial.succeeds && !trial.writes) {
    const branches = trial.branches.reduce((sum, branch) => sum + branch * branch, 0);
    features.push(featureOf(signature, listLengthOf(simulator.replyOf(trial)), branches, 1));
  }
  for (let place = 0; place < named.length; place++) {
    const past = named[place]?.past ?? [];
    for (let i = Math.max(0, past.length - REMEMBERED); i < past.length; i++)
      features.push(featureOf(signature, place, past[i] as number, 2));
    if (boundary && past.length > 0) features.push(featureOf(signature, boundary, past.at(-1) as number, 3));
  }
  return features;
}
