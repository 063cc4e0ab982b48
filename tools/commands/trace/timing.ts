import type { FaultEvent } from "../../../generated/assay/index.js";
import type { Entry } from "../../check/entry.js";

/** How long a call is taken to have lasted at most, where no time in the log follows its return. */
const LAST_CALL_MS = 60_000;

/** Gives the calls of a log their spans and their `healedAt`, as its lines go by. */
export class Timing {
  private readonly faults = new Set<string>();
  private healedAt = -Infinity;
  private latest = -Infinity;
  /** Their returns had no time, so the next time in the log bounds them. */
  private unbounded: Entry[] = [];

  /** With no `skew`, the clock is virtual, and each call happened at its own `now`. */
  constructor(public skew: number | undefined) {}

  /** A line says that the time is `now`. */
  tick(now: number): void {
    this.latest = Math.max(this.latest, now);
    if (this.unbounded.length === 0) return;
    for (const { span } of this.unbounded.splice(0)) if (span) span.to = this.latest + (this.skew ?? 0);
  }

  end(): void {
    this.tick(this.latest + LAST_CALL_MS);
  }

  sent(entry: Entry): void {
    this.tick(entry.now);
    entry.healedAt = this.faults.size > 0 ? Infinity : this.healedAt;
    if (this.skew !== undefined) entry.span = { from: entry.now - this.skew, to: Infinity };
  }

  returned(entry: Entry, now: number | undefined): void {
    if (entry.span) this.unbounded.push(entry);
    if (now !== undefined) this.tick(now);
  }

  fault({ name, state, now }: FaultEvent, open: Iterable<Entry>): void {
    this.tick(now);
    if (state === "stop") {
      this.faults.delete(name);
      this.healedAt = now;
      return;
    }
    this.faults.add(name);
    for (const entry of open) entry.healedAt = Infinity;
  }
}
