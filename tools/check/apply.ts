import type { Entry } from "./entry.js";
import { freeze } from "../model/freeze.js";
import { type Model, type Permitted, replyOf } from "../model/model.js";
import { type Choices, groupOf, isMadeBy, placeholders, substitute } from "../model/placeholder.js";
import { type Binding, bindingsIn, matches } from "./match.js";

/** How far back a fresh value is compared with earlier ones. It bounds the memory of a long trace. */
const REMEMBERED_BINDINGS = 1024;

/** An open call that has taken effect in a candidate. */
export interface Effect {
  entry: Entry;
  before: unknown;
  outcome: Permitted;
  /** All that was permitted, `outcome` among it. */
  permitted: readonly Permitted[];
  /** False while its reply, which may be read at a later moment, has fitted no state. */
  explained: boolean;
  bindings: readonly Binding[];
  /** It made a fresh value that its reply did not show. */
  hidesFresh: boolean;
}

/** One way in which the history so far can have happened. */
export interface Candidate {
  state: unknown;
  issued: readonly Binding[];
  effects: readonly Effect[];
}

const byPlaceholder = (bindings: readonly Binding[]): Map<string, unknown> =>
  new Map(bindings.map(({ placeholder, value }) => [placeholder, value]));

/** The first binding whose value some other placeholder of its group already has. */
export function reusedAmong(bindings: readonly Binding[], issued: readonly Binding[]): Binding | undefined {
  return bindings.find(({ placeholder, value }) => {
    const clashes = (other: Binding): boolean =>
      other.value === value && other.placeholder !== placeholder && groupOf(other.placeholder) === groupOf(placeholder);
    return issued.some(clashes) || bindings.some(clashes);
  });
}

/**
 * The effects that a call can have on a state. An outcome whose fresh values the reply shows is computed again with
 * them, so that whatever the reference derives from an id, such as a digest or an order, is real.
 */
export function effectsOf(model: Model, before: unknown, entry: Entry): Effect[] {
  let freshCount = 0;
  const { fresh, free } = placeholders(entry.id);
  const counting: Choices = { fresh: (...args) => (freshCount++, fresh(...args)), free };
  const seen = entry.response?.kind === "reply" ? entry.response.value : undefined;
  const permitted = model.step(before, entry, entry.now, counting, seen);
  return permitted.map((first, index) => {
    let outcome = first;
    let bindings: Binding[] = [];
    if (freshCount > 0 && seen !== undefined) {
      const own = bindingsIn(replyOf(first), seen).filter((b) => isMadeBy(b.placeholder, entry.id));
      const again =
        own.length > 0 && model.step(before, entry, entry.now, placeholders(entry.id, byPlaceholder(own)), seen);
      if (again && again[index]?.rule === first.rule) [outcome, bindings] = [again[index], own];
    }
    const hidesFresh = bindings.length < freshCount && outcome.next !== before;
    return { entry, before, outcome, permitted, explained: false, bindings, hidesFresh };
  });
}

/** The candidate with `effect` explained, if its response fits the present state. Older placeholders are bound too. */
function explain(candidate: Candidate, effect: Effect): Candidate | undefined {
  const { response } = effect.entry;
  let { state, issued } = candidate;
  let { bindings } = effect;
  if (response && (response.kind === "throw") !== effect.outcome.throws) return undefined;
  if (response?.kind === "reply") {
    const pattern = replyOf(effect.outcome, state);
    let open = false;
    if (!matches(pattern, response.value, () => (open = true))) return undefined;
    if (open) {
      const late = bindingsIn(pattern, response.value);
      const bound = byPlaceholder([...late, ...issued]);
      if (!matches(substitute(pattern, bound), response.value)) return undefined;
      state = Object.isFrozen(state) ? freeze(substitute(state, bound)) : substitute(state, bound);
      bindings = [...bindings, ...late];
    }
    if (bindings.length > 0) {
      if (reusedAmong(bindings, issued)) return undefined;
      issued = [...issued, ...bindings].slice(-REMEMBERED_BINDINGS);
    }
  }
  const explained = { ...effect, explained: true, bindings };
  return { state, issued, effects: candidate.effects.map((other) => (other === effect ? explained : other)) };
}

/**
 * The candidates in which `entry` takes effect next. `canWait` says that other calls may still take effect before it
 * returns, so that a reply which does not fit now may fit then.
 */
export function apply(model: Model, candidate: Candidate, entry: Entry, canWait: boolean): Candidate[] {
  const successors: Candidate[] = [];
  const waiting: Candidate[] = [];
  for (const effect of effectsOf(model, candidate.state, entry)) {
    const { outcome, before } = effect;
    const taken = { state: outcome.next, issued: candidate.issued, effects: [...candidate.effects, effect] };
    const explained = explain(taken, effect);
    if (explained) {
      const reply = outcome.throws ? undefined : replyOf(outcome);
      const { operation, args, now } = entry;
      model.checkInvariants(before, outcome.next, { operation, args, now, rule: outcome.rule.id, reply });
      successors.push(explained);
    } else if (canWait && typeof outcome.reply === "function" && entry.response?.kind === "reply") {
      waiting.push(taken);
    }
  }
  for (const taken of waiting) if (!successors.some(({ state }) => state === taken.state)) successors.push(taken);
  if (candidate.effects.length === 0) return successors;
  return successors.map((successor) =>
    candidate.effects.reduce((so, effect) => (effect.explained ? so : (explain(so, effect) ?? so)), successor),
  );
}
