import type { Failure } from "../../generated/assay/index.js";
import { createChecker, SEARCH_BUDGET } from "../check/checker.js";
import { loadContract } from "../contract/load.js";
import { AssayError } from "../io/error.js";
import type { Entry } from "../model/entry.js";
import { ReferenceFault } from "../model/fault.js";
import { replySchemaViolation, unexplainedViolation, type Violation } from "../run/stop.js";
import { failureAmong } from "./context.js";
import { type Happening, happeningsIn, nameOfHistory } from "./events.js";

/** Enough to show what led to a failure. */
const REMEMBERED_WRITES = 2000;
/** For how many lines a lost call that would change nothing may still take effect. */
const LOST_FOR = 10_000;
/** How often, in lines, the lost calls are looked over. */
const REVIEW_EVERY = 1000;
/** Freezing shows a reference that changes its state in place, and costs too much for a whole log. */
const WATCHED_LINES = 1000;

export interface TraceOptions {
  onProgress?(progress: { calls: number }): void;
}

export interface TraceResult {
  format: 1;
  contract: string;
  verdict: "conforms" | "fails" | "inconclusive";
  /** Calls up to the verdict, and those of them that never returned. */
  calls: number;
  lost: number;
  /** The first line that cannot be explained, or at which the search ran out. */
  line?: number;
  failure?: Failure;
  /** The line of each call among the failure's steps. */
  stepLines?: number[];
  reason?: string;
}

type Ending = Pick<TraceResult, "verdict" | "failure" | "stepLines" | "reason">;

const PAST_BUDGET: Ending = {
  verdict: "inconclusive",
  reason: `Too many calls are open or lost at once: no order was found among the first ${SEARCH_BUDGET} tried.`,
};

/** Judges a recorded history, a JSON Lines file or `-` for standard input, as it streams. */
export async function trace(name: string, history: string, options: TraceOptions = {}): Promise<TraceResult> {
  const contract = await loadContract(name);
  const model = { ...contract.model };
  const checker = createChecker(model);
  const result: TraceResult = { format: 1, contract: contract.name, verdict: "conforms", calls: 0, lost: 0 };
  let [writes, lost, nextReview]: [Entry[], Entry[], number] = [[], [], WATCHED_LINES];

  function fails(violation: Violation, culprit: Entry): Ending {
    return { verdict: "fails", ...failureAmong(contract, violation, culprit, [...writes, ...lost]) };
  }

  function close(entry: Entry): Ending | undefined {
    const judgement = checker.close(entry);
    if (judgement.kind === "undecided") return PAST_BUDGET;
    if (judgement.kind === "unexplained")
      return fails(unexplainedViolation(contract, entry, judgement.diagnosis), entry);
    const { before, outcome } = judgement.effect;
    const misshapen = replySchemaViolation(contract, entry);
    if (misshapen) return fails(misshapen, entry);
    if (outcome.next !== before) writes.push(entry);
    return undefined;
  }

  function review(line: number): void {
    Object.assign(model, contract.fastModel);
    writes = writes.slice(-REMEMBERED_WRITES);
    lost = lost.filter((entry) => line - entry.id < LOST_FOR || !checker.forget(entry));
    nextReview = line + REVIEW_EVERY;
  }

  function judge(happening: Happening): Ending | undefined {
    if (happening.line >= nextReview) review(happening.line);
    if (happening.kind === "crash") {
      lost = [];
      return checker.crash(happening.now) ? undefined : PAST_BUDGET;
    }
    const { entry } = happening;
    if (happening.kind === "return") return close(entry);
    checker.open(entry);
    result.calls++;
    if (!entry.response) [lost, result.lost] = [[...lost, entry], result.lost + 1];
    return undefined;
  }

  for await (const happenings of happeningsIn(contract, history)) {
    for (const happening of happenings) {
      try {
        const ending = judge(happening);
        if (ending) return { ...result, line: happening.line, ...ending };
      } catch (error) {
        if (!(error instanceof ReferenceFault)) throw error;
        throw new AssayError(`${error.message}\nIt was judging ${nameOfHistory(history)}:${happening.line}.`);
      }
    }
    options.onProgress?.(result);
  }
  if (result.calls > result.lost) return result;
  throw new AssayError(`${nameOfHistory(history)}: no call in it returns, so there is nothing to judge.`);
}
