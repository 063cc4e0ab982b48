import type { Failure } from "../../../generated/assay/index.js";
import type { Candidate } from "../../check/apply.js";
import { createChecker, SEARCH_BUDGET } from "../../check/checker.js";
import type { Contract } from "../../contract/contract.js";
import type { Entry } from "../../check/entry.js";
import { replySchemaViolation, unexplainedViolation, type Violation } from "../../failure/violation.js";
import { failureAmong } from "./context.js";
import type { Happening } from "./events.js";

/** Enough to show what led to a failure. */
const REMEMBERED_CALLS = 2000;
/** For how many lines a lost call that would change nothing may still take effect. */
const LOST_FOR = 10_000;

export interface Ending {
  verdict: "fails" | "inconclusive";
  line: number;
  failure?: Failure;
  stepLines?: number[];
  reason?: string;
}

/** Where a judge stands between two lines. */
export interface Position {
  candidates: readonly Candidate[];
  /** The calls that have not returned, oldest first. */
  open: readonly Entry[];
  writes: readonly Entry[];
  /** Calls that changed nothing while another was open. They may have shown that it had taken effect. */
  witnesses: readonly Entry[];
}

export interface Judge {
  take(happening: Happening): Ending | undefined;
  /** Lets go of what is too old to matter. */
  review(line: number): void;
  position(): Position;
}

const pastBudget = (line: number): Ending => ({
  verdict: "inconclusive",
  line,
  reason: `Too many calls are open or lost at once: no order was found among the first ${SEARCH_BUDGET} tried.`,
});

/** The checker, with enough of the past to show a failure. It starts from an empty implementation, or from `start`. */
export function createJudge(contract: Contract, start?: Position): Judge {
  const model = { ...contract.model };
  const checker = createChecker(model, start?.candidates);
  const open = new Set(start?.open);
  let [writes, witnesses] = [[...(start?.writes ?? [])], [...(start?.witnesses ?? [])]];
  for (const entry of open) checker.open(entry);

  function close(entry: Entry, line: number): Ending | undefined {
    const fails = (violation: Violation): Ending => ({
      verdict: "fails",
      line,
      ...failureAmong(contract, violation, entry, { writes, witnesses, open: [...open] }),
    });
    open.delete(entry);
    const judgement = checker.close(entry);
    if (judgement.kind === "undecided") return pastBudget(line);
    if (judgement.kind === "unexplained") return fails(unexplainedViolation(contract, entry, judgement.diagnosis));
    const misshapen = replySchemaViolation(contract, entry);
    if (misshapen) return fails(misshapen);
    if (judgement.effect.outcome.next !== judgement.effect.before) writes.push(entry);
    else if (open.size > 0) witnesses.push(entry);
    return undefined;
  }

  return {
    take(happening) {
      if (happening.kind === "crash") {
        // The open calls may have happened, so they may bear on a later failure.
        writes.push(...open);
        open.clear();
        return checker.crash(happening.now) ? undefined : pastBudget(happening.line);
      }
      if (happening.kind === "return") return close(happening.entry, happening.line);
      open.add(happening.entry);
      checker.open(happening.entry);
      return undefined;
    },
    review(line) {
      // Freezing shows a reference that changes its state in place, and costs too much for a whole log.
      Object.assign(model, contract.fastModel);
      [writes, witnesses] = [writes.slice(-REMEMBERED_CALLS), witnesses.slice(-REMEMBERED_CALLS)];
      for (const entry of open)
        if (!entry.response && line - entry.id >= LOST_FOR && checker.forget(entry)) open.delete(entry);
    },
    position: () => ({
      candidates: checker.candidates,
      open: [...open],
      writes: [...writes],
      witnesses: [...witnesses],
    }),
  };
}
