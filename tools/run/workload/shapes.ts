import type { Contract } from "../../contract/contract.js";
import type { Plan, PlannedCall, PlannedStep } from "../../fuzz/plan.js";
import type { Random } from "../../json/random.js";
import { jsonText } from "../../json/text.js";
import { UNTIL_THE_FAULT_CHANGES } from "../session.js";

// The ways in which one script is made into many cases.

const LONGEST_RACE = 12;
/** A long case's arguments, in all. What it appends, a reply may hold once for each write. */
const LONGEST_TEXT = 40_000;
const MOST_IDS = 140;

/** A call of a script, and what it did on the reference. */
export interface ScriptCall extends PlannedCall {
  /** The first key of its partition. */
  key: unknown;
  writes: boolean;
  /** It stored a time that was still to come. */
  setsDeadline: boolean;
  /** Made again, it adds to a list or a table each time. */
  grows: boolean;
}

export interface Script extends Plan {
  steps: (ScriptCall | { kind: "wait"; ms: number })[];
}

export const callsIn = ({ steps }: Script): ScriptCall[] => steps.filter((step) => step.kind === "call");

const wait = (ms: number): { kind: "wait"; ms: number } => ({ kind: "wait", ms: Math.ceil(ms) });

/** The calls of one partition. */
export const about = (calls: readonly ScriptCall[], { key }: ScriptCall): ScriptCall[] =>
  calls.filter((each) => each.key === key);

/** The steps dealt out to several clients. A call that hands out an id is made alone, for the others to use. */
export function dealt(
  { operations, model }: Contract,
  given: PlannedStep[],
  clients: number,
  random: Random,
): PlannedStep[] {
  if (clients === 1) return given;
  const isRaceable = ({ call, shows }: PlannedCall): boolean =>
    shows.length === 0 && model.reference.profiles?.[operations.get(call.operation)?.profile ?? ""] !== "sequential";
  const steps: PlannedStep[] = [];
  let hand: PlannedCall[] = [];
  function deal(): void {
    const lanes: PlannedCall[][] = [];
    for (const [i, call] of hand.entries()) (lanes[i % clients] ??= []).push(call);
    steps.push(...(lanes.length > 1 ? [{ kind: "race" as const, clients: lanes }] : hand));
    hand = [];
  }
  for (const step of given) {
    if (step.kind === "call" && isRaceable(step)) {
      hand.push(step);
      // Two clients that make the same call contend for the same thing.
      if (random.chance(0.1)) hand.push(step);
      if (hand.length >= LONGEST_RACE) deal();
    } else {
      deal();
      steps.push(step);
    }
  }
  deal();
  return steps;
}

/** The calls with about `gaps` waits between them at random, of `ms` in all, so that deadlines fall anywhere among them. */
export function spread(calls: readonly ScriptCall[], ms: number, gaps: number, random: Random): PlannedStep[] {
  const weights = calls.map((_, i) => (i > 0 && random.chance(gaps / calls.length) ? random.fraction() ** 2 : 0));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return calls.flatMap((call, i) => (weights[i] ? [wait((ms * weights[i]) / total), call] : [call]));
}

/** The calls that lead up to one which sets a deadline, if any does. `changed` gives that one as it is to be made. */
export function upToDeadline(
  calls: readonly ScriptCall[],
  changed: (call: ScriptCall) => ScriptCall,
  random: Random,
): ScriptCall[] | undefined {
  const timed = random.pick(calls.filter(({ setsDeadline }) => setsDeadline));
  return timed && [...about(calls.slice(0, calls.indexOf(timed)), timed), changed(timed)];
}

/**
 * The calls in three parts: before a fault, under it, and after it. Each part often stands right at the change. With
 * `isLeftAlone`, no call comes after the fault, and at most the last one under it.
 */
export function acrossFault(calls: readonly ScriptCall[], isLeftAlone: boolean, random: Random): PlannedStep[] {
  const start = isLeftAlone ? calls.length - random.below(2) : random.integer(1, calls.length);
  const end = start + (isLeftAlone ? 1 : random.pick([0, 1, 2, 3, random.below(calls.length)]));
  const after = (longest: number[]): PlannedStep[] => [
    wait(UNTIL_THE_FAULT_CHANGES),
    wait(random.pick(longest) * random.fraction()),
  ];
  return [
    ...spread(calls.slice(0, start), 400 * random.fraction(), 1, random),
    ...after([50, 1800, 1800]),
    ...calls.slice(start, end),
    ...after([0, 100, 500]),
    // What is done again after the healing meets what the fault left of it.
    ...calls.slice(end),
    ...Array.from({ length: isLeftAlone ? 0 : random.below(4) }, () => random.pick(calls)),
  ];
}

/**
 * About `count` calls on one partition, most of them the same few again and again. That fills whatever has a limit,
 * such as a queue or a log. `inRound` gives a call the values of its round.
 */
export function repeated(
  all: readonly ScriptCall[],
  count: number,
  inRound: (call: ScriptCall, round: number) => ScriptCall,
  random: Random,
): ScriptCall[] {
  const growing = all.filter((call) => call.grows);
  // One that hands out an id makes a row that every later write may have to visit, so it is kept to fewer rounds.
  const fitting = growing.filter(({ shows }) => shows.length === 0 || count <= MOST_IDS);
  const write = random.pick(fitting.length > 0 && random.chance(0.85) ? fitting : all.filter((call) => call.writes));
  if (!write) return [...all];
  const calls = about(all, write);
  const first = calls.indexOf(write);
  const loop = calls.slice(first, first + random.pick([1, 1, 1, 1, 2, 3, 8]));
  const read = calls.findLast((call) => !call.writes);
  if (read && random.chance(0.2)) loop.push(read);
  const size = jsonText(loop.map((each) => inRound(each, count).call.args)).length;
  const rounds = Math.floor(Math.min(count / loop.length, LONGEST_TEXT / size));
  const before = calls.slice(0, first).map((call) => inRound(call, 0));
  const body = Array.from({ length: rounds }, (_, round) => loop.map((call) => inRound(call, round + 1)));
  return [...before, ...body.flat(), ...calls.slice(first).map((call) => inRound(call, rounds))];
}
