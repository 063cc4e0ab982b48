import { type Again, LogChecker, type LogPass } from "../../check/log-checker.js";
import { PAST_BUDGET } from "../../check/search.js";
import type { Contract } from "../../contract/contract.js";
import { replySchemaViolation, unexplainedViolation, type Violation } from "../../failure/violation.js";
import { failureAmong, RecentCalls } from "./context.js";
import type { Event, LoggedCall } from "./events.js";
import type { TraceResult } from "./result.js";

/** One pass of the checker over a log, with enough of the past to show a failure. */
export class Judge {
  readonly result: TraceResult;
  private readonly checker: LogChecker;
  private readonly recent = new RecentCalls();

  constructor(
    private readonly contract: Contract,
    pass: LogPass,
  ) {
    this.checker = new LogChecker(contract, pass);
    this.result = { format: 1, contract: contract.name, verdict: "conforms", calls: 0, lost: 0 };
  }

  /** Gives nothing while the pass goes on. */
  take(event: Event): Again | "ended" | undefined {
    const { checker, recent, result } = this;
    if (event.kind === "crash") {
      recent.open.clear();
      if (checker.crash(event.now)) return undefined;
      this.giveUp(event.line, PAST_BUDGET);
      return "ended";
    }
    const { entry, line } = event;
    if (event.kind === "call") {
      result.calls++;
      if (entry.response) recent.open.add(entry);
      else {
        result.lost++;
        recent.add("lost", entry);
      }
      return checker.open(entry);
    }
    const fitsSchema = checker.fitsSchema(entry);
    const judgement = checker.close(entry);
    if (judgement.kind === "again") return judgement;
    if (judgement.kind === "unexplained") {
      const { diagnosis } = judgement;
      return this.fail(unexplainedViolation(this.contract, diagnosis.entry, diagnosis), diagnosis.order);
    }
    if (!fitsSchema) return this.fail(replySchemaViolation(this.contract, entry) as Violation, []);
    recent.open.delete(entry);
    if (judgement.kind === "explained") {
      recent.add(judgement.effect.outcome.next === judgement.effect.before ? "reads" : "writes", entry);
      return undefined;
    }
    this.giveUp(line, judgement.reason);
    return checker.isWhole ? "ended" : undefined;
  }

  private giveUp(line: number, reason: string): void {
    if (this.result.verdict === "conforms")
      Object.assign(this.result, { verdict: "inconclusive", line, reason: `At this line, ${reason}.` });
  }

  private fail(violation: Violation, order: readonly number[]): "ended" {
    const { failure, stepLines } = failureAmong(this.contract, violation, this.recent, order);
    if (this.result.verdict === "inconclusive")
      failure.notes[0] = `The calls of another key were not decided from line ${this.result.line} on.`;
    const { returnLine: line } = violation.entry as LoggedCall;
    Object.assign(this.result, { verdict: "fails", line, failure, stepLines });
    delete this.result.reason;
    return "ended";
  }
}
