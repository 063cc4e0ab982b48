import type { ShownStep } from "../../../generated/assay/index.js";
import type { Explored } from "./explore.js";
import type { FaultKind } from "./faults.js";

export interface AuditOptions {
  /** What the generated cases follow from. By default 1, as for `certify`. */
  seed?: number;
  /** How many histories to generate, as for `certify`. */
  runs?: number;
  /** The budget of the exploration. */
  steps?: number;
  /** Where case files go. By default, `reports`. */
  out?: string;
  /** A Markdown file whose `<!-- rules -->` block is to be filled from the model. */
  docs?: string;
  /** Only compare that block, and count a difference as a finding. */
  check?: boolean;
}

/** Steps to read, and the case file that replays them. */
export interface Shown {
  steps: ShownStep[];
  repro: string;
}

export interface BrokenInvariant extends Shown {
  invariant: string;
  /** The path takes an outcome that is permitted but not the reference's own, so `replay` may not follow it. */
  takesOtherOutcome: boolean;
}

export interface AuditedFault {
  rule: string;
  kind: FaultKind;
  status: "caught" | "equivalent" | "survived";
  /** A written case that catches it. */
  written?: string;
  /** A generated run that catches it. */
  generated?: string;
  /** The parts of the state that it leaves wrong, as dotted paths. */
  changes: string[];
  /** The reference's reason why no call can show it. */
  reason?: string;
  /** For a fault that no written case catches, a case that does. */
  witness?: Shown;
}

export interface Audit {
  contract: string;
  seed: number;
  /** There is no finding. */
  holds: boolean;
  scope: Explored[];
  invariants: string[];
  brokenInvariants: BrokenInvariant[];
  rules: { id: string; sentence: string; fired: boolean }[];
  /** Written cases that the reference itself does not pass. */
  failingCases: string[];
  /** Absent while an invariant is broken. */
  faults?: AuditedFault[];
  /** Keys of the reference's `equivalentFaults` that name no possible fault, or one that a case can catch. */
  wrongExplanations: string[];
  docs?: { file: string; status: "current" | "written" | "stale" };
}
