import { timesBetween } from "../../check/instants.js";
import type { Contract } from "../../contract/contract.js";
import { outcomesIn } from "../../failure/chosen.js";
import { memoised } from "../../json/memo.js";
import type { Random } from "../../json/random.js";
import { type Call, type Permitted, replyOf } from "../../model/model.js";
import { healedAtFor } from "../fault-times.js";
import type { Session } from "../session.js";
import { paramsOf, readsOf } from "./read-back.js";

// On an own clock, waits of random length seldom end beside a deadline. These ask the reference where the deadlines are.

const MOST_PROBES = 6;
const CALLS_TRIED = 6;
/** How finely the moment at which an answer changes is found. */
const PRECISION_MS = 4;
/** Where cases cannot wait together, one kind of deadline is tried so often, and after that only while waits are few. */
const TRIES_A_KIND = 2;
const WAITING_SHARE = 0.4;

/** A call this far from a deadline is clearly on one side of it, whatever the skew. */
const marginOf = ({ harness }: Session): number => 2 * (harness.target.mode?.skewMs ?? 0) + 2 * PRECISION_MS;

function outcomesAt({ harness: { contract, fault }, state, now }: Session, call: Call, at: number): Permitted[] {
  const { operation, args } = call;
  return outcomesIn(contract, state, {
    operation,
    args,
    id: 0,
    now: at,
    healedAt: fault && healedAtFor(fault, now, now),
  });
}

/** The next moment at which the contract lets a call be answered otherwise, if there is time to get past it by `until`. */
function nextTurnOf(session: Session, call: Call, until: number): number | undefined {
  let [before, after] = [session.now, until - marginOf(session)];
  if (session.stopped || after <= before) return undefined;
  const present = outcomesAt(session, call, before);
  function isSameAt(at: number): boolean {
    const outcomes = outcomesAt(session, call, at);
    const isSame = (outcome: Permitted, i: number): boolean =>
      outcome.rule === outcomes[i]?.rule && timesBetween(replyOf(outcome), replyOf(outcomes[i])) !== undefined;
    return outcomes.length === present.length && present.every(isSame);
  }
  if (isSameAt(after)) return undefined;
  while (after - before > PRECISION_MS) {
    const middle = Math.floor((before + after) / 2);
    if (isSameAt(middle)) before = middle;
    else after = middle;
  }
  return after;
}

/** A write with the arguments that a read has for the same parameters. */
function aimed(contract: Contract, { operation, args }: Call, read: Call): Call {
  const names = paramsOf(contract, read.operation).map(({ name }) => name);
  const params = paramsOf(contract, operation);
  const call = { operation, args: args.map((arg, i) => read.args[names.indexOf(params[i]?.name ?? "")] ?? arg) };
  return contract.isWellFormed(call) ? call : read;
}

/**
 * Follows one read through the moments at which its answer changes, and makes it just before or after them. Once,
 * one of `writes`, aimed at the same thing, may take its place, since that may move a deadline which it must leave alone.
 */
export async function followRead(
  session: Session,
  { reads, writes }: { reads: readonly string[]; writes: readonly Call[] },
  until: number,
  random: Random,
): Promise<void> {
  const turnOf = (call: Call): number | undefined => nextTurnOf(session, call, until);
  const read = random.shuffled(readsOf(session, reads)).slice(0, CALLS_TRIED).find(turnOf);
  let hasWritten = false;
  for (let left = MOST_PROBES, turn; read && left > 0 && (turn = turnOf(read)) !== undefined; left--) {
    const offMs = marginOf(session) + random.below(random.pick([5, 30]));
    const isBefore = turn - offMs > session.now && random.chance(0.6);
    await session.advance(Math.max(0, turn + (isBefore ? -offMs : offMs) - session.now));
    const write: Call | undefined =
      !hasWritten && random.chance(isBefore ? 0.7 : 0.2) ? random.pick(writes) : undefined;
    hasWritten ||= write !== undefined;
    // A read may set right what a lazy store has left undone, so some are left out.
    if (write || isBefore || random.chance(0.5) || turnOf(read) === undefined)
      await session.call(write ? aimed(session.harness.contract, write, read) : read);
  }
}

const waitsOf = memoised((_model: Contract["fastModel"]) => ({
  since: performance.now(),
  ms: 0,
  tries: new Map<string, number>(),
}));

/**
 * For a case that has the implementation to itself, where each wait holds up the run. Makes one of its calls again just
 * before and just after a deadline that bears on it, within `longestMs`. The kind that has been tried least goes first.
 */
export async function repeatAtDeadline(session: Session, longestMs: number, random: Random): Promise<void> {
  const waits = waitsOf(session.harness.contract.fastModel);
  const [start, marginMs] = [session.now, marginOf(session)];
  const latest = [...new Map(session.entries.map((entry) => [entry.operation, entry])).values()];
  const options = [...latest, ...random.shuffled(session.entries).slice(0, CALLS_TRIED)].flatMap((call) => {
    const turn = nextTurnOf(session, call, start + longestMs + marginMs);
    if (turn === undefined || turn < start + 2 * marginMs) return [];
    const kind = [start, turn].map((at) => outcomesAt(session, call, at)[0]?.rule.id).join();
    return [{ call, turn, kind, tries: waits.tries.get(kind) ?? 0 }];
  });
  const [chosen] = options.sort((a, b) => a.tries - b.tries);
  if (!chosen || (chosen.tries >= TRIES_A_KIND && waits.ms > WAITING_SHARE * (performance.now() - waits.since))) return;
  const { call, turn, kind, tries } = chosen;
  waits.tries.set(kind, tries + 1);
  // A write before the deadline may leave nothing to expire, so every other try leaves it out.
  const isWrite = outcomesAt(session, call, start)[0]?.next !== session.state;
  for (const at of isWrite && tries % 2 ? [turn + marginMs] : [turn - marginMs, turn + marginMs]) {
    await session.advance(Math.max(0, at - session.now));
    await session.call(call);
  }
  waits.ms += session.now - start;
}
