import { looksLikeTime, timeOf, timesIn } from "../json/time.js";
import { childOf, isObject, jsonEqual, type Path, valueAt } from "../json/value.js";
import { mapParts } from "../json/walk.js";
import { replyOf } from "../model/model.js";
import { demandOf, isPlaceholder } from "../model/placeholder.js";
import { type Effect, effectsAt, type Judged, seenIn } from "./apply.js";
import { type Difference, differences, matches } from "./match.js";

// On its own clock, an implementation read the time at some instant of a call's span. This finds the instants that matter.

const MOST_GUESSES = 24;
/** A reply may hold a time or what is left of one, in milliseconds or seconds. */
const SLOPES = [1, -1, 1000, -1000];

function fits({ entry: { response }, outcome }: Effect): boolean {
  if (!response) return true;
  return response.kind === "throw"
    ? outcome.throws
    : !outcome.throws && matches(replyOf(outcome), response.value, () => true);
}

const isNear = (value: unknown): boolean => isPlaceholder(value) && demandOf(value) === "near";

/** Where two values differ, if that is only in times. */
export function timesBetween(a: unknown, b: unknown): Path[] | undefined {
  const found: Path[] = [];
  const path: (string | number)[] = [];
  function areAlikeAt(key: string | number, ours: unknown, theirs: unknown): boolean {
    if (ours === theirs) return true;
    path.push(key);
    const result = areAlike(ours, theirs);
    path.pop();
    return result;
  }
  function areAlike(ours: unknown, theirs: unknown): boolean {
    if (Array.isArray(ours) && Array.isArray(theirs))
      return ours.length === theirs.length && ours.every((item, i) => areAlikeAt(i, item, theirs[i]));
    if (isObject(ours) && isObject(theirs)) {
      const keys = Object.keys(ours);
      return (
        keys.length === Object.keys(theirs).length &&
        keys.every((key) => areAlikeAt(key, ours[key], childOf(theirs, key)))
      );
    }
    return (
      (isNear(ours) && isNear(theirs)) || (looksLikeTime(ours) && looksLikeTime(theirs) && found.push([...path]) > 0)
    );
  }
  return a === b || areAlike(a, b) ? found : undefined;
}

function timeDifferences(effect: Effect): Difference[] {
  const found = effect.outcome.throws ? [] : differences(replyOf(effect.outcome), seenIn(effect.entry));
  return found.filter(({ expected, actual }) => !Number.isNaN(timeOf(expected) - timeOf(actual)));
}

/** The instants at which an effect's reply would hold the numbers that came. */
function instantsShown(effect: Effect, from: number, to: number): number[] {
  return timeDifferences(effect).flatMap(({ expected, actual }) =>
    SLOPES.map((slope) => effect.now + slope * (timeOf(actual) - timeOf(expected))).filter(
      (at) => at >= from && at <= to,
    ),
  );
}

/** An implementation may read its clock twice in one call, so each stamp of a reply may be of another instant. */
function restamped(effect: Effect, later: Effect | undefined, from: number, to: number): Effect | undefined {
  const isInSpan = (at: number): boolean => at >= from && at <= to;
  const stamps = timeDifferences(effect).filter(
    ({ path, expected, actual }) =>
      later &&
      valueAt(replyOf(later.outcome), path) !== expected &&
      isInSpan(effect.now + timeOf(actual) - timeOf(expected)),
  );
  if (!later || stamps.length === 0) return undefined;
  const restamp = (whole: unknown, other: unknown): unknown =>
    mapParts(whole, (part, path) => {
      if (part === valueAt(other, path)) return part;
      return stamps.find((stamp) => stamp.expected === part && stamp.path.at(-1) === path.at(-1))?.actual;
    });
  const { reply, next } = effect.outcome;
  const outcome = {
    ...effect.outcome,
    next: restamp(next, later.outcome.next),
    reply: typeof reply === "function" ? reply : restamp(reply, later.outcome.reply),
  };
  return { ...effect, outcome };
}

/** The places in the next state that follow the clock, if there are more of them than in the reply. */
function unshownStamps(effect: Effect, later: Effect | undefined): Path[] {
  const stored = (later && fits(effect) && timesBetween(effect.outcome.next, later.outcome.next)) || [];
  const shown = later && stored.length > 0 ? timesBetween(replyOf(effect.outcome), replyOf(later.outcome)) : [];
  return stored.length > (shown?.length ?? 0) ? stored : [];
}

/**
 * The effects that a call can have on a state. Where a reply shows its instant, that is the one. Where it does not, the
 * state gets the middle of the span, and is `uncertain` by the rest. Later calls make up for that with `slack`, by which
 * their own spans widen. `latest` is the time by which a lost call has taken effect, if it does so here.
 */
