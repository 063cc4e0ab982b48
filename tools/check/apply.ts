import { type Model, type Permitted, type Prepared, replyOf } from "../model/model.js";
import { type Choices, isMadeBy, placeholders, substitute } from "../model/placeholder.js";
import type { Entry } from "./entry.js";
import { boundSince, type Issued, IssuedValues } from "./issued.js";
import { type Binding, bindingsIn, matches } from "./match.js";

// One step of the reference, held against one reply. The search decides in which order steps are taken.

/** A call of a history, ready to be stepped from many states. */
export interface Judged {
  readonly entry: Entry;
  readonly model: Model;
  readonly prepared: Prepared;
}

/** One way in which a call can take effect on a state. */
export interface Effect {
  entry: Entry;
  before: unknown;
  outcome: Permitted;
  /** All that was permitted, `outcome` among it. */
  permitted: readonly Permitted[];
  bindings: readonly Binding[];
  /** It made a fresh value that its reply did not show. */
  hidesFresh: boolean;
}

/** What some order of calls has led to. */
export interface Situation {
  readonly state: unknown;
  readonly issued: Issued | undefined;
}

export const seenIn = ({ response }: Entry): unknown => (response?.kind === "reply" ? response.value : undefined);

export function judged(model: Model, entry: Entry): Judged {
  return { entry, model, prepared: model.prepare(entry, seenIn(entry)) };
}

const byPlaceholder = (bindings: readonly Binding[]): Map<string, unknown> =>
  new Map(bindings.map(({ placeholder, value }) => [placeholder, value]));

const NO_BINDINGS: readonly Binding[] = [];

/**
 * The effects that a call can have on a state. An outcome whose fresh values the reply shows is computed again with
 * them, so that whatever the reference derives from an id, such as a digest or an order, is real.
 */
export function effectsOf({ entry, model, prepared }: Judged, before: unknown): Effect[] {
  let freshCount = 0;
  const { fresh, free } = placeholders(entry.id);
  const counting: Choices = { fresh: (kind, options, index) => (freshCount++, fresh(kind, options, index)), free };
  const seen = seenIn(entry);
  const permitted = model.stepPrepared(before, prepared, entry.now, counting);
  return permitted.map((first, index) => {
    let [outcome, bindings] = [first, NO_BINDINGS];
    if (freshCount > 0 && seen !== undefined) {
      const own = bindingsIn(replyOf(first), seen).filter((b) => isMadeBy(b.placeholder, entry.id));
      const again =
        own.length > 0 && model.stepPrepared(before, prepared, entry.now, placeholders(entry.id, byPlaceholder(own)));
      if (again && again[index]?.rule === first.rule) [outcome, bindings] = [again[index], own];
    }
    const hidesFresh = bindings.length < freshCount && outcome.next !== before;
    return { entry, before, outcome, permitted, bindings, hidesFresh };
  });
}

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
  let { state, issued } = at;
  if (response && (response.kind === "throw") !== effect.outcome.throws) return undefined;
  if (response?.kind !== "reply") return { state, issued, effect };
  const pattern = replyOf(effect.outcome, state);
  let hasPlaceholders = false;
  if (!matches(pattern, response.value, () => (hasPlaceholders = true))) return undefined;
  if (hasPlaceholders) {
    const known = new Map(boundSince(issued, then.issued));
    const late = bindingsIn(pattern, response.value).filter(({ placeholder }) => !known.has(placeholder));
    const bound = new Map([...byPlaceholder(late), ...known]);
    if (!matches(substitute(pattern, bound), response.value)) return undefined;
    state = model.protect(substitute(state, bound));
    effect = { ...effect, bindings: [...effect.bindings, ...late] };
  }
  if (effect.bindings.length > 0) {
    if (values.reusedAmong(effect.bindings, issued)) return undefined;
    for (const binding of effect.bindings) issued = values.extend(issued, binding);
  }
  return { state, issued, effect };
}

export function checkInvariants({ model }: Judged, { entry, before, outcome }: Effect): void {
  if (!model.reference.invariants) return;
  const { operation, args, now } = entry;
  const reply = outcome.throws ? undefined : replyOf(outcome);
  model.checkInvariants(before, outcome.next, { operation, args, now, rule: outcome.rule.id, reply });
}

/** Whether the reference permits a call's response in a state. */
export function isPermitted(model: Model, state: unknown, entry: Entry): boolean {
  const call = judged(model, entry);
  return effectsOf(call, state).some((effect) =>
    explain(call, effect, { state: effect.outcome.next, issued: undefined }, new IssuedValues()),
  );
}
