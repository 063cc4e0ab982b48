import { calledIn } from "../check/log.js";
import type { Entry } from "../check/entry.js";
import { alsoWrong } from "../failure/failure.js";
import { placesOf } from "../failure/signature.js";
import { generatedSignature, isSkip, type Violation } from "../failure/violation.js";
import { isLive } from "../targets/mode.js";
import { caseOf, findingOf } from "./finding.js";
import type { Session } from "./session.js";
import { shrink } from "./shrink/shrink.js";
import { countGenerated } from "./tally.js";
import type { Batch, UnitResult } from "./unit.js";

/** Each search that ends at its budget takes seconds. After so many, the other cases that need one count as undecided. */
const MOST_LONG_SEARCHES = 5;

/** Turns the cases of one batch into its result. */
export class BatchResults {
  /** For each wrong place, a known signature that names it. */
  private readonly known = new Map<string, string>();

  constructor(
    private readonly batch: Batch,
    readonly result: UnitResult,
  ) {
    for (const signature of batch.known) this.learn(signature);
  }

  /** `written` are the calls that came from written sequences. */
  count({ log }: Session, written?: ReadonlySet<Entry>): void {
    for (const logged of log)
      for (const { entry, effect } of calledIn(logged))
        if (effect && !written?.has(entry)) countGenerated(this.result.tally, effect);
    this.result.runs++;
  }

  /** Whether the case failed in a way that has not been seen, or hung. */
  isNews({ stop }: Session): boolean {
    if (!stop || stop.kind === "undecided") return false;
    const isStuck = stop.kind === "violation" && stop.stuck === true;
    return isStuck || placesOf(generatedSignature(stop)).some((place) => !this.known.has(place));
  }

  /** Shrinks and records what a case found, which plays it again. False if the batch is to end. */
  async conclude(session: Session): Promise<boolean> {
    const { batch, result, known } = this;
    if (result.tally.undecidedCases < MOST_LONG_SEARCHES) session.catchUp();
    const { stop, harness } = session;
    if (!stop || isSkip(stop)) return true;
    if (stop.kind === "undecided") {
      if (!isLive(harness.target.mode)) result.undecided = stop.reason;
      else [result.runs, result.tally.undecidedCases] = [result.runs - 1, result.tally.undecidedCases + 1];
      return true;
    }
    for (const place of placesOf(generatedSignature(stop))) {
      if (known.has(place)) {
        result.known.push(known.get(place) as string);
        continue;
      }
      const started = performance.now();
      const shrunk = await shrink(session, batch.world, place);
      const id = stop.kind === "violation" ? stop.rule : batch.property.id;
      const finding = await findingOf(shrunk, caseOf(shrunk, id, batch.world), batch.world);
      const { failure } = finding;
      if (failure.steps.filter(({ kind }) => kind === "call").length < session.entries.length)
        failure.shrunkFrom = session.entries.length;
      failure.signature = generatedSignature(shrunk.stop as Violation);
      failure.notes.unshift(...alsoWrong(shrunk.stop as Violation, place));
      result.findings.push(finding);
      result.shrinkMs += performance.now() - started;
      this.learn(failure.signature);
      if (!batch.exhaustive) return false;
    }
    return !(stop.kind === "violation" && stop.stuck);
  }

  /** For cases that ran side by side, once all have ended. Those that have failed come first, the shortest of them ahead. */
  async concludeAll(sessions: readonly Session[]): Promise<void> {
    const isOpen = ({ stop }: Session): number => Number(stop?.kind === "undecided");
    for (const session of sessions.toSorted((a, b) => isOpen(a) - isOpen(b) || a.entries.length - b.entries.length))
      if (!(await this.conclude(session))) return;
  }

  private learn(signature: string): void {
    for (const place of placesOf(signature)) this.known.set(place, signature);
  }
}
