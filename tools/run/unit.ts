import type { Case, CaseIn } from "../cases/case.js";
import type { FaultTimes } from "./fault-times.js";
import type { Finding } from "./finding.js";
import type { Property } from "./properties.js";
import type { Sharing } from "./others.js";
import type { Tally } from "./tally.js";

/** Some runs of one property. */
export interface Batch {
  property: Property;
  seed: number;
  /** Each thread of a run has searches of its own. */
  lane: number;
  first: number;
  count: number;
  /** Start no further run after this long. */
  budgetMs?: number;
  /** Signatures that need no shrinking, and do not end the batch. */
  known: string[];
  /** Go on after a new finding too. */
  exhaustive: boolean;
  world: unknown;
  /** The written cases that the search starts from. */
  written: readonly Case[];
  /** The corpus of earlier searches. */
  inherited?: readonly CaseIn<"sequence">[];
  wantsCorpus?: boolean;
  /** For a round of a fault. */
  fault?: FaultTimes;
}

/** A piece of work that depends on no other, so any thread or shard can do it, or do it again. */
export type Unit = ({ written: Case } | { together: Case[] } | { batch: Batch }) & { sharing?: Sharing };

export interface UnitResult {
  tally: Tally;
  runs: number;
  findings: Finding[];
  /** The known signatures that came up. */
  known: string[];
  undecided?: string;
  /** Why a written case does not apply after all. */
  skipped?: string;
  /** For written cases that ran together, the result of each. */
  each?: UnitResult[];
  shrinkMs: number;
  corpus?: readonly CaseIn<"sequence">[];
}
