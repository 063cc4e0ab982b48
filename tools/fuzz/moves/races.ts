import { pickWeighted } from "../../json/random.js";
import { jsonEqual } from "../../json/value.js";
import type { Call } from "../../model/model.js";
import type { Operation } from "../../schema/manifest.js";
import type { PlannedCall } from "../plan.js";
import { codeOf, featureOf } from "../search/coverage.js";
import type { Trial } from "../search/simulator.js";
import type { Walk } from "../search/walk.js";
import { EXACT } from "../values/arguments.js";
import { sourceOfArguments } from "../values/history.js";
import { atBoundary, nearMiss } from "./boundaries.js";
import type { Moves } from "./moves.js";
import { makeAll, readsFor } from "./reads.js";
import { moveClock } from "./waits.js";

const RIVAL_TRIES = 5;
const MOST_RIVALS = 20;

interface Rival {
  call: Call;
  /** Stands for the rules of both calls, in both orders. */
  conflict: number;
  orderMatters: boolean;
}

/** Undefined for a call that has nothing to do with the first. Two writes to one record may commute, and still lose an update. */
function rivalry(walk: Walk, first: Trial, alone: Trial): Rival | undefined {
  const { simulator, history } = walk;
  const second = walk.try(alone.call, first.after);
  if (!second || !(alone.writes || second.writes)) return undefined;
  const firstAfter = walk.try(first.call, alone.after);
  const isAlike = (a: Trial, b: Trial | undefined): boolean =>
    a.issued.length > 0 ? a.rule === b?.rule : simulator.sameAnswer(a, b);
  const orderMatters = !isAlike(alone, second) || !isAlike(first, firstAfter);
  const names = new Set(walk.leavesOf(first.call).map(({ value }) => history.entities.get(value)));
  const shares = walk
    .leavesOf(alone.call)
    .some(({ value }) => history.entities.has(value) && names.has(history.entities.get(value)));
  if (!orderMatters && !shares && alone.rule !== first.rule) return undefined;
  const rules = [first, alone, second, firstAfter ?? first].map(({ rule }) => codeOf(rule.id)) as [
    number,
    number,
    number,
    number,
  ];
  return {
    call: alone.call,
    conflict: featureOf(featureOf(...rules), Number(orderMatters), Number(jsonEqual(first.call, alone.call))),
    orderMatters,
  };
}

function rivalsOf(
  { walk, chooser }: Moves,
  first: Trial,
  operations: readonly Operation[],
  isThorough: boolean,
): Rival[] {
  const { random, history } = walk;
  const leaves = walk.leavesOf(first.call);
  const source = sourceOfArguments(first.call, leaves);
  const entities = leaves.flatMap(({ value }) => history.entities.get(value) ?? []);
  const candidates: (Trial | undefined)[] = [
    first,
    nearMiss(walk, chooser, first)?.near,
    nearMiss(walk, chooser, first)?.near,
  ];
  candidates.push(
    chooser.repair(
      chooser.draw(walk.operationOf(first.call), { source, example: first.call.args, fidelity: EXACT }),
      false,
    ),
  );
  const writing = random.shuffled(operations.filter(({ name }) => !walk.knowledge.isRead(name)));
  for (const operation of writing.slice(0, isThorough ? MOST_RIVALS : RIVAL_TRIES)) {
    const aim = { source: random.chance(0.5) ? source : undefined, entity: random.pick(entities) ?? walk.focus };
    const rival = chooser.repair(chooser.draw(operation, aim), false);
    // Each of two calls may fit under a limit that both together pass.
    candidates.push(
      rival,
      rival?.writes && random.chance(isThorough ? 0.7 : 0.3)
        ? atBoundary(walk, chooser, rival).findLast(({ writes }) => writes)
        : undefined,
    );
  }
  return candidates.flatMap((each) => (each && rivalry(walk, first, each)) ?? []);
}

/** A call about the same things that changes nothing: an earlier write again, or a near miss. */
function idleNear({ walk, chooser }: Moves, trial: Trial): Call | undefined {
  const earlier = walk.leavesOf(trial.call).flatMap(({ value }) => walk.history.entities.get(value)?.sources ?? []);
  const candidates = [walk.try(walk.random.pick(earlier)?.call), nearMiss(walk, chooser, trial)?.near];
  return candidates.find((each) => each && !each.writes)?.call;
}

