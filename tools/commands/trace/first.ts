import { diagnose } from "../../check/diagnose.js";
import type { Contract } from "../../contract/contract.js";
import type { Entry } from "../../check/entry.js";
import { unexplainedViolation } from "../../failure/violation.js";
import { failureAmong } from "./context.js";
import type { Happening } from "./events.js";
import { createJudge, type Ending, type Judge, type Position } from "./judge.js";

/** A part of a history, and where the judge stood before it. */
export interface Stretch {
  start: Position;
  happenings: Happening[];
}

/** Judges the stretches as if the history ended at `last`, so that a call which returns later has no reply. */
function judgeUpTo(contract: Contract, stretches: readonly Stretch[], last: number): { ending?: Ending; judge: Judge } {
  const parts = stretches.map(({ happenings }) => happenings.filter(({ line }) => line <= last));
  const returned = new Set<Entry>(parts.flat().flatMap((each) => (each.kind === "return" ? each.entry : [])));
  const judge = createJudge(contract, stretches[0]?.start);
  for (const part of parts) {
    if (part[0]) judge.review(part[0].line);
    for (const each of part) {
      const isCut = each.kind === "call" && !returned.has(each.entry);
      const ending = judge.take(isCut ? { ...each, entry: { ...each.entry, response: undefined } } : each);
      if (ending) return { ending, judge };
    }
  }
  return { judge };
}

/** What is wrong with a call's reply, at the place in the order that the lines before its return have given it. */
function faultOfReply(contract: Contract, position: Position, entry: Entry): Partial<Ending> | undefined {
  const placed = position.candidates.flatMap((candidate) =>
    candidate.effects
      .filter((effect) => effect.entry.id === entry.id)
      .map(({ before }) => ({ ...candidate, state: before })),
  );
  if (placed.length === 0) return undefined;
  const diagnosis = diagnose(contract.model, placed, entry);
  const fits = diagnosis.differences.length === 0 && diagnosis.closest.throws === (entry.response?.kind === "throw");
  return fits ? undefined : failureAmong(contract, unexplainedViolation(contract, entry, diagnosis), entry, position);
}

/**
 * The checker knows the replies of open calls in advance. So when a read sees a write whose own reply is wrong, it
 * stops at the read, though the history is sound up to that reply. This finds the shortest history that fails.
 * The stretches hold each call that was open at `found`, and its return.
 */
export function firstFailure(contract: Contract, stretches: readonly Stretch[], found: Ending): Ending {
  const returns = stretches
    .flatMap(({ happenings }) => happenings)
    .flatMap((each) => (each.kind === "return" && each.line >= found.line ? each : []));
  let [low, high, first] = [0, returns.length - 1, found];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const { ending } = judgeUpTo(contract, stretches, returns[middle]!.line);
    if (ending?.verdict === "fails") [first, high] = [ending, middle];
    else low = middle + 1;
  }
  const { line, entry } = returns[high]!;
  if (first.line === line) return first;
  const { ending, judge } = judgeUpTo(contract, stretches, line - 1);
  // The search for a shorter history ran out, so the failure stands as it was found.
  if (ending) return first;
  const fault = faultOfReply(contract, judge.position(), entry);
  if (!fault) first.failure?.notes.push(`Some order explained this until the call at line ${entry.id} returned.`);
  return { ...first, ...fault, line };
}
