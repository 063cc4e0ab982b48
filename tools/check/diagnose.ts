import type { Entry } from "./entry.js";
import { type Model, type Permitted, replyOf } from "../model/model.js";
import { substitute } from "../model/placeholder.js";
import { type Candidate, type Effect, effectsOf, reusedAmong } from "./apply.js";
import { bindingsIn, type Difference, differences } from "./match.js";

/** Why nothing explains a response: the permitted outcome that comes closest, and how it differs. */
export interface Diagnosis {
  /** The state in which `closest` is permitted. */
  before: unknown;
  closest: Permitted;
  /** Empty when one of the two is a throw. */
  differences: Difference[];
  /** All that was permitted where `closest` was. */
  permitted: readonly Permitted[];
}

function leafCount(value: unknown): number {
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce<number>((sum, child) => sum + leafCount(child), 1);
}

function differencesOf({ outcome, bindings }: Effect, actual: unknown, candidate: Candidate): Difference[] {
  const pattern = replyOf(outcome);
  const all = [...bindings, ...bindingsIn(pattern, actual)];
  const found = differences(substitute(pattern, new Map(all.map((b) => [b.placeholder, b.value]))), actual);
  const reused = reusedAmong(all, candidate.issued);
  return reused ? [...found, { path: reused.path, expected: reused.placeholder, actual: reused.value }] : found;
}

/** `candidates` are those in which the call could have come next. */
export function diagnose(model: Model, candidates: readonly Candidate[], entry: Entry): Diagnosis {
  const { response } = entry;
  const options = candidates.flatMap((candidate) => {
    const effects = effectsOf(model, candidate.state, entry);
    // An outcome other than the reference's own is only blamed for a reply that agrees with it at the top.
    return effects.map((effect, index) => {
      const comparable = response?.kind === "reply" && !effect.outcome.throws;
      const found = comparable ? differencesOf(effect, response.value, candidate) : [];
      const unrelated = index > 0 && found.some(({ path }) => path.length <= 1);
      const size = found.reduce((sum, { expected, actual }) => sum + leafCount(expected) + leafCount(actual), 0);
      const distance = comparable && !unrelated ? size : Number.MAX_VALUE;
      return {
        distance,
        before: effect.before,
        closest: effect.outcome,
        differences: found,
        permitted: effect.permitted,
      };
    });
  });
  return options.reduce((best, option) => (option.distance < best.distance ? option : best));
}
