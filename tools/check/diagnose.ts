import { looksLikeTime } from "../json/time.js";
import { isObject, jsonEqual } from "../json/value.js";
import { type Permitted, replyOf } from "../model/model.js";
import { placeholders, substitute } from "../model/placeholder.js";
import { type Effect, type Judged, seenIn } from "./apply.js";
import { type Configuration, idsOf, takenIn } from "./configuration.js";
import type { Entry } from "./entry.js";
import { effectsOf } from "./instants.js";
import type { IssuedValues } from "./issued.js";
import { type Binding, bindingsIn, type Difference, differences, matches } from "./match.js";

/** The configurations come in the order of the search, so the first are the likeliest. */
const MOST_COMPARED = 2000;

/** Why nothing explains a response: the permitted outcome that comes closest, and how it differs. */
export interface Diagnosis {
  entry: Entry;
  /** The ids of the last calls of an order that explains all that returned before it. */
  order: number[];
  /** The state in which `closest` is permitted. */
  before: unknown;
  closest: Permitted;
  /** Empty when one of the two is a throw. */
  differences: Difference[];
  /** The size of the differences. */
  distance: number;
  /** All that was permitted where `closest` was. */
  permitted: readonly Permitted[];
}

function leafCount(value: unknown): number {
  if (typeof value !== "object" || value === null) return 1;
  let count = 1;
  if (Array.isArray(value)) for (const item of value) count += leafCount(item);
  else for (const key in value) count += leafCount(Reflect.get(value, key));
  return count;
}

/** On an own clock a wrong time counts for little, since it may be only the checker's guess at a hidden instant. */
function sizeOf({ expected, actual }: Difference, { span }: Entry): number {
  return span && looksLikeTime(expected) && looksLikeTime(actual) ? 1 / 1024 : leafCount(expected) + leafCount(actual);
}

function differencesOf(
  { outcome, bindings }: Effect,
  actual: unknown,
  refusedAmong: (bindings: Binding[]) => Binding | undefined,
): Difference[] {
  const pattern = replyOf(outcome);
  const all = [...bindings, ...bindingsIn(pattern, actual)];
  const found = differences(substitute(pattern, new Map(all.map((b) => [b.placeholder, b.value]))), actual);
  const reused = refusedAmong(all);
  return reused ? [...found, { path: reused.path, expected: reused.placeholder, actual: reused.value }] : found;
}

/** `configurations` are those that were reached just before the call's return. */
export function diagnose(call: Judged, configurations: readonly Configuration[], values: IssuedValues): Diagnosis {
  const { entry } = call;
  const { response } = entry;
  const options = configurations.slice(0, MOST_COMPARED).flatMap(({ state, issued, taken, slack, order }) => {
    const earlier = takenIn(taken, call);
    // An outcome other than the reference's own is only blamed for a reply that agrees with it at the top.
    return effectsOf(call, earlier ? earlier.effect.before : state, slack.ms).map((effect) => {
      const comparable = response?.kind === "reply" && !effect.outcome.throws;
      const found = comparable ? differencesOf(effect, response.value, (all) => values.bind(issued, all).refused) : [];
      const unrelated = effect.index > 0 && found.some(({ path }) => path.length <= 1);
      const size = found.reduce((sum, each) => sum + sizeOf(each, entry), 0);
      return { distance: comparable && !unrelated ? size : Number.MAX_VALUE, effect, found, order };
    });
  });
  const { effect, found, distance, order } = options.reduce((best, option) =>
    option.distance < best.distance ? option : best,
  );
  const { before, outcome, permitted } = effect;
  return { entry, order: idsOf(order), before, closest: outcome, differences: found, distance, permitted };
}

function reversed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(reversed);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, reversed(child)]);
  return Object.fromEntries(entries.reverse());
}

/** Whether what the call does follows the order of the state's keys, as a list made with `Object.values` does. */
export function readsKeyOrder(call: Judged, state: unknown): boolean {
  const answersIn = (before: unknown): unknown[] =>
    effectsOf(call, before).map(({ outcome }) => [outcome.rule.id, replyOf(outcome), outcome.next]);
  return !jsonEqual(answersIn(state), answersIn(reversed(state)));
}

function isStartOf(expected: unknown, actual: unknown): boolean {
  if (typeof expected === "string" && typeof actual === "string") return actual.startsWith(expected);
  if (!Array.isArray(expected) || !Array.isArray(actual)) return true;
  return expected.every((item, i) => matches(item, actual[i], () => true));
}

/**
 * Whether the text or list that a state would reply with is other than the start of the one that came. It is asked at
 * the state's own time, `now`, since by the time of the call more may have fallen due.
 */
export function diverges({ entry, model, prepared }: Judged, state: unknown, now: number): boolean {
  const outcomes = model.stepPrepared(state, prepared, Math.min(now, entry.now), placeholders(entry.id));
  return !outcomes.some((outcome) => isStartOf(replyOf(outcome), seenIn(entry)));
}
