import type { Step } from "../../generated/assay/index.js";
import { type Case, type CaseIn, DEFAULT_START, unroll } from "../cases/case.js";
import { shiftedTime } from "../fuzz/values/instants.js";
import { mapParts } from "../json/walk.js";

// How a written sequence, whose times follow a virtual clock, stands to real time.

type Sequence = CaseIn<"sequence">;

/** The sequence from another start, with the times in it moved along. */
export function startingAt(sequence: Sequence, start: number): Sequence {
  const { start: from = DEFAULT_START, steps, samples } = sequence;
  const moved = mapParts({ steps, samples }, (part, path) =>
    path.at(-1) === "advance" ? part : shiftedTime(part, from, start - from),
  ) as Pick<Sequence, "steps" | "samples">;
  return { ...sequence, ...moved, start };
}

export const waitsOf = (written: Case): number[] =>
  written.layer === "sequence" ? unroll(written.steps).flatMap(({ step }) => step.advance ?? []) : [];

/** The sequence as it goes on a clock that is `ms` behind. */
export const startingEarly = (sequence: Sequence, ms: number): Sequence => ({
  ...sequence,
  start: (sequence.start ?? DEFAULT_START) - ms,
});

/** The sequence as it goes when each step is `lateMs` late, and each wait off by `offMs`. */
export function withDelays(sequence: Sequence, lateMs: number, offMs = 0): Sequence {
  const steps = unroll(sequence.steps).flatMap(({ step }): Step[] => {
    if (step.advance !== undefined) return [{ advance: Math.max(0, step.advance + offMs) }];
    return step.crash ? [step] : [{ advance: lateMs }, step];
  });
  return { ...sequence, steps: steps as Sequence["steps"], attempts: 1 };
}
