import { seenIn } from "../check/apply.js";
import type { Diagnosis } from "../check/diagnose.js";
import type { Entry } from "../check/entry.js";
import { type Called, calledIn, type Logged, type Raced } from "../check/log.js";
import { Partitions } from "../check/partitions.js";
import { judgeWhole } from "../check/whole-log.js";
import { jsonEqual } from "../json/value.js";
import { partsOf } from "../json/walk.js";
import { ReferenceFault } from "../model/fault.js";
import type { Model } from "../model/model.js";

/** Each call that is made unknown multiplies the orders to try. */
const MOST_UNKNOWN = 5;
const BUDGET_MS = 3000;
const SEARCH_EFFORT = { budget: 30_000 };
/** Shorter pauses between calls are not shown. */
const LEAST_GAP_MS = 10;

/** Why the first call that nothing explains is wrong. */
function judge(model: Model, log: readonly Logged[]): Diagnosis | undefined {
  try {
    const last = [...judgeWhole(model, log, SEARCH_EFFORT).values()].at(-1);
    if (last?.kind === "unexplained") return last.diagnosis;
  } catch (error) {
    // A reference need not have an answer for a history that never happened.
    if (!(error instanceof ReferenceFault)) throw error;
  }
  return undefined;
}

/** The log with each call replaced, or left out for undefined. */
function mapped(log: readonly Logged[], change: <Each extends Called>(called: Each) => Each | undefined): Logged[] {
  return log.flatMap((logged): Logged[] => {
    if (logged.kind === "call") return [change(logged) ?? []].flat();
    if (logged.kind !== "race") return [logged];
    const calls = logged.calls.flatMap((raced) => change<Raced>(raced) ?? []);
    return calls.length > 1 ? [{ kind: "race", calls }] : calls;
  });
}

const wasRead = (effect: Called["effect"]): boolean => effect !== undefined && effect.outcome.next === effect.before;

function asUnknown<Each extends Called>(called: Each): Each {
  const { span } = called.entry;
  const entry = { ...called.entry, response: undefined, span: span && { from: span.from, to: Infinity } };
  return { ...called, entry, effect: undefined, unknown: true };
}

/** Waits that follow each other become one. Where the calls have real times, the waits are the pauses between them. */
function withWaitsJoined(log: readonly Logged[]): Logged[] {
  const joined: Logged[] = [];
  let [ms, lastReturn] = [0, Infinity];
  for (const logged of log) {
    if (logged.kind === "advance") ms += logged.ms;
    const calls = calledIn(logged);
    const [first] = calls;
    if (!first) continue;
    if (first.entry.span) ms = first.entry.now - lastReturn >= LEAST_GAP_MS ? first.entry.now - lastReturn : 0;
    joined.push(...(ms === 0 ? [] : [{ kind: "advance" as const, ms }]), logged);
    [ms, lastReturn] = [0, Math.max(...calls.map(({ returnedAt = Infinity }) => returnedAt))];
  }
  return joined;
}

/**
 * The calls of a failed history that matter, for a failure that cannot be shrunk by playing it again. Leaving out a
 * write could make any read look wrong. So a call goes only if the history fails in the same way with its outcome
 * unknown, which allows for its having happened and for its not having.
 */
export function cutHistory(model: Model, whole: readonly Logged[], culprit: Entry): readonly Logged[] {
  const original = whole.some(({ kind }) => kind === "crash") ? undefined : judge(model, whole);
  if (original?.entry !== culprit) return whole;
  const until = performance.now() + BUDGET_MS;
  let log = whole;
  function attempt(change: Parameters<typeof mapped>[1], isExact = false): boolean {
    const changed = mapped(log, change);
    const found = performance.now() < until ? judge(model, changed) : undefined;
    if (found?.entry !== culprit || found.closest.rule !== original?.closest.rule) return false;
    if (isExact && !jsonEqual(found.differences, original.differences)) return false;
    log = changed;
    return true;
  }

  const calls = whole.flatMap(calledIn);
  const keys = new Map(calls.map(({ entry }) => [entry, model.keysOf(model.prepare(entry, seenIn(entry)), entry.now)]));
  if ([...keys.values()].every(({ length }) => length > 0)) {
    const partitions = new Partitions();
    for (const each of keys.values()) partitions.join(each);
    const isRelated = (entry: Entry): boolean => partitions.areJoined(keys.get(entry)?.[0], keys.get(culprit)?.[0]);
    attempt((called) => (isRelated(called.entry) ? called : undefined));
  }
  const { end = Infinity } = calls.find(({ entry }) => entry === culprit) as Partial<Raced>;
  attempt((called) =>
    called.entry.id > culprit.id && ((called as Partial<Raced>).start ?? 0) > end ? undefined : called,
  );

  const without =
    (id: number) =>
    <Each extends Called>(called: Each) =>
      called.entry.id === id ? undefined : called;
  // Without the call that issued it, a token would seem to have been made up.
  const given = new Set(partsOf(culprit.args).map(({ value }) => value));
  let unknown = 0;
  // Reads go first, or each would be needed to place a write that was made unknown.
  for (const { entry, effect } of log.flatMap(calledIn).sort((a, b) => +wasRead(b.effect) - +wasRead(a.effect))) {
    const isRead = wasRead(effect);
    if (entry === culprit || !entry.response || (!isRead && unknown >= MOST_UNKNOWN)) continue;
    if (effect?.bindings.some(({ value }) => given.has(value))) continue;
    if (!attempt((called) => (called.entry === entry ? asUnknown(called) : called))) continue;
    if (!isRead || !attempt(without(entry.id))) unknown++;
  }
  for (const { entry } of log.flatMap(calledIn)) if (!entry.response) attempt(without(entry.id), true);
  // What had to stay reads better with the reply that it got.
  const originals = new Map(calls.map((called) => [called.entry.id, called]));
  for (const { entry } of log.flatMap(calledIn))
    if (!entry.response)
      attempt((called) => (called.entry === entry ? (originals.get(entry.id) as typeof called) : called));
  return withWaitsJoined(log);
}
