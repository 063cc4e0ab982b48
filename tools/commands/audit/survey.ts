import { type Model, replyOf } from "../../model/model.js";
import { countTransitions, createTally } from "../../run/tally.js";
import { brokenBy } from "./invariants.js";
import type { Move, Site, Tape } from "./tape.js";

/** All that the audit has seen the reference do, in cases and in exploration. */
export interface Survey {
  /** For each rule that has fired, the tapes in which it did, and where. */
  sites: Map<string, Map<Tape, Site[]>>;
  /** For each broken invariant, the shortest tape that ends by breaking it. */
  breaches: Map<string, Tape>;
  /** Keyed by the JSON of `[from, to]`. */
  transitions: Map<string, number>;
  noteSite(rule: string, tape: Tape, site: Site): void;
  /** Checks each permitted outcome, and says which keep the invariants. `before` gives the tape that led here. */
  checkCall(site: Site, before: () => Tape): boolean[];
  checkRestart(state: unknown, states: readonly unknown[], before: () => Tape): boolean[];
}

export const extended = (tape: Tape, ...moves: Move[]): Tape => ({ ...tape, moves: [...tape.moves, ...moves] });

export function createSurvey(model: Model): Survey {
  const sites: Survey["sites"] = new Map();
  const breaches: Survey["breaches"] = new Map();
  const tally = createTally();

  function holds(broken: string[], before: () => Tape, move: Move): boolean {
    for (const name of broken) {
      const tape = extended(before(), move);
      if (tape.moves.length < (breaches.get(name)?.moves.length ?? Infinity)) breaches.set(name, tape);
    }
    return broken.length === 0;
  }

  return {
    sites,
    breaches,
    transitions: tally.transitions,
    noteSite(rule, tape, site) {
      const byTape = sites.get(rule) ?? new Map<Tape, Site[]>();
      sites.set(rule, byTape);
      if (!byTape.get(tape)?.push(site)) byTape.set(tape, [site]);
    },
    checkCall: ({ state, now, call, permitted }, before) =>
      permitted.map((outcome, choice) => {
        const { rule, next } = outcome;
        const reply = outcome.throws ? undefined : model.guard(`rule ${rule.id}`, () => replyOf(outcome));
        countTransitions(tally, model, state, next);
        return holds(brokenBy(model, state, next, { ...call, now, rule: rule.id, reply }), before, { call, choice });
      }),
    checkRestart: (state, states, before) =>
      states.map((after, choice) => {
        countTransitions(tally, model, state, after);
        return holds(brokenBy(model, state, after), before, { restart: true, choice });
      }),
  };
}
