import type { Permitted } from "../model/model.js";
import { checkInvariants, type Effect, explain, type Judged, type Situation } from "./apply.js";
import { type Configuration, followedBy, type Taken, takenIn } from "./configuration.js";
import { effectsOf } from "./instants.js";
import type { IssuedValues } from "./issued.js";
import { NO_SLACK, slackAfter } from "./slack.js";

/** What one call can do in one configuration. */
export interface CallMoves {
  /** Its reply fits with no change. */
  read: Taken | undefined;
  /** It changes something, or its reply is still to be read. The reference's own outcome is first. */
  writes: (Situation & { step: Taken })[];
  /** Changes that its reply rules out. Until it returns, a shorter history may need them. */
  ruledOut: Effect[];
}

/** A write whose reply has not been found to fit. */
export function unexplained(call: Judged, effect: Effect, { issued }: Situation): CallMoves["writes"][number] {
  return { state: effect.outcome.next, issued, step: { call, effect, explained: false, issued } };
}

/** `canWait` says that other calls may take effect before it returns, so that a reply read later may fit then. */
export function movesOf(
  call: Judged,
  from: Configuration,
  values: IssuedValues,
  canWait: boolean,
  latest: number,
): CallMoves {
  const moves: CallMoves = { read: undefined, writes: [], ruledOut: [] };
  const { state, issued } = from;
  for (const effect of effectsOf(call, state, from.slack.ms, latest)) {
    const { next, reply } = effect.outcome;
    const fit = explain(call, effect, { state: next, issued }, values);
    if (fit) {
      checkInvariants(call, effect);
      const step = { call, effect: fit.effect, explained: true, issued };
      if (fit.state === state && fit.issued === issued) moves.read ??= step;
      else moves.writes.push({ state: fit.state, issued: fit.issued, step });
    }
    const isReadLater = canWait && typeof reply === "function" && call.entry.response?.kind === "reply";
    if (fit && !isReadLater && fit.effect.bindings.length === 0) continue;
    // What the reply shows in the place of a fresh value may be another call's, or just wrong.
    const outcome = effect.permitted[effect.index] as Permitted;
    const unbound = effect.bindings.length === 0 ? effect : { ...effect, outcome, bindings: [], hidesFresh: true };
    if (isReadLater) {
      const bound = fit?.effect === effect ? undefined : values.bind(issued, effect.bindings);
      if (bound && !bound.refused) moves.writes.push({ ...unexplained(call, effect, from), issued: bound.issued });
      if (unbound !== effect) moves.writes.push(unexplained(call, unbound, from));
    } else if (next !== state) moves.ruledOut.push(unbound);
  }
  return moves;
}

/** The configuration in which the reply of its `index`th call is read now, if it fits. */
function readNow(from: Configuration, index: number, values: IssuedValues): Configuration | undefined {
  const waiting = from.taken[index] as Taken;
  if (waiting.explained || typeof waiting.effect.outcome.reply !== "function") return undefined;
  const fit = explain(waiting.call, waiting.effect, from, values, waiting);
  if (!fit) return undefined;
  const taken = from.taken.with(index, { ...waiting, effect: fit.effect, explained: true });
  return { ...from, state: fit.state, issued: fit.issued, taken };
}

/** The configurations after a write. `lostBit` is given for a lost call, which never returns and so is not open. */
export function after(
  from: Configuration,
  { state, issued, step }: CallMoves["writes"][number],
  values: IssuedValues,
  lostBit?: bigint,
): Configuration[] {
  let reached: Configuration[] = [
    {
      state,
      issued,
      taken: lostBit === undefined ? [...from.taken, step] : from.taken,
      reads: takenIn(from.reads, step.call) ? from.reads.filter(({ call }) => call !== step.call) : from.reads,
      lost: lostBit === undefined ? from.lost : from.lost | lostBit,
      lostCount: from.lostCount + (lostBit === undefined ? 0 : 1),
      slack: slackAfter(from.slack, step.call, step.effect),
      order: followedBy(from.order, step.call.entry.id),
    },
  ];
  for (let index = 0; index < from.taken.length; index++) {
    if (from.taken[index]?.explained) continue;
    reached = reached.flatMap((waiting) => {
      const read = readNow(waiting, index, values);
      if (!read) return [waiting];
      // Reading it now settles which placeholder a value is, and a later state may have another there.
      return read.taken[index]?.effect === waiting.taken[index]?.effect ? [read] : [read, waiting];
    });
  }
  return reached;
}

/** Notes that the configuration's state explains a call as a read. */
export function noteRead(configuration: Configuration, read: Taken | undefined): void {
  if (!read || takenIn(configuration.reads, read.call)) return;
  configuration.reads = [...configuration.reads, read];
  configuration.order = followedBy(configuration.order, read.call.entry.id);
}

const NONE: readonly Taken[] = [];

const without = (all: readonly Taken[], gone: Judged): readonly Taken[] =>
  !takenIn(all, gone) ? all : all.length === 1 ? NONE : all.filter(({ call }) => call !== gone);

export function afterReturn(from: Configuration, call: Judged): Configuration {
  const { state, issued, taken, reads, lost, lostCount, slack, order } = from;
  return { state, issued, taken: without(taken, call), reads: without(reads, call), lost, lostCount, slack, order };
}

/** A configuration in which no call is open or lost. */
export function settled(state: unknown, from?: Configuration): Configuration {
  return {
    state,
    issued: from?.issued,
    taken: NONE,
    reads: NONE,
    lost: 0n,
    lostCount: 0,
    slack: from?.slack ?? NO_SLACK,
    order: from?.order,
  };
}
