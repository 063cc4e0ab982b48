import { DEFAULT_START } from "../../cases/case.js";
import type { Contract } from "../../contract/contract.js";
import { jsonText } from "../../json/text.js";
import type { Call } from "../../model/model.js";
import type { Survey } from "./survey.js";
import type { Site, Tape } from "./tape.js";

const MOST_CALLS = 24;
const MOST_WAITS = 3;
/** The wide alphabet of a small contract has room for several calls to each rule. */
const WIDE_CALLS = 24;

/** The letters of one exploration. A restart, and a wait until the next deadline, are letters of every alphabet. */
export interface Alphabet {
  /** Where its calls come from. */
  source: string;
  start: number;
  calls: Call[];
  /** In milliseconds. */
  waits: number[];
}

const distinct = (calls: Call[]): Call[] => [...new Map(calls.map((call) => [jsonText(call), call])).values()];

const waitsIn = (tapes: Tape[]): number[] =>
  [...new Set(tapes.flatMap(({ moves }) => moves.flatMap(({ advance }) => advance || [])))].slice(0, MOST_WAITS);

export function alphabetOf(source: string, tape: Tape, calls = tape.moves.flatMap(({ call }) => call ?? [])): Alphabet {
  return { source, start: tape.start, calls: distinct(calls).slice(0, MOST_CALLS), waits: waitsIn([tape]) };
}

/**
 * One alphabet is wide and shallow: calls to every rule, from unrelated cases. The others are narrow and deep: the
 * calls of one case, which are about the same records. There are as many as it takes to reach each rule.
 */
export function alphabetsOf(contract: Contract, { sites }: Survey): Alphabet[] {
  const hasState = ({ call }: Site): boolean => {
    const operation = contract.operations.get(call.operation);
    return operation !== undefined && !contract.isPure(operation);
  };
  const reach = new Map<Tape, Map<string, Site[]>>();
  const callsByRule: Call[][] = [];
  for (const [rule, byTape] of sites) {
    const calls: Call[] = [];
    for (const [tape, all] of byTape) {
      const stateful = all.filter(hasState);
      if (stateful.length === 0) continue;
      reach.set(tape, (reach.get(tape) ?? new Map<string, Site[]>()).set(rule, stateful));
      if (calls.length < WIDE_CALLS) calls.push((stateful[0] as Site).call);
    }
    if (calls.length > 0) callsByRule.push(calls);
  }
  if (callsByRule.length === 0) return [];

  const each = Math.ceil(WIDE_CALLS / callsByRule.length);
  const calls = distinct(callsByRule.flatMap((ofRule) => distinct(ofRule).slice(0, each)));
  const alphabets = [{ source: "calls to every rule", start: DEFAULT_START, calls, waits: waitsIn([...reach.keys()]) }];

  const covered = new Set<string>();
  for (const origin of ["written", "generated"]) {
    const tapes = [...reach].filter(([tape]) => tape.origin === origin);
    for (;;) {
      const gains = tapes.map(([, rules]) => [...rules.keys()].filter((rule) => !covered.has(rule)).length);
      const most = gains.reduce((a, b) => Math.max(a, b), 0);
      const [tape, rules] = tapes[gains.indexOf(most)] ?? [];
      if (most === 0 || !tape || !rules) break;
      const writes = new Set(
        [...rules.values()]
          .flat()
          .filter(({ state, permitted }) => permitted.some(({ next }) => next !== state))
          .map(({ call }) => call),
      );
      // Where a long case must be cut, its writes come first: they are what leads to new states.
      const inOrder = tape.moves.flatMap(({ call }) => (call && writes.has(call) ? call : []));
      const others = [...rules.values()].map(([first]) => (first as Site).call);
      const source = `${origin === "written" ? "the case" : "the generated run"} ${tape.name}`;
      alphabets.push(alphabetOf(source, tape, [...inOrder, ...others]));
      for (const rule of rules.keys()) covered.add(rule);
    }
  }
  return alphabets;
}