/** Plans the calls as if each client had its turn, in this order. */
function race({ walk, chooser }: Moves, clients: Call[][]): void {
  const length = walk.steps.length;
  const trials: Trial[] = [];
  const planned = clients.map((calls) =>
    calls.flatMap((call): PlannedCall | [] => {
      const trial = walk.try(call);
      if (trial?.writes) trials.push(trial);
      return (trial && walk.take(trial)) ?? [];
    }),
  );
  const racing = planned.filter((calls) => calls.length > 0);
  if (racing.length > 1) walk.steps.splice(length, Infinity, { kind: "race", clients: racing });
  const reads = trials.slice(0, 2).flatMap((trial) => readsFor(walk, chooser, trial));
  makeAll(
    walk,
    reads.filter((read, i) => reads.findIndex((other) => jsonEqual(other, read)) === i),
  );
}

/** Races a write with calls that it conflicts with, the rarer the conflict the likelier, or with reads that it changes. */
function raceWrite(moves: Moves, operations: readonly Operation[], given?: Trial): void {
  const { walk, chooser } = moves;
  const { random, coverage, simulator } = walk;
  let first = given ?? chooser.write(operations);
  if (first && random.chance(0.25)) first = atBoundary(walk, chooser, first).findLast(({ writes }) => writes) ?? first;
  if (!first) return;
  const { call, after } = first;
  const canRace = ({ operation }: Call): boolean => operations.some(({ name }) => name === operation);
  const watchers = (random.chance(given ? 0.2 : 0.35) ? readsFor(walk, chooser, first) : []).filter(
    (read) => canRace(read) && !simulator.sameAnswer(walk.try(read), walk.try(read, after)),
  );
  const watching = (length: number): Call[] => Array.from({ length }, () => random.pick(watchers));
  // Readers that keep looking see a write half done. Those that come first may be overtaken by it.
  if (watchers.length > 0 && random.chance(0.6))
    return race(moves, random.shuffled([[call], watching(random.pick([1, 3, 7])), watching(random.pick([1, 3, 10]))]));
  const rivals = rivalsOf(moves, first, operations, given !== undefined);
  const weightOf = ({ conflict, orderMatters }: Rival): number =>
    (orderMatters ? 3 : 1) / (coverage.countOf(conflict) + 1) ** 2;
  function rival(): Call {
    const chosen = pickWeighted(random, rivals, weightOf);
    if (chosen) coverage.count([chosen.conflict]);
    return chosen?.call ?? call;
  }
  // A call that changes nothing holds the lock while the write waits, and its client's next call comes as it lets go.
  const idle = random.chance(0.15) ? idleNear(moves, first) : undefined;
  if (idle && canRace(idle)) return race(moves, [[idle, rival()], [call]]);
  const clients = [[call], ...Array.from({ length: random.pick([1, 1, 1, 2, 3]) }, () => [rival()])];
  // A second call arrives while another is still waiting its turn, and a read in front shifts a writer.
  if (random.chance(0.25)) for (const calls of clients.slice(0, 2)) calls.push(rival());
  if (watchers.length > 0) random.pick(clients).unshift(...watching(1));
  race(moves, random.shuffled(clients));
}

/** Calls that need have nothing to do with each other. They meet only in what an implementation shares by mistake. */
function raceStrangers(moves: Moves, operations: readonly Operation[]): void {
  const { walk, chooser } = moves;
  const { random, history } = walk;
  const among = random.chance(0.6) ? [random.pick(operations)] : operations;
  const aim = () => chooser.aim(random.pick([...history.entities.values()]));
  const trials = Array.from({ length: random.integer(2, 4) }, () =>
    chooser.repair(chooser.draw(random.pick(among), aim()), false),
  );
  race(
    moves,
    trials.flatMap((trial) => (trial ? [[trial.call]] : [])),
  );
}

/** `rare` is a call to race first, with `rival` if there is one. */
export function planRaces(moves: Moves, operations: readonly Operation[], rare?: Call, rival?: Call): void {
  const { walk, chooser } = moves;
  const { random } = walk;
  const given = operations.some(({ name }) => name === rare?.operation) ? walk.try(rare) : undefined;
  if (given?.writes && rival) race(moves, random.shuffled([[given.call], [rival]]));
  else if (given?.writes) raceWrite(moves, operations, given);
  for (let left = random.pick(given?.writes ? [0, 1, 2] : [3, 5, 7]); left > 0; left--) {
    // Who takes over what has just expired is a race of its own.
    if (random.chance(0.2)) moveClock(walk, chooser);
    while (random.chance(0.4)) moves.write();
    raceWrite(moves, operations);
  }
  if (!given?.writes || random.chance(0.3)) raceStrangers(moves, operations);
}
