import { setImmediate as nextTurn } from "node:timers/promises";
import type { Entry } from "../check/entry.js";
import type { Called } from "../check/log.js";
import type { Call } from "../model/model.js";
import { isLive, type Mode } from "../targets/mode.js";
import { type Answer, NoReply, type Target, Undecidable } from "../targets/target.js";
import { type FaultTimes, healedAtFor } from "./fault-times.js";

/** After a fault is stopped, the implementation has this long to take connections again. */
const RECOVERY_MS = 5000;

/** How systems and client libraries say that they lost their server. */
const BROKEN_CONNECTION =
  /\bE(CONN\w+|PIPE|TIMEDOUT|(HOST|NET)UNREACH)\b|fetch failed|socket hang up|broken pipe|timed out|connection (is |was )?(closed|refused|reset|lost|terminated)/i;

/** The record of a call that is about to be sent. */
export function calledAt({ operation, args }: Call, id: number, now: number, mode: Mode | undefined): Called {
  const entry: Entry = { id, operation, args, now, response: undefined };
  if (mode?.skewMs !== undefined) entry.span = { from: now - mode.skewMs, to: Infinity };
  const sentAt = entry.span ? now : isLive(mode) ? Date.now() : undefined;
  return { kind: "call", entry, effect: undefined, unknown: false, sentAt, returnedAt: undefined };
}

/** Makes a call, and notes its outcome and its times. With `dropsReply`, the outcome is unknown whatever the answer. */
export async function sendCall(
  { target, fault }: { target: Target; fault?: FaultTimes },
  called: Called,
  dropsReply = false,
): Promise<Answer> {
  const { entry, sentAt } = called;
  const isExcused = (): boolean => !!fault && healedAtFor(fault, (sentAt ?? 0) - RECOVERY_MS, Date.now()) === Infinity;
  let answer: Answer;
  try {
    answer = await target.call(entry, fault !== undefined);
  } catch (error) {
    if (!isExcused() || !(error instanceof NoReply || error instanceof Undecidable)) throw error;
    answer = { response: undefined };
  }
  if (answer.response?.kind === "throw" && isExcused() && BROKEN_CONNECTION.test(answer.response.message))
    answer = { response: undefined };
  const response = (entry.response = dropsReply ? undefined : answer.response);
  called.unknown = !response;
  if (sentAt === undefined) return answer;
  // The system's clock may be set back.
  const returnedAt = (called.returnedAt = Math.max(sentAt, Date.now()));
  if (entry.span && response) entry.span.to = returnedAt + (target.mode?.skewMs ?? 0);
  if (fault) entry.healedAt = healedAtFor(fault, sentAt, response ? returnedAt : Infinity);
  return answer;
}

/** Polls, since timers are too coarse for a write that takes a fraction of a millisecond. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  const until = performance.now() + ms;
  const settled = promise.then(
    () => true,
    () => true,
  );
  do if (await Promise.race([settled, nextTurn(false)])) return true;
  while (performance.now() < until);
  return false;
}
