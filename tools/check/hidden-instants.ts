import { timesIn } from "../json/time.js";
import type { Effect } from "./apply.js";
import type { Diagnosis } from "./diagnose.js";
import type { Pending, SearchPosition } from "./position.js";

/** Only the latest calls get another instant, since each try judges the history again from the first of them. */
const MOST_CALLS = 16;
const MOST_TRIES = 120;

interface HiddenInstant {
  /** The first position at which it took effect. */
  at: SearchPosition;
  /** Where the times that it stored stand from its instant. */
  offsets: readonly number[];
  isShown: boolean;
}

/** The calls that stored a time which their replies did not show. A later reply may show it. */
export class HiddenInstants {
  private readonly calls = new Map<Pending, HiddenInstant>();
  /** The spans of those that were let go before they were shown. */
  private dropped = { from: Infinity, to: -Infinity };

  note(call: Pending, { uncertain }: Effect, at: SearchPosition): void {
    const known = this.calls.get(call);
    if (known) known.at = at.index < known.at.index ? at : known.at;
    else this.calls.set(call, { at, offsets: uncertain?.offsets ?? [], isShown: false });
  }

  /** Lets go of all but the latest, and of those whose position is not kept. */
  keepOnly(isKept: (at: SearchPosition) => boolean = () => true): void {
    for (const [call, { at, offsets, isShown }] of this.calls) {
      if (this.calls.size <= MOST_CALLS && isKept(at)) continue;
      this.calls.delete(call);
      if (isShown || !call.entry.span) continue;
      const { from, to } = call.entry.span;
      this.dropped = {
        from: Math.min(this.dropped.from, from + Math.min(...offsets)),
        to: Math.max(this.dropped.to, to + Math.max(...offsets)),
      };
    }
  }

  /**
   * Gives one call after another the instant that would explain a failed reply, and keeps each that brings it closer.
   * `judgeFrom` judges again from a position, and gives nothing once the reply is explained.
   */
  tryInstants(
    failure: Diagnosis,
    judgeFrom: (at: SearchPosition) => Diagnosis | "worse" | undefined,
  ): Diagnosis | undefined {
    const [first] = [...this.calls.values()].map(({ at }) => at).sort((a, b) => a.index - b.index);
    const tries = this.triesFor(failure);
    for (let left = MOST_TRIES, next = tries.shift(); first && next && left > 0; next = tries.shift(), left--) {
      const { call, instant, isShown } = next;
      const earlier = call.instant;
      call.instant = instant;
      const result = judgeFrom(first);
      if (result === "worse" || (result && result.distance >= failure.distance)) {
        call.instant = earlier;
        continue;
      }
      (this.calls.get(call) as HiddenInstant).isShown = isShown;
      if (!result) return undefined;
      tries.splice(0, tries.length, ...this.triesFor((failure = result)));
    }
    return failure;
  }

  /** Whether a wrong time could be that of several calls. Moving one at a time may not find which is whose. */
  couldExplain(failure: Diagnosis): boolean {
    const unshown = this.triesFor(failure).filter(({ call, isShown }) => isShown && !this.calls.get(call)?.isShown);
    const { from, to } = this.dropped;
    return (
      new Set(unshown.map(({ call }) => call)).size > 1 || wrongTimes(failure).some((at) => at >= from && at <= to)
    );
  }

  /** The instants that the reply's times stand for, the latest call first, and then the ends of each span. */
  private triesFor(failure: Diagnosis): { call: Pending; instant: number; isShown: boolean }[] {
    const times = wrongTimes(failure);
    const tries = [...this.calls].reverse().flatMap(([call, { offsets, isShown }]) => {
      const { from = 0, to = 0 } = call.entry.span ?? {};
      const shown = new Set(times.flatMap((time) => offsets.map((offset) => time - offset)));
      return [
        ...[...shown].map((instant) => ({ call, instant, isShown: true })),
        ...(isShown ? [] : [from, to]).map((instant) => ({ call, instant, isShown: false })),
      ].filter(({ instant }) => instant >= from && instant <= to && instant !== Infinity && instant !== call.instant);
    });
    return tries.sort((a, b) => +b.isShown - +a.isShown);
  }
}

/** The times that the reply has where the nearest outcome has not. */
export function wrongTimes({ differences }: Diagnosis): number[] {
  return differences.flatMap(({ expected, actual }) => {
    const right = new Set(timesIn(expected));
    return timesIn(actual).filter((time) => !right.has(time));
  });
}
