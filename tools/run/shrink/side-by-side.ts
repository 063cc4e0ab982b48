import type { Step } from "../../../generated/assay/index.js";
import { jsonText } from "../../json/text.js";
import { playCase } from "../play.js";
import type { Session } from "../session.js";
import type { SideBySide } from "../side-by-side.js";
import { PASSES, type Sequence } from "./passes.js";

const MOST_ROUNDS = 5;
const BUDGET_MS = 5000;
const VARIANTS_A_PASS = 40;

const sizeOf = ({ entries, log }: Session): number => entries.length + log.length / 100;

/** The sequence without any step that one of these variants, all of which fail, does without. */
function withoutAll(sequence: Sequence, variants: readonly Sequence[]): Sequence {
  const removals = variants.filter(({ steps }) => steps.every((step) => sequence.steps.includes(step)));
  const isKept = (step: Step): boolean => removals.every(({ steps }) => steps.includes(step));
  return { ...sequence, steps: sequence.steps.filter(isKept) as Sequence["steps"] };
}

/** Shrinks a case with real waits. A round plays all its variants at once, so it takes as long as one does. */
export async function shrinkSideBySide(
  harness: SideBySide,
  failed: Session,
  sequenceOf: (session: Session) => Sequence,
  failsAlike: (session: Session) => boolean,
): Promise<Session> {
  const until = performance.now() + BUDGET_MS;
  let best = failed;
  let combined: Sequence[] = [];
  for (let round = 0; round < MOST_ROUNDS && performance.now() < until; round++) {
    const sequence = sequenceOf(best);
    const all = PASSES.flatMap((pass) => [...pass(sequence, harness.contract, undefined)].slice(-VARIANTS_A_PASS));
    const variants = [...new Map([...combined, ...all].map((variant) => [jsonText(variant), variant])).values()];
    const sessions = await Promise.all(variants.map((variant) => playCase(harness, variant)));
    const failing = variants.filter((_, i) => failsAlike(sessions[i] as Session));
    const [smallest] = sessions.filter(failsAlike).sort((a, b) => sizeOf(a) - sizeOf(b));
    if (!smallest || sizeOf(smallest) >= sizeOf(best)) break;
    best = smallest;
    // Two steps may each be dispensable and not both, so parts of what worked are tried as well as the whole.
    combined = [1, 2, 3].flatMap((parts) =>
      Array.from({ length: parts }, (_, part) =>
        withoutAll(
          sequence,
          failing.filter((__, i) => i % parts === part),
        ),
      ),
    );
  }
  return best;
}
