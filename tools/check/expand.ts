import type { Model } from "../model/model.js";
import type { Effect } from "./apply.js";
import { type Configuration, takenIn } from "./configuration.js";
import type { Frontier, Task } from "./frontier.js";
import type { IssuedValues } from "./issued.js";
import { after, afterReturn, type CallMoves, movesOf, noteRead, settled, unexplained } from "./moves.js";
import type { SearchEvent, Pending, SearchNode, SearchPosition } from "./position.js";

// What follows from one configuration. The preferred move is always given last, and so is tried first.

/** What the searches of one history share. */
export interface SearchEnvironment {
  readonly model: Model;
  readonly values: IssuedValues;
  /** Whether calls with these keys may bear on each other. */
  areRelated(a: unknown, b: unknown): boolean;
}

/** The search that a task is done for. */
export interface Expanding {
  readonly environment: SearchEnvironment;
  readonly frontier: Frontier;
  /** `to` is past the event. `effect` is that of the call which returned. */
  pass(event: SearchEvent, to: Configuration, effect?: Effect): void;
  /** An open call has made a change that its reply rules out. */
  ruleOut(call: Pending, node: SearchNode): void;
  /** A call has made a change whose instant its reply does not show. */
  noteHiddenInstant(call: Pending, effect: Effect, at: SearchPosition): void;
}

const hasNoKey = ({ key }: Pending): boolean => key === undefined;

/** The calls that could have to take effect before the event. Those of other keys may as well come after it. */
function related(
  { environment }: Expanding,
  calls: readonly Pending[],
  { returning, open, lost }: SearchEvent,
): Pending[] {
  const key = returning?.key;
  const isAll = key === undefined || open.some(hasNoKey) || lost.some(hasNoKey);
  return calls.filter((call) => call !== returning && (isAll || environment.areRelated(call.key, key)));
}

const toCome = (search: Expanding, from: Configuration, event: SearchEvent): Pending[] =>
  related(search, event.open, event).filter((call) => !takenIn(from.taken, call));

function movesAt(search: Expanding, { at, from }: SearchNode, call: Pending, canWait: boolean): CallMoves {
  const moves = movesOf(call, from, search.environment.values, canWait, (at.event as SearchEvent).now);
  for (const { step } of moves.writes) if (step.effect.uncertain) search.noteHiddenInstant(call, step.effect, at);
  return moves;
}

/** Before a state is left, the open calls that it explains as reads are noted. */
function noteReads(search: Expanding, node: SearchNode, calls: readonly Pending[]): void {
  for (const call of calls)
    if (!takenIn(node.from.reads, call)) noteRead(node.from, movesAt(search, node, call, false).read);
}

function tryOwn(search: Expanding, task: Task, event: SearchEvent): void {
  const { at, from } = task;
  const { frontier, environment } = search;
  const call = event.returning;
  const taken = call && takenIn(from.taken, call);
  if (call && taken?.explained) return search.pass(event, afterReturn(from, call), taken.effect);
  if (taken && typeof taken.effect.outcome.reply !== "function") return;

  const others = toCome(search, from, event);
  const hasLost = event.lost.length > from.lostCount;
  const moves = call && !taken ? movesAt(search, task, call, others.length > 0 || hasLost) : undefined;
  noteRead(from, moves?.read);
  const read = call && takenIn(from.reads, call);
  if (hasLost) frontier.add("lost", at, from, read !== undefined);
  if (others.length > 0) frontier.add("open", at, from, read !== undefined);
  if (!call) {
    for (const state of environment.model.restart(from.state, event.now).reverse())
      search.pass(event, settled(state, from));
    return;
  }
  if (moves && moves.writes.length > 0) {
    noteReads(search, task, others);
    for (const write of moves.writes.toReversed()) {
      for (const to of after(from, write, environment.values)) {
        if (write.step.explained) search.pass(event, afterReturn(to, call), write.step.effect);
        else frontier.reach(at, to, false);
      }
    }
  }
  if (read && !task.mustWrite) search.pass(event, afterReturn(from, call), read.effect);
}

function tryOthers(search: Expanding, task: Task, event: SearchEvent): void {
  const { kind, at, from, mustWrite } = task;
  const { values } = search.environment;
  let calls = toCome(search, from, event);
  if (kind === "lost") {
    noteReads(search, task, calls);
    const isUsed = (bit: bigint | undefined): boolean => bit === undefined || (from.lost & bit) !== 0n;
    calls = related(search, event.lost, event).filter(({ bit, twinBit }) => !isUsed(bit) && isUsed(twinBit));
  }
  const tried = calls.map((call) => ({ call, moves: movesAt(search, task, call, true) }));
  if (kind === "open") for (const { moves } of tried) noteRead(from, moves.read);
  for (const { call, moves } of tried.reverse()) {
    for (const write of moves.writes.toReversed())
      for (const to of after(from, write, values, call.bit)) search.frontier.reach(at, to, mustWrite);
    for (const effect of call.ruledOut ? moves.ruledOut : [])
      for (const to of after(from, unexplained(call, effect, from), values))
        search.ruleOut(call, { at, from: to, mustWrite });
  }
}

export function expand(search: Expanding, task: Task): void {
  (task.kind === "own" ? tryOwn : tryOthers)(search, task, task.at.event as SearchEvent);
}
