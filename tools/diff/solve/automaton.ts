import { type Before, classOf, everything, languageOf, nothing, type Term } from "../../logic/regex/terms.js";
import { remembered } from "../../json/memo.js";
import { type Solution, type Subsolver, EMPTY, found, LARGEST_WITNESS, TOO_LARGE, unknown } from "./solution.js";

const MOST_STATES = 30_000;
const TOO_INTRICATE = unknown("the patterns are too intricate to compare");
const LAST_CODE_POINT = 0x10ffff;
const SURROGATES = [0xd800, 0xdc00];
/** The plainest first, since the first character of each class stands for it in a witness. */
const PLAIN = Array.from("abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.");
const ASCII = Array.from({ length: 128 }, (_, index) => String.fromCharCode((index + 33) % 128));

interface State {
  id: number;
  term: Term;
  before: Before;
  /** How far each lookbehind has got. */
  behind: Term[];
  edges?: Map<State, string>;
}

/** The states that strings of one length reach. */
interface Layer {
  states: State[];
  next?: { layer: Layer; arrivals: Map<State, [from: State, char: string]> };
}

const edgesOfProperty = new Map<string, string[]>();

/** The first code point of each run that a Unicode property or `\s` holds, or does not hold. */
function runsOf(escape: string): string[] {
  return remembered(edgesOfProperty, escape, () => {
    const test = new RegExp(escape, "u");
    const starts: string[] = [];
    for (let point = 128, inside: boolean | undefined; point <= LAST_CODE_POINT; point++) {
      const char = String.fromCodePoint(point);
      if (inside !== (inside = test.test(char))) starts.push(char);
    }
    return starts;
  });
}

const SPACES = Array.from("\u00a0\u1680\u2000\u200a\u2028\u2029\u202f\u205f\u3000\ufeff");

/** One character of every class that the sets tell apart, over all of Unicode. */
function alphabetOf(sets: RegExp[], named: string[]): string[] {
  const properties = sets.flatMap(({ source }) => source.match(/\\[^]\{[^}]*\}|\\[^]/g) ?? []);
  const edges = [...named, ...SPACES].flatMap((char) => [char.codePointAt(0)!, char.codePointAt(0)! + 1]);
  const beyond = [0xe9, 0x80, ...edges, 0xe000, ...SURROGATES].filter((point) => point <= LAST_CODE_POINT);
  const chars = new Set([
    ...PLAIN,
    ...ASCII,
    ...beyond.map((point) => String.fromCodePoint(point)),
    ...properties.filter((escape) => /^\\p\{/i.test(escape)).flatMap(runsOf),
  ]);
  const classes = new Map<string, string>();
  for (const char of chars)
    remembered(classes, classOf(char) + sets.map((set) => +set.test(char)).join(""), () => char);
  return [...classes.values()];
}

/** The shortest string of a length in the range that matches all of `patterns` and none of `excluded`. */
export function shortestString(
  patterns: readonly string[],
  excluded: readonly string[],
  { min, max }: { min: number; max: number },
  { spend }: Subsolver,
): Solution {
  let matched: boolean[] = [];
  const { term, sets, named, lookbehinds } = languageOf(patterns, excluded, (index) => matched[index]!);
  const alphabet = alphabetOf(sets, named);
  const states = new Map<string, State>();
  const layers = new Map<string, Layer>();
  const stateOf = (at: Term, before: Before, behind: Term[]): State =>
    remembered(states, `${before}${at.id},${behind.map(({ id }) => id)}`, () => ({
      id: states.size,
      term: at,
      before,
      behind,
    }));
  function after({ term: from, before, behind }: State, char: string): Term {
    matched = behind.map((it) => it.after(before, "") === everything);
    return from.after(before, char);
  }
  spend(200 * (sets.length + 1));

  function edgesOf(state: State): Map<State, string> {
    const edges = new Map<State, string>();
    spend(5 * alphabet.length);
    for (const char of alphabet) {
      const next = after(state, char);
      if (next === nothing) continue;
      const behind = state.behind.map((it) => it.after(state.before, char));
      remembered(edges, stateOf(next, classOf(char), behind), () => char);
    }
    return edges;
  }

  function advance(layer: Layer): Layer["next"] {
    const arrivals = new Map<State, [State, string]>();
    for (const state of layer.states) {
      if (states.size > MOST_STATES || !spend(10)) return undefined;
      for (const [to, char] of (state.edges ??= edgesOf(state))) remembered(arrivals, to, () => [state, char]);
    }
    const reached = [...arrivals.keys()];
    const key = reached.map(({ id }) => id).sort();
    return { arrivals, layer: remembered(layers, key.join(), () => ({ states: reached })) };
  }

  const path: Layer[] = [{ states: [stateOf(term, "start", lookbehinds)] }];
  const seen = new Set<State>();
  for (let length = 0; length <= max; length++) {
    const layer = path[length]!;
    if (length >= min) {
      let state = layer.states.find((it) => after(it, "") === everything);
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
