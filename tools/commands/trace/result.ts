import type { Failure } from "../../../generated/assay/index.js";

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
  /** The page that shows the failure, if one was written. */
  page?: string;
}
