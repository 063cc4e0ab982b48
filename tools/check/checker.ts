import { jsonEqual } from "../json/value.js";
import type { Entry } from "./entry.js";
import type { Model } from "../model/model.js";
import { apply, type Candidate, type Effect } from "./apply.js";
import { type Diagnosis, diagnose } from "./diagnose.js";
import { applyLost, canComeLater } from "./lost.js";

/** How many candidates the search for one call's place may visit. */
export const SEARCH_BUDGET = 20_000;

export type Judgement =
  | { kind: "explained"; effect: Effect }
  | { kind: "unexplained"; diagnosis: Diagnosis }
  | { kind: "undecided" };

/**
 * Judges a history as it happens, by keeping every candidate state that explains it so far. A call takes effect at
 * some point between `open` and `close`; the search puts that off until a `close` forces it (Lowe's just-in-time
 * linearization), so a sequential history costs one step a call. After any judgement but `explained` it is spent.
 */
export interface Checker {
  /** The call was sent. Its response must be known by the next `close`; one with none is never closed. */
  open(entry: Entry): void;
  close(entry: Entry): Judgement;
  /** The open calls are lost, and the implementation restarts. False if that is past the budget. */
  crash(now: number): boolean;
  /** Gives up a lost call, unless it would still change something. Says whether it is gone. */
  forget(entry: Entry): boolean;
  readonly candidates: readonly Candidate[];
}

/** Gives a function that says whether a candidate is the first of its kind. */
function createMemo(): (candidate: Candidate) => boolean {
  const buckets = new Map<string, Candidate[]>();
  const waiting = ({ effects }: Candidate): Effect[] =>
    effects.filter((effect) => !effect.explained).sort((a, b) => a.entry.id - b.entry.id);
  const same = (a: Candidate, b: Candidate): boolean =>
    jsonEqual(a.state, b.state) && waiting(a).every((effect, i) => jsonEqual(effect.before, waiting(b)[i]?.before));
  const nameOf = ({ entry, explained, outcome, permitted }: Effect): string =>
    explained ? `${entry.id}` : `${entry.id}?${permitted.findIndex(({ reply }) => reply === outcome.reply)}`;
  return (candidate) => {
    const key = candidate.effects.map(nameOf).sort().join();
    const bucket = buckets.get(key);
    if (bucket?.some((other) => same(candidate, other))) return false;
    if (bucket) bucket.push(candidate);
    else buckets.set(key, [candidate]);
    return true;
  };
}

const distinct = (candidates: Candidate[]): Candidate[] =>
  candidates.length > 1 ? candidates.filter(createMemo()) : candidates;

const effectOf = (candidate: Candidate, entry: Entry): Effect | undefined =>
  candidate.effects.find((effect) => effect.entry === entry);

const without = ({ state, issued, effects }: Candidate, effect?: Effect): Candidate => ({
  state,
  issued,
  effects: effects.filter((other) => other !== effect),
});

const hasResponse = ({ response }: Entry): boolean => response !== undefined;

/** It starts from an empty implementation, or from the candidates of an earlier checker. */
export function createChecker(model: Model, start?: readonly Candidate[]): Checker {
  let candidates = start ?? [{ state: model.initial, issued: [], effects: [] }];
  let open: Entry[] = [];

  /** Every candidate that open calls lead to, going no further from one that explains `closing`. */
  function search(closing?: Entry, putOffLost = false): Candidate[] | undefined {
    const reached = [...candidates];
    const isNew = open.length > 1 ? createMemo() : () => true;
    for (const candidate of reached) {
      if (reached.length > SEARCH_BUDGET) return undefined;
      if (closing && effectOf(candidate, closing)?.explained) continue;
      const toCome = open.filter((entry) => !effectOf(candidate, entry));
      for (const entry of toCome) {
        if (entry.response) reached.push(...apply(model, candidate, entry, open.length > 1).filter(isNew));
        else if (!putOffLost || !canComeLater(model, candidate, entry, toCome.filter(hasResponse)))
          reached.push(...applyLost(model, candidate, entry).filter(isNew));
      }
    }
    return reached;
  }

  function close(entry: Entry, putOffLost = !open.every(hasResponse)): Judgement {
    const reached = search(entry, putOffLost);
    if (!reached) return { kind: "undecided" };
    let first: Effect | undefined;
    const survivors: Candidate[] = [];
    for (const candidate of reached) {
      const effect = effectOf(candidate, entry);
      if (!effect?.explained) continue;
      first ??= effect;
      survivors.push(without(candidate, effect));
    }
    // Two lost calls together may explain what neither does alone.
    if (!first && putOffLost) return close(entry, false);
    if (!first) {
      const before = reached.map((candidate) => {
        const effect = effectOf(candidate, entry);
        return effect ? { ...candidate, state: effect.before } : candidate;
      });
      return { kind: "unexplained", diagnosis: diagnose(model, before, entry) };
    }
    candidates = distinct(survivors);
    open = open.filter((other) => other !== entry);
    return { kind: "explained", effect: first };
  }

  function crash(now: number): boolean {
    const reached = search();
    if (!reached) return false;
    candidates = distinct(
      reached.flatMap(({ state, issued }) =>
        model.restart(state, now).map((after) => ({ state: after, issued, effects: [] })),
      ),
    );
    open = [];
    return true;
  }

  function forget(entry: Entry): boolean {
    if (candidates.some((each) => !effectOf(each, entry) && applyLost(model, each, entry).length > 0)) return false;
    candidates = distinct(candidates.map((each) => without(each, effectOf(each, entry))));
    open = open.filter((other) => other !== entry);
    return true;
  }

  return {
    open: (entry) => void open.push(entry),
    close: (entry) => close(entry),
    crash,
    forget,
    get candidates() {
      return candidates;
    },
  };
}