function effectsInSpan(call: Judged, before: unknown, slack: number, latest: number): Effect[] {
  const { entry } = call;
  if (!entry.span) return effectsAt(call, before, entry.now);
  const { from } = entry.span;
  const isOpenEnded = entry.span.to === Infinity;
  const to = isOpenEnded ? Math.max(latest, 2 * entry.now - from) : entry.span.to;
  const middle = isOpenEnded ? entry.now : Math.round((from + to) / 2);
  const likeliest = call.instant !== undefined && call.instant <= to ? call.instant : middle;

  let readsClock = false;
  const first = effectsAt(call, before, likeliest, () => (readsClock = true));
  if (!readsClock) return first;
  const tried = new Map([[likeliest, first]]);
  const all = (): Effect[] => ([] as Effect[]).concat(...tried.values());
  function attempt(instants: readonly number[]): void {
    for (const at of [...new Set(instants)].slice(0, MOST_GUESSES))
      if (!tried.has(at)) tried.set(at, effectsAt(call, before, at));
  }
  /** The same outcome a moment off, which shows what in it follows the clock. */
  const neighbourOf = (effect: Effect): Effect | undefined =>
    effectsAt(call, before, effect.now + (effect.now < to ? 1 : -1)).find(
      ({ index, outcome }) => index === effect.index && outcome.rule === effect.outcome.rule,
    );

  const [earliest, last] = [from - slack, to + slack];
  attempt([earliest, last]);
  if (!all().some(fits)) attempt(all().flatMap((effect) => instantsShown(effect, from, to)));
  const answersAt = (at: number): unknown => tried.get(at)?.map(({ outcome }) => [outcome.rule.id, replyOf(outcome)]);
  if (!all().some(fits) && !jsonEqual(answersAt(earliest), answersAt(last)))
    attempt(
      timesIn([before, entry.args])
        .flatMap((at) => [at, at + 1, at - 1])
        .filter((at) => at > earliest && at < last),
    );
  let effects = all();
  if (!effects.some(fits)) {
    const restampedEffects = effects.flatMap(
      (effect) => (timeDifferences(effect).length > 0 && restamped(effect, neighbourOf(effect), from, to)) || [],
    );
    // Those made from the reply come first, since they are the closest to it.
    effects = [
      ...restampedEffects.filter(fits).slice(0, 1),
      ...effects.filter(({ now }) => now !== likeliest && now !== earliest && now !== last),
      ...effects,
    ];
  }

  const kept: Effect[] = [];
  for (const effect of effects) {
    const { rule, throws, next } = effect.outcome;
    const isAlike = (other: Effect): boolean =>
      other.index === effect.index &&
      other.outcome.rule === rule &&
      other.outcome.throws === throws &&
      fits(other) === fits(effect);
    if (!kept.some((other) => isAlike(other) && timesBetween(other.outcome.next, next))) kept.push(effect);
  }
  return kept.map((effect) => {
    const { now, outcome } = effect;
    if (outcome.next === before) return effect;
    const neighbour = neighbourOf(effect);
    const twins = [...effects.filter((other) => other.now !== now && other.index === effect.index), neighbour];
    const paths = twins.flatMap(
      (twin) => (twin && fits(twin) === fits(effect) && timesBetween(outcome.next, twin.outcome.next)) || [],
    );
    const offsetsAt = (places: Path[]): number[] => [
      ...new Set(places.map((path) => timeOf(valueAt(outcome.next, path)) - now)),
    ];
    const offsets = offsetsAt(paths);
    // The reply may show one reading of the clock, and the state hold others.
    const guessed =
      paths.length === 0 ? offsetsAt(unshownStamps(effect, neighbour)) : now === call.instant ? [] : offsets;
    const isPossible = typeof outcome.reply === "function" || fits(effect);
    for (const offset of isPossible ? guessed : []) call.guesses?.note(now + offset, from + offset, to + offset);
    if (paths.length === 0) return effect;
    // An end of the span is tried only where the middle has failed, and stands for the quarter next to it.
    const by = now !== call.instant ? Math.max(now - from, to - now) : now === from || now === to ? (to - from) / 4 : 0;
    return { ...effect, hidesFresh: true, uncertain: { by: Math.ceil(by), offsets } };
  });
}

/** As `effectsInSpan`. A reply that shows a time which the state has only guessed sets it right, and so changes the state. */
export function effectsOf(call: Judged, before: unknown, slack = 0, latest = -Infinity): Effect[] {
  const effects = effectsInSpan(call, before, slack, latest);
  const { guesses, entry, model } = call;
  if (!guesses?.size || timesIn(seenIn(entry)).length === 0 || effects.some(fits)) return effects;
  const near = effects.find((effect) => timeDifferences(effect).some(guesses.allows));
  if (!near) return effects;
  const corrected = guesses.corrected(before, (state) => {
    const { outcome } = effectsAt(call, state, near.now)[near.index] ?? near;
    return differences(replyOf(outcome), seenIn(entry));
  });
  if (corrected === before) return effects;
  return [...effectsInSpan(call, model.protect(corrected), slack, latest).filter(fits), ...effects];
}
