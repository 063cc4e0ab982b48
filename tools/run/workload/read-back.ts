import { setTimeout as sleep } from "node:timers/promises";
import type { Contract } from "../../contract/contract.js";
import { outcomesIn } from "../../failure/chosen.js";
import type { Random } from "../../json/random.js";
import { jsonText } from "../../json/text.js";
import { jsonEqual } from "../../json/value.js";
import { type Call, replyOf } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import { healedAtFor } from "../fault-times.js";
import type { Session } from "../session.js";

const MOST_PROBES = 6;
const READS_PROBED = 6;
/** How finely the moment at which an answer changes is found. */
const PRECISION_MS = 4;

const paramsOf = ({ operations }: Contract, name: string): Operation["params"] =>
  (operations.get(name) as Operation).params;

/**
 * Reads of everything that a case has written: those that it has made, those that the reference names, and each of
 * `reads` with the arguments that another call gave to the same parameters, or with an id that was handed out.
 */
function readsOf({ harness: { contract }, entries, judge, state }: Session, reads: readonly string[]): Call[] {
  const { model } = contract;
  const calls = reads.flatMap((operation): Call[] => {
    const wanted = paramsOf(contract, operation).filter(({ required }) => required);
    const borrowed = entries.map((entry) => {
      if (entry.operation === operation) return entry.args;
      const params = paramsOf(contract, entry.operation);
      return wanted.map(({ name }) => entry.args[params.findIndex((param) => param.name === name)]);
    });
    const byId = wanted.length === 1 ? judge.bindings.map(({ value }) => [value]) : [];
    return [...borrowed, ...byId].map((args) => ({ operation, args }));
  });
  const named = model.guard("reads", () => model.reference.reads?.(state) ?? []);
  const wellFormed = [...named.filter(({ operation }) => reads.includes(operation)), ...calls].filter(
    contract.isWellFormed,
  );
  return [...new Map(wellFormed.map((call) => [jsonText(call), call])).values()];
}

/** Reads everything that a case has written, again after each pause while the outcome is unknown. Gives a read that stayed so. */
export async function readBack(
  session: Session,
  reads: readonly string[],
  pausesMs: readonly number[],
): Promise<Call | undefined> {
  for (const call of readsOf(session, reads)) {
    for (let tries = 0; (await session.readBack(call))?.unknown; tries++) {
      if (tries === pausesMs.length) return call;
      await sleep(pausesMs[tries]);
    }
  }
  return undefined;
}

/** The next moment, up to `until`, at which the contract lets a read be answered otherwise. */
function nextTurnOf(
  { harness: { contract, fault }, state, now }: Session,
  read: Call,
  until: number,
): number | undefined {
  const healedAt = fault && healedAtFor(fault, now, now);
  const answersAt = (at: number): unknown =>
    outcomesIn(contract, state, { ...read, id: 0, now: at, healedAt }).map((each) => [each.rule.id, replyOf(each)]);
  const present = answersAt(now);
  if (jsonEqual(present, answersAt(until))) return undefined;
  let [before, after] = [now, until];
  while (after - before > PRECISION_MS) {
    const middle = Math.floor((before + after) / 2);
    if (jsonEqual(present, answersAt(middle))) before = middle;
    else after = middle;
  }
  return after;
}

/**
 * Follows one read through the moments at which its answer changes, and makes it just before or after them. Now and then
 * one of `writes`, aimed at the same thing, takes its place, since that may move a deadline which it must leave alone.
 */
export async function probeDeadlines(
  session: Session,
  { reads, writes }: { reads: readonly string[]; writes: readonly Call[] },
  until: number,
  random: Random,
): Promise<void> {
  const { contract, target } = session.harness;
  const marginMs = 2 * (target.mode?.skewMs ?? 0) + 2 * PRECISION_MS;
  const turnOf = (call: Call): number | undefined =>
    session.stopped || until - marginMs <= session.now ? undefined : nextTurnOf(session, call, until - marginMs);
  const read = random.shuffled(readsOf(session, reads)).slice(0, READS_PROBED).find(turnOf);
  if (!read) return;
  function aimed({ operation, args }: Call, at: Call): Call {
    const names = paramsOf(contract, at.operation).map(({ name }) => name);
    const params = paramsOf(contract, operation);
    const call = { operation, args: args.map((arg, i) => at.args[names.indexOf(params[i]?.name ?? "")] ?? arg) };
    return contract.isWellFormed(call) ? call : at;
  }
  for (let left = MOST_PROBES, turn = turnOf(read); turn !== undefined && left > 0; left--, turn = turnOf(read)) {
    const offMs = marginMs + random.below(random.pick([5, 30]));
    const isBefore = turn - offMs > session.now && random.chance(0.6);
    await session.advance(Math.max(0, turn + (isBefore ? -offMs : offMs) - session.now));
    const write = random.chance(isBefore ? 0.5 : 0.15) ? random.pick(writes) : undefined;
    // A read may set right what a lazy store has left undone, so some are left out.
    if (write || isBefore || turnOf(read) === undefined || random.chance(0.5))
      await session.call(write ? aimed(write, read) : read);
  }
}
