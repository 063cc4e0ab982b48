import type { Random } from "../../json/random.js";
import { remembered } from "../../json/memo.js";
import {
  type CharacterSource,
  type AutomatonState,
  automatonOf,
  type AutomatonEdge,
} from "../../logic/regex/automaton.js";

/** Draws strings of an exact length from a set that patterns describe. */
export interface MatchingStrings {
  /** The first lengths, from `min` up to `max`, that some string has. */
  lengths(min: number, max: number, count: number): number[];
  draw(random: Random, length: number): string;
}

/** Whether a string of exactly some length is left to read: yes, no, or no and none longer either. */
type Outlook = "yes" | "no" | "never";

/** Regular expression dialects agree on printable ASCII. Beyond it they differ on `\d`, `\w`, `\s`, `.` and `$`. */
const ASCII = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i));
const BEYOND = Array.from("\téÉñßαΩжЖאع٣कกあア中한€—́😀");

const ALPHABETS: Record<"ascii" | "wide", CharacterSource> = {
  ascii: () => ASCII,
  wide: (_, named) => [...ASCII, ...named.filter((char) => !/\p{Surrogate}/u.test(char)), ...BEYOND],
};

/** How many lengths in a row may have no string before the search for more ends. */
const GAP_LIMIT = 600;
const STEPS_KEPT = 256;

const known = new Map<string, MatchingStrings>();

export function matchingStrings(patterns: string[], excluded: string[], alphabet: "ascii" | "wide"): MatchingStrings {
  return remembered(known, JSON.stringify([patterns, excluded, alphabet]), () =>
    build(patterns, excluded, ALPHABETS[alphabet]),
  );
}

function build(patterns: string[], excluded: string[], alphabet: CharacterSource): MatchingStrings {
  const { start, accepts, transitionsOf } = automatonOf(patterns, excluded, alphabet);
  // Both by a state's id, and then by the number of characters left to read.
  const outlooks: Map<number, Outlook>[] = [];
  const keptSteps: AutomatonEdge[][][] = [];
  const outlooksOf = ({ id }: AutomatonState): Map<number, Outlook> => (outlooks[id] ??= new Map());

  /** A depth-first search with its own stack, since a string may be longer than the call stack is deep. */
  function outlook(from: AutomatonState, length: number): Outlook {
    const stack = outlooksOf(from).has(length) ? [] : [from];
    for (let state = stack.at(-1); state; state = stack.at(-1)) {
      const left = length - stack.length + 1;
      let found: Outlook = left > 0 ? "never" : accepts(state) ? "yes" : "no";
      let unknown: AutomatonState | undefined;
      for (const { to } of left > 0 ? (transitionsOf(state) ?? []) : []) {
        const next = outlooksOf(to).get(left - 1);
        if (next === undefined) unknown ??= to;
        else if (next !== "never" && (found = next) === "yes") break;
      }
      if (unknown && found !== "yes") stack.push(unknown);
      else outlooksOf(stack.pop()!).set(left, found);
    }
    return outlooksOf(from).get(length) as Outlook;
  }

  /** The transitions that can finish in time. One with many characters is listed more often, so letters outweigh a dash. */
  function stepsFrom(state: AutomatonState, left: number): AutomatonEdge[] {
    const steps = (transitionsOf(state) ?? [])
      .filter(({ to }) => outlook(to, left - 1) === "yes")
      .flatMap((transition) =>
        Array<AutomatonEdge>(
          Math.ceil(Math.sqrt(transition.chars.length)) * (transition.to.before === "word" ? 2 : 1),
        ).fill(transition),
      );
    if (left < STEPS_KEPT) (keptSteps[state.id] ??= [])[left] = steps;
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
        const transition = random.pick(keptSteps[state.id]?.[left] ?? stepsFrom(state, left));
        text += transition.chars.length === 1 ? transition.chars[0] : random.pick(transition.chars);
        state = transition.to;
      }
      return text;
    },
  };
}
