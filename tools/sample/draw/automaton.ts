import type { Random } from "../../json/random.js";
import { remembered } from "../../json/memo.js";
import { type Before, classOf, everything, languageOf, nothing, type Term } from "../../logic/regex/terms.js";

/** Draws strings of an exact length from a set that patterns describe. */
export interface Automaton {
  /** The first lengths, from `min` up to `max`, that some string has. */
  lengths(min: number, max: number, count: number): number[];
  draw(random: Random, length: number): string;
}

/** Whether a string of exactly some length is left to read: yes, no, or no and none longer either. */
type Outlook = "yes" | "no" | "never";

interface Edge {
  chars: string[];
  to: State;
}

interface State {
  term: Term;
  before: Before;
  edges?: Edge[];
  /** Both by the number of characters left to read. */
  outlooks: Map<number, Outlook>;
  steps: Edge[][];
}

/** Regular expression dialects agree on printable ASCII. Beyond it they differ on `\d`, `\w`, `\s`, `.` and `$`. */
const ASCII = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i));
const BEYOND = Array.from("\téÉñßαΩжЖאع٣कกあア中한€—́😀");

const STATE_LIMIT = 30_000;
/** How many lengths in a row may have no string before the search for more ends. */
const GAP_LIMIT = 600;
const STEPS_KEPT = 256;

const automata = new Map<string, Automaton>();

export function automatonOf(patterns: string[], excluded: string[], alphabet: "ascii" | "wide"): Automaton {
  return remembered(automata, JSON.stringify([patterns, excluded, alphabet]), () =>
    build(patterns, excluded, alphabet),
  );
}

function build(patterns: string[], excluded: string[], alphabet: "ascii" | "wide"): Automaton {
  const { term, sets, named } = languageOf(patterns, excluded);
  const whole = named.filter((char) => !/\p{Surrogate}/u.test(char));
  const groups = new Map<string, string[]>();
  for (const char of alphabet === "ascii" ? ASCII : new Set([...ASCII, ...whole, ...BEYOND]))
    remembered(groups, classOf(char) + sets.map((set) => Number(set.test(char))).join(""), () => []).push(char);

  const states = new Map<string, State>();
  const stateOf = (at: Term, before: Before): State =>
    remembered(states, before + at.id, () => ({ term: at, before, outlooks: new Map(), steps: [] }));
  const start = stateOf(term, "start");

  function edgesOf(state: State): Edge[] {
    if (state.edges) return state.edges;
    const edges = new Map<State, Edge>();
    for (const chars of states.size < STATE_LIMIT ? groups.values() : []) {
      const char = chars[0] as string;
      const next = state.term.after(state.before, char);
      if (next !== nothing)
        remembered(edges, stateOf(next, classOf(char)), (to) => ({ chars: [], to })).chars.push(...chars);
    }
    return (state.edges = [...edges.values()]);
  }

  /** A depth-first search with its own stack, since a string may be longer than the call stack is deep. */
  function outlook(from: State, length: number): Outlook {
    const stack = from.outlooks.has(length) ? [] : [from];
    for (let state = stack.at(-1); state; state = stack.at(-1)) {
      const left = length - stack.length + 1;
      let found: Outlook = left > 0 ? "never" : state.term.after(state.before, "") === everything ? "yes" : "no";
      let unknown: State | undefined;
      for (const { to } of left > 0 ? edgesOf(state) : []) {
        const next = to.outlooks.get(left - 1);
        if (next === undefined) unknown ??= to;
        else if (next !== "never" && (found = next) === "yes") break;
      }
      if (unknown && found !== "yes") stack.push(unknown);
      else stack.pop()?.outlooks.set(left, found);
    }
    return from.outlooks.get(length) as Outlook;
  }

  /** The edges that can finish in time. One with many characters is listed more often, so letters outweigh a dash. */
  function stepsFrom(state: State, left: number): Edge[] {
    const steps = edgesOf(state)
      .filter(({ to }) => outlook(to, left - 1) === "yes")
      .flatMap((edge) =>
        Array<Edge>(Math.ceil(Math.sqrt(edge.chars.length)) * (edge.to.before === "word" ? 2 : 1)).fill(edge),
      );
    if (left < STEPS_KEPT) state.steps[left] = steps;
    return steps;
  }

  return {
    lengths(min, max, count) {
      const found: number[] = [];
      for (
        let length = min;
        length <= Math.min(max, (found.at(-1) ?? min) + GAP_LIMIT) && found.length < count;
        length++
      ) {
        const here = outlook(start, length);
        if (here === "never") break;
        if (here === "yes") found.push(length);
      }
      return found;
    },
    draw(random, length) {
      let text = "";
      for (let state = start, left = length; left > 0; left--) {
        const edge = random.pick(state.steps[left] ?? stepsFrom(state, left));
        text += edge.chars.length === 1 ? edge.chars[0] : random.pick(edge.chars);
        state = edge.to;
      }
      return text;
    },
  };
}
