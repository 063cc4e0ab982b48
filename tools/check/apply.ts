import { type Model, type Permitted, type Prepared, replyOf } from "../model/model.js";
import { type Choices, demandOf, isMadeBy, placeholders, substitute } from "../model/placeholder.js";
import type { Entry } from "./entry.js";
import type { Guesses } from "./guesses.js";
import { boundSince, type Issued, IssuedValues } from "./issued.js";
import { type Binding, bindingsIn, matches } from "./match.js";

// One step of the reference, held against one reply. The search decides in which order steps are taken.

/** A call of a history, ready to be stepped from many states. */
export interface Judged {
  readonly entry: Entry;
  readonly model: Model;
  readonly prepared: Prepared;
  /** The keys that the reference gave it. With none, it touches all. */
  readonly keys: readonly unknown[];
  /** The instant of its span that a later reply has shown. */
  instant?: number;
  /** On an own clock, those of its search. */
  guesses?: Guesses;
}

/** One way in which a call can take effect on a state. */
export interface Effect {
  entry: Entry;
  /** The instant at which it does. */
  now: number;
  before: unknown;
  outcome: Permitted;
  /** All that was permitted, and the place of `outcome` in it. */
  permitted: readonly Permitted[];
  index: number;
  bindings: readonly Binding[];
  /** It stored a chosen value or a time that its reply did not show. */
  hidesFresh: boolean;
  /** The increasing values that it made and did not show. */
  unshown: readonly Binding[];
  /** It stored times that follow from a guess at `now`: by how much that may be off, and where they stand from it. */
  uncertain?: { by: number; offsets: readonly number[] };
}

/** What some order of calls has led to. */
export interface Situation {
  readonly state: unknown;
  readonly issued: Issued | undefined;
}

export const seenIn = ({ response }: Entry): unknown => (response?.kind === "reply" ? response.value : undefined);

export function judged(model: Model, entry: Entry): Judged {
  const prepared = model.prepare(entry, seenIn(entry));
  return { entry, model, prepared, keys: model.keysOf(prepared, entry.now) };
}

const byPlaceholder = (bindings: readonly Binding[]): Map<string, unknown> =>
  new Map(bindings.map(({ placeholder, value }) => [placeholder, value]));

const NO_BINDINGS: readonly Binding[] = [];

/**
 * The effects that a call can have on a state at one instant. An outcome whose fresh values the reply shows is
 * computed again with them, so that whatever the reference derives from an id, such as a digest or an order, is real.
 */
export function effectsAt(
  { entry, model, prepared, keys }: Judged,
  before: unknown,
  now: number,
  onClock?: () => void,
): Effect[] {
  const { id, span } = entry;
  const laterMs = span ? span.to - span.from : 0;
  const maker = { key: keys[0], laterMs, earlierMs: span?.to === Infinity ? entry.now - span.from : laterMs };
  const made: string[] = [];
  const { fresh, free } = placeholders(id, undefined, maker);
  const noting: Choices = {
    fresh: (kind, options, index) => (made[index] = fresh(kind, options, index) as string),
    free,
  };
  const seen = seenIn(entry);
  const permitted = model.stepPrepared(before, prepared, now, noting, onClock);
  return permitted.map((first, index) => {
    let [outcome, bindings] = [first, NO_BINDINGS];
    if (made.length > 0 && seen !== undefined) {
      const own = bindingsIn(replyOf(first), seen).filter((b) => isMadeBy(b.placeholder, id));
      own.sort((a, b) => made.indexOf(a.placeholder) - made.indexOf(b.placeholder));
      const again =
        own.length > 0 && model.stepPrepared(before, prepared, now, placeholders(id, byPlaceholder(own), maker));
      if (again && again[index]?.rule === first.rule) [outcome, bindings] = [again[index], own];
    }
    const hidesFresh = bindings.length < made.length && outcome.next !== before;
    const unshown = hidesFresh ? increasingAmong(made, bindings) : NO_BINDINGS;
    return { entry, now, before, outcome, permitted, index, bindings, hidesFresh, unshown };
  });
}

const increasingAmong = (made: readonly string[], shown: readonly Binding[]): Binding[] =>
  made
    .filter(
      (placeholder) => demandOf(placeholder) === "increasing" && !shown.some((b) => b.placeholder === placeholder),
    )
    .map((placeholder) => ({ placeholder, value: undefined, path: [] }));

/**
 * What follows if the effect's reply, read in `at`, is the one that came. Placeholders that it shows are bound.
 * `then` has what had been issued when the call took effect, if that was earlier.
 */
export function explain(
  { model }: Judged,
  effect: Effect,
  at: Situation,
  values: IssuedValues,
  then: Pick<Situation, "issued"> = at,
): (Situation & { effect: Effect }) | undefined {
  const { response } = effect.entry;
  const { issued } = at;
  let { state } = at;
  if (response && (response.kind === "throw") !== effect.outcome.throws) return undefined;
  let hasPlaceholders = false;
  const pattern = response?.kind === "reply" ? replyOf(effect.outcome, state) : undefined;
  const seen = seenIn(effect.entry);
  if (!matches(pattern, seen, () => (hasPlaceholders = true))) return undefined;
  if (hasPlaceholders) {
    const known = new Map(boundSince(issued, then.issued));
    const late = bindingsIn(pattern, seen).filter(({ placeholder }) => !known.has(placeholder));
    const bound = new Map([...byPlaceholder(late), ...known]);
    if (!matches(substitute(pattern, bound), seen)) return undefined;
    state = model.protect(substitute(state, bound));
    effect = { ...effect, bindings: [...effect.bindings, ...late] };
  }
  if (effect.bindings.length + effect.unshown.length === 0) return { state, issued, effect };
  const bound = values.bind(issued, [...effect.unshown, ...effect.bindings]);
  return bound.refused ? undefined : { state, issued: bound.issued, effect };
}

export function checkInvariants({ model }: Judged, { entry, now, before, outcome }: Effect): void {
  if (!model.reference.invariants) return;
  const { operation, args } = entry;
  const reply = outcome.throws ? undefined : replyOf(outcome);
  model.checkInvariants(before, outcome.next, { operation, args, now, rule: outcome.rule.id, reply });
}

/** Whether the reference permits a call's response in a state. */
export function isPermitted(model: Model, state: unknown, entry: Entry): boolean {
  const call = judged(model, entry);
  return effectsAt(call, state, entry.now).some((effect) =>
    explain(call, effect, { state: effect.outcome.next, issued: undefined }, new IssuedValues()),
  );
}
