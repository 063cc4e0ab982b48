import { remembered } from "../../json/memo.js";
import { type Before, classOf, everything, languageOf, nothing, type Term } from "./terms.js";

export interface AutomatonState {
  id: number;
  term: Term;
  before: Before;
  /** How far each lookbehind has got. */
  behind: Term[];
  transitions?: AutomatonEdge[];
}

export interface AutomatonEdge {
  /** In the order of the alphabet. */
  chars: string[];
  to: AutomatonState;
}

/** A deterministic automaton whose states are made when they are first reached. */
export interface Automaton {
  start: AutomatonState;
  /** How many classes of character the patterns tell apart. */
  classes: number;
  accepts(state: AutomatonState): boolean;
  /** Undefined for a state that is still unexplored once there are too many. */
  transitionsOf(state: AutomatonState): AutomatonEdge[] | undefined;
}

/** The characters to read, given the sets that the patterns tell apart and the characters that they name. */
export type CharacterSource = (sets: RegExp[], named: string[]) => Iterable<string>;

const MOST_STATES = 30_000;

/** Of the strings that match every one of `patterns` and none of `excluded`. */
export function automatonOf(
  patterns: readonly string[],
  excluded: readonly string[],
  alphabet: CharacterSource,
): Automaton {
  let matched: boolean[] = [];
  const { term, sets, named, lookbehinds } = languageOf(patterns, excluded, (index) => matched[index]!);
  const classes = new Map<string, string[]>();
  for (const char of new Set(alphabet(sets, named)))
    remembered(classes, classOf(char) + sets.map((set) => Number(set.test(char))).join(""), () => []).push(char);

  const states = new Map<string, AutomatonState>();
  const stateOf = (at: Term, before: Before, behind: Term[]): AutomatonState =>
    remembered(states, `${before}${at.id},${behind.map(({ id }) => id)}`, () => ({
      id: states.size,
      term: at,
      before,
      behind,
    }));

  function after({ term: from, before, behind }: AutomatonState, char: string): Term {
    matched = behind.map((it) => it.after(before, "") === everything);
    return from.after(before, char);
  }

  function explore(state: AutomatonState): AutomatonEdge[] {
    const transitions = new Map<AutomatonState, AutomatonEdge>();
    for (const chars of classes.values()) {
      const char = chars[0]!;
      const next = after(state, char);
      if (next === nothing) continue;
      const behind = state.behind.map((it) => it.after(state.before, char));
      remembered(transitions, stateOf(next, classOf(char), behind), (to) => ({ chars: [], to })).chars.push(...chars);
    }
    return [...transitions.values()];
  }

  return {
    start: stateOf(term, "start", lookbehinds),
    classes: classes.size,
    accepts: (state) => after(state, "") === everything,
    transitionsOf: (state) => (state.transitions ??= states.size > MOST_STATES ? undefined : explore(state)),
  };
}
