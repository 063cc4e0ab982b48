import { type AutomatonState, automatonOf } from "../../logic/regex/automaton.js";
import { allOfUnicode } from "../../logic/regex/unicode.js";
import { remembered } from "../../json/memo.js";
import { type Solution, type Subsolver, EMPTY, found, LARGEST_WITNESS, TOO_LARGE, unknown } from "./solution.js";

const TOO_INTRICATE = unknown("the patterns are too intricate to compare");

/** The states that strings of one length reach. */
interface Layer {
  states: AutomatonState[];
  next?: { layer: Layer; arrivals: Map<AutomatonState, [from: AutomatonState, char: string]> };
}

/** The shortest string of a length in the range that matches all of `patterns` and none of `excluded`. */
export function shortestString(
  patterns: readonly string[],
  excluded: readonly string[],
  { min, max }: { min: number; max: number },
  { spend }: Subsolver,
): Solution {
  const { start, classes, accepts, transitionsOf } = automatonOf(patterns, excluded, allOfUnicode);
  const layers = new Map<string, Layer>();
  spend(200 * classes);

  function advance(layer: Layer): Layer["next"] {
    const arrivals = new Map<AutomatonState, [AutomatonState, string]>();
    for (const state of layer.states) {
      const transitions = spend(state.transitions ? 10 : 10 + 5 * classes) && transitionsOf(state);
      if (!transitions) return undefined;
      for (const { to, chars } of transitions) remembered(arrivals, to, () => [state, chars[0]!]);
    }
    const reached = [...arrivals.keys()];
    const key = reached.map(({ id }) => id).sort();
    return { arrivals, layer: remembered(layers, key.join(), () => ({ states: reached })) };
  }

  const path: Layer[] = [{ states: [start] }];
  const seen = new Set<AutomatonState>();
  for (let length = 0; length <= max; length++) {
    const layer = path[length]!;
    if (length >= min) {
      let state = layer.states.find(accepts);
      if (state) {
        const chars: string[] = [];
        for (let at = length - 1; at >= 0; at--) [state, chars[length - 1 - at]] = path[at]!.next!.arrivals.get(state)!;
        return found(chars.reverse().join(""));
      }
      // A longer string could only reach what one of these has.
      if (layer.states.every((it) => seen.has(it))) return EMPTY;
      for (const it of layer.states) seen.add(it);
    }
    if (layer.states.length === 0) return EMPTY;
    if (min > LARGEST_WITNESS && layer.next) return TOO_LARGE;
    const next = (layer.next ??= advance(layer));
    if (!next) return TOO_INTRICATE;
    path.push(next.layer);
  }
  return EMPTY;
}
